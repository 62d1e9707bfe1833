package scripttest

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

var (
	mutations     = flag.Int("mutations", 40, "how many damaged copies of corpus files TestMutations tries")
	firstMutation = flag.Int("first-mutation", 0, "the seed of the first of them")
)

// What one command may spend on a damaged file.
const (
	maxResident = 2 << 30
	maxCPU      = 10 * time.Second
)

// TestMutations damages real binaries. Each command must end with a report or
// with an error that names the file. A failure is repeated, and its file kept, by
//
//	go test ./internal/scripttest -run Mutations -artifacts -mutations 1 -first-mutation SEED
func TestMutations(t *testing.T) {
	dir, images := corpus.Dir(t), corpus.Images()
	seeds := map[corpus.Image][]int{}
	for seed := *firstMutation; seed < *firstMutation+*mutations; seed++ {
		// A stride, so that a short run meets every package.
		image := images[seed*31%len(images)]
		seeds[image] = append(seeds[image], seed)
	}
	for image, seeds := range seeds {
		t.Run(image.String(), func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), path.Base(image.Path))
			data := mapCopy(t, file, sliceOf(t, image.In(dir), image.Arch))
			parts := machotest.PartsOf(data)
			for _, seed := range seeds {
				repair := parts.Damage(rand.New(rand.NewPCG(uint64(seed), 0)))
				for _, command := range []string{"launch -v", "check", []string{"dump", "dump --merged"}[seed%2]} {
					if err := survives(t.Context(), command, file); err != nil {
						kept := filepath.Join(t.ArtifactDir(), fmt.Sprint(seed))
						t.Errorf("seed %d, %s: %v", seed, command, err)
						succeed(t, os.WriteFile(kept, data, 0o666))
					}
				}
				repair()
			}
		})
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sliceOf(t *testing.T, file, arch string) []byte {
	data, err := os.ReadFile(file)
	succeed(t, err)
	all, err := macho.Slices(data)
	succeed(t, err)
	return all[slices.IndexFunc(all, func(s macho.Slice) bool { return s.Arch.String() == arch })].Data
}

// mapCopy writes a file, and returns memory whose changes reach it.
func mapCopy(t *testing.T, name string, content []byte) []byte {
	succeed(t, os.WriteFile(name, content, 0o666))
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	succeed(t, err)
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDWR, 0)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, data.Unmap()) })
	return data
}

var goCrash = regexp.MustCompile(`(?m)^goroutine \d|runtime error`)

func survives(ctx context.Context, command, file string) error {
	ctx, cancel := context.WithTimeout(ctx, scriptTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "premain", append(strings.Fields(command), file)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	state := cmd.ProcessState
	spent, resident := state.UserTime()+state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss<<10
	switch status := state.ExitCode(); {
	case spent > maxCPU || resident > maxResident:
		return fmt.Errorf("it took %v and %d MiB", spent, resident>>20)
	case status < 0 || status > 2 || goCrash.MatchString(stderr.String()):
		return fmt.Errorf("%v\n%.3000s", state, &stderr)
	case status == 2 && !strings.Contains(stderr.String(), filepath.Base(file)):
		return fmt.Errorf("the error names no file: %s", &stderr)
	}
	return nil
}
