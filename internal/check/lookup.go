package check

import "slices"

// IDs lists the IDs of the rules.
func IDs() (ids []string) {
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// IsRule reports whether a rule has that ID.
func IsRule(id string) bool { return slices.Contains(IDs(), id) }

// NeedsExecution reports whether a rule finds nothing unless the initializers run.
func NeedsExecution(id string) bool {
	return id == LoadCrash || id == SwizzleUndone || id == SwizzleConflict
}
