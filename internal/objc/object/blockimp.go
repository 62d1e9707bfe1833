package object

import (
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// trampoline is a method implementation that calls a block. Apple's runtime maps
// pages of identical code for these; here each is a trap.
type trampoline struct {
	imp   mem.Addr
	block atomic.Uint64
}

type trampolineTable struct {
	mu    sync.Mutex
	byIMP map[mem.Addr]*trampoline
	free  []*trampoline
}

// enter turns the call (self, _cmd, ...) into (block, self, ...).
func (p *trampoline) enter(t *cpu.Thread) error {
	block, self := Block(p.block.Load()), 0
	if t.ABI.Arch == cpu.X86_64 && block.UsesStret(t.Mem) {
		self = 1
	}
	t.SetArg(self+1, t.Arg(self))
	t.SetArg(self, uint64(block))
	return t.Jump(block.Function(t.Mem))
}

// NewBlockIMP is imp_implementationWithBlock. library is the one that the result seems to lie in.
func (m *Manager) NewBlockIMP(t *cpu.Thread, library string, block Block) (mem.Addr, error) {
	const cost = 1000
	t.Charge(cost)
	block, err := m.CopyBlock(t, block)
	if err != nil {
		return 0, err
	}
	table := &m.trampolines
	table.mu.Lock()
	defer table.mu.Unlock()
	var p *trampoline
	if last := len(table.free) - 1; last >= 0 {
		p, table.free = table.free[last], table.free[:last]
	} else {
		p = new(trampoline)
		p.imp = t.Machine.NewTrap(library, "<block trampoline>", p.enter).Addr
	}
	if table.byIMP == nil {
		table.byIMP = map[mem.Addr]*trampoline{}
	}
	p.block.Store(uint64(block))
	table.byIMP[p.imp] = p
	return p.imp, nil
}

// BlockOfIMP is imp_getBlock. It is 0 for any other implementation.
func (m *Manager) BlockOfIMP(imp mem.Addr) Block {
	m.trampolines.mu.Lock()
	defer m.trampolines.mu.Unlock()
	if p := m.trampolines.byIMP[imp]; p != nil {
		return Block(p.block.Load())
	}
	return 0
}

// RemoveBlockIMP is imp_removeBlock.
func (m *Manager) RemoveBlockIMP(t *cpu.Thread, imp mem.Addr) (removed bool, err error) {
	table := &m.trampolines
	table.mu.Lock()
	var block Block
	p := table.byIMP[imp]
	if p != nil {
		block = Block(p.block.Swap(0))
		delete(table.byIMP, imp)
		table.free = append(table.free, p)
	}
	table.mu.Unlock()
	return p != nil, m.ReleaseBlock(t, block)
}
