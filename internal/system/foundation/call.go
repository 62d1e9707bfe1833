package foundation

import (
	"encoding/binary"
	"fmt"
	"runtime"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
)

// ID is an object: nil, a tagged pointer or an address.
type ID = object.ID

// Call is one call of a Foundation function or method, with its arguments still
// in the thread's registers.
//
// Almost every step of a method may run guest code, and so may throw. Like the
// accessors of guest memory, Call's methods therefore return no errors: they
// panic, and Do turns that into the built-in's error. Whatever must be given
// back on the way is deferred or autoreleased.
type Call struct {
	*cpu.Thread
	*Library
}

// failure is an error on its way to Do.
type failure struct{ err error }

// Do runs body with a Call.
func (l *Library) Do(t *cpu.Thread, body func(Call)) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case failure:
			err = stop.err
		case *mem.Fault:
			err = stop
		case runtime.Error:
			// Lengths are in the guest's memory, and can change between a check and a use.
			err = cpu.Abort("a Foundation object is damaged, as when two threads change it: " + stop.Error())
		default:
			panic(stop)
		}
	}()
	body(Call{t, l})
	return nil
}

// Check ends the call with err, unless that is nil.
func (Call) Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

// maxCount bounds the characters, elements or bytes that one step handles, and so
// what a guest can make the host allocate.
const maxCount = 1 << 27

func (Call) limit(n uint64) {
	if n > maxCount {
		panic(&mem.Fault{Cause: mem.ErrOutOfMemory})
	}
}

// spend charges for work on n characters, elements or bytes.
func (c Call) spend(n uint64) {
	c.limit(n)
	c.Check(c.Spend(n))
}

func (c Call) self() ID { return c.RegisterArg(0) }

func (c Call) cmd() layout.Sel { return c.selArg(1) }

func (c Call) selArg(i int) layout.Sel { return layout.Sel(c.Arg(i)) }

// methodName is the present method as exceptions name it: "-[Class selector]".
func (c Call) methodName() string { return c.messageName(c.self(), c.cmd()) }

func (c Call) messageName(receiver ID, sel layout.Sel) string {
	return layout.SideOf(c.Mem, c.objects.GetClass(receiver)).MethodName(c.className(receiver), c.selName(sel))
}

func (c Call) selName(sel layout.Sel) string {
	if sel == 0 {
		return "<null selector>"
	}
	return sel.Name(c.Mem)
}

func (c Call) classOf(obj ID) mem.Addr { return c.objects.GetClass(obj).Addr() }

func (c Call) className(obj ID) string { return c.objects.Name(c.objects.GetClass(obj)) }

// inherits is isKindOfClass: with no message, which a proxy cannot fool.
func (c Call) inherits(obj ID, cls mem.Addr) bool {
	return obj != 0 && must(c.objects.Realize(c.Thread, c.objects.GetClass(obj))).DescendsFrom(c.Mem, layout.Class(cls))
}

// Send sends a message whose arguments and result are objects, pointers or integers.
func (c Call) Send(receiver ID, selector string, args ...ID) ID {
	return c.perform(receiver, c.objects.Sel(selector), args...)
}

func (c Call) perform(receiver ID, sel layout.Sel, args ...ID) ID {
	var words [4]uint64
	return ID(must(c.objects.Send(c.Thread, receiver, sel, asWords(words[:0], args)...)))
}

func asWords(words []uint64, args []ID) []uint64 {
	for _, arg := range args {
		words = append(words, uint64(arg))
	}
	return words
}

// ask is Send for a BOOL.
func (c Call) ask(receiver ID, selector string, args ...ID) bool {
	return isYes(c.Send(receiver, selector, args...))
}

func isYes(result ID) bool { return uint8(result) != 0 }

// implements reports whether the object's class has a method, or resolves one.
func (c Call) implements(obj ID, selector string) bool {
	return must(c.objects.Responds(c.Thread, obj, c.objects.Sel(selector), c.objects.GetClass(obj)))
}

// hasMethod is implements with no resolver, which would show Foundation's questions.
func (c Call) hasMethod(obj ID, selector string) bool {
	return must(c.objects.Lookup(c.Thread, obj, c.objects.Sel(selector), c.objects.GetClass(obj), 0)) != c.objects.Forwarder
}

// log is NSLog.
func (c Call) log(format string, args ...any) { c.config.Log(c.Thread, fmt.Sprintf(format, args...)) }

// call calls a guest function with integers and pointers.
func (c Call) call(function mem.Addr, args ...ID) ID {
	var words [6]uint64
	return ID(must(c.Call(function, asWords(words[:0], args)...)))
}

