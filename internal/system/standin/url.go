package standin

import (
	"cmp"
	"path"
	"strings"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/foundation"
)

// urlMethod is an absent method that makes an NSURL, or nil. The URL remembers its
// text, since SDKs find their folders this way, and give up if a path is nil.
func (s *StandIn) urlMethod(name string) func(foundation.Call) object.ID {
	switch name {
	case "+[NSURL URLWithString:]":
		return func(c foundation.Call) object.ID { return s.newURL(c, c.Text(c.Ptr(2))) }
	case "+[NSURL fileURLWithPath:]", "+[NSURL fileURLWithPath:isDirectory:]":
		return func(c foundation.Call) object.ID { return s.newURL(c, fileScheme+c.Text(c.Ptr(2))) }
	case "-[NSURL URLByAppendingPathComponent:]", "-[NSURL URLByAppendingPathComponent:isDirectory:]":
		return func(c foundation.Call) object.ID {
			return s.newURL(c, strings.TrimSuffix(c.Text(c.Send(c.Ptr(0), "absoluteString")), "/")+path.Join("/", c.Text(c.Ptr(2))))
		}
	case "-[NSBundle bundleURL]":
		return func(c foundation.Call) object.ID {
			return s.newURL(c, fileScheme+c.Text(c.Send(c.Ptr(0), "bundlePath")))
		}
	case "-[NSFileManager URLsForDirectory:inDomains:]":
		return func(c foundation.Call) object.ID { return c.Array(s.folderURL(c)) }
	case "-[NSFileManager URLForDirectory:inDomain:appropriateForURL:create:error:]":
		return s.folderURL
	}
	return nil
}

const fileScheme = "file://"

func (s *StandIn) folderURL(c foundation.Call) object.ID {
	const userDomain, expandTilde = 1, 1
	folders, err := c.Call(s.System.Symbol("NSSearchPathForDirectoriesInDomains"), c.Arg(2), userDomain, expandTilde)
	c.Check(err)
	return s.newURL(c, fileScheme+cmp.Or(c.Text(c.Send(object.ID(folders), "firstObject")), "/var/mobile"))
}

func (s *StandIn) newURL(c foundation.Call, text string) object.ID {
	url, err := s.instanceOf(c.Thread, s.System.Class("NSURL"))
	c.Check(err)
	set := func(getter, value string) {
		c.Check(s.Objects.Associate(c.Thread, url, mem.Addr(s.Objects.Sel(getter)), c.String(value), object.PolicyOwns))
	}
	if url != 0 {
		set("absoluteString", text)
		if file, ok := strings.CutPrefix(text, fileScheme); ok {
			set("path", file)
		}
	}
	return url
}
