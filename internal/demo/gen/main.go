// Command gen builds DIR/Demo.app from the demo's sources. The same clang and
// linker give the same bytes, wherever the repository lies.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"howett.net/plist"

	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/sdk"
)

const minOS = "16.0"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: gen DIR")
		os.Exit(2)
	}
	if err := build(context.Background(), filepath.Join(os.Args[1], demo.Sources), filepath.Join(os.Args[1], demo.App)); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

func build(ctx context.Context, sources, app string) error {
	libraries, err := process.Builtins()
	if err != nil {
		return err
	}
	compiler, err := sdk.NewCompiler(libraries)
	if err != nil {
		return err
	}
	if app, err = filepath.Abs(app); err != nil {
		return err
	}
	product := func(bundle, name, packageType string, args ...string) error {
		if err := writeInfo(bundle, name, packageType); err != nil {
			return err
		}
		return compiler.Run(ctx, sdk.Job{Dir: sources, Stderr: os.Stderr, Args: slices.Concat(
			[]string{"-target", "arm64-apple-ios" + minOS, "-fobjc-arc", "-Os", "-Werror", "-I.", "-o", filepath.Join(bundle, name)},
			args, []string{"UIKit/UIKit.tbd"},
		)})
	}

	var linked []string
	for _, framework := range []struct {
		name    string
		sources []string
	}{
		{"Widgets", []string{"Widgets/Widgets.m"}},
		{"Analytics", []string{"Analytics/Analytics.m", "Shared/Reachability.m"}},
	} {
		name := framework.name
		bundle := filepath.Join(app, "Frameworks", name+".framework")
		args := append([]string{"-dynamiclib", "-install_name", "@rpath/" + name + ".framework/" + name}, framework.sources...)
		if err := product(bundle, name, "FMWK", args...); err != nil {
			return err
		}
		linked = append(linked, filepath.Join(bundle, name))
	}
	return product(app, "Demo", "APPL", append(linked, "Demo/main.m", "Shared/Reachability.m", "-rpath", "@executable_path/Frameworks")...)
}

func writeInfo(bundle, name, packageType string) error {
	info, err := plist.MarshalIndent(map[string]string{
		"CFBundleExecutable": name, "CFBundleName": name, "CFBundleIdentifier": "com.example." + name,
		"CFBundlePackageType": packageType, "CFBundleShortVersionString": "1.0", "CFBundleVersion": "1",
		"MinimumOSVersion": minOS,
	}, plist.XMLFormat, "\t")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(bundle, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(bundle, "Info.plist"), append(info, '\n'), 0o666)
}
