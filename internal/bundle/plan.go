package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/macho"
)

// Options say how paths become plans.
type Options struct {
	// Arch and Platform choose among slices; zero leaves the choice open.
	Arch     macho.Arch
	Platform macho.Platform

	// Unconfined makes virtual paths the host's own, and all of them reachable.
	Unconfined bool
}

// Inputs are the launches that some paths call for. Close them when no launch
// needs their files any more.
type Inputs struct {
	*Store
	Plans []*Plan // at least one; a program comes before those inside it
}

// A Plan is one process to launch.
type Plan struct {
	Root string // what reports call it: "Demo.app", "Demo.app/PlugIns/Widget.appex"
	Target

	// Executable is nil if Libraries are to be linked into an empty host.
	// Otherwise they are to be opened after it has launched.
	Executable *File
	// Libraries are in the order given. They may be static, and one that was
	// built for another target is left for the loader to refuse.
	Libraries []*File

	// Bundle is the virtual path of the bundle of Executable, or else of the
	// first library, and Info its Info.plist. It is "" for a bare file.
	Bundle string
	Info   Info
	// MinOS is the oldest OS version that the process can be started on.
	MinOS macho.Version

	Host  *Plan    // the app that this program lies in, or nil
	Inner []*Plan  // the programs that lie in this one
	Notes []string // what was skipped or guessed
	Store *Store

	products []*product // of Executable and Libraries
	embedded func() []Embedded
	byName   func() map[string][]*node
}

// Open is [Store.Open] with the plan's file system: a Mac's ignores letter case, a device's does not.
func (p *Plan) Open(name string) (*File, error) {
	return p.Store.open(name, letterCase(p.Platform == macho.MacOS || p.Platform == macho.MacCatalyst))
}

// Open plans the launches for paths of the host. Each executable among them is
// a launch, with all the libraries among them, and so is each program in its
// bundle. Without an executable the libraries make one launch.
//
// The error for a path that cannot be used is an [*Error]. Once ctx is done,
// opening a compressed file fails with its error, while planning or later.
func Open(ctx context.Context, paths []string, options Options) (*Inputs, error) {
	if len(paths) == 0 {
		return nil, errors.New("no path was given")
	}
	args := make([]argument, len(paths))
	for i, name := range paths {
		var err error
		if args[i], err = newArgument(name); err != nil {
			return nil, err
		}
	}
	s := newStore(ctx, options.Unconfined)
	return s.plan(s.graft(args), options)
}

// OpenFS is [Open] for paths in fsys, all of which is within reach.
func OpenFS(fsys fs.FS, paths []string, options Options) (*Inputs, error) {
	if len(paths) == 0 {
		return nil, errors.New("no path was given")
	}
	s := newStore(context.Background(), false)
	s.mount.source = fsPath{fsys, "."}
	nodes := make([]*node, len(paths))
	for i, name := range paths {
		w := walk{store: s}
		var err error
		if nodes[i], err = w.resolve(s.mount, "./"+name); err != nil {
			return nil, &Error{Path: name, Err: err}
		}
	}
	return s.plan(nodes, options)
}

type planner struct {
	*Store
	want  Target
	plans []*Plan
}

func (s *Store) plan(named []*node, options Options) (*Inputs, error) {
	p := planner{Store: s, want: Target{options.Arch, options.Platform}}
	if err := p.planAll(named); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.spellings = nil
	return &Inputs{Store: s, Plans: p.plans}, nil
}

func (p *planner) planAll(named []*node) error {
	var products []*product
	for _, n := range named {
		found, err := p.productsIn(n)
		if err != nil {
			return err
		}
		products = append(products, found...)
	}
	p.anchor(products)
	p.inflateAhead(products)

	var programs, libraries []*product
	for _, product := range products {
		if p.isProgram(product) {
			programs = append(programs, product)
		} else {
			libraries = append(libraries, product)
		}
	}
	if len(programs) == 0 {
		return p.planLibraries(libraries)
	}
	for _, program := range programs {
		if err := p.planProgram(program, libraries, p.want, nil); err != nil {
			return err
		}
	}
	return nil
}

// anchor makes display paths start at each product's outermost bundle, unless
// two would then share a name, as v1/Kit.framework and v2/Kit.framework do.
func (s *Store) anchor(products []*product) {
	byName := map[string]*node{}
	for _, p := range products {
		top := outermost(p.top)
		if other, ok := byName[top.name]; ok && other != top {
			s.anchors = nil
			return
		}
		byName[top.name] = top
		s.anchors = append(s.anchors, withSlash(path.Dir(top.path)))
	}
}

