package check_test

import (
	"os"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/check"
)

// SARIF reports link to these sections.
func TestEachRuleHasASection(t *testing.T) {
	page, err := os.ReadFile("../../docs/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range check.Rules() {
		severity := strings.ToUpper(string(rule.Severity[:1])) + string(rule.Severity[1:])
		if heading := "\n## " + rule.ID + "\n\n" + severity; !strings.Contains(strings.ReplaceAll(string(page), "\r", ""), heading) {
			t.Errorf("docs/checks.md lacks %q", heading)
		}
	}
}
