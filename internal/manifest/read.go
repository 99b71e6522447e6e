package manifest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Stdin is the name of standard input in messages.
const Stdin = "stdin"

// File is a named text.
type File struct {
	Name, Text string
	// Found means that it was found in a folder, and not named itself.
	Found bool
}

// Read reads files, folders and "-", in order. With no paths it reads stdin.
// A file that is reached twice is read once.
func Read(paths []string, stdin io.Reader) ([]File, error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	r := reader{left: problem.MaxInput, seen: map[string]bool{}}
	for _, path := range paths {
		var err error
		if path == "-" {
			err = r.stream(File{Name: Stdin}, stdin)
		} else {
			err = r.path(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.files, nil
}

// ReadFile reads one file, within the limit on input.
func ReadFile(path string) (File, error) {
	r := reader{left: problem.MaxInput, seen: map[string]bool{}}
	if err := r.file(File{Name: path}); err != nil {
		return File{}, err
	}
	return r.files[0], nil
}

// RealPath returns the one name that all paths to a file share.
func RealPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

type reader struct {
	files []File
	left  int64
	seen  map[string]bool
}

func (r *reader) path(path string) error {
	files, err := list(path)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := r.file(file); err != nil {
			return err
		}
	}
	return nil
}

// list names the manifests in and below a folder, or the file that path is. It reads none.
func list(path string) ([]File, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []File{{Name: path}}, nil
	}
	var files []File
	// The separator makes the walk follow a link that names the folder.
	root := filepath.Clean(path) + string(filepath.Separator)
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return Failure(name, "read", err)
		case entry.IsDir() && name != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			return nil
		case entry.Type().IsRegular() || leadsToFile(name):
			files = append(files, File{Name: name, Found: true})
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		return nil, problem.New("the folder holds no .yaml, .yml or .json file").In(path)
	}
	return files, err
}

// leadsToFile is false for a pipe, on which reading would hang, and for a link
// to a folder. A broken link is read, and so reported, unless it is hidden, as
// an editor's lock is.
func leadsToFile(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return !strings.HasPrefix(filepath.Base(name), ".")
	}
	return info.Mode().IsRegular()
}

func (r *reader) file(file File) error {
	resolved := RealPath(file.Name)
	if r.seen[resolved] {
		return nil
	}
	r.seen[resolved] = true
	in, err := os.Open(file.Name)
	if err != nil {
		return Failure(file.Name, "read", err)
	}
	defer in.Close()
	return r.stream(file, in)
}

func (r *reader) stream(file File, in io.Reader) error {
	size := sizeOf(in)
	if size > r.left {
		return problem.InputTooLarge().In(file.Name)
	}
	text, err := readAll(io.LimitReader(in, r.left+1), size)
	if err != nil {
		return Failure(file.Name, "read", err)
	}
	r.left -= int64(len(text))
	if r.left < 0 {
		return problem.InputTooLarge().In(file.Name)
	}
	// Nothing writes to those bytes again, so the text need not be a copy of them.
	file.Text = unsafe.String(unsafe.SliceData(text), len(text))
	r.files = append(r.files, file)
	return nil
}

// readAll is io.ReadAll that allocates only once if it is given the size.
func readAll(in io.Reader, size int64) ([]byte, error) {
	if size == 0 {
		return io.ReadAll(in)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(in)
	return buffer.Bytes(), err
}

// sizeOf returns the size of a regular file, and 0 for any other input.
func sizeOf(in io.Reader) int64 {
	if handle, ok := in.(*os.File); ok {
		if info, err := handle.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// Failure words an error of the file system, such as `cannot read it: permission denied`.
func Failure(path, verb string, err error) *problem.Error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	return problem.New("cannot %s it: %s", verb, err.Error()).In(path)
}
