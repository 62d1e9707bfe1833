// What lets one source build for both ABIs with no headers: Mach-O for premain, and
// ELF (-fobjc-runtime=gnustep-2.2) for GNUstep libobjc2.
int printf(const char *, ...), atoi(const char *);

#ifdef __APPLE__
#define Root NSObject
#endif
__attribute__((objc_root_class)) @interface Root { Class isa; }
+ (id)alloc;
- (id)init;
@end
