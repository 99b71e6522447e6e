package mend

import (
	"strings"
	"testing"
	"time"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
	"github.com/inlay-krm/inlay/internal/upgrade"
)

// BenchmarkUpgrade reports what mend and compare -c cost over a patch of both renders. Each should be at most 3.
func BenchmarkUpgrade(b *testing.B) {
	const holder = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: r#\ndata:\n  a.yaml: |\n    port: 80\n    url: http://host-#\n    jobs:\n"
	const job = "    - name: job-#\n      targets: ['host-#.example:9100']\n      every: 1m\n"
	large, stream := treetest.Repeated(1, holder)+treetest.Repeated(10_000, job), treetest.Repeated(1000, holder+treetest.Repeated(12, job))
	byName := treetest.Repeated(400, "- target: {name: r0}\n  set: {'data.[a.yaml].jobs.[name=job-#].every': 5s}\n")
	for name, c := range map[string]struct{ old, from, to, entries string }{
		"values change in one large string": {large, "1m", "2m", byName},
		"one item of it is renamed":         {large, "job-7\n", "job-7-new\n", byName},
		"all its items are renamed":         {large, "name: job-", "name: new-job-", byName},
		"its items shift":                   {large, "jobs:\n", "jobs:\n    - name: first\n", treetest.Repeated(400, "- target: {name: r0}\n  set: {'data.[a.yaml].jobs.#.every': 5s}\n")},
		"a key is renamed in each resource": {stream, "port:", "Port:", "- target: {kind: ConfigMap}\n  set: {'data.[a.yaml].port': 81}\n"},
		"one resource is renamed":           {stream, "r7\n", "r7-new\n", "- target: {name: r7}\n  set: {'data.[a.yaml].port': 81}\n"},
	} {
		b.Run(name, func(b *testing.B) {
			b.Chdir(b.TempDir())
			write(b, "c.yaml", head+c.entries)
			now := strings.ReplaceAll(c.old, c.from, c.to)
			input := func(text string) upgrade.Input {
				return upgrade.Input{Side: must(delta.NewSide(filesOf(text))), Entries: must(config.Load("c.yaml"))}
			}
			var patching, mending, comparing time.Duration
			add := func(sum *time.Duration, work func()) {
				start := time.Now()
				work()
				*sum += time.Since(start)
			}
			for b.Loop() {
				for _, render := range []string{c.old, now} {
					// Most of these upgrades stop the build.
					add(&patching, func() {
						_, _ = must(engine.Compile(config.Load("c.yaml"))).PatchFiles(filesOf(render), engine.Options{})
					})
				}
				add(&mending, func() {
					if result := must(Mend(input(c.old), input(now))); result.Unmended > 0 {
						b.Fatal(result.Left[0])
					}
				})
				add(&comparing, func() {
					if _, _, err := upgrade.Review(input(c.old), input(now), preview.Options{}); err != nil {
						b.Fatal(err)
					}
				})
			}
			b.ReportMetric(float64(mending)/float64(patching), "patches/mend")
			b.ReportMetric(float64(comparing)/float64(patching), "patches/compare")
		})
	}
}
