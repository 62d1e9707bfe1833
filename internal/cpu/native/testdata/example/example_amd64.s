#include "go_asm.h"
#include "textflag.h"

#define FALL_BACK QUAD $const_fallBackMark; QUAD $const_fallBackMark
#define CONSTANT(index) $(const_constantMark+index)

TEXT add<>(SB), NOSPLIT|NOFRAME, $0
	TESTQ DI, DI
	JEQ   slow
	MOVQ  CONSTANT(0), AX
	ADDQ  (DI), AX
	RET

slow:
	FALL_BACK

TEXT ·addEntry(SB), NOSPLIT, $0-8
	LEAQ add<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
