package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"
)

func TestPack(t *testing.T) {
	binaries := fstest.MapFS{"inlay": {Data: []byte("one")}, "kubectl-inlay": {Data: []byte("two")}}
	source := fstest.MapFS{
		"LICENSE":                        {Data: []byte("terms")},
		"examples/kustomize/base/a.yaml": {Data: []byte("a: 1")},
		"examples/helm/left-out.yaml":    {},
	}
	const want = `top/inlay -rwxr-xr-x one
top/kubectl-inlay -rwxr-xr-x two
top/LICENSE -rw-r--r-- terms
top/examples/kustomize/base/a.yaml -rw-r--r-- a: 1
`
	for _, c := range []struct {
		system, name string
		list         func(*testing.T, []byte) string
	}{{"linux", "top.tar.gz", listTar}, {"windows", "top.zip", listZip}} {
		name, content, err := pack("top", c.system, binaries, source)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.list(t, content); name != c.name || got != want {
			t.Errorf("%s holds:\n%swant %s with:\n%s", name, got, c.name, want)
		}
	}
}

func TestFailedReleaseKeepsTheLastOne(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"dist/checksums.txt": {Data: []byte("old")}}); err != nil {
		t.Fatal(err)
	}
	const want = "linux: a platform is written as in linux/amd64"
	if err := release("v1.0.0", "", []string{"linux"}); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if got, err := os.ReadFile("dist/checksums.txt"); string(got) != "old" {
		t.Errorf("the checksums are now %q, %v", got, err)
	}
}

func line(t *testing.T, name string, mode fs.FileMode, from io.Reader) string {
	t.Helper()
	content, err := io.ReadAll(from)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s %s %s\n", name, mode, content)
}

func listTar(t *testing.T, content []byte) (list string) {
	t.Helper()
	plain, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return list
		} else if err != nil {
			t.Fatal(err)
		}
		list += line(t, header.Name, header.FileInfo().Mode(), archive)
	}
}

func listZip(t *testing.T, content []byte) (list string) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		in, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		list += line(t, file.Name, file.Mode(), in)
	}
	return list
}
