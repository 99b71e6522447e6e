package hosts

import (
	"io/fs"
	"path/filepath"

	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Repository is the real path of the folder that an untrusted source may read.
// The empty Repository holds every path.
type Repository string

// Holds reports whether a path ends in the repository, once links are followed.
func (r Repository) Holds(path string) bool {
	_, ok := r.Relative(resolve(path))
	return ok || r == ""
}

// resolve finds where a path leads when it is opened: a .. after a link leads out of the link's target.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(manifest.RealPath("."), path)
}

// Relative returns an absolute path as seen from the repository, if it leads there.
// It follows no links.
func (r Repository) Relative(path string) (inside string, ok bool) {
	inside, err := filepath.Rel(string(r), path)
	return inside, err == nil && filepath.IsLocal(inside)
}

// Check returns an error unless the repository holds a path and all that lies below it.
func (r Repository) Check(path string) error { return r.check(path, map[string]bool{}) }

func (r Repository) check(path string, seen map[string]bool) error {
	if !r.Holds(path) {
		return Outside(path)
	}
	target := resolve(path)
	if seen[target] {
		return nil
	}
	seen[target] = true
	// Whoever reads the files reports those that are missing or cannot be read.
	return filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink {
			below, _ := filepath.Rel(target, name) // The walk stays below its start.
			return r.check(filepath.Join(path, below), seen)
		}
		return nil
	})
}

// Outside is the error for a path that the repository does not hold.
func Outside(path string) *problem.Error {
	return problem.New("the path %s leads outside the repository", path)
}
