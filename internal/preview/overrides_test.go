package preview

import (
	"slices"
	"testing"
)

func TestOverrides(t *testing.T) {
	// Each case gives the spec of the old render, of that patched, of the new one, and of that patched.
	for name, c := range map[string]struct {
		specs [4]string
		want  []Override
	}{
		"a neighbour changes": {specs: [4]string{"{a: 1, b: 1}", "{a: 5, b: 1}", "{a: 1, b: 2}", "{a: 5, b: 2}"}},
		"the entry held upstream's old value": {
			[4]string{"{a: 1}", "{a: 1}", "{a: 2}", "{a: 1}"}, []Override{{"Pod a: spec.a", "1", "2", "1"}},
		},
		"only the type changes": {
			[4]string{"{a: 1}", "{a: 5}", `{a: "1"}`, "{a: 5}"}, []Override{{"Pod a: spec.a", "1", `"1"`, "5"}},
		},
		"upstream adds the entry's key": {
			[4]string{"{}", "{a: 5}", "{a: 2}", "{a: 5}"}, []Override{{"Pod a: spec.a", "(absent)", "2", "5"}},
		},
		"both add the parent": {specs: [4]string{"{}", "{a: {x: 1}}", "{a: {y: 1}}", "{a: {x: 1, y: 1}}"}},
		"upstream changes what the entry removes": {
			[4]string{"{a: 1}", "{}", "{a: 2}", "{}"}, []Override{{"Pod a: spec.a", "1", "2", "(absent)"}},
		},
		"items move": {specs: [4]string{
			"[{v: 1, host: a}, {v: 1, host: b}]", "[{v: 5, host: a}, {v: 1, host: b}]",
			"[{v: 2, host: b}, {v: 1, host: a}]", "[{v: 2, host: b}, {v: 5, host: a}]",
		}},
		"an index lands on another item": {
			[4]string{
				"[{name: a, v: 1}, {name: b, v: 2}]", "[{name: a, v: 5}, {name: b, v: 2}]",
				"[{name: b, v: 2}, {name: a, v: 1}]", "[{name: b, v: 5}, {name: a, v: 1}]",
			},
			[]Override{{"Pod a: spec.0", `{"name":"a","v":1}`, `{"name":"b","v":2}`, `{"name":"b","v":5}`}},
		},
		"a flag changes": {
			[4]string{"[--a=1, --b=1]", "[--a=1, --b=5]", "[--c, --a=2, --b=2]", "[--c, --a=2, --b=5]"},
			[]Override{{"Pod a: spec.2", `"--b=1"`, `"--b=2"`, `"--b=5"`}},
		},
		"a replaced list drops upstream's new item": {
			[4]string{"[a]", "[a]", "[a, {b: 1}]", "[a]"}, []Override{{"Pod a: spec.1", "(absent)", `{"b":1}`, "(absent)"}},
		},
		"a wildcard reaches a new item": {
			specs: [4]string{"[{name: a, v: 1}]", "[{name: a, v: 5}]", "[{name: a, v: 1}, {name: b, v: 1}]", "[{name: a, v: 5}, {name: b, v: 5}]"},
		},
		"other lines of a text change": {specs: [4]string{`"a\nb\nc\n"`, `"a\nb\nx\n"`, `"z\nb\nc\n"`, `"z\nb\nx\n"`}},
		"a value becomes a Secret": {
			[4]string{"1", "5", "{kind: Secret, data: {a: b}}", "5"}, []Override{{"Pod a: spec", "***", "***", "***"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pod := func(i int) string { return holding("Pod", "spec: "+c.specs[i]) }
			got := Overrides(Versions{parse(t, pod(0)), parse(t, pod(1)), parse(t, pod(2)), parse(t, pod(3))}, Options{})
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
