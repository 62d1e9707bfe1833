// The body of printf, which each of its variants includes. It takes the format in
// R10, and in AX the number of named arguments. It leaves the text at TEXT_BUFFER
// and its length in R11, or goes to slow.
//
// It knows %d, %i, %u, %x, %c, %s and %%, with a width, one of the flags - and 0,
// and l, ll or z. It borrows the argument registers, and so gives them back before
// each read that may fault.

	CMPB TEXT_BUFFER, $0
	EACH_ARGUMENT(SAVE)
	LEAQ -48(SP)(AX*8), AX
	MOVQ AX, NEXT_ARGUMENT
	MEASURE(R10, AX, R11)
	LEAQ TEXT_BUFFER, R11
	LEAQ TEXT_LIMIT, R8

literal:
	MOVBLZX (R10), AX
	INCQ    R10
	CMPB    AX, $'%'
	JEQ     directive

store:
	MOVB  AX, (R11)
	TESTL AX, AX
	JEQ   formatted
	INCQ  R11
	CMPQ  R11, R8
	JCS   literal

refuse:
	EACH_ARGUMENT(RESTORE)
	JMP slow

	// DI is the padding, or '-' for spaces on the right. CX is the width.
directive:
	MOVL $' ', DI
	XORL CX, CX
	NEXT_CHARACTER
	CMPB AX, $'%'
	JEQ  store
	CMPB AX, $'-'
	JEQ  flag
	CMPB AX, $'0'
	JNE  width

flag:
	MOVL AX, DI
	NEXT_CHARACTER
	CMPB AX, $'0'
	JEQ  refuse

width:
	LEAL   -'0'(AX), DX
	CMPL   DX, $9
	JHI    argument
	IMUL3L $10, CX, CX
	ADDL   DX, CX
	CMPL   CX, $TEXT_ROOM
	JHI    refuse
	NEXT_CHARACTER
	JMP    width

	// The saved registers end at the return address, and the rest follow it.
argument:
	MOVQ    NEXT_ARGUMENT, DX
	LEAQ    8(DX), SI
	CMPQ    DX, SP
	CMOVQEQ SI, DX
	MOVQ    (DX), SI
	ADDQ    $8, DX
	MOVQ    DX, NEXT_ARGUMENT

	CMPB    AX, $'s'
	JEQ     string
	CMPB    AX, $'c'
	JEQ     character
	MOVLQSX SI, R9
	CMPB    AX, $'z'
	JEQ     long
	CMPB    AX, $'l'
	JNE     int
	CMPB    (R10), $'l'
	JNE     long
	INCQ    R10

long:
	MOVQ SI, R9
	NEXT_CHARACTER
	JMP  integer

int:
	MOVL SI, SI

	// SI is the value as unsigned, and R9 as signed. Digits are made from the right.
integer:
	CMPB AX, $'x'
	JEQ  hexadecimal
	CMPB AX, $'u'
	JEQ  unsigned
	CMPB AX, $'d'
	JEQ  signed
	CMPB AX, $'i'
	JNE  refuse

signed:
	MOVQ    R9, SI
	NEGQ    SI
	CMOVQLT R9, SI
	JMP     decimal

unsigned:
	XORL R9, R9

decimal:
	MOVQ SI, DX
	LEAQ DIGITS_END, SI

decimalDigit:
	MOVQ  DX, R8
	MOVQ  $0xcccccccccccccccd, AX // 8/10 of 2^64
	MULQ  DX
	SHRQ  $3, DX
	LEAL  (DX)(DX*4), AX
	ADDL  AX, AX
	SUBL  AX, R8
	ADDL  $'0', R8
	DECQ  SI
	MOVB  R8, (SI)
	TESTQ DX, DX
	JNE   decimalDigit
	TESTQ R9, R9
	JGE   digits
	CMPB  DI, $'0'
	JEQ   refuse
	DECQ  SI
	MOVB  $'-', (SI)
	JMP   digits

hexadecimal:
	MOVQ SI, DX
	LEAQ DIGITS_END, SI

hexadecimalDigit:
	MOVL    DX, AX
	ANDL    $15, AX
	LEAL    ('a'-10)(AX), R8
	ADDL    $'0', AX
	CMPL    AX, $'9'
	CMOVLHI R8, AX
	DECQ    SI
	MOVB    AX, (SI)
	SHRQ    $4, DX
	JNE     hexadecimalDigit
	JMP     digits

character:
	MOVL SI, AX
	LEAQ DIGITS_END, SI
	DECQ SI
	MOVB AX, (SI)

digits:
	LEAQ DIGITS_END, DX
	SUBQ SI, DX
	JMP  field

string:
	TESTQ SI, SI
	JEQ   refuse
	EACH_IN_USE(SAVE)
	MOVQ  SI, R10
	EACH_ARGUMENT(RESTORE)
	MEASURE(R10, AX, R11)
	MOVQ  R10, SI
	MOVQ  AX, DX
	EACH_IN_USE(RESTORE)

	// The text is DX bytes at SI. CX becomes the gap.
field:
	LEAQ TEXT_LIMIT, R8
	LEAQ (R11)(DX*1), AX
	ADDQ CX, AX
	CMPQ AX, R8
	JCC  refuse
	SUBL DX, CX
	CMPB DI, $'-'
	JEQ  text

padLeft:
	DECL CX
	JLT  text
	MOVB DI, (R11)
	INCQ R11
	JMP  padLeft

text:
	COPY_BYTES(SI, R11, DX, R9, AX)
	ADDQ DX, R11

padRight:
	DECL CX
	JLT  literal
	MOVB $' ', (R11)
	INCQ R11
	JMP  padRight

formatted:
	EACH_ARGUMENT(RESTORE)
	LEAQ TEXT_BUFFER, R10
	SUBQ R10, R11
