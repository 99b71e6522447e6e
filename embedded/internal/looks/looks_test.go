package looks_test

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func TestGuess(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       embedded.Format
	}{
		{"", "server {\n  listen 80;\n}\n", "nginx"},
		{"", "# only this\nproxy_buffering off;\n", "nginx"},
		{"cache.conf", "expires 1h;\n", "nginx"},
		{"", "location = /a { return 404; }", "nginx"},
		{"", "corp.example:53 {\n  forward . 192.0.2.1\n}\n", "corefile"},
		{"log.override", "log\n", "corefile"},
		{"", "backend web\n  balance leastconn\n", "haproxy"},
		{"", "[PARSER]\n  Name a\n", "fluentbit"},
		{"", "<source>\n  @type http\n</source>\n", "fluentd"},
		{"", "@include a.conf\n", "fluentd"},
		{"", "<Directory />\n  Require all denied\n</Directory>\n", "apache"},
		{"", "port 6379\nsave \"\"\n", "conf"},
		{"master.conf", "dir /data\n", "conf"},
		{"", "max_connections = 100\nwork_mem = 4MB\n", "postgresql"},
		{"", "<source>\n  <a b=\"c\"/>\n</source>\n", "xml"},
		{"", "<?xml version=\"1.0\"?>\n<a/>\n", "xml"},
		{"", "agent {\n  port = 1\n}\n", "hcl"},
		{"", "[a]\nb = \"c\"\n", "toml"},
		{"", "a = 1\nb = [1, 2]\n", "toml"},
		{"", "a = [\n  1,\n]\nb=2\n", "toml"},
		{"", "[mysqld]\nskip-name-resolve\ndatadir=/a\n", "ini"},
		{"", "[Service]\n  Type=simple\n", "ini"},
		{"", "[auth]\nscopes = [\"a\"]\nname = the shop\n", "ini"},
		{"", "export A=\"1\"\nB=2\n", "env"},
		{"", "a.b=1\nc.d=x\n", "properties"},

		// The writer of the nearest format would break these.
		{"", "#!/bin/sh\nA=1\nB=2\n", ""},
		{"run.sh", "A=1\nB=2\n", ""},
		{"", "[[outputs.file]]\nfiles = [\"a\"]\nport = ${PORT}\n", "toml"},
		{"", "a = [\"x\"]\nb = $B\n", "toml"},
		{"", "body {\n  color: red;\n}\n", ""},
		{"", "const a = 1;\nreturn a;\n", ""},
		{"", "<html>\n<p>a</p>\n</html>\n", ""},
		{"", "correct horse\nbattery staple\n", ""},
		{"", "server {\n  listen 80;\n", ""},
		{"", "# nothing\n", ""},
	} {
		for _, text := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := embedded.Guess(c.name, text); got != c.want {
				t.Errorf("%q looks like %q, want %q", text, got, c.want)
			}
		}
	}
}

func TestTheErrorSuggestsTheGuess(t *testing.T) {
	_, err := embedded.Open("server {\n  listen 80;\n}\n", embedded.Options{})
	const want = "the string is not a YAML or JSON document, and its key names no format\n  it looks like nginx, for which give format: nginx"
	if got := treetest.Unmasked(err); got != want {
		t.Errorf("got %s", got)
	}
}
