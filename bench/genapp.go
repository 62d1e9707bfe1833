package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	classesPerFile = 500
	prelude        = `int printf(const char *, ...);
extern long loads;
#ifdef __APPLE__
#define Root NSObject
#endif
__attribute__((objc_root_class)) @interface Root { Class isa; }
@end
`
)

// writeApp writes the sources of a large app, and returns their paths. Each class
// has 4 ivars, 12 instance methods and a protocol; chains are up to 4 deep; one
// class in 10 has a category and one in 200 has +load. main messages one class in
// 20, then prints how many +load methods ran and a checksum.
func writeApp(dir string, classes int) (sources []string) {
	random := rand.New(rand.NewPCG(1, 1))
	write := func(name, text string) {
		sources = append(sources, filepath.Join(dir, name))
		check(os.WriteFile(filepath.Join(dir, name), []byte(prelude+text), 0o666))
	}
	var declarations, calls string
	for start := 0; start < classes; start += classesPerFile {
		var text, touched strings.Builder
		for i := start; i < min(start+classesPerFile, classes); i++ {
			writeClass(&text, i, random, max(5*classes, 12))
			if i%20 == 0 {
				fmt.Fprintf(&touched, " + [C%d tag]", i)
			}
		}
		write(fmt.Sprintf("part%d.m", start), fmt.Sprintf("%slong part%d(void) { return 0%s; }\n", &text, start, &touched))
		declarations += fmt.Sprintf("long part%d(void);\n", start)
		calls += fmt.Sprintf(" + part%d()", start)
	}
	write("main.m", "#ifndef __APPLE__\n@implementation Root\n@end\n#endif\nlong loads;\n"+declarations+
		`int main(void) { printf("%ld %ld\n", loads, 0`+calls+"); }\n")
	return sources
}

func writeClass(text *strings.Builder, i int, random *rand.Rand, selectorPool int) {
	parent := "Root"
	if i%4 != 0 {
		parent = fmt.Sprint("C", i-1)
	}
	fmt.Fprintf(text, `@protocol P%[1]d
@optional
- (void)hook%[1]d;
@end
@interface C%[1]d : %[2]s <P%[1]d> { long a%[1]d, b%[1]d; id c%[1]d; int d%[1]d; }
@end
@implementation C%[1]d
+ (long)tag { return %[1]d; }
`, i, parent)
	if i%200 == 3 {
		text.WriteString("+ (void)load { loads++; }\n")
	}
	for chosen := []int(nil); len(chosen) < 12; {
		if selector := random.IntN(selectorPool); !slices.Contains(chosen, selector) {
			chosen = append(chosen, selector)
			fmt.Fprintf(text, "- (long)work%d:(long)x { return x + a%d; }\n", selector, i)
		}
	}
	text.WriteString("@end\n")
	if i%10 == 5 {
		fmt.Fprintf(text, "@implementation C%[1]d (Extra)\n- (long)extra%[1]d { return %[1]d; }\n@end\n", i)
	}
}
