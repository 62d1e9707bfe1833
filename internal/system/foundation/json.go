package foundation

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The NSJSONReadingOptions and NSJSONWritingOptions.
const (
	mutableContainers = 1
	prettyPrinted     = 1
	sortedKeys        = 2
	fragmentsAllowed  = 4
	unescapedSlashes  = 8

	// maxJSONDepth is a Mac's limit.
	maxJSONDepth = 512
)

func (l *Library) jsonClass() builtin.Class {
	return l.class("NSJSONSerialization", "NSObject", nil, 0, func() []Method {
		return []Method{
			Def("+JSONObjectWithData:options:error:", "@@Q^@", readJSON),
			Def("+isValidJSONObject:", "B@", func(c Call) bool {
				_, err := (&jsonWriter{Call: c}).document(c.Ptr(2))
				return err == nil
			}),
			Def("+dataWithJSONObject:options:error:", "@@Q^@", func(c Call) ID {
				text, err := (&jsonWriter{Call: c, options: c.Arg(3)}).document(c.Ptr(2))
				if err != nil {
					c.Raise(invalidArgument, "Invalid %v", err)
				}
				return c.Data([]byte(text))
			}),
		}
	})
}

func readJSON(c Call) ID {
	if c.Ptr(2) == 0 {
		c.Raise(invalidArgument, "data parameter is nil")
	}
	decoder := json.NewDecoder(bytes.NewReader(slices.Clone(c.BytesOf(c.Ptr(2)))))
	decoder.UseNumber()
	value, err := c.readJSONValue(decoder, 0)
	if _, rest := decoder.Token(); err == nil && !errors.Is(rest, io.EOF) {
		err = errors.New("garbage at end")
	}
	if err == nil && c.Arg(3)&fragmentsAllowed == 0 && !c.isJSONContainer(value) {
		err = errors.New("the text is no array or object, and fragments are not allowed")
	}
	if err == nil {
		return value
	}
	const corruptPropertyList = 3840
	info := c.Dictionary(Entry{c.String("NSDebugDescription"), c.String(err.Error())})
	c.setOptional(c.Ptr(4), c.Send(c.cls.error, "errorWithDomain:code:userInfo:", c.String("NSCocoaErrorDomain"), corruptPropertyList, info))
	return 0
}

func (c Call) isJSONContainer(obj ID) bool {
	return c.inherits(obj, c.cls.array) || c.inherits(obj, c.cls.dictionary)
}

func (c Call) readJSONValue(decoder *json.Decoder, depth int) (ID, error) {
	c.spend(16)
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return c.String(token), nil
	case bool:
		return c.Number(Boolean(token)), nil
	case json.Number:
		if whole, err := token.Int64(); err == nil {
			return c.Number(Integer(whole)), nil
		} else if large, err := strconv.ParseUint(token.String(), 10, 64); err == nil {
			return c.Number(Number{encoding.ULongLong, large}), nil
		}
		value, err := token.Float64()
		return c.Number(Real(value)), err
	case json.Delim:
		if depth > maxJSONDepth {
			return 0, errors.New("too many nested arrays or dictionaries")
		}
		var members []ID
		for decoder.More() {
			member, err := c.readJSONValue(decoder, depth+1)
			if err != nil {
				return 0, err
			}
			members = append(members, member)
		}
		if _, err := decoder.Token(); err != nil {
			return 0, err
		}
		return c.jsonContainer(token, members), nil
	}
	return c.Null(), err
}

func (c Call) jsonContainer(open json.Delim, members []ID) (container ID) {
	if open == '[' {
		container = c.Array(members...)
	} else {
		container = c.Dictionary(mapped(slices.Collect(slices.Chunk(members, 2)), func(pair []ID) Entry { return Entry{pair[0], pair[1]} })...)
	}
	if c.Arg(3)&mutableContainers != 0 {
		return c.autorelease(c.Send(container, "mutableCopy"))
	}
	return container
}

// jsonWriter spaces and escapes as a Mac does.
type jsonWriter struct {
	Call
	options uint64
	// invalid is the first thing that cannot be written.
	invalid string
}

func (w *jsonWriter) document(obj ID) (string, error) {
	if w.options&fragmentsAllowed == 0 && !w.isJSONContainer(obj) {
		return "", errors.New("top-level type in JSON write")
	}
	if text := w.value(obj, 0); w.invalid == "" {
		return text, nil
	}
	return "", errors.New(w.invalid)
}

func (w *jsonWriter) value(obj ID, depth int) string {
	switch {
	case w.invalid != "":
	case depth > maxJSONDepth:
		w.invalid = "depth in JSON write"
	case obj == w.Null():
		return "null"
	case w.isString(obj):
		return w.quote(w.Text(obj))
	case w.IsNumber(obj):
		return w.number(w.NumberOf(obj))
	case w.inherits(obj, w.cls.array):
		return w.list("[", mapped(w.Elements(obj), func(member ID) string { return w.value(member, depth+1) }), "]", depth)
	case w.inherits(obj, w.cls.dictionary):
		entries := w.Entries(obj)
		if !w.hasStringKeys(entries) {
			w.invalid = "(non-string) key in JSON dictionary"
		} else if w.options&sortedKeys != 0 {
			w.sortByKey(entries)
		}
		colon := [...]string{":", " : "}[w.options&prettyPrinted]
		return w.list("{", mapped(entries, func(e Entry) string { return w.value(e.Key, depth) + colon + w.value(e.Value, depth+1) }), "}", depth)
	default:
		w.invalid = "type in JSON write (" + w.className(obj) + ")"
	}
	return ""
}

func (w *jsonWriter) number(n Number) string {
	switch f := n.Float(); {
	case n.Kind == encoding.Bool:
		return strconv.FormatBool(f != 0)
	case math.IsNaN(f) || math.IsInf(f, 0):
		w.invalid = "number value (" + n.String() + ") in JSON write"
	case isReal(n.Kind):
		return strconv.FormatFloat(f, 'g', 17, 64)
	}
	return n.String()
}

func (w *jsonWriter) quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	w.Check(encoder.Encode(text))
	if text = strings.TrimSuffix(quoted.String(), "\n"); w.options&unescapedSlashes != 0 {
		return text
	}
	return strings.ReplaceAll(text, "/", `\/`)
}

func (w *jsonWriter) list(open string, members []string, closing string, depth int) string {
	if w.options&prettyPrinted == 0 {
		return open + w.join(members, ",") + closing
	}
	indent := strings.Repeat("  ", depth)
	return open + "\n" + w.join(mapped(members, func(member string) string { return indent + "  " + member }), ",\n") + "\n" + indent + closing
}
