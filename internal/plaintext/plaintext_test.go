package plaintext

import "testing"

func TestOnlyTextSurvives(t *testing.T) {
	for text, want := range map[string]string{
		"Café 日本語 -[A b:]":    "Café 日本語 -[A b:]",
		"a\x1b[2Jb\r\n":       `a\x1b[2Jb\x0d\x0a`,
		"\xff\u009b\u202ecba": `\xff\u009b\u202ecba`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
	if got := Lines("a\n\tb\a"); got != "a\n\tb\\x07" {
		t.Errorf("Lines gave %q", got)
	}
}
