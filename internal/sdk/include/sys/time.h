/* The time of day, and interval timers. */
#pragma once

#include <sys/_timeval.h>
#include <sys/select.h>
#include <time.h>

struct timezone {
	int tz_minuteswest, tz_dsttime;
};

struct itimerval {
	struct timeval it_interval, it_value;
};
#define ITIMER_REAL 0

#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timercmp(a, b, op) ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec op (b)->tv_usec : (a)->tv_sec op (b)->tv_sec)
#define timeradd(a, b, sum) __timer_set(sum, (a)->tv_sec + (b)->tv_sec, (a)->tv_usec + (b)->tv_usec)
#define timersub(a, b, rest) __timer_set(rest, (a)->tv_sec - (b)->tv_sec - 1, (a)->tv_usec - (b)->tv_usec + 1000000)

__header_inline void __timer_set(struct timeval *time, time_t seconds, suseconds_t microseconds) {
	time->tv_sec = seconds + microseconds / 1000000;
	time->tv_usec = microseconds % 1000000;
}

__BEGIN_DECLS
int gettimeofday(struct timeval *, void *zone);
int setitimer(int which, const struct itimerval *, struct itimerval *old);
int utimes(const char *path, const struct timeval times[2]);
__END_DECLS
