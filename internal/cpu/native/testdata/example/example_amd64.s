#include "go_asm.h"
#include "textflag.h"

#define FALL_BACK QUAD $const_fallBackMark; QUAD $const_fallBackMark

TEXT add<>(SB), NOSPLIT|NOFRAME, $0
	TESTQ DI, DI
	JEQ   slow
	MOVQ  $1000, AX
	ADDQ  (DI), AX
	RET

slow:
	FALL_BACK

DATA ·Add(SB)/8, $add<>(SB)
GLOBL ·Add(SB), RODATA|NOPTR, $8
