package premain

import (
	"context"
	"errors"

	"github.com/premain-go/premain/internal/explain"
	"github.com/premain-go/premain/internal/process"
)

// The parts of an explanation. They are plain data, whose JSON form is what
// premain explain --json prints.
type (
	// Explanation is what the launches that know a name have to say of it.
	Explanation = explain.Explanation
	// ExplainedLaunch is the answer of one process.
	ExplainedLaunch = explain.Launch
	// ExplainedClass is one class, with its metaclass.
	ExplainedClass = explain.Class
	// ExplainedMethod is one definition of a selector.
	ExplainedMethod = explain.Method
	// MethodList is the methods that a class has from one source.
	MethodList = explain.List
	// Lookup is the way of one message through the classes.
	Lookup = explain.Lookup
	// LookupStep is a class or a metaclass on that way.
	LookupStep = explain.Step
	// NotFoundError says that nothing has a name, and suggests names that are close.
	NotFoundError = explain.NotFoundError
)

// Explain launches the paths as [Launch] does, and tells all that the runtime then
// knows of one class ("UIView") or one method ("-[UIView layoutSubviews]").
// If no launch has the name, the error is a [*NotFoundError].
func Explain(ctx context.Context, paths []string, options Options, name string) (*Explanation, error) {
	parsed, err := explain.ParseName(name)
	if err != nil {
		return nil, err
	}
	type result struct {
		answer  *explain.Launch
		missing *NotFoundError
	}
	results, err := eachProcess(ctx, paths, options, func(ctx context.Context, p *process.Process) (result, error) {
		explainer := explain.Observe(p)
		if err := p.Launch(ctx); err != nil {
			return result{}, err
		}
		if !explainer.Knows(parsed) {
			openEmbedded(ctx, p)
		}
		answer, err := explainer.Explain(parsed)
		if missing, ok := errors.AsType[*NotFoundError](err); ok {
			return result{missing: missing}, nil
		}
		return result{answer: answer}, err
	})
	if err != nil {
		return nil, err
	}
	var answers []*explain.Launch
	var nearest *NotFoundError
	for _, r := range results {
		if r.answer != nil {
			answers = append(answers, r.answer)
		} else if nearest == nil || r.missing.IsNearerThan(nearest) {
			nearest = r.missing
		}
	}
	if len(answers) == 0 {
		return nil, nearest
	}
	return explain.Join(name, answers), nil
}
