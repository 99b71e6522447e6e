package directive

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/inlay-krm/inlay/embedded/internal/looks"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// TestSamples holds real files to the laws, at their directives.
func TestSamples(t *testing.T) {
	for format, dialect := range map[string]*Dialect{
		"nginx": Nginx, "corefile": Corefile, "haproxy": HAProxy, "fluentbit": FluentBit,
		"fluentd": Fluentd, "apache": Apache, "conf": Conf,
	} {
		paths, _ := filepath.Glob(filepath.Join(hosttest.Corpus(t), "samples", format, "*"))
		if len(paths) == 0 {
			t.Errorf("the corpus has no sample of %s", format)
		}
		for _, path := range paths {
			t.Run(format+"/"+filepath.Base(path), func(t *testing.T) {
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				text := string(data)
				doc, err := Read(text, dialect)
				if err != nil {
					t.Fatal(err)
				}
				if like := looks.Like("", text); len(like) == 0 || like[0] != format {
					t.Errorf("it looks like %q", like)
				}
				l := laws{t, text, doc, &tally{}}
				// A long file gets fewer edits, since each is read again.
				all := leaves(dialect, doc.root, nil)
				for i := 0; i < len(all); i += 1 + len(text)/2000 {
					at := all[i]
					l.replace(at)
					l.add(at)
					l.remove(at)
				}
			})
		}
	}
}
