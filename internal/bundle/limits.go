package bundle

// Limits on input, each well above what real apps bring. Passing one is an
// error that names it.
const (
	// MaxFileSize bounds one binary, or one zip.
	MaxFileSize = 16 << 30
	// MaxPlistSize bounds one property list.
	MaxPlistSize = 8 << 20
	// MaxZipEntries bounds the files and folders in one zip, and MaxZipDirectory the
	// bytes that list them.
	MaxZipEntries   = 500_000
	MaxZipDirectory = 96 << 20
	// MaxZipNesting bounds zips inside zips, such as an .ipa in a CI artifact.
	MaxZipNesting = 3
	// The entries read from a zip may inflate to MaxZipRatio times its size, or
	// to MinZipAllowance if that is more. Machine code deflates about 3:1.
	MaxZipRatio     = 20
	MinZipAllowance = 1 << 30
	// MaxPathLength bounds a name in a zip, as Darwin's PATH_MAX does.
	MaxPathLength = 1024
	// MaxSymlinks bounds the links followed for one path, as Darwin's MAXSYMLINKS does.
	MaxSymlinks = 32
	// MaxNesting bounds how deep a plain folder is searched.
	MaxNesting = 12
	// MaxSearched bounds the names examined while searching a plain folder.
	MaxSearched = 100_000
	// MaxPrograms bounds the launches that one command plans.
	MaxPrograms = 1024
)
