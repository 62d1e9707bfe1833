package foundation

import (
	"path"
	"slices"
	"strings"
)

func pathMethods() []Method {
	mapping := func(name string, change func(string) string) Method {
		return Def(name, "@", func(c Call) ID { return c.String(change(tidyPath(c.Text(c.self())))) })
	}
	return []Method{
		mapping("-lastPathComponent", func(p string) string {
			if p == "" {
				return ""
			}
			return path.Base(p)
		}),
		mapping("-stringByDeletingLastPathComponent", func(p string) string { return tidyPath(p[:strings.LastIndex(p, "/")+1]) }),
		mapping("-pathExtension", func(p string) string { return strings.TrimPrefix(extension(p), ".") }),
		mapping("-stringByDeletingPathExtension", func(p string) string { return strings.TrimSuffix(p, extension(p)) }),
		Def("-stringByAppendingPathComponent:", "@@", func(c Call) ID { return c.String(joinPath(c.Text(c.self()), c.Text(c.Ptr(2)))) }),
		Def("-stringByAppendingPathExtension:", "@@", func(c Call) ID {
			return c.String(tidyPath(c.Text(c.self())) + "." + c.stringArg(2).String())
		}),
		Def("-isAbsolutePath", "B", func(c Call) bool { return strings.IndexAny(c.Text(c.self()), "/~") == 0 }),
		Def("-pathComponents", "@", func(c Call) ID {
			p := c.Text(c.self())
			parts := pathParts(p)
			if strings.HasSuffix(p, "/") && len(parts) > 0 {
				parts = append(parts, "/")
			}
			if path.IsAbs(p) {
				parts = slices.Insert(parts, 0, "/")
			}
			return c.Array(mapped(parts, c.String)...)
		}),
		Def("+pathWithComponents:", "@@", func(c Call) ID { return c.String(joinPath(mapped(c.Elements(c.Ptr(2)), c.Text)...)) }),
	}
}

func pathParts(p string) []string {
	return strings.FieldsFunc(p, func(r rune) bool { return r == '/' })
}

// tidyPath drops repeated and trailing slashes. Unlike path.Clean, it leaves dots.
func tidyPath(p string) string {
	tidy := strings.Join(pathParts(p), "/")
	if path.IsAbs(p) {
		return "/" + tidy
	}
	return tidy
}

func joinPath(parts ...string) string {
	return tidyPath(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/"))
}

// extension has its dot. A hidden file's name is not one.
func extension(p string) string {
	if ext := path.Ext(p); ext != path.Base(p) {
		return ext
	}
	return ""
}

func mapped[From, To any](list []From, f func(From) To) []To {
	results := make([]To, len(list))
	for i, element := range list {
		results[i] = f(element)
	}
	return results
}
