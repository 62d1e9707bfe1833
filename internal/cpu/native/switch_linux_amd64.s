// How Go and the guest take turns.
//
// A guest thread is a goroutine that has pointed the stack pointer somewhere
// else. run has an ordinary Go frame; resume notes where that is, loads the
// guest's registers and jumps. Go's runtime is not told, and still thinks that the
// goroutine runs Go code. That is safe, because the runtime looks at a
// goroutine's stack only after the goroutine has agreed to stop, which it can do
// only in Go. Go finds its own thread state through %fs, and Darwin through %gs,
// so the two never meet.
//
// A trap is a jump to exit, which stores the registers, goes back to run's frame
// and calls the Go function stopped. So a built-in is a plain call, nested inside
// the guest's own call; calls and returns pair up, and the CPU predicts them all.
//
// What if the guest never traps? The scheduler and the garbage collector stop a
// goroutine that does not answer by sending its thread a signal. Our handler sees
// every such signal first. If guest code was running, it edits the saved state so
// that the thread wakes in interrupted, which is exit for every bit of state that
// the CPU has. Back in Go, the goroutine yields like any other. A fault takes the
// same way. This is why a trap needs no entersyscall, which would cost several
// times the switch itself.

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// A guest register in the cpu.Registers at AX, by its DWARF number.
#define GUEST(number) (const_registersX+8*(number))(AX)
#define VECTOR(number) (const_registersV+16*(number))(AX)
#define GUEST_PC const_registersPC(AX)

#define MXCSR_DEFAULT 0x1f80
#define MXCSR_STATUS 0x3f

// EACH_REGISTER covers all but AX and SP.
#define EACH_REGISTER(MOVE) \
	MOVE(DX, const_rdx); MOVE(CX, const_rcx); MOVE(BX, const_rbx); \
	MOVE(SI, const_rsi); MOVE(DI, const_rdi); MOVE(BP, const_rbp); \
	MOVE(R8, 8); MOVE(R9, 9); MOVE(R10, 10); MOVE(R11, 11); \
	MOVE(R12, 12); MOVE(R13, 13); MOVE(R14, 14); MOVE(R15, 15)

// No call preserves a vector, so only those that pass values matter.
#define EACH_VECTOR(MOVE) \
	MOVE(X0, 0); MOVE(X1, 1); MOVE(X2, 2); MOVE(X3, 3); \
	MOVE(X4, 4); MOVE(X5, 5); MOVE(X6, 6); MOVE(X7, 7)

#define STORE(register, number) MOVQ register, GUEST(number)
#define LOAD(register, number) MOVQ GUEST(number), register
#define STORE_VECTOR(register, number) MOVUPS register, VECTOR(number)
#define LOAD_VECTOR(register, number) MOVUPS VECTOR(number), register

// STORE_ALL leaves the context in BX and the cpu.Registers in AX.
#define STORE_ALL \
	MOVQ AX, const_slotScratch(GS); \
	MOVQ const_slotRegisters(GS), AX; \
	EACH_REGISTER(STORE); \
	EACH_VECTOR(STORE_VECTOR); \
	MOVQ const_slotScratch(GS), CX; \
	STORE(CX, const_rax); \
	MOVQ const_slotContext(GS), BX

#define BACK_TO_RUN \
	MOVQ context_goSP(BX), SP; \
	MOVQ context_goBP(BX), BP; \
	MOVQ context_goPC(BX), CX; \
	JMP CX

// func run(c *context)
//
// Go refuses to walk a stack through a function that sets SP, so the switching
// is done by others, which are never on the stack when Go code runs.
TEXT ·run(SB), 0, $8-8
	NO_LOCAL_POINTERS
	MOVQ c+0(FP), BX
	CALL start<>(SB)

	// Each time that the guest stops, it comes back here.
	MOVQ BX, 0(SP)
	CALL ·stopped(SB)
	MOVQ c+0(FP), BX
	CMPB context_next(BX), $const_finish
	JEQ  done
	JMP  resume<>(SB)

done:
	RET

TEXT start<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ 0(SP), CX
	MOVQ CX, context_goPC(BX)
	LEAQ 8(SP), SP
	JMP  resume<>(SB)

// resume enters the guest of the context in BX, from run's frame.
TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	// Since last time, the goroutine's stack may have moved, and so may the
	// goroutine, to another thread of the host.
	MOVQ      SP, context_goSP(BX)
	MOVQ      BP, context_goBP(BX)
	MOVQ      context_tsd(BX), CX
	RDGSBASEQ AX
	CMPQ      AX, CX
	JNE       moved

ready:
	MOVQ context_registers(BX), AX
	MOVQ GUEST_PC, CX
	CMPB context_next(BX), $const_restore
	JEQ  restore
	EACH_VECTOR(LOAD_VECTOR)
	CMPB context_pushX87(BX), $0
	JNE  longDouble

pushed:
	CMPL context_rounding(BX), $0
	JNE  ownRounding

loaded:
	CMPB context_next(BX), $const_ret
	JNE  jump
	LOAD(DX, const_rsp)
	MOVQ CX, -8(DX)
	LEAQ -8(DX), SP
	EACH_REGISTER(LOAD)
	LOAD(AX, const_rax)
	RET

