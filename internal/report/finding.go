package report

// Severity is how much a finding matters.
type Severity string

// The severities, gravest first.
const (
	// Error means that the launch fails on a device. It rests only on certain facts.
	Error Severity = "error"
	// Warning means that the launch goes on, but probably not as was meant.
	Warning Severity = "warning"
	// Note is worth knowing, or rests on an assumption.
	Note Severity = "note"
)

// Rank is higher for a graver severity, and 0 for an unknown one.
func (s Severity) Rank() int {
	switch s {
	case Error:
		return 3
	case Warning:
		return 2
	case Note:
		return 1
	}
	return 0
}

// Finding is one cause of trouble.
type Finding struct {
	// Rule is such as "duplicate-class".
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Message says what happens on a device, and Fix what to do about it.
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Subjects are the classes, methods, symbols, install names or archive members concerned.
	Subjects []string `json:"subjects"`
	// Images and Winner are names of images.
	Images []string `json:"images"`
	Winner string   `json:"winner,omitempty"`
	// Winning has, for a method that categories collide on, the one that runs, such as
	// "-[UIView(Track) track]". It tells apart the rivals within one image.
	Winning map[string]string `json:"winning,omitempty"`
	// Details are lines of evidence, such as each path that was tried. A summary
	// shows only the first few.
	Details []string `json:"details,omitempty"`
	// Sources tell which pod or package the subjects came from.
	Sources []Source `json:"sources,omitempty"`

	// NewSubjects are those that a baseline lacks, if it has the others.
	NewSubjects []string `json:"newSubjects,omitempty"`
	// Reason is why a baseline accepts the finding.
	Reason string `json:"reason,omitempty"`
}

// NotChecked is a question that the launch could not answer.
type NotChecked struct {
	// What is a noun phrase, and Why a clause that can follow it after a colon.
	What string `json:"what"`
	Why  string `json:"why"`
	// Subjects are the libraries, classes or symbols concerned.
	Subjects []string `json:"subjects,omitempty"`
}

// AddFinding appends a finding. Its strings must not be views of a guest or a file.
func (l *Launch) AddFinding(f Finding) {
	f.Subjects, f.Images = orEmpty(f.Subjects), orEmpty(f.Images)
	l.Findings = append(l.Findings, f)
}

// Count is the number of findings of one severity.
func (l *Launch) Count(severity Severity) (n int) {
	for i := range l.Findings {
		if l.Findings[i].Severity == severity {
			n++
		}
	}
	return n
}

// Fails reports whether any launch has a finding of that severity, or a graver one.
func (r *Report) Fails(severity Severity) bool {
	for _, launch := range r.Launches {
		for i := range launch.Findings {
			if launch.Findings[i].Severity.Rank() >= severity.Rank() {
				return true
			}
		}
	}
	return false
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
