package libsystem

import (
	"encoding/binary"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/printf"
)

// An os_log_t is an object that is never freed: an isa, and the text that leads
// each of its lines, which is null if it is disabled.
const logPrefix = 8

type logTable struct {
	class    mem.Addr
	mu       sync.Mutex
	byPrefix map[mem.Addr]mem.Addr
}

func (l *Library) logFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"os_log_create": func(t *cpu.Thread) error {
			return t.ReturnPtr(l.logObject(l.mem.Heap.Constant("[" + prefixArg(t, 0, pathMax) + ":" + prefixArg(t, 1, pathMax) + "] ")))
		},
		"os_log_type_enabled": func(t *cpu.Thread) error { return t.ReturnBool(t.Ptr(0) != 0 && t.Mem.Ptr(t.Ptr(0)+logPrefix) != 0) },
		"_os_log_impl":        l.osLog, "_os_log_error_impl": l.osLog, "_os_log_debug_impl": l.osLog, "_os_log_fault_impl": l.osLog,
		"_os_log_internal":    l.oldOSLog,
		"os_signpost_enabled": returns(0), "os_signpost_id_generate": returns(0), "os_signpost_id_make_with_pointer": returns(0),

		"openlog": nothing, "closelog": nothing, "setlogmask": returns(0xff),
		"asl_open": func(t *cpu.Thread) error { return t.ReturnPtr(l.mem.Heap.Constant("asl")) },
		"asl_new":  func(t *cpu.Thread) error { return t.ReturnPtr(l.mem.Heap.Constant("asl")) },
		"asl_set":  returns(0), "asl_set_filter": returns(0), "asl_add_log_file": returns(0),
		"asl_close": nothing, "asl_free": nothing, "asl_release": nothing,
	}
	addVariadic(funcs, "syslog", "vsyslog", 1, l.logger("syslog"))
	addVariadic(funcs, "asl_log", "asl_vlog", 3, l.logger("asl"))
	return funcs
}

func (l *Library) logVars() builtin.Vars {
	return builtin.Vars{
		"_os_log_default":  func() mem.Addr { return l.logObject(l.mem.Heap.Constant("")) },
		"_os_log_disabled": func() mem.Addr { return l.logObject(0) },
	}
}

func (l *Library) logClass() builtin.Class {
	self := func(t *cpu.Thread) error { return t.Return(t.Arg(0)) }
	return builtin.Class{Name: "OS_os_log", Super: "NSObject", Size: 16, Addr: &l.logs.class, Members: builtin.Members{
		Methods: []builtin.Method{builtin.M("-retain", "@16@0:8", self), builtin.M("-release", "Vv16@0:8", nothing)},
	}}
}

func (l *Library) logObject(prefix mem.Addr) mem.Addr {
	logs := &l.logs
	logs.mu.Lock()
	defer logs.mu.Unlock()
	if logs.byPrefix == nil {
		logs.byPrefix = map[mem.Addr]mem.Addr{}
	}
	if logs.byPrefix[prefix] == 0 {
		logs.byPrefix[prefix] = l.newWords(logs.class, prefix)
	}
	return logs.byPrefix[prefix]
}

// withErrorText replaces each %m.
func withErrorText(t *cpu.Thread, format string) string {
	if !strings.Contains(format, "%m") {
		return format
	}
	return strings.NewReplacer("%%", "%%", "%m", errno(t).Error()).Replace(format)
}

func (l *Library) logger(source string) formatFunc {
	return func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
		line, err := printf.Sprint(t, withErrorText(t, t.Mem.CStringPrefix(format, maxBufferSize)), &args, nil)
		if err == nil {
			l.Log(t, source, line)
		}
		return finish(t, 0, err)
	}
}

func (l *Library) describer(t *cpu.Thread) func(mem.Addr) (string, error) {
	return func(object mem.Addr) (string, error) {
		if l.config.Describe == nil {
			return object.String(), nil
		}
		return l.config.Describe(t, object)
	}
}

// oldOSLog is what os_log compiles to for iOS 9: its arguments are not packed.
func (l *Library) oldOSLog(t *cpu.Thread) error {
	line, err := printf.Sprint(t, withErrorText(t, prefixArg(t, 3, maxBufferSize)), t.Variadic(4), l.describer(t))
	if err == nil {
		l.Log(t, "os_log", line)
	}
	return finish(t, 0, err)
}

func (l *Library) osLog(t *cpu.Thread) error {
	if t.Ptr(1) == 0 || t.Mem.Ptr(t.Ptr(1)+logPrefix) == 0 {
		return nil
	}
	p := printf.Printer{Thread: t, Buf: []byte(t.Mem.CStringView(t.Mem.Ptr(t.Ptr(1) + logPrefix)))}
	p.Describe = l.describer(t)
	values := logValues(t.Mem.Bytes(t.Ptr(4), uint64(uint32(t.Arg(5)))))
	_, err := p.PrintValues(withErrorText(t, prefixArg(t, 3, maxBufferSize)), values)
	if err == nil {
		l.Log(t, "os_log", string(p.Buf))
	}
	return finish(t, 0, err)
}

// logValues reads what __builtin_os_log_format packs: a summary and a count, and
// then for each argument its kind, its size and its bytes.
func logValues(buffer []byte) (values []uint64) {
	const errnoKind, maskKind = 6, 7
	if len(buffer) < 2 {
		return nil
	}
	count, rest := buffer[1], buffer[2:]
	for ; count > 0 && len(rest) >= 2; count-- {
		kind, end := rest[0]>>4, min(2+int(rest[1]), len(rest))
		var word [8]byte
		if copy(word[:], rest[2:end]); kind != errnoKind && kind != maskKind {
			values = append(values, binary.LittleEndian.Uint64(word[:]))
		}
		rest = rest[end:]
	}
	return values
}
