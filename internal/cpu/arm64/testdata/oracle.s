// Runs cases for oracle_test.go on Linux. Standard input holds the code's size,
// the code, and then a state for each case. Each state is run and written back.

.set CODE, 0x200000000
.set DATA, 0x1c0000000
.set DATA_SIZE, 256
// The layout of a state, after 32 integer and 32 vector registers.
.set FLAGS, 768
.set FPCR_AT, 776
.set ENTRY, 784
.set SIGNAL, 792
.set MEMORY, 800
.set STATE_SIZE, MEMORY + DATA_SIZE

.macro syscall number
	mov x8, #\number
	svc #0
.endm

.macro map address, size
	mov x0, #\address
	mov x1, \size
	mov x2, #7     // read, write, execute
	mov x3, #0x32  // private, fixed, anonymous
	mov x4, #-1
	mov x5, #0
	syscall 222
.endm

.macro copy to, from
	mov x2, #0
1:	ldr x3, [\from, x2]
	str x3, [\to, x2]
	add x2, x2, #8
	cmp x2, #DATA_SIZE
	b.ne 1b
.endm

// Moves x0 to x28 and the vectors to or from the state at x30.
.macro registers move
.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\move q\n, [x30, #256 + 16 * \n]
.if \n < 29
	\move x\n, [x30, #8 * \n]
.endif
.endr
.endm

.global _start
_start:
	adr x0, signal_stack
	mov x1, #0
	syscall 132 // sigaltstack
.irp signal, 4, 7, 11
	mov x0, #\signal
	adr x1, action
	mov x2, #0
	mov x3, #8
	syscall 134 // sigaction
.endr
	adr x1, state
	mov x2, #8
	bl read
	ldr x19, state
	map DATA, #DATA_SIZE
	map CODE, x19
	mov x1, #CODE
	mov x2, x19
	bl read
	// Every case ends with a branch to CODE.
	mov x0, #CODE
	ldr q0, leave
	str q0, [x0]
	adr x1, save
	str x1, [x0, #16]

next:
	adr x1, state
	mov x2, #STATE_SIZE
	bl read
	adr x30, state
	mov x0, #DATA
	add x1, x30, #MEMORY
	copy x0, x1
	ldr x0, [x30, #FLAGS]
	msr nzcv, x0
	ldr x0, [x30, #FPCR_AT]
	msr fpcr, x0
	ldr x0, [x30, #248]
	mov sp, x0
	registers ldr
	clrex
	// A case begins by loading the last two registers.
	ldr x29, [x30, #ENTRY]
	br x29

leave:
	msr tpidr_el0, x30
	nop
	ldr x30, . + 8
	br x30

save:
	adr x30, state
	registers str
	mrs x0, tpidr_el0
	stp x29, x0, [x30, #232]
	mov x0, sp
	str x0, [x30, #248]
	mrs x0, nzcv
	str x0, [x30, #FLAGS]
	mov x0, #DATA
	add x1, x30, #MEMORY
	copy x1, x0
	mov x0, #0
finish: // also the signal handler
	adr x1, state
	str x0, [x1, #SIGNAL]
	mov x0, #1
	mov x2, #STATE_SIZE
	syscall 64 // write
	b next

// Reads x2 bytes to x1, or exits at the end of the input.
read:
	mov x0, #0
	syscall 63
	cmp x0, #0
	b.le exit
	add x1, x1, x0
	subs x2, x2, x0
	b.ne read
	ret
exit:
	syscall 93

.data
.balign 16
action: .quad finish, 0x48000000, 0, 0 // SA_NODEFER, SA_ONSTACK
signal_stack: .quad stack, 0, 65536

.bss
.balign 16
state: .space STATE_SIZE
stack: .space 65536
