// A least-recently-used cache with string keys, weak back links, atomic properties
// and a delegate, under ARC.
#include "root.h"

int snprintf(char *, unsigned long, const char *, ...), strcmp(const char *, const char *);
char *strdup(const char *);
void free(void *);
signed char class_respondsToSelector(Class, SEL);
Class object_getClass(id);

enum { Buckets = 4096, Capacity = 3000 };

@interface Entry : Root { @public char *key; }
@property (strong) Entry *chained, *older;
@property (weak) Entry *newer;
@property long hits;
@end
@implementation Entry
- (void)dealloc { free(key); }
@end

@interface Auditor : Root { @public long evictions, hits; }
@end
@implementation Auditor
- (void)willEvict:(Entry *)entry { evictions++, hits += entry.hits; }
@end

@interface Cache : Root { Entry *buckets[Buckets], *newest, *oldest; int size; }
@property (weak) id delegate;
@end

static unsigned bucketOf(const char *key) {
  unsigned hash = 5381;
  while (*key) hash = hash * 33 + *key++;
  return hash % Buckets;
}

@implementation Cache
- (void)unlink:(Entry *)entry {
  Entry *newer = entry.newer, *older = entry.older;
  if (newer) newer.older = older; else newest = older;
  if (older) older.newer = newer; else oldest = newer;
}
- (void)evict {
  Entry *victim = oldest;
  id delegate = self.delegate;
  if (class_respondsToSelector(object_getClass(delegate), @selector(willEvict:))) [delegate willEvict:victim];
  [self unlink:victim];
  unsigned bucket = bucketOf(victim->key);
  if (buckets[bucket] == victim) buckets[bucket] = victim.chained;
  for (Entry *entry = buckets[bucket]; entry; entry = entry.chained)
    if (entry.chained == victim) entry.chained = victim.chained;
  size--;
}
- (void)touch:(const char *)key {
  @synchronized(self) {
    unsigned bucket = bucketOf(key);
    Entry *entry = buckets[bucket];
    while (entry && strcmp(entry->key, key)) entry = entry.chained;
    if (entry) {
      entry.hits++;
      [self unlink:entry];
    } else {
      entry = [[Entry alloc] init];
      entry->key = strdup(key);
      entry.chained = buckets[bucket];
      buckets[bucket] = entry;
      size++;
    }
    entry.older = newest, entry.newer = 0, newest.newer = entry;
    newest = entry;
    if (!oldest) oldest = entry;
    if (size > Capacity) [self evict];
  }
}
@end

int main(void) {
  __attribute__((objc_precise_lifetime)) Auditor *auditor = [[Auditor alloc] init];
  static Cache *cache;
  cache = [[Cache alloc] init];
  cache.delegate = auditor;
  unsigned state = 1;
  for (int i = 0; i < 400000; i++) @autoreleasepool {
    char key[32];
    state = state * 1664525 + 1013904223;
    snprintf(key, sizeof key, "user/%u/avatar", (state >> 8) % 6000);
    [cache touch:key];
  }
  printf("%ld %ld\n", auditor->evictions, auditor->hits);
}
