/* Zones, which are all views of one heap, and questions about blocks. */
#pragma once

#include <mach/mach.h>

typedef struct _malloc_zone_t malloc_zone_t;

struct _malloc_zone_t {
	void *reserved1, *reserved2;
	size_t (*size)(malloc_zone_t *, const void *);
	void *(*malloc)(malloc_zone_t *, size_t);
	void *(*calloc)(malloc_zone_t *, size_t count, size_t size);
	void *(*valloc)(malloc_zone_t *, size_t);
	void (*free)(malloc_zone_t *, void *);
	void *(*realloc)(malloc_zone_t *, void *, size_t);
	void (*destroy)(malloc_zone_t *);
	const char *zone_name;
	unsigned (*batch_malloc)(malloc_zone_t *, size_t, void **, unsigned count);
	void (*batch_free)(malloc_zone_t *, void **, unsigned count);
	struct malloc_introspection_t *introspect;
	unsigned version;
	void *(*memalign)(malloc_zone_t *, size_t alignment, size_t size);
	void (*free_definite_size)(malloc_zone_t *, void *, size_t);
	size_t (*pressure_relief)(malloc_zone_t *, size_t goal);
};

typedef struct {
	vm_address_t address;
	vm_size_t size;
} vm_range_t;

typedef struct malloc_statistics_t {
	unsigned blocks_in_use;
	size_t size_in_use, max_size_in_use, size_allocated;
} malloc_statistics_t;

struct mstats {
	size_t bytes_total, chunks_used, bytes_used, chunks_free, bytes_free;
};

#define MALLOC_PTR_IN_USE_RANGE_TYPE 1
#define MALLOC_PTR_REGION_RANGE_TYPE 2
#define MALLOC_ADMIN_REGION_RANGE_TYPE 4

typedef kern_return_t memory_reader_t(task_t, vm_address_t, vm_size_t, void **local);
typedef void vm_range_recorder_t(task_t, void *context, unsigned type, vm_range_t *, unsigned count);

typedef struct malloc_introspection_t {
	kern_return_t (*enumerator)(task_t, void *context, unsigned types, vm_address_t zone, memory_reader_t, vm_range_recorder_t);
	size_t (*good_size)(malloc_zone_t *, size_t);
	boolean_t (*check)(malloc_zone_t *);
	void (*print)(malloc_zone_t *, boolean_t verbose);
	void (*log)(malloc_zone_t *, void *);
	void (*force_lock)(malloc_zone_t *), (*force_unlock)(malloc_zone_t *);
	void (*statistics)(malloc_zone_t *, malloc_statistics_t *);
	boolean_t (*zone_locked)(malloc_zone_t *);
} malloc_introspection_t;

__BEGIN_DECLS
size_t malloc_size(const void *), malloc_good_size(size_t);
struct mstats mstats(void);

malloc_zone_t *malloc_default_zone(void), *malloc_zone_from_ptr(const void *);
malloc_zone_t *malloc_create_zone(vm_size_t, unsigned flags);
void malloc_destroy_zone(malloc_zone_t *), malloc_set_zone_name(malloc_zone_t *, const char *);
const char *malloc_get_zone_name(malloc_zone_t *);
kern_return_t malloc_get_all_zones(task_t, memory_reader_t, vm_address_t **zones, unsigned *count);

void *malloc_zone_malloc(malloc_zone_t *, size_t), *malloc_zone_calloc(malloc_zone_t *, size_t count, size_t size);
void *malloc_zone_valloc(malloc_zone_t *, size_t), *malloc_zone_memalign(malloc_zone_t *, size_t alignment, size_t size);
void *malloc_zone_realloc(malloc_zone_t *, void *, size_t);
void malloc_zone_free(malloc_zone_t *, void *), malloc_zone_statistics(malloc_zone_t *, malloc_statistics_t *);
boolean_t malloc_zone_check(malloc_zone_t *);
size_t malloc_zone_pressure_relief(malloc_zone_t *, size_t goal);
__END_DECLS
