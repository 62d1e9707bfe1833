#pragma once

#include <mach/semaphore.h>
