// Package macho reads Mach-O files, universal files and static archives.
//
// Everything works over a byte slice, usually a mapped file, and reads only
// what it is asked for: [Parse] touches the header and load commands alone.
// Every offset is checked, and damaged input gives a [*FormatError].
//
// Byte slices in results alias the input. Strings never do, so they stay valid
// after the file is unmapped. A [File] is safe for concurrent use.
//
// The usual path is [Sniff], [Slices], [Pick], then [Parse] or [ParseArchive].
package macho
