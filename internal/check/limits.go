package check

import "github.com/premain-go/premain/internal/system/index"

// watchLimits tells what the rules could not know of the system, where that matters.
func watchLimits(c *Checker) func() {
	return func() {
		p := c.process
		covered, hasObjC := p.System.Index.Covers(), c.launch.Totals.Classes+c.launch.Totals.Categories > 0
		platform := p.Plan.Platform.Title()
		switch {
		case !hasObjC:
		case p.Sysroot != nil && covered:
			c.skip("Private methods of system classes", "a sysroot names classes, but not their methods")
		case p.Sysroot != nil:
			c.skip("Methods of system classes", "the built-in index covers iOS and not "+platform+", and a sysroot names only classes")
		case covered:
			c.skip("Clashes with private system classes and methods", "the built-in index has the public ones of iOS "+index.Newest.String()+" (--sysroot adds private classes)")
		default:
			c.skip("Clashes with system classes and methods", "the built-in index covers iOS and not "+platform+" (--sysroot adds the classes)")
		}
		if covered {
			c.skip("The OS versions of Swift, C++ and private system symbols", "the built-in index dates only public classes, C functions and variables")
		} else {
			c.skip("The OS versions of system symbols", "for "+platform+" the built-in index dates only the calls that compilers emit and Swift's libraries")
		}
		var delayed []string
		for _, image := range p.Loader.Delayed() {
			if image.HasObjC() {
				delayed = append(delayed, image.Name)
			}
		}
		if len(delayed) > 0 {
			c.skip("The classes and categories of "+enumerate(delayed), "the link is delay-init, so the runtime does not see them at launch", delayed...)
		}
	}
}
