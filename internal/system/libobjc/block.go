package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

func blockArg(t *cpu.Thread) object.Block { return object.Block(t.Arg(0)) }

// Blocks is the blocks library. It is part of libSystem, but its blocks are objects.
func (l *Library) Blocks() builtin.Library {
	return builtin.Library{
		InstallName: builtin.LibSystem,
		Classes:     l.blockClasses(),
		Funcs: []builtin.Funcs{{
			"_Block_copy":           l.copyBlock,
			"_Block_release":        l.releaseBlock,
			"_Block_tryRetain":      l.tryRetainBlock,
			"_Block_isDeallocating": l.isBlockDeallocating,
			"Block_size":            func(t *cpu.Thread) error { return t.Return(blockArg(t).Size(l.mem)) },
			"_Block_signature":      func(t *cpu.Thread) error { return t.ReturnPtr(blockArg(t).Signature(l.mem)) },
			"_Block_has_signature":  func(t *cpu.Thread) error { return t.ReturnBool(blockArg(t).Signature(l.mem) != 0) },
			"_Block_use_stret":      func(t *cpu.Thread) error { return t.ReturnBool(blockArg(t).UsesStret(l.mem)) },
			"_Block_object_assign": func(t *cpu.Thread) error {
				return l.objects.AssignCapture(t, t.Ptr(0), t.Ptr(1), object.Capture(t.Arg(2)))
			},
			"_Block_object_dispose": func(t *cpu.Thread) error {
				// These two are tail calls, as on a device.
				switch kind := object.Capture(t.Arg(1)); kind {
				case object.CapturedObject:
					return l.releaseOld(t, t.Ptr(0), nil)
				case object.CapturedBlock:
					return t.Jump(l.rt.System.Symbol("_Block_release"))
				default:
					return l.objects.DisposeCapture(t, t.Ptr(0), kind)
				}
			},
		}},
	}
}

// blockClasses also have the methods that CoreFoundation adds by way of NSBlock.
func (l *Library) blockClasses() []builtin.Class {
	class := func(kind string, addr *mem.Addr, copies, retains, releases cpu.Func, more ...builtin.Method) builtin.Class {
		return builtin.Class{
			Name: "__NS" + kind + "Block__", Super: "NSObject", Symbol: "_NSConcrete" + kind + "Block", NonLazy: true, Addr: addr,
			Members: l.methods(append(more,
				builtin.M("-retain", objectTypes, retains),
				builtin.M("-release", releaseTypes, releases),
				builtin.M("-retainCount", countTypes, always(1)),
				builtin.M("-copy", objectTypes, copies),
				builtin.M("-copyWithZone:", zoneTypes, copies),
				builtin.M("-invoke", voidTypes, func(t *cpu.Thread) error { return t.Jump(blockArg(t).Function(l.mem)) }),
			)...),
		}
	}
	classes := &l.objects.BlockClasses
	return []builtin.Class{
		class("Stack", &classes.Stack, l.copyBlock, returnFirst, doNothing,
			builtin.M("-autorelease", objectTypes, returnFirst)),
		class("Malloc", &classes.Malloc, l.copyBlock, l.copyBlock, l.releaseBlock,
			builtin.M("-_tryRetain", boolTypes, l.tryRetainBlock),
			builtin.M("-_isDeallocating", boolTypes, l.isBlockDeallocating)),
		class("Global", &classes.Global, returnFirst, returnFirst, doNothing,
			builtin.M("-_tryRetain", boolTypes, always(1)),
			builtin.M("-_isDeallocating", boolTypes, always(0))),
	}
}

func (l *Library) copyBlock(t *cpu.Thread) error {
	block, err := l.objects.CopyBlock(t, blockArg(t))
	return l.objects.Tail(t, object.ID(block), object.Done, err)
}

func (l *Library) releaseBlock(t *cpu.Thread) error { return l.objects.ReleaseBlock(t, blockArg(t)) }

func (l *Library) tryRetainBlock(t *cpu.Thread) error {
	return t.ReturnBool(blockArg(t).TryRetain(l.mem))
}

func (l *Library) isBlockDeallocating(t *cpu.Thread) error {
	return t.ReturnBool(blockArg(t).IsDeallocating(l.mem))
}

func (l *Library) blockIMPFuncs() builtin.Funcs {
	return builtin.Funcs{
		"imp_implementationWithBlock": returning(func(t *cpu.Thread) (mem.Addr, error) {
			return l.objects.NewBlockIMP(t, builtin.LibObjC, blockArg(t))
		}),
		"imp_getBlock":    func(t *cpu.Thread) error { return t.Return(uint64(l.objects.BlockOfIMP(t.Ptr(0)))) },
		"imp_removeBlock": answering(func(t *cpu.Thread) (bool, error) { return l.objects.RemoveBlockIMP(t, t.Ptr(0)) }),
	}
}
