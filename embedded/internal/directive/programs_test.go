package directive

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coredns/caddy/caddyfile"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// These tests let the programs themselves judge random edits. A value is either
// quoted as the program's manual says, and then the program must show it, or it
// is left as it is, and then Inlay may refuse it. Only nginx and Redis start,
// each on a Unix socket.

// session edits one text again and again.
type session struct {
	*testing.T
	treetest.Generator
	dialect           *Dialect
	dir, text         string
	accepted, refused int
}

func newSession(t *testing.T, dialect *Dialect) *session {
	t.Helper()
	// The path of t.TempDir holds the test's name, and is too long for a socket.
	dir, err := os.MkdirTemp("", "inlay") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	s := &session{T: t, Generator: treetest.New(1), dialect: dialect, dir: dir}
	t.Cleanup(func() {
		_ = os.RemoveAll(dir)
		if s.refused > s.accepted {
			t.Errorf("%d awkward values were refused, and only %d written", s.refused, s.accepted)
		}
	})
	return s
}

// awkward returns a text with characters that mean something in some dialect, but without those given.
func (s *session) awkward(without string) string {
	text := treetest.Pick(s.Generator, "a", "a", "")
	for count := 1 + s.IntN(3); count > 0; {
		if piece := treetest.Pick(s.Generator, append(hostile, `\x`, `\d`, "$1", "%", "é")...); !strings.ContainsAny(piece, without+"\r\n") {
			text += piece
			count--
		}
	}
	return text + treetest.Pick(s.Generator, "z", "z", "")
}

// unescaped returns awkward text, bare or between quotes, with no care for what it holds.
func (s *session) unescaped(without string) string {
	text := s.awkward(without)
	return treetest.Pick(s.Generator, text, text, `"`+text+`"`, "'"+text+"'")
}

// anyCase respells a name for a program that ignores case.
func (s *session) anyCase(name string) string {
	return treetest.Pick(s.Generator, name, strings.ToLower(name), strings.ToUpper(name))
}

func setting(path, value string) string { return path + " = " + treetest.JSON(tree.NewString(value)) }

// must makes edits, which are written as in an editCase.
func (s *session) must(edits ...string) {
	s.Helper()
	text, err := edited(s, s.dialect, s.text, strings.Join(edits, " ;; "))
	if err != nil {
		s.Fatalf("%q: %s", edits, treetest.Unmasked(err))
	}
	s.text = text
}

// try sets a value that may be refused, and reports whether it was written.
func (s *session) try(path, value string) bool {
	s.Helper()
	text, err := edited(s, s.dialect, s.text, setting(path, value))
	switch {
	case err == nil:
		s.text = text
		s.accepted++
	case !isDeclared(err):
		s.Fatalf("%s = %q: %s", path, value, treetest.Unmasked(err))
	default:
		s.refused++
	}
	return err == nil
}

func (s *session) save() string {
	s.Helper()
	path := filepath.Join(s.dir, "edited.conf")
	if err := os.WriteFile(path, []byte(s.text), 0o600); err != nil {
		s.Fatal(err)
	}
	return path
}

// run returns all that a program prints, and fails unless it accepts the text.
func (s *session) run(program string, args ...string) string {
	s.Helper()
	out, err := exec.CommandContext(s.Context(), program, args...).CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s\nfor\n%s", program, err, out, s.text)
	}
	return string(out)
}

// serve starts a program, and returns a connection to its socket and a function that ends both.
func (s *session) serve(socket, program string, args ...string) (net.Conn, func()) {
	s.Helper()
	_ = os.Remove(socket)
	var out strings.Builder
	server := exec.CommandContext(s.Context(), program, args...)
	server.Stdout = &out
	server.Stderr = &out
	if err := server.Start(); err != nil {
		s.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- server.Wait() }()
	var dialer net.Dialer
	for range 3000 {
		if conn, err := dialer.DialContext(s.Context(), "unix", socket); err == nil {
			_ = conn.SetDeadline(time.Now().Add(time.Minute))
			return conn, func() {
				_ = conn.Close()
				_ = server.Process.Kill()
				<-ended
			}
		}
		select {
		case err := <-ended:
			s.Fatalf("%s: %v\n%s\nfor\n%s", program, err, &out, s.text)
		case <-time.After(10 * time.Millisecond):
		}
	}
	s.Fatalf("%s did not start", program)
	return nil, nil
}

