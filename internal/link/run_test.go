package link_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/premain-go/premain/internal/cli"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/link"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"premain": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

const dataMember = `
_Thread_local long seeded = 40, zeroed;
int tally;
char bytes[3]; short shorts[3]; int ints[3];
typedef int Vector __attribute__((vector_size(16)));
Vector vector = {1, 2, 3, 4};
static volatile char flag;
static volatile int word;
int pick(int n) {
	flag = 1, word = 1000;
	switch (n) {
	case 0: return bytes[2] + 10;
	case 1: return shorts[2] * 7;
	case 2: return ints[2] - 1;
	case 3: { Vector v = vector * vector; return v[1] + v[3] + flag + word; }
	case 4: return tally++;
	}
	return -1;
}
__asm__(".globl _choose\n_choose = _pick");
`

const objcMember = `
int printf(const char *, ...);
extern _Thread_local long seeded, zeroed;
int tally, choose(int);
__attribute__((objc_root_class)) @interface Root { Class isa; } @end
@implementation Root
+ (void)load { printf("load\n"); }
+ (int)answer { return 42; }
+ (id)retain { return self; }
+ (void)release {}
@end
int answer(Class) __asm__("_objc_msgSend$answer");
Class objc_getClass(const char *);
__attribute__((constructor)) static void start(void) { tally = 6; }
static const char *words[] = {"zero", "one"};
void report(int one) {
	seeded += 2, zeroed += 1;
	printf("%s %ld %ld %d %d %d\n", words[one], seeded, zeroed, choose(3), choose(4), answer(objc_getClass("Root")));
}
void thrower(void);
static void cleanup(int *n) { printf("cleanup %d\n", *n); }
__attribute__((noinline)) static void middle(void) {
	__asm__(".cfi_escape 0x2e, 0x00"); // only DWARF can describe this function
	__attribute__((cleanup(cleanup))) int n = 7;
	thrower();
}
void catcher(void) {
	@try { middle(); } @catch (id e) { printf("caught\n"); }
}
`

const throwingMember = `
Class objc_getClass(const char *);
void thrower(void) { @throw (id)objc_getClass("Root"); }
`

// The linked image must work as a library of a program, whose output shows
// that each kind of relocation and synthetic section is right.
func TestLinkedCodeRuns(t *testing.T) {
	eachArch(t, func(t *testing.T, b *fixture.Builder) {
		if b.Arch == "x86_64" && runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
			t.Skip("this host has no engine for x86_64")
		}
		for _, optimization := range []string{"-O0", "-O2"} {
			data := archive(b, []string{optimization, "-fcommon", "-fexceptions"}, throwingMember, dataMember, objcMember)
			library := b.Write("libA.dylib", fixture.Must(link.Link("libA.dylib", data))(t).Data)
			program := b.Executable("main", "void report(int), catcher(void); int main() { report(1); catcher(); }", library)
			out, err := exec.Command("premain", "run", program).CombinedOutput()
			if want := "load; one 42 1 1021 6 42; cleanup 7; caught; "; err != nil || strings.ReplaceAll(string(out), "\n", "; ") != want {
				t.Errorf("%s: %v\n%s", optimization, err, out)
			}
		}
	})
}
