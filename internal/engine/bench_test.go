package engine_test

import (
	"fmt"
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
