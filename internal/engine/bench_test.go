package engine_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/inlay-krm/inlay/tools/bench/workload"
)

// timed compiles the entries and patches the input, as one run of inlay patch does.
func timed(b *testing.B, entries, input string) time.Duration {
	b.Helper()
	start := time.Now()
	if got, err := run("patches:\n"+entries, input); err != nil || got == input {
		b.Fatalf("nothing changed: %v", err)
	}
	return time.Since(start)
}

// compare reports how many times the cost of one entry many entries have, taking turns.
func compare(b *testing.B, input string, count int, entry func(i int) string) {
	b.Helper()
	var all strings.Builder
	for i := range count {
		all.WriteString(entry(i))
	}
	var one, many time.Duration
	for b.Loop() {
		one += timed(b, entry(0), input)
		many += timed(b, all.String(), input)
	}
	b.ReportMetric(float64(many)/float64(one), "x-one-entry")
}

func BenchmarkHundredEntriesOnOneDashboard(b *testing.B) {
	compare(b, workload.Dashboard(), 100, func(i int) string {
		return fmt.Sprintf("- target: {name: board}\n  set:\n    data.[board.json].panels.[id=%d].datasource: thanos\n", 10*i)
	})
}

func BenchmarkFiveHundredNamedEntries(b *testing.B) {
	compare(b, workload.Stream(5000), 500, func(i int) string {
		return workload.Entry(fmt.Sprintf("{kind: ConfigMap, name: app-%d}", 5*i))
	})
}

func BenchmarkEveryConfigMap(b *testing.B) {
	input := workload.Stream(5000)
	b.SetBytes(int64(len(input)))
	b.ReportAllocs()
	for b.Loop() {
		timed(b, workload.Entry("{kind: ConfigMap}"), input)
	}
}

// BenchmarkGrowth reports how many times the time ten times the work takes.
func BenchmarkGrowth(b *testing.B) {
	each := func(count int, line string) string {
		var all strings.Builder
		for i := range count {
			all.WriteString(strings.ReplaceAll(line, "#", strconv.Itoa(i)))
		}
		return all.String()
	}
	file := func(key, text string) string {
		return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  " + key + ": |\n" + indent(text, "    ")
	}
	into := func(key string) string { return "- target: {name: a}\n  into: data.[" + key + "]\n" }
	keys := func(n int) string { return file("c.yaml", each(n, "k#: #\n")) }
	items := func(n int) string { return file("c.yaml", "l:\n"+each(n, "- name: n#\n  v: 1\n")) }
	yaml := into("c.yaml")
	for name, job := range map[string]func(n int) (entries, input string){
		"sets":         func(n int) (string, string) { return each(n, yaml+"  set: {k#: x}\n"), keys(n) },
		"patches":      func(n int) (string, string) { return each(n, yaml+"  patch: {k#: x}\n"), keys(n) },
		"removals":     func(n int) (string, string) { return each(n, yaml+"  patch: {k#: null}\n"), keys(n) },
		"new keys":     func(n int) (string, string) { return each(n, yaml+"  set: {new#: x}\n"), keys(n) },
		"expectations": func(n int) (string, string) { return each(n, yaml+"  expect: {k#: #}\n  set: {k#: x}\n"), keys(n) },
		"filters":      func(n int) (string, string) { return each(n, yaml+"  set: {'l.[name=n#].v': x}\n"), items(n) },
		"keyed items": func(n int) (string, string) {
			return each(n, yaml+"  mergeKeys: {l: name}\n  patch: {l: [{name: n#, v: x}]}\n"), items(n)
		},
		"one long patch": func(n int) (string, string) {
			return yaml + "  mergeKeys: {l: name}\n  patch:\n    l:\n" + each(n, "    - {name: n#, v: x}\n"), items(n)
		},
		"insertions": func(n int) (string, string) {
			return yaml + "  patch:\n" + each(n, "  - {op: add, path: /l/0, value: x#}\n"), items(n)
		},
		"operations": func(n int) (string, string) {
			return yaml + "  patch:\n" + each(n, "  - {op: remove, path: /k#}\n"), keys(n)
		},
		"properties": func(n int) (string, string) {
			return each(n, into("c.properties")+"  set: {k#: 1}\n"), file("c.properties", each(n, "k#=v\n"))
		},
		"directives": func(n int) (string, string) {
			return each(n, "- target: {name: a}\n  format: conf\n  set: {data.c.k#: x}\n"), file("c", each(n, "k# v\n"))
		},
		"files": func(n int) (string, string) {
			return each(n, "- target: {name: a}\n  set: {data.k#: x}\n"), "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n" + each(n, "  k#: v\n")
		},
		"lookups": func(n int) (string, string) {
			return each(n/2, "- target: {name: app-#}\n  template: true\n  set: {metadata.labels.of: '{{ lookup \"Deployment\" \"app-#\" \"kind\" }}'}\n"), workload.Stream(n)
		},
		"patches without a target": func(n int) (string, string) {
			return each(n/2, "- patch: {kind: Deployment, metadata: {name: app-#}, spec: {replicas: 9}}\n"), workload.Stream(n)
		},
	} {
		b.Run(name, func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				entries, input := job(1000)
				small += timed(b, entries, input)
				entries, input = job(10_000)
				large += timed(b, entries, input)
			}
			b.ReportMetric(float64(large)/float64(small), "x-a-tenth")
		})
	}
}
