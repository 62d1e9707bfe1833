// Package render writes reports for people and for programs.
//
// Every name in a report comes from a binary that nobody vouches for, so each
// format escapes it in its own way: no name can act on a terminal.
package render
