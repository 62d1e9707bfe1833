/* Classes of service. They name queues, and do not change how threads are scheduled. */
#pragma once

#include <sys/cdefs.h>

typedef unsigned int qos_class_t;
enum {
    QOS_CLASS_UNSPECIFIED = 0x00,
    QOS_CLASS_BACKGROUND = 0x09,
    QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_DEFAULT = 0x15,
    QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_USER_INTERACTIVE = 0x21,
};
#define QOS_MIN_RELATIVE_PRIORITY (-15)

__BEGIN_DECLS
qos_class_t qos_class_self(void);
qos_class_t qos_class_main(void);
__END_DECLS
