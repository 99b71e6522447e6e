package derive

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// BenchmarkDerive reports what derive costs over a patch of the two renders that it reads, which
// should stay below 3. The time for ten times the resources should be about ten times as long.
func BenchmarkDerive(b *testing.B) {
	const resource = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, namespace: n%d}\ndata:\n  c.yaml: |\n    port: 1\n    jobs:\n"
	jobs := strings.Repeat("    - name: job\n      targets: ['10.0.0.1:9100']\n", 12)
	e, err := compile([]string{"- target: {kind: ConfigMap}\n  set: {'data.[c.yaml].port': 2}\n"})
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprintf("one name in %d namespaces", count), func(b *testing.B) {
			var text strings.Builder
			for i := range count {
				fmt.Fprintf(&text, resource+jobs, "a", i)
			}
			upstream := text.String()
			fork := strings.ReplaceAll(upstream, "port: 1", "port: 2")
			var patching, deriving time.Duration
			for b.Loop() {
				start := time.Now()
				if _, err := e.PatchFiles([]manifest.File{{Name: "both", Text: upstream + upstream}}, engine.Options{}); err != nil {
					b.Fatal(err)
				}
				patching += time.Since(start)
				start = time.Now()
				if _, err := FromResources(sideOf(b, "upstream", upstream), sideOf(b, "fork", fork), Options{}); err != nil {
					b.Fatal(err)
				}
				deriving += time.Since(start)
			}
			b.ReportMetric(float64(deriving)/float64(patching), "derive/patch")
		})
	}
}
