package fastpath

import (
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/libdyld"
	"github.com/premain-go/premain/internal/system/libsystem"
	"github.com/premain-go/premain/internal/system/libthread"
)

// Assembly sees only this package's constants, through go_asm.h, so those of
// other packages get a name here.

// The engine and the heap.
const (
	fallBackMark = native.FallBackMark
	quantum      = mem.Quantum
	quantumShift = mem.QuantumShift
	maxTiny      = mem.MaxTiny
	spanShift    = mem.SpanShift
	spanCount    = mem.Top >> mem.SpanShift
	freeMark     = mem.FreeMark
	cacheRoom    = mem.CacheRoom
	listHead     = unsafe.Offsetof(mem.FreeList{}.Head)
	listCount    = unsafe.Offsetof(mem.FreeList{}.Count)
)

// The isa.
const (
	beingStored            = object.BeingStored
	isaNonPointer          = layout.IsaNonPointer
	isaClassMask           = layout.X86ClassMask
	isaCountOne            = 1 << layout.X86CountShift
	isaFresh               = layout.X86MagicValue | isaCountOne
	isaSideTableBit        = layout.X86SideTableBit
	isaWeaklyReferencedBit = layout.X86WeaklyReferencedBit
	isaInSideTable         = layout.IsaHasAssociations | 1<<isaSideTableBit | 1<<isaWeaklyReferencedBit
)

// Classes.
const (
	classSuperclass    = layout.ClassSuperclass
	classCache         = layout.ClassCache
	classCacheMask     = layout.ClassCacheMask
	classFastFlags     = layout.ClassFastFlags
	classData          = layout.ClassData
	dataDefaultRR      = layout.DataDefaultRR
	dataAddress        = layout.DataAddress
	bucketShift        = layout.BucketShift
	endMarker          = layout.EndMarker
	maxDepth           = layout.MaxDepth
	fastCxxConstructor = layout.FastCxxConstructor
	fastSizeMask       = layout.FastSizeMask
	fastCustomDealloc  = layout.FastCustomDealloc
	fastRawIsa         = layout.FastRawIsa
	fastDefaultAWZ     = layout.FastDefaultAWZ
	fastDefaultCore    = layout.FastDefaultCore
	fastMeta           = layout.X86FastMeta
	fastCxxDestructor  = layout.X86FastCxxDestructor
	dataSwift          = layout.DataSwiftLegacy | layout.DataSwiftStable
	rwMeta             = layout.RWMeta
	rwROOrExt          = layout.RWROOrExt
	roName             = layout.ROName
	rwRealized         = layout.RWRealized
	rwRealizing        = layout.RWRealizing
	nameHashFactor     = objc.NameHashFactor
	nameSlotShift      = objc.NameSlotShift
	nameWordCount      = objc.NameWordCount
	nameWords          = objc.NameWords
	nameValue          = objc.NameValue
)

// Pools and the handshake.
const (
	tsdPoolTop           = object.TSDPoolTop
	tsdReturnedRetained  = object.TSDReturnedRetained
	poolPageSize         = object.PoolPageSize
	poolFirstEntry       = object.PoolFirstEntry
	poolBoundary         = object.PoolBoundary
	poolRepeatShift      = object.PoolRepeatShift
	poolParentTop        = object.PoolParentTop
	poolSpare            = object.PoolSpare
	poolPoppedEntry      = object.PoolPoppedEntry
	handshakeMoveAndCall = object.HandshakeMoveAndCall
	handshakeStubJump    = object.HandshakeStubJump
)

// Side tables and locks.
const (
	hashFactor            = object.HashFactor
	sideStripeShift       = object.SideStripeShift
	sideSlotShift         = object.SideSlotShift
	sideTableSize         = object.SideTableSize
	sideTableSlots        = object.SideTableSlots
	sideTableMask         = object.SideTableMask
	sideTableUsed         = object.SideTableUsed
	sideTableLoading      = object.SideTableLoading
	sideSlotSize          = object.SideSlotSize
	sideSlotObject        = object.SideSlotObject
	sideSlotEntry         = object.SideSlotEntry
	sideEntryObject       = object.SideEntryObject
	sideEntryWeakCount    = object.SideEntryWeakCount
	sideEntryWeakInline   = object.SideEntryWeakInline
	sideEntryAssociations = object.SideEntryAssociations
	weakInline            = object.WeakInline
	associationsInline    = object.AssociationsInline
	associationsUsed      = object.AssociationsUsed
	associationSize       = object.AssociationSize
	associationKey        = object.AssociationKey
	associationValue      = object.AssociationValue
	associationPolicy     = object.AssociationPolicy
	lockPurposeShift      = object.LockPurposeShift
	lockDepthShift        = object.LockDepthShift
	lockStripeShift       = object.LockStripeShift
	lockStripeSize        = object.LockStripeSize
	propertyLock          = object.PropertyLock
	policyAtomic          = object.PolicyGetterRetains | object.PolicyGetterAutoreleases
)

// Blocks.
const (
	blockFlags          = object.BlockFlags
	blockDescriptor     = object.BlockDescriptor
	blockCaptures       = object.BlockCaptures
	descriptorSize      = object.DescriptorSize
	descriptorCopy      = object.DescriptorCopy
	descriptorDispose   = object.DescriptorDispose
	blockDeallocating   = object.BlockDeallocating
	blockCountOne       = object.BlockCountOne
	blockCountMask      = object.BlockCountMask
	blockOnHeap         = object.BlockOnHeap
	blockHasHelpers     = object.BlockHasHelpers
	blockGlobal         = object.BlockGlobal
	capturedObject      = object.CapturedObject
	capturedBlock       = object.CapturedBlock
	capturedByref       = object.CapturedByref
	byrefForwarding     = object.ByrefForwarding
	byrefFlags          = object.ByrefFlags
	byrefSize           = object.ByrefSize
	byrefKeep           = object.ByrefKeep
	byrefDestroy        = object.ByrefDestroy
	byrefLayoutShift    = object.ByrefLayoutShift
	byrefExtendedLayout = object.ByrefExtendedLayout
	describedMask       = 3 << object.DescribedShift
)

// Threads.
const (
	signatureNormal     = libthread.SignatureNormal
	signatureErrorCheck = libthread.SignatureErrorCheck
	signatureFirstFit   = libthread.SignatureFirstFit
	mutexWord           = libthread.MutexWord
	mutexDepth          = libthread.MutexDepth
	keyLimit            = libthread.KeyLimit
	onceDone            = libthread.OnceDone - 1<<64
	tlvKey              = dyld.TLVKey
	tlvOffset           = dyld.TLVOffset
	tlvQuickKeys        = libdyld.QuickKeys
	tsdThreadLocals     = libdyld.TSDThreadLocals
)

// The C library.
const (
	sortContextBit = libsystem.SortContextBit
	streamFile     = libsystem.StreamFile
	streamOutput   = libsystem.StreamOutput
	streamQuiet    = libsystem.StreamQuiet
)

// The assembly relies on these facts. Each line compiles only while its own holds.
var (
	_ [cpu.TSDSlots*8 - native.TSDBytes - tsdState - unsafe.Sizeof(state{})]byte
	_ [quantum]byte              = [unsafe.Sizeof(mem.FreeList{})]byte{}
	_ [fastCxxDestructor]byte    = [layout.X86HasCxxDestructor]byte{}
	_ [layout.X86CountShift]byte = [isaSideTableBit + 1]byte{}
)
