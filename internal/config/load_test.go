package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPathStaysInTheConfigsFolder(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "config")
	for _, err := range []error{
		os.MkdirAll(filepath.Join(dir, "patches"), 0o755),
		os.WriteFile(filepath.Join(dir, "patches", "a.yaml"), []byte("\uFEFFa: 1\n"), 0o644),
		os.WriteFile(filepath.Join(top, "outside.yaml"), []byte("a: 2\n"), 0o644),
		os.Symlink("../outside.yaml", filepath.Join(dir, "link.yaml")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	const outside = " leads outside the config's folder\n  move the file into that folder, or below it"
	for path, want := range map[string]string{
		"./patches/a.yaml": "a: 1\n",
		"../outside.yaml":  "c:1\n  the path ../outside.yaml" + outside,
		"link.yaml":        "c:1\n  the path link.yaml" + outside,
		"/a.yaml":          "c:1\n  the path /a.yaml" + outside,
		"b.yaml":           "c:1\n  the path b.yaml names no file in the folder " + dir + "\n  a path starts at the config's own folder",
		"patches":          "c:1\n  the path patches: cannot read it: is a directory",
	} {
		entries, err := Parse("{apiVersion: inlay.fn/v1, kind: Inlay, patches: [{path: "+path+"}]}", Origin{Name: "c", Dir: dir})
		if err != nil && err.Error() != want || err == nil && entries[0].Body.Text() != want {
			t.Errorf("%s gives %v, and not %q", path, err, want)
		}
	}
}
