package directive

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// These tests let the programs themselves judge what was written. Only Redis
// starts, and on a Unix socket.

// saveEdited writes the edited text to a file in dir, and returns its path.
func saveEdited(t *testing.T, dir string, dialect *Dialect, text, edits string) string {
	t.Helper()
	result, err := edited(t, dialect, text, edits)
	if err != nil {
		t.Fatal(treetest.Unmasked(err))
	}
	path := filepath.Join(dir, "edited.conf")
	if err := os.WriteFile(path, []byte(result), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, out, &stderr)
	}
	return string(out)
}

// shortDir is a temporary folder whose path is short enough for a socket.
func shortDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "inlay") //nolint:usetesting // t.TempDir's path holds the test's name.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// acceptedValues returns the random values that the writer takes for a path, and fails if there are few.
func acceptedValues(t *testing.T, dialect *Dialect, text, path string, count int) []string {
	t.Helper()
	var values []string
	for g, tries := treetest.New(1), 0; len(values) < count; tries++ {
		if tries > 100*count {
			t.Fatalf("only %d values were accepted", len(values))
		}
		value := "a" + treetest.Pick(g, hostile...) + treetest.Pick(g, hostile...) + treetest.Pick(g, "", "z")
		value = treetest.Pick(g, value, `"`+value+`"`, "'"+value+"'")
		if _, err := edited(t, dialect, text, path+" = "+treetest.JSON(tree.NewString(value))); err == nil {
			values = append(values, value)
		}
	}
	return values
}

func TestNginxAccepts(t *testing.T) {
	nginx := hosttest.Require(t, "nginx")
	dir := shortDir(t)
	text := "pid nginx.pid;\nevents {}\nhttp {\n  access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		text += "  " + kind + "_temp_path temp;\n"
	}
	text += "  map $uri $kind { default 0; }\n  server {\n    listen unix:" + dir + "/s;\n    location / { root /www; }\n  }\n}\n"
	// index takes any words but empty ones and unknown variables. A value that left
	// its place would make a directive that nginx does not know, or unbalance the braces.
	var indexes []*tree.Node
	for _, value := range acceptedValues(t, Nginx, text, "http|index", 150) {
		if !strings.Contains(value, "$") && !strings.Contains(value, `""`) && !strings.Contains(value, "''") {
			indexes = append(indexes, tree.NewMapping().Set("@", tree.NewString("/"+strconv.Itoa(len(indexes)))).Set("index", tree.NewString(value)))
		}
	}
	path := saveEdited(t, dir, Nginx, text, "events|worker_connections = 64 ;; http|map|~^/a = 1 ;; "+
		`http|server|location|0|if = {"@": ($kind), return: "200 'a; {b} #c'"} ;; http|server|location|0|root - ;; `+
		`http|server|location|0|location = `+treetest.JSON(tree.NewList(indexes...)))
	run(t, nginx, "-t", "-q", "-e", "stderr", "-p", dir, "-c", path)
}

func TestHAProxyAccepts(t *testing.T) {
	haproxy := hosttest.Require(t, "haproxy")
	dir := shortDir(t)
	text := "defaults\n  mode http\n  timeout connect 4s\n  timeout client 4s\n\nfrontend in\n  bind " + dir + "/s\n" +
		".if defined(INLAY_UNSET)\n  no-such-keyword\n.endif\n"
	edits := `defaults|timeout|2 + server 5m ;; frontend|default_backend = web ;; backend = {"@": web, server: [a ` + dir + `/a, b ` + dir + `/b]}`
	for i, value := range acceptedValues(t, HAProxy, text, "frontend|acl", 100) {
		if !strings.Contains(value, "$") {
			edits += fmt.Sprintf(" ;; frontend|acl|0 + %s", treetest.JSON(tree.NewString(fmt.Sprintf("n%d path -- %s", i, value))))
		}
	}
	text = strings.Replace(text, ".if", "  acl first path /\n.if", 1)
	run(t, haproxy, "-c", "-f", saveEdited(t, dir, HAProxy, text, edits))
}

func TestApacheReadsTheValues(t *testing.T) {
	apache := hosttest.Require(t, "apache2")
	dir := shortDir(t)
	text := "ServerName localhost\nErrorLog /dev/stderr\nLoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so\n" +
		"Define joined \\\n  old\n# comment \\\nDefine hidden 1\n<IfDefine off>\n  Define gone 1\n</IfDefine>\n"
	path := saveEdited(t, dir, Apache, text, `Define|0 = joined new ;; IfDefine|1 + {"@": "!off", Define: 'added "a # <b>"'}`)
	out := run(t, apache, "-t", "-D", "DUMP_RUN_CFG", "-d", dir, "-f", path)
	var defined []string
	for line := range strings.Lines(out) {
		if definition, found := strings.CutPrefix(line, "Define: "); found && !strings.HasPrefix(definition, "DUMP_") {
			defined = append(defined, definition)
		}
	}
	if got, want := strings.Join(defined, ""), "joined=new\nadded=a # <b>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPostgreSQLReadsTheValues(t *testing.T) {
	postgres := hosttest.Require(t, "postgres")
	dir := t.TempDir()
	for _, value := range []string{"it's %m ", `C:\new\`, "a.b", "a.b.c", "1.5GB", "1e5", "-0x1F", "/wal/%f # x", "", "two\nlines", "é", "a' \nport = 1 #"} {
		path := saveEdited(t, dir, PostgreSQL, "archive_command = off  # why\n", "archive_command = "+treetest.JSON(tree.NewString(value))+" ;; archive_mode = on")
		if got := run(t, postgres, "-C", "archive_command", "-D", dir, "-c", "config_file="+path); got != value+"\n" {
			t.Errorf("PostgreSQL reads %q as %q", value, got)
		}
	}
}

func TestRedisReadsTheValues(t *testing.T) {
	redis := hosttest.Require(t, "redis-server")
	dir := shortDir(t)
	socket := filepath.Join(dir, "s")
	text := "port 0\nunixsocket " + socket + "\ndir " + dir + "\nsave 900 1\nsave 60 100\nmaxmemory 1gb"
	path := saveEdited(t, dir, Conf, text, `save|0 - ;; save|1 + 30 7 ;; maxmemory = 2mb ;; masterauth = "'it\\'s # {x}'" ;; masteruser = "#a"`)
	server := exec.CommandContext(t.Context(), redis, path)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // The end of the test's context has killed it.
	var dialer net.Dialer
	conn, err := dialer.DialContext(t.Context(), "unix", socket)
	for tries := 0; err != nil && tries < 600; tries++ {
		time.Sleep(50 * time.Millisecond)
		conn, err = dialer.DialContext(t.Context(), "unix", socket)
	}
	if err != nil {
		t.Fatalf("Redis did not start: %v", err)
	}
	defer conn.Close()
	replies := bufio.NewReader(conn)
	for name, value := range map[string]string{"save": "60 100 30 7", "maxmemory": "2097152", "masterauth": "it's # {x}", "masteruser": "#a"} {
		fmt.Fprintf(conn, "CONFIG GET %s\r\n", name)
		want := fmt.Sprintf("*2\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n", len(name), name, len(value), value)
		got := make([]byte, len(want))
		_ = conn.SetReadDeadline(time.Now().Add(30 * time.Second))
		if _, err := io.ReadFull(replies, got); err != nil || string(got) != want {
			t.Fatalf("got %q, %v, want %q", got, err, want)
		}
	}
}
