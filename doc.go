// Package premain loads iOS and macOS programs as Apple's dynamic loader and
// Objective-C runtime do, on any OS.
package premain