func (p *planner) planLibraries(libraries []*product) error {
	offers := make([][]Target, len(libraries))
	for i, library := range libraries {
		var err error
		if offers[i], err = p.targetsOf(library, p.want); err != nil {
			return err
		}
	}
	target := commonTarget(offers, p.want)
	plan, err := p.add(libraries, target, nil)
	if err != nil {
		return err
	}
	if !offers[0][0].serves(target) {
		plan.note("took %v, since not all of the libraries have %v", target, offers[0][0])
	}
	return p.planInner(plan)
}

func (p *planner) planProgram(program *product, libraries []*product, want Target, host *Plan) error {
	targets, err := p.targetsOf(program, want)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(p.plans, func(plan *Plan) bool { return plan.Executable != nil && plan.Executable.Path == program.binary.path }) {
		return nil
	}
	plan, err := p.add(append([]*product{program}, libraries...), targets[0], host)
	if err != nil {
		return err
	}
	return p.planInner(plan)
}

// planInner plans the programs in the bundles of a plan. They take its architecture if they can.
func (p *planner) planInner(host *Plan) error {
	for _, outer := range host.products {
		programs, err := p.programsIn(outer)
		if err != nil {
			return err
		}
		for _, program := range programs {
			want := Target{Arch: host.Arch}
			_, err := p.targetsOf(program, want)
			if err != nil && p.want.Arch == 0 {
				want = Target{}
				_, err = p.targetsOf(program, want)
			}
			if reason := p.whySkip(program, err); reason != nil {
				host.note("skipped %s: %v", p.Display(program.top.path), reason)
			} else if err := p.planProgram(program, nil, want, host); err != nil {
				return err
			}
		}
	}
	return nil
}

// whySkip tells a program that is not ours to launch from one that is broken.
func (p *planner) whySkip(program *product, err error) error {
	if mismatch, ok := errors.AsType[*mismatchError](err); ok {
		return mismatch
	}
	if program.binary == nil || err == nil && !p.isProgram(program) {
		return errors.New("it has no executable")
	}
	if head, _ := program.binary.head(); strings.HasPrefix(string(head), "#!") {
		return errors.New("its executable is a script")
	}
	return nil
}

// add makes the plan for some products, of which only the first may be a program.
func (p *planner) add(products []*product, target Target, host *Plan) (*Plan, error) {
	if len(p.plans) == MaxPrograms {
		return nil, p.fault(products[0].top, fmt.Errorf("more programs than the limit of %d", MaxPrograms))
	}
	plan := &Plan{Root: p.Display(products[0].top.path), Target: target, Host: host, Store: p.Store}
	plan.embedded, plan.byName = sync.OnceValue(plan.findEmbedded), sync.OnceValue(plan.indexByName)
	for _, product := range products {
		if _, err := p.targetsOf(product, Target{}); errors.Is(err, macho.Err32Bit) {
			return nil, err
		}
		product, err := p.variantFor(product, target)
		if err != nil {
			return nil, err
		}
		if _, err := p.targetsOfFile(product.binary, target.Arch); err != nil {
			return nil, err
		}
		file, err := p.binary(product.binary)
		if err != nil {
			return nil, err
		}
		switch {
		case slices.Contains(plan.Libraries, file):
			continue
		case len(plan.products) == 0 && file.isExecutable():
			plan.Executable = file
		default:
			plan.Libraries = append(plan.Libraries, file)
		}
		if len(plan.products) == 0 || plan.Executable == nil {
			plan.MinOS = max(plan.MinOS, minOS(product, file, target))
		}
		plan.products, plan.Notes = append(plan.products, product), append(plan.Notes, product.notes...)
	}
	if first := plan.products[0]; first.bundle != nil {
		plan.Bundle, plan.Info = first.bundle.path, first.info
	}
	// A program is installed only with its app. An App Clip is the exception.
	if _, isClip := plan.Info.Dictionary["NSAppClip"]; host != nil && host.Platform == plan.Platform && !isClip {
		plan.MinOS = max(plan.MinOS, host.MinOS)
	}
	if host != nil {
		host.Inner = append(host.Inner, plan)
	}
	p.plans = append(p.plans, plan)
	return plan, nil
}

// minOS goes by a program's Info.plist, which is what the installer enforces, and otherwise by the binary.
func minOS(p *product, file *File, target Target) macho.Version {
	// A Catalyst app's plist counts in versions of macOS, and its binary in those of iOS.
	if version, err := macho.ParseVersion(p.info.MinimumOS()); err == nil && file.isExecutable() && target.Platform != macho.MacCatalyst {
		return version
	}
	for _, slice := range file.Slices {
		builds, _ := file.builds(slice) // the caller has reported any damage that matters
		for _, build := range builds {
			if (Target{slice.Arch, build.Platform}).serves(target) {
				return build.MinOS
			}
		}
	}
	return 0
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}
