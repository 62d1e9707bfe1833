package standin

import (
	"cmp"
	neturl "net/url"
	"path"
	"strings"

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
	s.setProperty(c, url, "absoluteString", c.String(text))
	// One that is malformed has no parts.
	parts, _ := neturl.Parse(text)
	if file, ok := strings.CutPrefix(text, fileScheme); ok {
		parts = &neturl.URL{Scheme: "file", Path: file}
	}
	if parts != nil {
		for _, part := range [...][2]string{{"scheme", parts.Scheme}, {"user", parts.User.Username()}, {"host", parts.Hostname()}, {"path", parts.Path}} {
			if part[1] != "" {
				s.setProperty(c, url, part[0], c.String(part[1]))
			}
		}
	}
	return url
}
