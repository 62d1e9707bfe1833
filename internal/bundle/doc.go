// Package bundle turns the paths that a user named into launch plans, over a
// virtual file system that holds those paths and little else.
//
// [Open] finds the binaries in apps, frameworks, archives, zips and plain
// folders, by their content, and chooses the architecture and platform. Each
// program becomes a [Plan]. All plans share a [Store], which maps and parses
// each file once.
//
// # Virtual paths
//
// What was named appears below [Mount]: /premain/Demo.app/Demo, or
// /premain/Demo.ipa/Payload/Demo.app/Demo. Several paths keep their places
// relative to one another. So an absolute install name never meets the host's
// disk, and nothing depends on where the input lies or on how the host compares
// names. Reports use [File.Display] instead.
//
// # Reach
//
// No load command, link, property list or zip entry leads outside what a
// named path reaches:
//
//   - An app, an extension, a zip's entries or a plain folder reach themselves.
//   - Anything inside a bundle reaches what the outermost bundle would, so an
//     extension or executable named directly still finds its app's frameworks.
//   - A framework, an .xcframework or a bare file reaches the folder that it
//     lies in, because its dependencies are shipped beside it.
//   - When that folder is bin, sbin, libexec, lib or Frameworks, it reaches one
//     folder up, for run paths such as @executable_path/../lib.
//
// A path that leads further gives [ErrOutside]: whether it exists is unknown.
// [Options.Unconfined] lifts all this, for running programs.
package bundle
