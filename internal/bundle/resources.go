package bundle

// These answer a guest's questions about its own bundles.

// Bundle returns the virtual path of the bundle whose binary f is, or "".
func (f *File) Bundle() string {
	if p := f.store.productOfFile(f.node); p.bundle != nil {
		return p.bundle.path
	}
	return ""
}

// Exists reports whether there is a file or a folder at a virtual path.
func (s *Store) Exists(name string) bool {
	_, err := s.lookUp(name, exactCase)
	return err == nil
}

// InfoAt reads the Info.plist of the folder at a virtual path. One that is absent
// or damaged is empty.
func (s *Store) InfoAt(name string) (info Info, isFolder bool) {
	dir, err := s.lookUp(name, exactCase)
	if err != nil || !dir.isDir() {
		return Info{}, false
	}
	info, _ = s.infoOf(dir)
	return info, true
}