restore:
	MOVQ     context_interrupted(BX), SI
	MOVL     $const_savedFeatures, AX
	XORL     DX, DX
	XRSTOR64 fullState_extended(SI)
	MOVQ     context_registers(BX), AX
	PUSHQ    fullState_flags(SI)
	POPFQ

jump:
	// Moves leave the flags alone, and the guest's stack is not touched: a leaf
	// function keeps its variables below the stack pointer.
	MOVQ CX, const_slotScratch(GS)
	LOAD(SP, const_rsp)
	EACH_REGISTER(LOAD)
	LOAD(AX, const_rax)
	JMP  const_slotScratch(GS)

moved:
	WRGSBASEQ CX
	JMP       ready

longDouble:
	FMOVD VECTOR(0), F0
	JMP   pushed

ownRounding:
	LDMXCSR context_rounding(BX)
	JMP     loaded

// exit is where a trap leads, with the trap's offset pushed.
TEXT exit<>(SB), NOSPLIT|NOFRAME, $0
	// This is slow, so it starts first.
	STMXCSR const_slotRounding(GS)
	STORE_ALL
	MOVQ 0(SP), CX
	MOVQ CX, context_trapOffset(BX)
	LEAQ 8(SP), CX
	STORE(CX, const_rsp)

	// Go, and other guest threads, must not compute in this thread's rounding mode.
	MOVL    const_slotRounding(GS), CX
	ANDL    $~MXCSR_STATUS, CX
	CMPL    CX, $MXCSR_DEFAULT
	JNE     unusual
	MOVL    $0, context_rounding(BX)
	BACK_TO_RUN

unusual:
	MOVL    const_slotRounding(GS), CX
	MOVL    CX, context_rounding(BX)
	LDMXCSR defaultMXCSR<>(SB)
	BACK_TO_RUN

// interrupted is where the handler sends the guest. It has already stored the
// stack pointer, the instruction pointer and the flags.
TEXT interrupted<>(SB), NOSPLIT|NOFRAME, $0
	STORE_ALL
	MOVQ    context_interrupted(BX), SI
	MOVL    $const_savedFeatures, AX
	XORL    DX, DX
	XSAVE64 fullState_extended(SI)

	// The next guest on this thread of the host expects an empty x87 stack.
	FINIT
	LDMXCSR defaultMXCSR<>(SB)
	BACK_TO_RUN

DATA defaultMXCSR<>+0(SB)/4, $MXCSR_DEFAULT
GLOBL defaultMXCSR<>(SB), RODATA|NOPTR, $4

// JUMP_IF_GUEST takes an operand that holds an address.
#define JUMP_IF_GUEST(operand, label) \
	MOVQ operand, AX; \
	MOVQ $const_guestBottom, CX; \
	SUBQ CX, AX; \
	MOVQ $(const_guestTop-const_guestBottom), CX; \
	CMPQ AX, CX; \
	JCS  label

// handler is called by the kernel, as handler(DI signal, SI *siginfo, DX *ucontext).
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVL DI, DI
	CMPL DI, $const_preemptSignal
	JNE  fault

	// A preemption that comes in the middle of a switch is let go. Go repeats it.
	JUMP_IF_GUEST(ucontext_rip(DX), stop)
	JMP chain

fault:
	// A signal that another process has sent is no fault.
	CMPL siginfo_code(SI), $0
	JLE  chain

	// After a wild jump, only the stack pointer shows that this is the guest.
	JUMP_IF_GUEST(ucontext_rip(DX), stop)
	JUMP_IF_GUEST(ucontext_rsp(DX), stop)
	JMP chain

stop:
	MOVQ const_slotContext(GS), R8
	MOVQ DI, (context_signal+signalInfo_number)(R8)
	MOVQ siginfo_address(SI), CX
	MOVQ CX, (context_signal+signalInfo_address)(R8)
	MOVQ ucontext_errorCode(DX), CX
	MOVQ CX, (context_signal+signalInfo_errorCode)(R8)
	MOVQ ucontext_trapNumber(DX), CX
	MOVQ CX, (context_signal+signalInfo_trapNumber)(R8)

	MOVQ context_registers(R8), AX
	MOVQ ucontext_rip(DX), CX
	MOVQ CX, GUEST_PC
	MOVQ ucontext_rsp(DX), CX
	STORE(CX, const_rsp)
	MOVQ context_interrupted(R8), AX
	MOVQ ucontext_flags(DX), CX
	MOVQ CX, fullState_flags(AX)

	LEAQ interrupted<>(SB), CX
	MOVQ CX, ucontext_rip(DX)
	MOVQ context_goSP(R8), CX
	MOVQ CX, ucontext_rsp(DX)
	MOVQ $0, ucontext_flags(DX)

	// Go must see its own signal, or it would never send another.
	CMPL DI, $const_preemptSignal
	JEQ  chain
	RET

chain:
	LEAQ ·goHandlers(SB), AX
	MOVQ (AX)(DI*8), AX
	JMP  AX

// func entryPoints() (exit, signalHandler uintptr)
TEXT ·entryPoints(SB), NOSPLIT, $0-16
	LEAQ exit<>(SB), AX
	MOVQ AX, exit+0(FP)
	LEAQ handler<>(SB), AX
	MOVQ AX, signalHandler+8(FP)
	RET
