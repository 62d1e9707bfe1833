#pragma once

#include <sys/qos.h>
#include <sys/types.h>

__BEGIN_DECLS
int pthread_attr_set_qos_class_np(pthread_attr_t *, qos_class_t, int);
int pthread_set_qos_class_self_np(qos_class_t, int);
__END_DECLS
