package report

import "github.com/premain-go/premain/internal/mem"

// Implementation is the code behind an IMP. It has its name after Finish.
func (r *Recorder) Implementation(imp mem.Addr) *Implementation {
	return &r.codeAt(r.process.CodeOf(imp)).Implementation
}
