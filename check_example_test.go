package premain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/premain-go/premain"
)

// Accept today's findings, so that only new ones fail.
func ExampleCheck() {
	ctx, app := context.Background(), []string{"internal/demo/files/Demo.app"}
	report, err := premain.Check(ctx, app, premain.Options{}, premain.Policy{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("fails:", report.Fails(premain.Warning))

	// Baseline.Write saves it, and ReadBaseline opens it again.
	baseline := new(premain.Baseline).Updated(report)
	if report, err = premain.Check(ctx, app, premain.Options{}, premain.Policy{Baseline: baseline}); err != nil {
		log.Fatal(err)
	}
	fmt.Println("fails:", report.Fails(premain.Warning))
	// Output:
	// fails: true
	// fails: false
}

// Compare two builds, or reports that were saved of them.
func ExampleDiff() {
	const app = "internal/demo/files/Demo.app"
	difference, err := premain.Diff(context.Background(), app, app, premain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the same:", difference.Empty())
	// Output: the same: true
}
