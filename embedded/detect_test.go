package embedded_test

import (
	"testing"

	"github.com/inlay-krm/inlay/embedded"
)

func TestFormatFor(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       embedded.Format
	}{
		{"nginx.conf", "gzip on;\n", "nginx"},
		{"Corefile.gz", ". {\n", "corefile"},
		{"conf/redis.conf", "# only a comment\n", "conf"},
		{"postgresql.conf", "", "postgresql"},
		{"my-nginx.conf", "gzip on;\n", ""},
		{"a.toml", "a: 1\n", "toml"},
		// A YAML or JSON document opens as one.
		{"fluent-bit.conf", "service:\n  flush: 1\n", ""},
		{"config.hcl", `{"ui": true}`, ""},
		{"nginx.conf", "my key: 1\n", ""},
		// These parse as YAML only by chance.
		{"nginx.conf", "return 200 'a: b';\n", "nginx"},
		{"a.xml", "<a>b: c</a>", "xml"},
	} {
		if got := embedded.FormatFor(c.name, c.text); got != c.want {
			t.Errorf("%s with %q opens as %q, want %q", c.name, c.text, got, c.want)
		}
	}
}
