#pragma once

#include <libkern/OSAtomic.h>
