package selector

import (
	"reflect"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func rootOf(t *testing.T, text string) *Place {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		t.Fatal(err)
	}
	return Root(doc.Root(), Layout{}, nil)
}

func selectIn(t *testing.T, text, selector string, options Options) ([]*Place, Miss) {
	t.Helper()
	parsed, err := Parse(selector)
	if err != nil {
		t.Fatal(err)
	}
	places, miss, err := rootOf(t, text).Select(parsed, options)
	if err != nil {
		t.Fatal(err)
	}
	return places, miss
}

func named(index int, key, value string) Step {
	return ItemStep(index, Field{Keys: []string{key}, Value: value})
}

func TestALocationHasIndexesAndReadings(t *testing.T) {
	const text = `{jobs: [{name: a}, {name: b, conf: "[s]\nk=1\n"}]}`
	places, _ := selectIn(t, text, "jobs.[name=b].conf.s.k", Options{Last: Reading{Format: embedded.INI}})
	want := Path{KeyStep("jobs"), named(1, "name", "b"), {Key: "conf", Opens: Reading{Format: embedded.INI}}, KeyStep("s"), KeyStep("k")}
	if got := places[0].Location(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestAMissTellsWhereItStopped(t *testing.T) {
	const text = `{jobs: [{name: a}, {name: b, conf: "k: {x: 1}"}]}`
	for selector, want := range map[string]struct {
		reached string
		wanted  Step
	}{
		"job":               {".", KeyStep("job")},
		"jobs.-3":           {"jobs", ItemStep(-3)},
		"jobs.[name=c].x":   {"jobs", named(-1, "name", "c")},
		"jobs.[name~=c].x":  {"jobs", Step{}},
		"jobs.*.conf.k.y.z": {"jobs.1.conf.k", KeyStep("y")},
	} {
		_, miss := selectIn(t, text, selector, Options{})
		if reached, wanted := miss.At(); reached.String() != want.reached || !reflect.DeepEqual(wanted, want.wanted) {
			t.Errorf("%s stops at %s, and wants %#v", selector, reached, wanted)
		}
	}
}

func TestAMissOffersNoNameThatWasThereBefore(t *testing.T) {
	const before = `{conf: "{node: 1, nodes: 1}", jobs: [{name: node}, {name: nodes}]}`
	const after = `{conf: "{node-exporter: 1, nodes: 1}", jobs: [{name: nodes}, {name: other}]}`
	for selector, want := range map[string]string{
		"conf.node":        "conf\n  there is no key node\n  did you mean node-exporter? The others are: nodes",
		"conf.**.node":     "conf\n  nothing at any depth matches node\n  did you mean node-exporter?",
		"jobs.[name=node]": "jobs\n  no item has name=node\n  the items have name: nodes, other",
	} {
		_, miss := selectIn(t, after, selector, Options{})
		if got := treetest.Unmasked(miss.Since(rootOf(t, before)).Err()); got != want {
			t.Errorf("%s\n got %s\nwant %s", selector, got, want)
		}
	}
}
