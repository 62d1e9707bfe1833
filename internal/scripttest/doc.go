// Package scripttest is the end-to-end suite. Each file testdata/AREA/NAME.txtar
// is a testscript that checks one behaviour through the real command line:
//
//	# +load runs before main.
//	# matrix: program
//	cc main.m -o main
//	premain run main
//	stdout '^loaded$'
//
//	-- main.m --
//	...
//
// To run one script, or one variant of it:
//
//	go test ./internal/scripttest -run Scripts/AREA/NAME
//	go test ./internal/scripttest -run Scripts/AREA/NAME/O2-arc
//
// # Matrix
//
// The line "# matrix: WORD..." runs a script once for each combination of the
// axes that it names. A word is an axis, an axis with some of its values
// (memory=arc), or a preset: "load" is arch and fixups, and "program" is engine,
// opt and memory. Without the line a script runs once.
//
//	arch    arm64, x86_64
//	fixups  chained, opcodes
//	engine  interpreter and, if the host can, native and trapping (native with no fast paths)
//	opt     O0, O2
//	memory  mrc, arc
//
// An axis that is not named has its first value. Each is a variable ($ARCH) and
// a condition ([memory:arc]).
//
// # Commands
//
// Besides premain and testscript's own:
//
//	cc ARG...                 premain cc with the variant's flags, cached. Sources may include "check.h".
//	llvm TOOL ARG...          run a tool that came with clang: ar, dsymutil, strip
//	status N COMMAND ARG...   run a program, which must exit with status N
//	repeat COMMAND ARG...     run a program several times: -repeat or $PREMAIN_REPEAT says how many
//	lines FILE REGEXP...      lines of FILE, stdout or stderr match these, in this order
//	json PATH VALUE...        the values at PATH in the last stdout are exactly these
//	json -has PATH VALUE...   ... include these, in this order
//	json -match PATH REGEXP   ... include one that matches
//	json PATH                 ... are at least one
//
// A PATH is steps between dots: a key, an index, "*" for each element, "#" for
// the length, or "[key=value]" for the elements whose key is or includes value:
//
//	json launches.0.findings.[rule=duplicate-class].winner Kit
//
// New commands go in the table in commands_test.go.
package scripttest
