package premain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/premain-go/premain"
)

// Print the code that runs before main, in order.
func ExampleLaunch() {
	report, err := premain.Launch(context.Background(), []string{"internal/demo/files/Demo.app"}, premain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, launch := range report.Launches {
		for _, initializer := range launch.Initializers {
			fmt.Printf("%s: %s\n", initializer.Image, initializer.Name)
		}
	}
	// Output:
	// Analytics: +[Tracker load]
	// Analytics: +[UIViewController(Tracking) load]
	// Analytics: startSession
	// Demo: +[ProductCard load]
	// Demo: +[Theme(Brand) load]
}
