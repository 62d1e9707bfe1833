package premain

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/process"
)

// countingFS counts the bytes read from each file.
type countingFS struct {
	fs.FS
	mu    sync.Mutex
	bytes map[string]int
}

type countedFile struct {
	fs.File
	name string
	in   *countingFS
}

func (c *countingFS) Open(name string) (fs.File, error) {
	file, err := c.FS.Open(name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return file, err
	}
	return countedFile{file, name, c}, nil
}

func (f countedFile) Read(buffer []byte) (int, error) {
	n, err := f.File.Read(buffer)
	f.in.mu.Lock()
	defer f.in.mu.Unlock()
	f.in.bytes[f.name] += n
	return n, err
}

// buildLargeApp makes an app whose extensions link all its frameworks. These are
// copies of one file, with their number written over "Kit###".
func buildLargeApp(b *fixture.Builder, frameworks, extensions int) (frameworkSize int) {
	kit := b.Read(b.Dylib("Kit###.framework/Kit###", `#import <objc/NSObject.h>
		__attribute__((visibility("hidden"), objc_runtime_name("Kit###"))) @interface Kit : NSObject @end
		@implementation Kit + (void)load {} @end`))
	flags := []string{"-rpath", "@executable_path/Frameworks", "-rpath", "@executable_path/../../Frameworks"}
	for i := range frameworks {
		name := fmt.Sprintf("Kit%03d", i)
		flags = append(flags, b.Write("App.app/Frameworks/"+name+".framework/"+name, bytes.ReplaceAll(kit, []byte("Kit###"), []byte(name))))
	}
	program := b.Read(b.Build(fixture.Image{Name: "App.app/App", Source: "int main(void) {}", LinkFlags: flags}))
	for i := range extensions {
		b.Write(fmt.Sprintf("App.app/PlugIns/Widget%d.appex/Widget%[1]d", i), program)
	}
	return len(kit)
}

func TestManyLaunchesShareFilesAndCores(t *testing.T) {
	const frameworks, extensions = 200, 10
	b := fixture.New(t, fixture.Target{Platform: "ios", Version: "16.0"})
	size := buildLargeApp(b, frameworks, extensions)
	files := &countingFS{FS: os.DirFS(b.Dir), bytes: map[string]int{}}

	// No launch begins until there is one on each core, so launches in turn would hang.
	var mu sync.Mutex
	waiting, allBusy := min(runtime.GOMAXPROCS(0), 1+extensions), make(chan struct{})
	users := map[*macho.File]int{}
	launches, err := eachProcess(t.Context(), []string{"App.app"}, Options{FS: files, NoExec: true}, func(ctx context.Context, p *process.Process) (*LaunchReport, error) {
		mu.Lock()
		if waiting--; waiting == 0 {
			close(allBusy)
		}
		mu.Unlock()
		<-allBusy
		launched, err := launch(ctx, p)
		mu.Lock()
		defer mu.Unlock()
		for _, image := range p.Loader.Images() {
			if image.File != nil {
				users[image.File]++
			}
		}
		return launched, err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range launches {
		if len(l.Findings) > 0 || l.Totals.LoadMethods != frameworks {
			t.Errorf("%s has %d +load methods, and the findings %+v", l.Root, l.Totals.LoadMethods, l.Findings)
		}
	}
	if len(launches) != 1+extensions || len(users) != frameworks+len(launches) {
		t.Errorf("%d launches used %d parsed files", len(launches), len(users))
	}
	// A file's first bytes are read apart, to tell what it is.
	if read := files.bytes["App.app/Frameworks/Kit100.framework/Kit100"]; read < size || read >= 2*size {
		t.Errorf("%d bytes were read of a framework of %d", read, size)
	}
}
