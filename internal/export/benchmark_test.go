package export_test

import (
	"testing"
	"time"

	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// BenchmarkExport reports what an export costs over a patch of the same input. It should be at most 3.
func BenchmarkExport(b *testing.B) {
	const holder = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: r#\ndata:\n  a.yaml: |\n    port: 80\n    jobs:\n"
	const job = "    - name: job-#\n      targets: ['10.0.#.1:9100']\n"
	const tenant = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: n#}\ndata: {a.yaml: 'port: 1'}\n" +
		"---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a, namespace: n#}\n" +
		"spec: {template: {spec: {containers: [{name: a, envFrom: [{configMapRef: {name: a}}]}]}}}\n"
	stream := treetest.Repeated(2000, holder+treetest.Repeated(12, job))
	for name, c := range map[string]struct{ resources, entries string }{
		"one large string": {treetest.Repeated(1, holder) + treetest.Repeated(20_000, job), treetest.Repeated(400, "- target: {name: r0}\n  set: {'data.[a.yaml].jobs.[name=job-#].k': 1}\n")},
		"every resource":   {stream, "- target: {kind: ConfigMap}\n  set: {'data.[a.yaml].port': 81}\n"},
		"tiny resources":   {treetest.Repeated(3000, tenant), "- target: {kind: ConfigMap}\n  set: {'data.[a.yaml].port': 81}\n  options: {restart: true}\n"},
		"one resource":     {stream, "- target: {name: r1999}\n  set: {'data.[a.yaml].port': 81}\n"},
	} {
		b.Run(name, func(b *testing.B) {
			e := compile(b, c.entries)
			var patching, exporting time.Duration
			for b.Loop() {
				start := time.Now()
				patched(b, e, c.resources)
				patching += time.Since(start)
				start = time.Now()
				textOf(exported(b, e, c.resources))
				exporting += time.Since(start)
			}
			b.ReportMetric(float64(exporting)/float64(patching), "patches/export")
		})
	}
}
