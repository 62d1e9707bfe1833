/* Complex numbers, with functions for double alone. */
#pragma once

#include <sys/cdefs.h>

#ifndef __cplusplus
#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))

double creal(double complex), cimag(double complex), cabs(double complex), carg(double complex);
float crealf(float complex), cimagf(float complex);
double complex conj(double complex), cexp(double complex), clog(double complex), csqrt(double complex);
double complex csin(double complex), ccos(double complex), ctan(double complex), cpow(double complex, double complex);
#endif
