// Every kind of type that an encoding can hold, for dump_test.go.
#import <objc/NSObject.h>
#include <stdarg.h>

struct Point { double x, y; };
struct Rect { struct Point origin; struct { float w, h; } size; };
struct CGPoint { double x, y; };
typedef struct { long long value; int scale; } Time;
typedef struct { char tag[3]; Time times[2]; } Track;
union Number { int i; double d; char bytes[8]; struct Point *point; };
typedef union { short s; void *p; } Either;
struct Flags { unsigned a : 1, : 0, b : 7; unsigned long long wide : 40; };
struct Tiny { unsigned char a : 1, b : 3; };
struct Node { struct Node *next; struct List *list; void (*visit)(int); Time *time; };
struct List { struct Node head; __unsafe_unretained id owner; Class kind; SEL action; };
struct Empty {};
struct Opaque;
typedef float Float4 __attribute__((ext_vector_type(4)));
typedef float Float2 __attribute__((ext_vector_type(2)));
typedef struct { Float4 columns[4]; } Matrix;
typedef enum : short { One } Small;
@class Other;

@protocol Base
- (void)base;
@end

@protocol Source <Base, NSObject>
@property (nonatomic, copy) Other *title;
@property (nonatomic, copy) void (^changed)(Other *, int);
@property (class, readonly) int version;
- (id<Base, NSObject>)qualified:(Other<Base> *)other error:(Other **)error;
- (void)each:(BOOL (^)(Other *item, struct Point at, BOOL *stop))visit done:(void (^)(void))done;
- (void (^)(int (^)(id<Base>)))nested;
- (oneway void)send:(in bycopy id)a both:(inout int *)b back:(out byref id *)c text:(in const char *)d;
@optional
@property (readonly, getter=isBusy) BOOL busy;
+ (Time)now;
@end

@interface Types : NSObject <Source> {
    struct Rect _frame;
    struct { unsigned on : 1, mode : 3; } _flags;
    unsigned _bits : 5;
    union Number _number;
    int _grid[2][3];
    int (*_row)[3];
    void (*_functions[2])(void);
    __unsafe_unretained id *_objects;
    Other<Base> *_other;
    struct List _list;
    _Atomic(int) _count;
    Float4 _color;
}
@property (nonatomic, weak) id<Source> delegate;
@property (nonatomic, assign) Other *unowned;
@property (strong, setter=store:) id stored;
@property (nonatomic) Time time;
@property (nonatomic) struct Opaque *opaque;
@property (nonatomic) int (*compare)(int, int);
@property (readonly) const char *label;
@end

@implementation Types
@dynamic title, changed, version;
- (char)a:(unsigned char)a b:(short)b c:(unsigned short)c d:(int)d e:(unsigned)e f:(long)f g:(unsigned long)g { return 0; }
- (float)x:(double)a b:(long double)b c:(_Bool)c d:(BOOL)d e:(BOOL *)e f:(Small)f g:(signed char)g { return 0; }
- (__int128)a:(unsigned __int128)a b:(_Complex double)b c:(_Atomic(long) *)c d:(_Float16)d { return 0; }
- (Class)a:(SEL)a b:(char *)b c:(const char *)c d:(const char **)d e:(const void *)e f:(void **)f { return 0; }
- (id *)a:(id *)a b:(const id *)b c:(Class *)c d:(SEL *)d e:(__unsafe_unretained id **)e { return 0; }
- (struct Rect)point:(struct Point)a rect:(const struct Rect *)b deep:(struct Rect **)c system:(struct CGPoint)d { return _frame; }
- (Track)time:(Time)a track:(Track *)b deep:(Time **)c { return *b; }
- (union Number)number:(union Number)a either:(Either)b pointer:(Either *)c { return a; }
- (void)flags:(struct Flags)a tiny:(struct Tiny)b after:(int)c {}
- (struct Node)node:(struct Node *)a list:(struct List)b opaque:(struct Opaque *)c empty:(struct Empty)d { return *a; }
- (int (*)[3])array:(int[4])a grid:(int[2][3])b pointer:(const float (*)[5])c objects:(const id[])d { return 0; }
- (void (*)(int))function:(int (*)(id, SEL))a twice:(void (**)(void))b block:(id (^)(int))c { return 0; }
- (void)format:(const char *)format arguments:(va_list)arguments {}
- (Float4)vector:(Float4)a half:(Float2)b after:(int)c matrix:(Matrix)d { return a; }
- (void):(int)a :(int)b {}
- (void)default:(int)a class:(int)b for:(int)c for:(int)d {}
- (void)größe:(int)a {}
+ (instancetype)typesWithURLs:(id)urls { return 0; }
@end

@interface Sub : Types
@end
@implementation Sub
+ (void)load {}
- (void)dealloc {}
@end

@interface Types (Extra) <Base>
@property (nonatomic, readonly) struct Point center;
@end
@implementation Types (Extra)
- (struct Point)center { return _frame.origin; }
@end

@implementation NSObject (Extra)
+ (Either)either { return (Either){0}; }
@end

int main(void) {}
