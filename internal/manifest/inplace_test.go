package manifest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/inlay-krm/inlay/internal/problem"
)

// wantFolder compares all that is in the current folder, spelled as for folder.
func wantFolder(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if target, linkErr := os.Readlink(name); linkErr == nil {
			got[name] = "-> " + target
		} else if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(name)
			got[name] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestWriteInPlace(t *testing.T) {
	folder(t, map[string]string{"a.yaml": "a: 1\r\n", "same.yaml": "s: 1\n", "link.yaml": "-> real/b.yaml", "real/b.yaml": "b: 1"})
	must(t, os.Chmod("a.yaml", 0o440))
	same, err := os.Stat("same.yaml")
	must(t, err)

	must(t, WriteInPlace([]Output{
		output(t, "a.yaml", "a: 1\r\n", "a: 2\r\n"), unchanged(t, "same.yaml", "s: 1\n"), output(t, "link.yaml", "b: 1", "b: 2"),
	}))

	wantFolder(t, map[string]string{"a.yaml": "a: 2\r\n", "same.yaml": "s: 1\n", "link.yaml": "-> real/b.yaml", "real/b.yaml": "b: 2"})
	if info, err := os.Stat("a.yaml"); err != nil || info.Mode() != 0o440 {
		t.Errorf("a.yaml lost its mode: %v, %v", info, err)
	}
	if info, err := os.Stat("same.yaml"); err != nil || !os.SameFile(info, same) || !info.ModTime().Equal(same.ModTime()) {
		t.Errorf("same.yaml was written: %v, %v", info, err)
	}
}

func TestWriteInPlaceChangesAllOrNothing(t *testing.T) {
	files := map[string]string{"a.yaml": "a: 1\n", "folder/b.yaml": "b: 1\n"}
	folder(t, files)
	for name, cause := range map[string]string{"gone.yaml": "no such file or directory", "folder": "it is not a regular file"} {
		err := WriteInPlace([]Output{output(t, "a.yaml", "a: 1\n", "a: 2\n"), output(t, name, "b: 1\n", "b: 2\n")})
		wantError(t, err, name+"\n  cannot write it: "+cause+"\n  no file was changed")
		wantFolder(t, files)
	}
}

func TestUndo(t *testing.T) {
	folder(t, map[string]string{"a.yaml": "a: 2\n"})
	done := []staged{{Write: Write{Name: "a.yaml", Old: "a: 1\n", New: "a: 2\n"}, target: "a.yaml"}, {Write: Write{Name: "gone.yaml"}, target: "gone.yaml"}}
	failure := problem.New("cannot replace it").In("c.yaml")

	wantError(t, undo(done[:1], failure), "c.yaml\n  cannot replace it\n  no file was changed")
	wantFolder(t, map[string]string{"a.yaml": "a: 1\n"})

	// Another program's edit of a patched file is not undone.
	must(t, os.WriteFile("a.yaml", []byte("a: 3\n"), 0o644))
	wantError(t, undo(done, failure), "c.yaml\n  cannot replace it\n  a.yaml is already patched\n  gone.yaml is already patched")
	wantFolder(t, map[string]string{"a.yaml": "a: 3\n"})
}

func TestWriteInPlaceKeepsAnEditMadeSinceReading(t *testing.T) {
	files := map[string]string{"a.yaml": "a: 1\n", "b.yaml": "b: 9\n"}
	folder(t, files)
	err := WriteInPlace([]Output{output(t, "a.yaml", "a: 1\n", "a: 2\n"), output(t, "b.yaml", "b: 1\n", "b: 2\n")})
	wantError(t, err, "b.yaml\n  something else changed it after Inlay read it\n  run the command again\n  no file was changed")
	wantFolder(t, files)
}

func TestWriteInPlaceStopsOnASignal(t *testing.T) {
	files := map[string]string{"a.yaml": "a: 1\n"}
	folder(t, files)
	signals := make(chan os.Signal, 1)
	signals <- os.Interrupt
	wantError(t, writeAll([]Write{{Name: "a.yaml", Old: "a: 1\n", New: "a: 2\n"}}, signals), "stopped by a signal: interrupt\n  no file was changed")
	wantFolder(t, files)
}
