/* Vector types, which travel in the CPU's vector registers. */
#pragma once

#define __VECTOR(name, type, n) \
	typedef type __attribute__((__ext_vector_type__(n))) simd_##name##n; \
	typedef simd_##name##n vector_##name##n;
#define __VECTORS(name, type) __VECTOR(name, type, 2) __VECTOR(name, type, 3) __VECTOR(name, type, 4) __VECTOR(name, type, 8)
__VECTORS(char, char) __VECTORS(uchar, unsigned char) __VECTORS(short, short) __VECTORS(ushort, unsigned short)
__VECTORS(int, int) __VECTORS(uint, unsigned) __VECTORS(long, long) __VECTORS(ulong, unsigned long)
__VECTORS(float, float) __VECTORS(double, double)
#undef __VECTOR
#undef __VECTORS

/* A comparison of vectors gives -1 in each lane where it holds. */
#define simd_all(lanes) (__builtin_reduce_and(lanes) < 0)
#define simd_any(lanes) (__builtin_reduce_or(lanes) < 0)
#define simd_equal(a, b) simd_all((a) == (b))
#define vector_all simd_all
#define vector_any simd_any
