/* Mathematics. A long double is computed with the precision of a double. */
#pragma once

#include <sys/cdefs.h>

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#undef INFINITY
#define INFINITY HUGE_VALF
#undef NAN
#define NAN __builtin_nanf("")
#define MAXFLOAT 0x1.fffffep+127f

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401

#define FP_NAN 1
#define FP_INFINITE 2
#define FP_ZERO 3
#define FP_NORMAL 4
#define FP_SUBNORMAL 5
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN FP_ILOGB0
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERREXCEPT

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#ifdef __cplusplus
template <class T> constexpr bool isnan(T x) { return __builtin_isnan(x * 1.0f); }
template <class T> constexpr bool isinf(T x) { return __builtin_isinf(x * 1.0f); }
template <class T> constexpr bool isfinite(T x) { return __builtin_isfinite(x * 1.0f); }
template <class T> constexpr bool isnormal(T x) { return __builtin_isnormal(x * 1.0f); }
template <class T> constexpr bool signbit(T x) { return __builtin_signbit(x * 1.0f); }
#else
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#endif
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

/* Each function comes for double, for float (sinf) and for long double (sinl). */
#define __MATH_EACH(declare, name) declare(double, name) declare(float, name##f) declare(long double, name##l)
#define __MATH_OF_ONE(type, name) type name(type);
#define __MATH_OF_TWO(type, name) type name(type, type);
#define __MATH_UNARY(name) __MATH_EACH(__MATH_OF_ONE, name)
#define __MATH_BINARY(name) __MATH_EACH(__MATH_OF_TWO, name)
#define __MATH_OTHERS(type, suffix) \
	long lround##suffix(type), lrint##suffix(type); \
	long long llround##suffix(type), llrint##suffix(type); \
	int ilogb##suffix(type); \
	type fma##suffix(type, type, type), remquo##suffix(type, type, int *), nan##suffix(const char *); \
	type ldexp##suffix(type, int), scalbn##suffix(type, int), scalbln##suffix(type, long); \
	type frexp##suffix(type, int *), modf##suffix(type, type *);

__BEGIN_DECLS
__MATH_UNARY(sin) __MATH_UNARY(cos) __MATH_UNARY(tan) __MATH_UNARY(asin) __MATH_UNARY(acos) __MATH_UNARY(atan)
__MATH_UNARY(sinh) __MATH_UNARY(cosh) __MATH_UNARY(tanh) __MATH_UNARY(asinh) __MATH_UNARY(acosh)
__MATH_UNARY(atanh) __MATH_UNARY(exp) __MATH_UNARY(exp2) __MATH_UNARY(expm1) __MATH_UNARY(log)
__MATH_UNARY(log2) __MATH_UNARY(log10) __MATH_UNARY(log1p) __MATH_UNARY(logb) __MATH_UNARY(sqrt)
__MATH_UNARY(cbrt) __MATH_UNARY(fabs) __MATH_UNARY(erf) __MATH_UNARY(erfc) __MATH_UNARY(tgamma)
__MATH_UNARY(lgamma) __MATH_UNARY(floor) __MATH_UNARY(ceil) __MATH_UNARY(trunc) __MATH_UNARY(round)
__MATH_UNARY(rint) __MATH_UNARY(nearbyint) __MATH_UNARY(__exp10) __MATH_UNARY(__sinpi) __MATH_UNARY(__cospi)
__MATH_BINARY(pow) __MATH_BINARY(atan2) __MATH_BINARY(hypot) __MATH_BINARY(fmod) __MATH_BINARY(remainder)
__MATH_BINARY(copysign) __MATH_BINARY(fdim) __MATH_BINARY(fmax) __MATH_BINARY(fmin) __MATH_BINARY(nextafter)
__MATH_OTHERS(double, ) __MATH_OTHERS(float, f) __MATH_OTHERS(long double, l)
double j0(double), j1(double), y0(double), y1(double);
__END_DECLS

__header_inline void __sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
__header_inline void __sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
