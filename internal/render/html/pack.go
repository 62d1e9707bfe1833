package html

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/render/header"
	"github.com/premain-go/premain/internal/report"
)

// headersPerBlock is enough to compress well, and few enough to unpack between
// two key presses.
const headersPerBlock = 512

// summary is what the script reads when the page opens.
type summary struct {
	Launches []*report.Launch `json:"launches"`
	// Platforms has the title of each launch's platform.
	Platforms       map[string]string `json:"platforms"`
	Images          []imageIndex      `json:"images"`
	HeadersPerBlock int               `json:"headersPerBlock"`
}

// imageIndex names the declarations of an image, which launches may share. Their
// headers begin at FirstBlock: those of the classes, then those of the categories.
type imageIndex struct {
	Path         string   `json:"path"`
	UUID         string   `json:"uuid,omitempty"`
	FirstBlock   int      `json:"firstBlock"`
	Classes      []string `json:"classes"`
	Superclasses []string `json:"superclasses"`
	// RuntimeNames has the mangled names, by which a report knows Swift classes.
	RuntimeNames map[int]string `json:"runtimeNames"`
	// Extended has the class of each category.
	Extended []string `json:"extended"`
}

// A source writes the text of one block.
type source func(io.Writer) error

// sources are the summary, and then the headers.
func sources(r *report.Report, images []*dump.Image) []source {
	s := summary{Launches: r.Launches, Platforms: map[string]string{}, Images: []imageIndex{}, HeadersPerBlock: headersPerBlock}
	launched := map[string]bool{}
	for _, launch := range r.Launches {
		for i := range launch.Images {
			launched[launch.Images[i].Path] = true
		}
		if platform, err := macho.ParsePlatform(launch.Platform); err == nil {
			s.Platforms[launch.Platform] = platform.Title()
		}
	}
	all := []source{func(w io.Writer) error { return json.NewEncoder(w).Encode(s) }}
	for _, image := range images {
		// The checks also open frameworks that no launch loads.
		if !launched[image.Path] {
			continue
		}
		s.Images = append(s.Images, indexOf(image, len(all)))
		n := len(image.Classes) + len(image.Categories)
		for start := 0; start < n; start += headersPerBlock {
			all = append(all, func(w io.Writer) error { return writeHeaders(w, image, start, min(start+headersPerBlock, n)) })
		}
	}
	return all
}

func indexOf(image *dump.Image, firstBlock int) imageIndex {
	index := imageIndex{
		Path: image.Path, UUID: image.UUID, FirstBlock: firstBlock, RuntimeNames: map[int]string{},
		Classes: make([]string, len(image.Classes)), Superclasses: make([]string, len(image.Classes)), Extended: make([]string, len(image.Categories)),
	}
	for i := range image.Classes {
		class := &image.Classes[i]
		index.Classes[i], index.Superclasses[i] = class.Name, class.Superclass
		if class.RuntimeName != "" {
			index.RuntimeNames[i] = class.RuntimeName
		}
	}
	for i := range image.Categories {
		index.Extended[i] = image.Categories[i].Class
	}
	return index
}

// writeHeaders ends each with a NUL, which no name can hold.
func writeHeaders(w io.Writer, image *dump.Image, start, end int) error {
	printer := header.NewPrinter(image)
	for i := start; i < end; i++ {
		var text string
		if i < len(image.Classes) {
			text = printer.Class(&image.Classes[i])
		} else {
			text = printer.Category(&image.Categories[i-len(image.Classes)])
		}
		if _, err := io.WriteString(w, text+"\x00"); err != nil {
			return err
		}
	}
	return nil
}

// compress makes a block of each source, on all cores.
func compress(sources []source) ([][]byte, error) {
	blocks := make([][]byte, len(sources))
	// A compressor takes longer to make than a small block takes to write.
	compressors := sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, write := range sources {
		group.Go(func() error {
			compressor := compressors.Get().(*gzip.Writer)
			defer compressors.Put(compressor)
			var block bytes.Buffer
			compressor.Reset(&block)
			err := errors.Join(write(compressor), compressor.Close())
			blocks[i] = block.Bytes()
			return err
		})
	}
	return blocks, group.Wait()
}