// doubleQuoted puts a backslash before each of some characters, and quotes around it all.
func doubleQuoted(text, escaped string) string {
	for _, c := range escaped {
		text = strings.ReplaceAll(text, string(c), `\`+string(c))
	}
	return `"` + text + `"`
}

func TestNginxServesTheValues(t *testing.T) {
	nginx := hosttest.Require(t, "nginx")
	s := newSession(t, Nginx)
	socket := filepath.Join(s.dir, "s")
	s.text = "daemon off;\nmaster_process off;\npid nginx.pid;\nevents {}\nhttp {\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		s.text += "  " + kind + "_temp_path temp;\n"
	}
	s.text += "  server {\n    listen unix:" + socket + ";\n    access_log off;\n    location /text { return 200 $text; }\n  }\n}\n"
	var values []string
	for i := range 80 {
		name := "v" + strconv.Itoa(i)
		location := "http|server|location|" + strconv.Itoa(i+1)
		values = append(values, s.awkward("$"))
		// Unless the allow comes to stand above the deny, the page is forbidden.
		s.must(location+` + {"@": "= /`+name+`", deny: all, try_files: /none /text}`, setting(location+"|set", "$text "+doubleQuoted(values[i], `\"`)))
		s.must(location + "|allow = 'unix:'")
		s.try(location+"|gzip_types", s.unescaped(""))
		s.must(`http|server|access_log = "` + name + `.log ` + name + `" ;; http|log_format` + map[bool]string{true: " = ", false: "|0 + "}[i == 0] + name + " $uri")
	}
	arguments := []string{"-e", "stderr", "-p", s.dir, "-c", s.save()}
	conn, stop := s.serve(socket, nginx, arguments...)
	defer stop()
	replies := bufio.NewReader(conn)
	for i, want := range values {
		fmt.Fprintf(conn, "GET /v%d HTTP/1.1\r\nHost: localhost\r\n\r\n", i)
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(reply.Body)
		_ = reply.Body.Close()
		if err != nil || string(got) != want {
			t.Fatalf("nginx serves %q for %q: %v", got, want, err)
		}
	}
}

func TestNginxTakesTheLongestWord(t *testing.T) {
	nginx := hosttest.Require(t, "nginx")
	s := newSession(t, Nginx)
	s.text = "pid nginx.pid;\nevents {}\n"
	for length := 4090; length < 4100; length++ {
		for _, quote := range []string{"", `"`} {
			if s.try("env", quote+strings.Repeat("a", length-2*len(quote))+quote) {
				s.run(nginx, "-t", "-e", "stderr", "-p", s.dir, "-c", s.save())
			}
		}
	}
}

func TestNginxTriesANewModule(t *testing.T) {
	nginx := hosttest.Require(t, "nginx")
	s := newSession(t, Nginx)
	s.text = "pid nginx.pid;\nevents {}\n"
	s.must("load_module = missing.so")
	// Below a block, nginx would say that it comes too late, and not look for the file.
	out, _ := exec.CommandContext(t.Context(), nginx, "-t", "-e", "stderr", "-p", s.dir, "-c", s.save()).CombinedOutput()
	if !strings.Contains(string(out), "dlopen()") {
		t.Errorf("nginx says %s", out)
	}
}

func TestHAProxyReadsTheValues(t *testing.T) {
	haproxy := hosttest.Require(t, "haproxy")
	s := newSession(t, HAProxy)
	s.text = "global\n  setenv FIRST 1\n\nfrontend in\n  bind " + s.dir + "/s\n  acl first path /\n  http-request allow if first\n" +
		"  acl second path /2\n.if defined(INLAY_UNSET)\n  no-such-keyword\n.endif\nbackend last\n"
	// Without its mode, which only defaults above it can give, the frontend's rules are a warning.
	s.must(`defaults = {mode: http, timeout: [connect 4s, client 4s, server 4s]}`, "global|zero-warning = ''")
	var want []string
	for i := range 100 {
		name := "V" + strconv.Itoa(i)
		value := s.awkward("\t\u00A0\uFEFFé")
		s.must("global|setenv|0 + " + treetest.JSON(tree.NewString(name+" "+doubleQuoted(value, `\"$`))))
		s.text += `.notice "<${` + name + `}>"` + "\n"
		want = append(want, "<"+value+">")
		s.must(fmt.Sprintf("frontend|acl|%d + %s path /", i+2, name), fmt.Sprintf("frontend|http-request|%d + deny if %s second", i+1, name))
		s.must(fmt.Sprintf(`backend|%d + {"@": %s}`, i, name))
		s.try(fmt.Sprintf("backend|%d|description", i), "a "+s.unescaped(""))
	}
	var got []string
	for line := range strings.Lines(s.run(haproxy, "-c", "-f", s.save())) {
		if _, notice, found := strings.Cut(line, "]: '"); found {
			got = append(got, strings.TrimSuffix(notice, "'.\n"))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("HAProxy reads\n%q, and not\n%q", got, want)
	}
}

func TestApacheReadsTheValues(t *testing.T) {
	apache := hosttest.Require(t, "apache2")
	s := newSession(t, Apache)
	s.text = "ServerName localhost\nErrorLog /dev/stderr\nProtocols h2\nLoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so\n" +
		"<IfModule mod_env.c>\n  <IfDefine on>\n    define joined \\\n      old\n# comment \\\nDefine hidden 1\n  </ifdefine>\n</IfModule>\n"
	// The block counts only if both of these stand above it.
	s.must("loadmodule|1 + env_module /usr/lib/apache2/modules/mod_env.so", "Define = on", "IfModule|IfDefine|Define = joined new")
	want := []string{"on", "joined=new"}
	for i := range 100 {
		name := "v" + strconv.Itoa(i)
		value := s.awkward("$")
		block := fmt.Sprintf("ifmodule|%s|", s.anyCase("IfDefine"))
		s.must(fmt.Sprintf("%s%s|%d + %s", block, s.anyCase("Define"), i+1, treetest.JSON(tree.NewString(name+" "+doubleQuoted(value, `\"`)))))
		want = append(want, name+"="+value)
		s.must(fmt.Sprintf("Protocols|%d + h2", i))
		s.try(fmt.Sprintf("%s|%d", s.anyCase("Protocols"), i), "a "+s.unescaped(""))
	}
	var got []string
	for line := range strings.Lines(s.run(apache, "-t", "-D", "DUMP_RUN_CFG", "-d", s.dir, "-f", s.save())) {
		if definition, found := strings.CutPrefix(line, "Define: "); found && !strings.HasPrefix(definition, "DUMP_") {
			got = append(got, strings.TrimSuffix(definition, "\n"))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("Apache reads\n%q, and not\n%q", got, want)
	}
}

func TestPostgreSQLReadsTheValues(t *testing.T) {
	postgres := hosttest.Require(t, "postgres")
	s := newSession(t, PostgreSQL)
	// Without this file the program prints a remark.
	if err := os.WriteFile(filepath.Join(s.dir, "postgresql.auto.conf"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for range 50 {
		s.text = "archive_mode = on\n"
		for range s.IntN(3) {
			s.text += s.anyCase("Restore_Command") + treetest.Pick(s.Generator, " = off  # why\n", " 'a'\n", "='b'#c\n")
		}
		path := s.anyCase("restore_command") + treetest.Pick(s.Generator, "", "", "", "|0")
		if !strings.Contains(strings.ToLower(s.text), "restore") {
			path = s.anyCase("restore_command")
		}
		value := treetest.Pick(s.Generator, s.awkward(""), s.awkward(""), "a.b", "a.b.c", "1.5GB", "1e5", "-0x1F", "", "a' \nport = 1 #")
		if !s.try(path, value) {
			continue
		}
		if got := s.run(postgres, "-C", "restore_command", "-D", s.dir, "-c", "config_file="+s.save()); got != value+"\n" {
			t.Errorf("PostgreSQL reads %q as %q in\n%s", value, got, s.text)
		}
	}
}

func TestRedisReadsTheValues(t *testing.T) {
	redis := hosttest.Require(t, "redis-server")
	s := newSession(t, Conf)
	socket := filepath.Join(s.dir, "s")
	for range 25 {
		s.text = "port 0\nunixsocket " + socket + "\ndir " + s.dir + "\nSAVE 900 1\nsave 60 100\nMasterAuth old"
		s.must("save|0 -", "Save|1 + 30 7")
		want := map[string]string{"save": "60 100 30 7", "masterauth": s.awkward(""), "masteruser": s.awkward("")}
		s.must(setting(s.anyCase("masterauth"), doubleQuoted(want["masterauth"], `\"`)), setting(s.anyCase("masteruser"), doubleQuoted(want["masteruser"], `\"`)))
		// Each of these takes one argument, so a blank is left out, unless a comment follows it.
		for _, name := range []string{"syslog-ident", "replica-announce-ip"} {
			s.try(name, treetest.Pick(s.Generator, s.unescaped(" \t"), s.unescaped(" \t"), s.unescaped(" \t"), s.unescaped(" \t"), "a # why", "a #why", ""))
		}
		conn, stop := s.serve(socket, redis, s.save())
		for name, value := range want {
			fmt.Fprintf(conn, "CONFIG GET %s\r\n", name)
			reply := fmt.Sprintf("*2\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n", len(name), name, len(value), value)
			got := make([]byte, len(reply))
			if _, err := io.ReadFull(conn, got); err != nil || string(got) != reply {
				t.Errorf("got %q, %v, want %q", got, err, reply)
			}
		}
		stop()
	}
}

func TestCoreDNSReadsTheValues(t *testing.T) {
	s := newSession(t, Corefile)
	for range 300 {
		s.text = ".:53 {\n  import extra\n  cache 30 # why\n  errors\n}\n"
		// The parser knows no escape but \", and fills in {$NAME} and {%NAME%}.
		value := "a" + s.awkward(`\$%`)
		s.must("(extra) = {ready: ''}", setting(".:53|log", doubleQuoted(value, `"`)))
		s.try(treetest.Pick(s.Generator, ".:53|cache", ".:53|cache|@", ".:53|cache|denial"), s.unescaped(""))
		if _, err := edited(t, Corefile, s.text, "whoami = ''"); err == nil {
			t.Fatal("a directive was written outside the server")
		}
		servers, err := caddyfile.Parse("Corefile", strings.NewReader(s.text), []string{"cache", "errors", "log", "ready"})
		if err != nil || len(servers) != 1 {
			t.Fatalf("%d servers, %v, for\n%s", len(servers), err, s.text)
		}
		tokens := servers[0].Tokens
		if len(tokens["errors"]) != 1 || len(tokens["ready"]) != 1 || len(tokens["log"]) != 2 || tokens["log"][1].Text != value {
			t.Fatalf("CoreDNS reads %v, for\n%s", tokens, s.text)
		}
	}
}
