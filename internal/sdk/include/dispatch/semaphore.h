#pragma once

#include <dispatch/dispatch.h>