// callC calls a function of another built-in library.
func (c Call) callC(name string, args ...ID) ID {
	return c.call(c.objects.System.Symbol(name), args...)
}

func (c Call) callBlock(block ID, args ...ID) ID {
	var all [6]ID
	return c.call(object.Block(block).Function(c.Mem), append(append(all[:0], block), args...)...)
}

// Retain is objc_retain.
func (c Call) Retain(obj ID) ID { return must(c.objects.Retain(c.Thread, obj)) }

// Release is objc_release.
func (c Call) Release(obj ID) { c.Check(c.objects.Release(c.Thread, obj)) }

// autorelease never offers the return handshake. Nor does Apple's Foundation,
// and programs can see that its results live until the pool is drained.
func (c Call) autorelease(obj ID) ID { return must(c.objects.Autorelease(c.Thread, obj)) }

func (c Call) copyOf(obj ID) ID { return c.Send(obj, "copyWithZone:", 0) }

func (c Call) equal(a, b ID) bool { return a == b || c.ask(a, "isEqual:", b) }

// create makes an instance of a built-in class, whose fields are then the words.
func (c Call) create(cls mem.Addr, words ...ID) ID {
	obj := must(c.objects.CreateInstance(c.Thread, layout.Class(cls), 0))
	if obj == 0 {
		panic(&mem.Fault{Cause: mem.ErrOutOfMemory})
	}
	c.writeWords(obj+8, words)
	return obj
}

// store gives a field an object that it then owns.
func (c Call) store(field mem.Addr, owned ID) {
	old := c.Mem.Ptr(field)
	c.Mem.SetPtr(field, owned)
	c.Release(old)
}

// dispose ends a -dealloc, after releasing the fields at these offsets.
func (c Call) dispose(offsets ...mem.Addr) {
	for _, offset := range offsets {
		c.store(c.self()+offset, 0)
	}
	if c.config.Zombies {
		c.becomeZombie()
		return
	}
	c.Check(c.objects.Dispose(c.Thread, c.self()))
}

// synchronized is @synchronized.
func (c Call) synchronized(obj ID, body func()) {
	c.Check(c.objects.SyncEnter(c.Thread, obj))
	defer func() { must(c.objects.SyncExit(c.Thread, obj)) }()
	body()
}

// bytes is a view of guest memory that has been paid for.
func (c Call) bytes(at mem.Addr, size uint64) []byte {
	if size == 0 {
		return nil
	}
	c.spend(size / 8)
	return c.Mem.Bytes(at, size)
}

func (c Call) write(at mem.Addr, content []byte) {
	if len(content) > 0 {
		copy(c.Mem.Writable(at, uint64(len(content))), content)
	}
}

func (c Call) readWords(at mem.Addr, count uint64) []ID {
	c.spend(count)
	raw := c.bytes(at, 8*count)
	words := make([]ID, count)
	for i := range words {
		words[i] = ID(binary.LittleEndian.Uint64(raw[8*i:]))
	}
	return words
}

func (c Call) writeWords(at mem.Addr, words []ID) {
	for i, word := range words {
		c.Mem.SetPtr(at+8*mem.Addr(i), word)
	}
}

// newWords copies words to a heap block.
func (c Call) newWords(words []ID) mem.Addr {
	block := c.Alloc(8 * uint64(len(words)))
	c.writeWords(block, words)
	return block
}

// setOptional writes a result to a pointer that may be NULL.
func (c Call) setOptional(at mem.Addr, value ID) {
	if at != 0 {
		c.Mem.SetPtr(at, value)
	}
}

// untilNil reads the list that argument i begins.
func (c Call) untilNil(i int) (list []ID) {
	rest := c.Variadic(i + 1)
	for obj := c.Ptr(i); obj != 0; obj = ID(rest.Word()) {
		c.spend(1)
		list = append(list, obj)
	}
	return list
}

// span is an NSRange.
type span struct{ start, length uint64 }

const notFound = 1<<63 - 1

func (s span) end() uint64 { return s.start + s.length }

func (s span) within(length uint64) bool { return s.start <= length && s.length <= length-s.start }

func (s span) String() string { return fmt.Sprintf("{%d, %d}", s.start, s.length) }

// spanArg is the NSRange that begins at integer argument i. A structure is never
// split between the last register and the stack.
func (c Call) spanArg(i int) span {
	if i == c.ABI.ArgCount-1 {
		i++
	}
	return span{c.Arg(i), c.Arg(i + 1)}
}

func size[T any](list []T) uint64 { return uint64(len(list)) }
