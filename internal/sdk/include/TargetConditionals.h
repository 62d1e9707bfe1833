/* What is being compiled for. Each macro is 0 or 1; newer compilers define some themselves. */
#pragma once

#ifndef TARGET_OS_MAC
#define TARGET_OS_MAC 1
#endif
#ifndef TARGET_OS_OSX
#if __is_target_os(macos)
#define TARGET_OS_OSX 1
#else
#define TARGET_OS_OSX 0
#endif
#endif
#ifndef TARGET_OS_IOS
#if __is_target_os(ios)
#define TARGET_OS_IOS 1
#else
#define TARGET_OS_IOS 0
#endif
#endif
#ifndef TARGET_OS_IPHONE
#if TARGET_OS_IOS
#define TARGET_OS_IPHONE 1
#else
#define TARGET_OS_IPHONE 0
#endif
#endif
#ifndef TARGET_OS_SIMULATOR
#if __is_target_environment(simulator)
#define TARGET_OS_SIMULATOR 1
#else
#define TARGET_OS_SIMULATOR 0
#endif
#endif
#ifndef TARGET_IPHONE_SIMULATOR
#if TARGET_OS_SIMULATOR
#define TARGET_IPHONE_SIMULATOR 1
#else
#define TARGET_IPHONE_SIMULATOR 0
#endif
#endif
#ifndef TARGET_OS_EMBEDDED
#if TARGET_OS_IPHONE && !TARGET_OS_SIMULATOR
#define TARGET_OS_EMBEDDED 1
#else
#define TARGET_OS_EMBEDDED 0
#endif
#endif
#ifndef TARGET_OS_TV
#define TARGET_OS_TV 0
#endif
#ifndef TARGET_OS_WATCH
#define TARGET_OS_WATCH 0
#endif
#ifndef TARGET_OS_VISION
#define TARGET_OS_VISION 0
#endif
#ifndef TARGET_OS_BRIDGE
#define TARGET_OS_BRIDGE 0
#endif
#ifndef TARGET_OS_MACCATALYST
#define TARGET_OS_MACCATALYST 0
#endif
#ifndef TARGET_OS_DRIVERKIT
#define TARGET_OS_DRIVERKIT 0
#endif
#ifndef TARGET_OS_EXCLAVEKIT
#define TARGET_OS_EXCLAVEKIT 0
#endif
#ifndef TARGET_OS_WIN32
#define TARGET_OS_WIN32 0
#endif
#ifndef TARGET_OS_WINDOWS
#define TARGET_OS_WINDOWS 0
#endif
#ifndef TARGET_OS_UNIX
#define TARGET_OS_UNIX 0
#endif
#ifndef TARGET_OS_LINUX
#define TARGET_OS_LINUX 0
#endif

#ifdef __arm64__
#define TARGET_CPU_ARM64 1
#define TARGET_CPU_X86_64 0
#else
#define TARGET_CPU_ARM64 0
#define TARGET_CPU_X86_64 1
#endif
#define TARGET_CPU_ARM 0
#define TARGET_CPU_X86 0
#define TARGET_CPU_PPC 0
#define TARGET_CPU_PPC64 0

#define TARGET_RT_64_BIT 1
#define TARGET_RT_LITTLE_ENDIAN 1
#define TARGET_RT_BIG_ENDIAN 0
#define TARGET_RT_MAC_MACHO 1
