package libsystem

import (
	"encoding/binary"
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// newestRelease is the version that the machine claims when none is configured.
const newestRelease = 26<<16 | 5<<8

// systemText gives the made-up machine's textual values, or "".
func (l *Library) systemText(name string) string {
	version, isMac := l.config.OSVersion, family(l.config.Platform) == macOS
	if version == 0 || version>>16 > 99 {
		version = newestRelease
	}
	kernel := darwinMajor(version, isMac)
	switch name {
	case "kern.ostype":
		return "Darwin"
	case "kern.hostname":
		return l.identity().Hostname
	case "kern.osrelease":
		return fmt.Sprintf("%d.0.0", kernel)
	case "kern.version":
		return fmt.Sprintf("Darwin Kernel Version %d.0.0", kernel)
	case "kern.osversion":
		return fmt.Sprintf("%dA100", kernel)
	case "kern.osproductversion":
		return fmt.Sprintf("%d.%d", version>>16, version>>8&0xff)
	case "hw.machine", "hw.model":
		return l.model(isMac, name == "hw.machine")
	case "machdep.cpu.brand_string":
		return "Virtual CPU"
	}
	return ""
}

// versionFile is where @available finds the version, in code from before Xcode 12.
const versionFile = "/System/Library/CoreServices/SystemVersion.plist"

func (l *Library) newVersionFile() File {
	version := l.systemText("kern.osproductversion")
	if patch := l.config.OSVersion & 0xff; patch != 0 {
		version += fmt.Sprintf(".%d", patch)
	}
	text := `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict><key>ProductVersion</key><string>` + version + "</string></dict></plist>\n"
	return &memoryFile{data: l.mem.Heap.Constant(text), length: int64(len(text)), capacity: int64(len(text))}
}

func darwinMajor(version uint32, isMac bool) uint32 {
	switch major := version >> 16; {
	case major >= 26:
		return major - 1
	case !isMac:
		return major + 6
	case major == 10:
		return version>>8&0xff + 4
	default:
		return major + 9
	}
}

func (l *Library) model(isMac, ofCPU bool) string {
	switch {
	case !isMac:
		return "iPhone17,3"
	case !ofCPU:
		return "VirtualMac2,1"
	case l.machine.ABI.Arch == cpu.X86_64:
		return "x86_64"
	}
	return "arm64"
}

// systemValue gives a value's bytes, or nil.
func (l *Library) systemValue(name string) []byte {
	long := func(n uint64) []byte { return binary.LittleEndian.AppendUint64(nil, n) }
	perCPU := func(arm64, x86 uint64) []byte {
		return long([...]uint64{cpu.ARM64: arm64, cpu.X86_64: x86}[l.machine.ABI.Arch])[:4]
	}
	switch name {
	case "hw.ncpu", "hw.activecpu", "hw.logicalcpu", "hw.logicalcpu_max", "hw.physicalcpu", "hw.physicalcpu_max":
		return long(uint64(l.identity().CPUs))[:4]
	case "kern.argmax":
		return long(1 << 20)[:4]
	case "hw.memsize":
		return long(memorySize)
	case "hw.physmem", "hw.usermem":
		return long(1 << 31)[:4]
	case "hw.pagesize":
		return long(l.vmPageSize())
	case "hw.cachelinesize":
		return long(64)
	case "hw.byteorder":
		return long(1234)[:4]
	case "hw.cputype":
		return perCPU(0x0100000c, 7)
	case "hw.cpusubtype":
		return perCPU(0, 3)
	case "hw.optional.arm64", "hw.optional.neon":
		return perCPU(1, 0)
	case "hw.cpufamily", "sysctl.proc_translated":
		return make([]byte, 4)
	case "kern.boottime":
		return append(long(uint64(l.booted.Unix())), long(0)...)
	case "kern.proc.pid":
		// A kinfo_proc that shows no debugger, with its start time and its pid.
		const size, pid = 648, 40
		info := make([]byte, size)
		copy(info, long(uint64(l.booted.Add(uptimeAtLaunch).Unix())))
		binary.LittleEndian.PutUint32(info[pid:], uint32(l.identity().PID))
		return info
	}
	if text := l.systemText(name); text != "" {
		return append([]byte(text), 0)
	}
	return nil
}

// answerSysctl takes the result's address and size, and then the new value, from
// the arguments that begin at i.
func (l *Library) answerSysctl(t *cpu.Thread, name string, i int) error {
	l.emit(t, event.DeviceRequest, name, true)
	value, to, size := l.systemValue(name), t.Ptr(i), t.Ptr(i+1)
	switch {
	case value == nil:
		return fail(t, ENOENT)
	case t.Ptr(i+2) != 0:
		return fail(t, EPERM)
	case to != 0 && size != 0:
		room := t.Mem.U64(size)
		// A long that fits an int is given to those who ask for one.
		if len(value) == 8 && room == 4 && binary.LittleEndian.Uint32(value[4:]) == 0 {
			value = value[:4]
		}
		if copy(t.Mem.Writable(to, min(room, uint64(len(value)))), value) < len(value) {
			return fail(t, ENOMEM)
		}
	}
	setOptional(t.Mem, size, mem.Addr(len(value)))
	return t.Return(0)
}

func (l *Library) sysctlByName(t *cpu.Thread) error {
	return l.answerSysctl(t, prefixArg(t, 0, pathMax), 1)
}

func (l *Library) sysctl(t *cpu.Thread) error {
	const kern, hw, process, byPID = 1, 6, 14, 1
	if t.Int(1) < 2 {
		return fail(t, EINVAL)
	}
	numbers := [2]uint32{t.Mem.U32(t.Ptr(0)), t.Mem.U32(t.Ptr(0) + 4)}
	name, known := map[[2]uint32]string{
		{kern, 1}: "kern.ostype", {kern, 2}: "kern.osrelease", {kern, 4}: "kern.version", {kern, 10}: "kern.hostname",
		{kern, 8}: "kern.argmax", {kern, 21}: "kern.boottime", {kern, 65}: "kern.osversion",
		{hw, 1}: "hw.machine", {hw, 2}: "hw.model", {hw, 3}: "hw.ncpu", {hw, 4}: "hw.byteorder", {hw, 5}: "hw.physmem",
		{hw, 6}: "hw.usermem", {hw, 7}: "hw.pagesize", {hw, 16}: "hw.cachelinesize", {hw, 24}: "hw.memsize", {hw, 25}: "hw.activecpu",
	}[numbers]
	if numbers == [2]uint32{kern, process} && t.Int(1) > 2 && t.Mem.U32(t.Ptr(0)+8) == byPID {
		name = "kern.proc.pid"
	} else if !known {
		name = fmt.Sprintf("%d.%d", numbers[0], numbers[1])
	}
	return l.answerSysctl(t, name, 2)
}
