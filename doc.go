// Package premain tells what an iOS or macOS app does before main.
//
// It loads Mach-O files as Apple's dynamic loader and Objective-C runtime do, on
// any OS and with no Apple code. The premain command is a thin layer over it:
//
//   - [Launch] and [LaunchHTML] report all that comes before main.
//   - [Check] keeps only the findings that count under a [Policy].
//   - [Diff] and [Compare] tell what changed between two launches.
//   - [Dump] copies the Objective-C declarations, and [WriteHeader] prints them.
//   - [Explain] tells all about one class or one method.
//   - [Run] goes on into main, outside the sandbox.
//
// Results are plain data, whose JSON form is what the commands print with --json.
//
// Calls share no state, so any number may run at once. Each honours its context,
// and all but Run give back their memory and files before they return.
package premain
