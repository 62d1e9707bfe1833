package scripttest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	mode := ""
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		mode, args = args[0], args[1:]
	}
	if len(args) == 0 {
		ts.Fatalf("usage: json [-has|-match] PATH [VALUE...]")
	}
	var document json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	nodes := []json.RawMessage{document}
	for _, step := range regexp.MustCompile(`\[.*?\](?:\.|$)|[^.]+`).FindAllString(args[0], -1) {
		var next []json.RawMessage
		for _, node := range nodes {
			next = append(next, descend(node, strings.TrimSuffix(step, "."))...)
		}
		nodes = next
	}
	got, want := texts(nodes), args[1:]

	var holds bool
	switch {
	case mode == "" && len(want) == 0:
		holds = len(got) > 0
	case mode == "":
		holds = slices.Equal(got, want)
	case mode == "-has" && len(want) > 0:
		holds = isSubsequence(want, got)
	case mode == "-match" && len(want) == 1:
		pattern, err := regexp.Compile(want[0])
		ts.Check(err)
		holds = slices.ContainsFunc(got, pattern.MatchString)
	default:
		ts.Fatalf("usage: json [-has|-match] PATH [VALUE...]")
	}
	if holds == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// descend takes one step of a path.
func descend(node json.RawMessage, step string) []json.RawMessage {
	var object map[string]json.RawMessage
	if json.Unmarshal(node, &object) == nil && object != nil {
		if child, ok := object[step]; ok {
			return []json.RawMessage{child}
		}
		return nil
	}
	var array []json.RawMessage
	if json.Unmarshal(node, &array) != nil {
		return nil
	}
	if step == "*" {
		return array
	}
	if step == "#" {
		return []json.RawMessage{json.RawMessage(strconv.Itoa(len(array)))}
	}
	if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(array) {
		return array[index : index+1]
	}
	if !strings.HasPrefix(step, "[") {
		return nil
	}
	key, value, _ := strings.Cut(step[1:len(step)-1], "=")
	return slices.DeleteFunc(array, func(element json.RawMessage) bool {
		field := descend(element, key)
		return len(field) == 0 || !slices.Contains(texts(append(field, descend(field[0], "*")...)), value)
	})
}

// texts gives strings without their quotes, and anything else as compact JSON.
func texts(nodes []json.RawMessage) []string {
	all := make([]string, len(nodes))
	for i, node := range nodes {
		if node[0] != '"' || json.Unmarshal(node, &all[i]) != nil {
			compact, _ := json.Marshal(node)
			all[i] = string(compact)
		}
	}
	return all
}

func isSubsequence(part, whole []string) bool {
	for _, text := range whole {
		if len(part) > 0 && part[0] == text {
			part = part[1:]
		}
	}
	return len(part) == 0
}
