package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const declarations = `
interface Drawing extends Base {
	draw?(): void;
}
interface Base {
	encode(): void;
}
declare class Root {
	init(): this;
}
/**
 * @since 19.1
 */
declare class View<T> extends Root implements Drawing {
	static alloc<T>(): View<T>; // inherited from Root
	hidden: boolean;
	static readonly canDraw: boolean;
	constructor(o: { block: () => void; });
	draw(): void;
	encode(): void;
	init(): this;
	sendActionThen(action: string, done: (p1: Map<a, b>, p2: number) => void | null): string | null;
}
`

func TestOwnMethods(t *testing.T) {
	s := newSDK()
	s.parse("Kit", declarations)
	view := s.classes["View"]
	var got []string
	for key, m := range s.methodsOf(view) {
		got = append(got, fmt.Sprint(key[:len(key)-1], " ", s.types(m.member), " ", m.uncertain))
	}
	slices.Sort(got)
	const want = "+canDraw B@: false, -encode v@: true, -hidden B@: true, -isHidden B@: true, " +
		"-sendActionThen @@::@? false, -setHidden v@:B false"
	if got := strings.Join(got, ", "); got != want || view.since.String() != "26.1" {
		t.Errorf("got %s, since %v", got, view.since)
	}
}
