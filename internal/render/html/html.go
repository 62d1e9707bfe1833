// Package html writes a report as one page that works offline.
//
// The page is a fixed script and style sheet, from the folder assets, and blocks of
// data. The blocks are gzipped and in base 64, which keeps the page small and leaves
// no way for a name in a binary to be taken for markup. The classes' headers are
// most of the data, so they come in many blocks, and the script unpacks only the one
// that it needs.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"slices"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/report"
)

var (
	//go:embed assets/page.html
	head string
	//go:embed assets/page.css
	style []byte
	//go:embed assets/*.js
	scripts embed.FS
)

// Page makes the page of a report, whose launches declare what is in the dump. The
// same input gives the same bytes.
func Page(r *report.Report, declared *dump.Dump) ([]byte, error) {
	blocks, err := compress(sources(r, declared.Images))
	if err != nil {
		return nil, err
	}
	const open, shut = `<script type="application/gzip">`, "</script>\n"
	script := joinScripts()
	page := fmt.Appendf(nil, head, hash(script), hash(style), html.EscapeString(plaintext.Line(r.Launches[0].Root)), style)
	size := len(open) + len(script) + len(shut)
	for _, block := range blocks {
		size += len(open) + base64.StdEncoding.EncodedLen(len(block)) + len(shut)
	}
	page = slices.Grow(page, size)
	for _, block := range blocks {
		page = append(base64.StdEncoding.AppendEncode(append(page, open...), block), shut...)
	}
	return fmt.Appendf(page, "<script>%s</script>\n", script), nil
}

// joinScripts makes one script. Its files only declare things, so their order is free.
func joinScripts() []byte {
	script := []byte(`"use strict";` + "\n")
	// Reading what is embedded cannot fail.
	names, _ := fs.Glob(scripts, "assets/*.js")
	for _, name := range names {
		text, _ := scripts.ReadFile(name)
		script = append(script, text...)
	}
	return append(script, "main();\n"...)
}

// hash is how a Content-Security-Policy names the one script, or style, that it allows.
func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
