package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// recipient is the public key in age's own manual. Nothing is decrypted here.
const recipient = "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p"

func TestWhatSOPSHasEncryptedIsNotChanged(t *testing.T) {
	sops := hosttest.Require(t, "sops")
	for _, c := range []struct{ name, text, selector string }{
		{"a.yaml", "db:\n  password: old\n", "db.password"},
		{"stream.yaml", "a: 1\n---\nb: 2\n", "1.b"},
		{"a.json", `{"password": "old"}`, "password"},
		{"a.env", "PASSWORD=old\n", "PASSWORD"},
		{"a.ini", "[db]\npassword = old\n", "db.password"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		encrypted, err := exec.Command(sops, "encrypt", "--age", recipient, path).Output()
		if err != nil {
			t.Fatalf("sops on %s: %v", c.name, err)
		}
		input := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  " + c.name + ": " + strconv.Quote(string(encrypted)) + "\n"
		for _, body := range []string{"set: {" + c.selector + ": new}", "replace: {text: AES256_GCM, with: x}"} {
			_, err := run("patches:\n- target: {name: a}\n  into: data.["+c.name+"]\n  "+body+"\n", input)
			if err == nil || !strings.Contains(err.Error(), "SOPS has encrypted this document") {
				t.Errorf("%s with %s: got %v", c.name, body, err)
			}
		}
	}
}
