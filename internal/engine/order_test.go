package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/treetest"
	"github.com/inlay-krm/inlay/tools/bench/workload"
)

// The engine takes each resource through all entries, and keeps strings open on
// the way. That must give what one whole run for each entry gives.
func TestEntriesApplyAsIfEachRanByItself(t *testing.T) {
	files := []struct{ key, text, root string }{
		{"a.yaml", `a: one\nb: two\n`, ""},
		{"a.json", `{\"a\": \"one\", \"b\": \"two\"}`, ""},
		{"a.toml", `a = \"one\"\nb = \"two\"\n`, ""},
		{"a.ini", `[s]\na = one\nb = two\n`, ".s"},
		{"a.env", `a=one\nb='two'\n`, ""},
		{"redis.conf", `a one\nb two\n`, ""},
		{"a.xml", `<r><a>one</a><b>two</b></r>`, ".r"},
		{"a.hcl", `a = \"one\"\nb = var.two\n`, ""},
	}
	fitted := 0
	for seed := range uint64(400) {
		d := treetest.New(seed)
		file := treetest.Pick(d, files...)
		into := "data.[" + file.key + "]" + file.root
		input := ""
		for _, name := range []string{"x", "y", "z"} {
			input += fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  %s: \"%s\"\n", name, file.key, file.text)
		}
		var entries []string
		for i := range 2 + d.IntN(5) {
			key, other := treetest.Pick(d, "a", "b"), treetest.Pick(d, "a", "b")
			entries = append(entries, fmt.Sprintf("- target: {name: '%s'}\n  into: %s\n  %s\n", treetest.Pick(d, "x", "y", "x|z", ".*"), into, treetest.Pick(d,
				fmt.Sprintf("set: {%s: word%d}", key, i),
				fmt.Sprintf("patch: {%s: word%d, new%[2]d: more}", key, i),
				fmt.Sprintf("patch: [{op: copy, from: /%s, path: /%s}]", other, key),
				fmt.Sprintf(`template: true`+"\n"+`  set: {%s: '{{ lookup "ConfigMap" "%s" "%s.%s" }}-%d'}`, key, treetest.Pick(d, "x", "y", "z"), into, other, i),
				fmt.Sprintf(`template: true`+"\n"+`  set: {%s: '{{ field "%s.%s" }}.{{ lookup "ConfigMap" (field "metadata.name") "%[2]s.a" }}'}`, key, into, other),
			)))
		}
		together, err := run("patches:\n"+strings.Join(entries, ""), input)
		inTurn := input
		var inTurnErr error
		for _, entry := range entries {
			if inTurn, inTurnErr = run("patches:\n"+entry, inTurn); inTurnErr != nil {
				break
			}
		}
		if (err == nil) != (inTurnErr == nil) || together != inTurn {
			t.Fatalf("seed %d:\n%s\ngot %v\n%s\nwant %v\n%s", seed, strings.Join(entries, ""), err, together, inTurnErr, inTurn)
		}
		if err == nil {
			fitted++
		}
	}
	if fitted < 350 {
		t.Errorf("only %d configs fitted, so little was compared", fitted)
	}
}

func TestATypoInALargeInputStillFindsItsName(t *testing.T) {
	input := workload.Stream(3000) + "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prometheus\n"
	const want = "inlay.yaml:4\n  no resource matches the target {kind: ConfigMap, name: promehteus}\n" +
		"  did you mean prometheus? The others are: app-0, app-1, app-2, app-3, app-4, app-5, app-6, app-7, app-8, app-9, app-10 and 988 more\n" +
		"  that is among the 1000 likeliest of 3001 documents"
	if _, err := run("patches:\n"+workload.Entry("{kind: ConfigMap, name: promehteus}"), input); err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}
