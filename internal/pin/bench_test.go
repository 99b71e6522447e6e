package pin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/pin"
)

// BenchmarkPin times 400 entries on a list of 20,000 items. It reports what pinning
// them costs, and a patch that checks the pins, each over a patch without pins.
func BenchmarkPin(b *testing.B) {
	var manifests, text strings.Builder
	manifests.WriteString("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  c.yaml: |\n    l:\n")
	for i := range 20_000 {
		fmt.Fprintf(&manifests, "    - name: n%d\n      v: 1\n", i)
	}
	text.WriteString(head + "patches:\n")
	for i := range 400 {
		fmt.Fprintf(&text, "- target: {name: a}\n  into: data.[c.yaml]\n  set: {'l.[name=n%d].v': x}\n", i)
	}
	input := []manifest.File{{Name: "in.yaml", Text: manifests.String()}}
	path := filepath.Join(b.TempDir(), "inlay.yaml")
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	patch := func() {
		e, err := engine.Compile(config.Load(path))
		must(err)
		_, err = e.PatchFiles(input, engine.Options{})
		must(err)
	}
	pinAll := func() {
		entries, err := config.Load(path)
		must(err)
		files, err := configfile.Open(entries)
		must(err)
		_, err = pin.Pin(files, []pin.Run{{Entries: entries, Input: input}}, pin.Options{})
		must(err)
		must(files.Write())
	}
	var took [3]time.Duration
	for b.Loop() {
		must(os.WriteFile(path, []byte(text.String()), 0o644))
		for i, job := range []func(){patch, pinAll, patch} {
			start := time.Now()
			job()
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), "pin/patch")
	b.ReportMetric(float64(took[2])/float64(took[0]), "pinned/unpinned")
}
