package premain_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/premain-go/premain"
)

// demoApp is the app that premain demo --save writes.
const demoApp = "internal/demo/files/Demo.app"

// Print the code that runs before main, in order.
func ExampleLaunch() {
	report, err := premain.Launch(context.Background(), []string{demoApp}, premain.Options{})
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

// Make the report as a page that works offline.
func ExampleLaunchHTML() {
	report, page, err := premain.LaunchHTML(context.Background(), []string{demoApp}, premain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Launches[0].Root, http.DetectContentType(page))
	// Output: Demo.app text/html; charset=utf-8
}

// Accept today's findings, so that only new ones fail.
func ExampleCheck() {
	ctx, app := context.Background(), []string{demoApp}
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

// List the rules whose findings stop a launch on a device.
func ExampleRules() {
	for _, rule := range premain.Rules() {
		if rule.Severity == premain.Error {
			fmt.Println(rule.ID)
		}
	}
	// Output:
	// missing-library
	// wrong-platform
	// missing-symbol
	// too-new
	// malformed-image
	// swift-load
	// load-crash
}

// See what an app has, beyond one of its frameworks.
func ExampleDiff() {
	difference, err := premain.Diff(context.Background(), demoApp+"/Frameworks/Analytics.framework", demoApp, premain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, launch := range difference.Launches {
		for _, finding := range launch.Findings {
			fmt.Println(finding.Change, finding.Rule)
		}
	}
	// Output:
	// added duplicate-class
	// added category-collision
}

// Save a report, and compare a later launch with it.
func ExampleCompare() {
	report, err := premain.Launch(context.Background(), []string{demoApp}, premain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := json.NewEncoder(&file).Encode(report); err != nil {
		log.Fatal(err)
	}

	saved, err := premain.ReadReport(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the same:", premain.Compare(saved, report).Empty())
	// Output: the same: true
}

// Read the declaration of a class in one of an app's frameworks.
func ExampleDump() {
	what := premain.DumpOptions{Images: []string{"Widgets"}, Classes: []string{"Card"}}
	declarations, err := premain.Dump(context.Background(), []string{demoApp}, premain.Options{}, what)
	if err != nil {
		log.Fatal(err)
	}
	for _, image := range declarations.Images {
		for _, class := range image.Classes {
			fmt.Printf("%s: %s : %s\n", image.Name, class.Name, class.Superclass)
		}
	}
	// Output: Widgets: Card : NSObject
}

// Write a header for each class, category and protocol.
func ExampleWriteHeaders() {
	ctx := context.Background()
	declarations, err := premain.Dump(ctx, []string{demoApp}, premain.Options{}, premain.DumpOptions{})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "headers")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	fmt.Println(premain.WriteHeaders(ctx, dir, declarations))
	// Output: 15 <nil>
}

// Find the code that a message reaches.
func ExampleExplain() {
	explanation, err := premain.Explain(context.Background(), []string{demoApp}, premain.Options{}, "+[UIColor colorWithHex:]")
	if err != nil {
		log.Fatal(err)
	}
	winner := explanation.Launches[0].Lookups[0].Winner
	fmt.Println(winner.Name, "in", winner.Image)
	for _, loser := range winner.Shadows {
		fmt.Println("hides", loser.Name, "in", loser.Image)
	}
	// Output:
	// +[UIColor(Hex) colorWithHex:] in Widgets
	// hides +[UIColor(Overlay) colorWithHex:] in Analytics
}

// Run a program into main. This one aborts there, since UIKit is not built in.
func ExampleRun() {
	status, err := premain.Run(context.Background(), premain.Program{Path: demoApp})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("exit status", status)
	// Output: exit status 134
}
