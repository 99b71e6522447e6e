package mend

import (
	"path/filepath"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// TestRealUpgrades mends entries that real upgrades have broken. Each case, which is model-labelled,
// has the entry as it should be mended, or none if its place is gone.
func TestRealUpgrades(t *testing.T) {
	files := must(filepath.Glob(filepath.Join(hosttest.Corpus(t), "upgrades", "*", "cases.yaml")))
	t.Chdir(t.TempDir())
	mendable, mends := 0, 0
	for _, file := range files {
		dir := filepath.Dir(file)
		old, now := read(filepath.Join(dir, "old.yaml")), read(filepath.Join(dir, "new.yaml"))
		for _, one := range must(embedded.Open(read(file), embedded.Options{Format: embedded.YAML})).Root().All() {
			name, want := one.Value.Get("name").Text(), one.Value.Get("mended").Text()
			write(t, "c.yaml", head+one.Value.Get("patches").Text())
			result := mended(old, now)
			if err := result.Write(); err != nil {
				t.Fatal(err)
			}
			if want != "" {
				mendable++
			}
			switch {
			case result.Unmended > 0:
			case want == "" || must(build(read("c.yaml"), now)) != must(build(head+want, now)):
				t.Errorf("%s is mended wrongly:\n%s", name, read("c.yaml"))
			default:
				mends++
			}
		}
	}
	if mends == 0 || 10*mends < 8*mendable {
		t.Errorf("only %d of %d entries are mended", mends, mendable)
	}
}
