/* The opaque types of <pthread.h>, with Darwin's sizes. */
#pragma once

#define __PTHREAD_OPAQUE(name, size) struct _opaque_##name { long __sig; char __opaque[size]; }

typedef struct _opaque_pthread_t *pthread_t;
typedef unsigned long pthread_key_t;
typedef __PTHREAD_OPAQUE(pthread_attr_t, 56) pthread_attr_t;
typedef __PTHREAD_OPAQUE(pthread_cond_t, 40) pthread_cond_t;
typedef __PTHREAD_OPAQUE(pthread_condattr_t, 8) pthread_condattr_t;
typedef __PTHREAD_OPAQUE(pthread_mutex_t, 56) pthread_mutex_t;
typedef __PTHREAD_OPAQUE(pthread_mutexattr_t, 8) pthread_mutexattr_t;
typedef __PTHREAD_OPAQUE(pthread_once_t, 8) pthread_once_t;
typedef __PTHREAD_OPAQUE(pthread_rwlock_t, 192) pthread_rwlock_t;
typedef __PTHREAD_OPAQUE(pthread_rwlockattr_t, 16) pthread_rwlockattr_t;

#undef __PTHREAD_OPAQUE
