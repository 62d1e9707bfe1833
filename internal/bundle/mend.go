package bundle

import (
	"bytes"
	"io/fs"
	"path"
	"strings"
)

// Symbolic links rarely survive travel. npm drops them, zip tools and Windows
// replace them with copies, and Git without core.symlinks writes the target's
// name into a small text file. This file puts them back, so that a bundle gives
// the same result however it arrived.

// isLitter reports whether name is one that Finder leaves in folders and zips.
func isLitter(name string) bool {
	return name == "__MACOSX" || name == ".DS_Store" || strings.HasPrefix(name, "._")
}

// mendFramework restores the links of a macOS framework: Versions/Current
// leads to a version, and each name at the top to its twin in that version.
// Restoring copies too keeps one library from being loaded as two.
func mendFramework(dir *node) {
	if dir.name == "Versions" && hasSuffix(dir.parent.name, ".framework") {
		if current, newest := dir.known("Current"), newestVersion(dir); newest != nil && (current == nil || !current.isLink()) {
			dir.add("Current", fs.ModeSymlink, mendedLink{target: newest.name})
		}
		return
	}
	versions := dir.known("Versions")
	if versions == nil || !hasSuffix(dir.name, ".framework") || versions.list() != nil {
		return
	}
	newest := newestVersion(versions)
	if newest == nil {
		return
	}
	for _, twin := range newest.entries() {
		if top := dir.known(twin.name); top != versions && (top == nil || !top.isLink()) {
			dir.add(twin.name, fs.ModeSymlink, mendedLink{target: "Versions/Current/" + twin.name})
		}
	}
}

func newestVersion(versions *node) *node {
	var newest *node
	for _, v := range versions.children {
		if v.isDir() && v.name != "Current" && (newest == nil || v.name > newest.name) {
			newest = v
		}
	}
	return newest
}

// A mendedLink stands where a link was lost.
type mendedLink struct {
	source // nil: a link is neither listed nor read
	target string
}

func (l mendedLink) readLink(*Store, *node) (string, error) { return l.target, nil }

// maxLinkSize has room for the header of a link on an SMB share.
const maxLinkSize = MaxPathLength + 43

// followText returns what n points to if it is a link turned into a text file, or else n.
func (w *walk) followText(n *node) (*node, error) {
	for n.mode.IsRegular() {
		head, err := n.head()
		if err != nil {
			break // loading the file reports it
		}
		name, ok := textLink(head)
		if !ok {
			break
		}
		if w.links++; w.links > MaxSymlinks {
			return nil, errLinkLoop
		}
		target, err := w.resolve(n.parent, name)
		if err != nil {
			break
		}
		n = target
	}
	return n, nil
}

// textLink reads data as the relative path that Git, or an SMB server, stores for a link.
func textLink(data []byte) (string, bool) {
	if len(data) > maxLinkSize || bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	target := strings.TrimSpace(string(data))
	if lines := strings.Split(target, "\n"); len(lines) == 4 && lines[0] == "XSym" {
		target = lines[3]
	}
	target = strings.ReplaceAll(target, `\`, "/")
	return target, target != "" && !path.IsAbs(target) && !strings.Contains(target, "\n")
}
