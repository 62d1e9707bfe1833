package header

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/dump"
)

func TestArgumentsAreNamedAfterTheSelector(t *testing.T) {
	for selector, want := range map[string]string{
		"initWithFrame:":                     "- (void)initWithFrame:(id)frame",
		"setURLString:":                      "- (void)setURLString:(id)urlString",
		"openURLs:completionHandler:":        "- (void)openURLs:(id)urls completionHandler:(id)completionHandler",
		"tableView:didSelectRowAtIndexPath:": "- (void)tableView:(id)view didSelectRowAtIndexPath:(id)indexPath",
		"addObject:withObject:":              "- (void)addObject:(id)object withObject:(id)arg2",
		"isKindOfClass::":                    "- (void)isKindOfClass:(id)arg1 :(id)arg2",
	} {
		method := dump.Method{Entry: dump.Entry{Name: selector}, Types: "v@:" + strings.Repeat("@", strings.Count(selector, ":"))}
		if got := NewPrinter(&dump.Image{}).Method(&method); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFileNamesThatADiskTakesForOneDiffer(t *testing.T) {
	taken := scope{}
	for _, c := range [][2]string{
		{"Caf\u00e9", "Caf\u00e9"}, {"CAFE\u0301", "CAFE\u0301_2"}, {"caf\u00e9_2", "caf\u00e9_2_2"},
		{"nul.txt", "_nul.txt"}, {"COM1", "_COM1"}, {"..", "_"}, {`-a\b:c`, "_-a_b_c"}, {"x.H", "x.H_"},
		{strings.Repeat("é", 200), strings.Repeat("é", maxFileName/2)},
	} {
		if got := taken.take(fileName(c[0]), foldName); got != c[1] {
			t.Errorf("%q is %q, want %q", c[0], got, c[1])
		}
	}
}

// The second pass of a listing finds every type spelt, whatever the encodings are.
func TestListingOfRandomEncodingsLeavesNothingOut(t *testing.T) {
	pieces := []string{"i", "@", "@?", "^", "r", "b3", "{A=", "{?=", "(U=", "{A}", "}", ")", "[2", "]", `"n"`, `@"C<P>"`, "16", "A", "@?<v@?", ">"}
	random := rand.New(rand.NewPCG(3, 4))
	encoded := func() (text string) {
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	image := &dump.Image{}
	const classes = 3000
	for range classes {
		class := dump.Class{Ivars: []dump.Ivar{{Name: "_member", Type: encoded()}}}
		class.Name = "C" + encoded()
		class.Methods = []dump.Method{{Entry: dump.Entry{Name: "method:"}, Types: encoded() + "32@0:8" + encoded(), ExtendedTypes: encoded()}}
		class.Properties = []dump.Property{{Entry: dump.Entry{Name: "thing"}, Attributes: "T" + encoded() + ",V_member"}}
		image.Classes = append(image.Classes, class)
	}
	var text strings.Builder
	if err := Listing(&text, &dump.Dump{Images: []*dump.Image{image}}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"method:", "thing", "\n@end"} {
		if n := strings.Count(text.String(), name); n != classes {
			t.Errorf("%q is written %d times, want %d", name, n, classes)
		}
	}
}
