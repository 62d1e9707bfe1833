package main

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/premain-go/premain"
)

func scaleSuite(w *workshop) {
	const rounds = 5
	inputs := []string{w.app(10, arm64), w.jitsiMeet(), w.ipa(), w.app(20_000, arm64), w.app(200_000, arm64)}
	header("Command", "10 classes", "JitsiMeet", "300 MB .ipa", "20,000 classes", "200,000 classes", "Growth for 10x")
	for _, line := range []string{
		"launch --no-exec PATH", "launch PATH", "launch -v PATH", "launch --json PATH", "launch --html FILE PATH",
		"check PATH", "check --format sarif PATH", "dump PATH", "dump --json PATH", "dump --merged PATH",
		"explain PATH NSObject", "diff PATH PATH",
	} {
		var commands []command
		for _, input := range inputs {
			c := w.analyse(line)
			for i := range c {
				c[i] = strings.NewReplacer("PATH", input, "FILE", filepath.Join(w.scratch, "output")).Replace(c[i])
			}
			commands = append(commands, c)
		}
		scaleRow(line, compare(rounds, commands...), cost.String)
	}

	// These run in this process, so they have no peak memory of their own.
	var costs []cost
	for _, input := range inputs {
		var spent []time.Duration
		for range rounds {
			start := time.Now()
			must(premain.Launch(context.Background(), []string{input}, premain.Options{}))
			spent = append(spent, time.Since(start))
		}
		costs = append(costs, cost{time: median(spent)})
	}
	scaleRow("premain.Launch", costs, func(c cost) string { return fmt.Sprintf("%.1f ms", c.time.Seconds()*1000) })
}

func scaleRow(title string, costs []cost, format func(cost) string) {
	cells := []string{"`" + title + "`"}
	for _, c := range costs {
		cells = append(cells, format(c))
	}
	row(append(cells, times(costs[len(costs)-1].over(costs[len(costs)-2])))...)
}

// ipa is a 300 MB iOS app: JitsiMeet and WebRTC, which inflate to 108 MB, and
// 10,000 resources that do not compress.
func (w *workshop) ipa() string {
	const resources, resourceSize = 10_000, 26_000
	ipa := filepath.Join(w.cache, "Large.ipa")
	if _, err := os.Stat(ipa); err == nil {
		return ipa
	}
	log.Print("building an .ipa of 300 MB")
	check(os.MkdirAll(w.cache, 0o777))
	file := must(os.Create(ipa + ".new"))
	archive := zip.NewWriter(file)
	add := func(name string) io.Writer { return must(archive.Create("Payload/Large.app/" + name)) }

	frameworks := filepath.Dir(filepath.Dir(w.jitsiMeet()))
	for _, name := range []string{"JitsiMeet.framework/JitsiMeet", "WebRTC.framework/WebRTC"} {
		must(add("Frameworks/" + name).Write(must(os.ReadFile(filepath.Join(frameworks, name)))))
	}
	source, program := filepath.Join(w.scratch, "Large.c"), filepath.Join(w.scratch, "Large")
	check(os.WriteFile(source, []byte("int main(void) {}"), 0o666))
	append(w.compiler(arm64), "-miphoneos-version-min=15", source, w.jitsiMeet(), "-Wl,-rpath,@executable_path/Frameworks", "-o", program).output()
	must(add("Large").Write(must(os.ReadFile(program))))
	noise := rand.NewChaCha8([32]byte{})
	for i := range resources {
		must(io.CopyN(add(fmt.Sprintf("Assets/%d/%d.png", i%100, i)), noise, resourceSize))
	}
	check(archive.Close())
	check(file.Close())
	check(os.Rename(ipa+".new", ipa))
	return ipa
}
