package kustomize

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// workingCopy is the copy of a repository in which an Untrusted is built.
type workingCopy struct {
	of hosts.Repository
	at string
}

// path returns the copy of a file or folder that the repository holds.
func (c workingCopy) path(original string) string {
	inside, _ := c.of.Relative(manifest.RealPath(original))
	return filepath.Join(c.at, inside)
}

// make copies the repository, and writes each of the kustomizations anew.
func (c workingCopy) make(found *contents) error {
	if err := filepath.WalkDir(string(c.of), c.copyEntry); err != nil {
		return err
	}
	for _, f := range found.folders {
		if f.holdsPlugins {
			continue
		}
		if err := c.rewrite(f); err != nil {
			return err
		}
	}
	return nil
}

// copyEntry leaves out a link that leads outside, and points the others into the copy.
func (c workingCopy) copyEntry(name string, entry fs.DirEntry, err error) error {
	if err != nil {
		return manifest.Failure(name, "read", err)
	}
	inside, _ := c.of.Relative(name)
	copied := filepath.Join(c.at, inside)
	switch {
	// The repository may hold the folder for temporary files, and so the copy.
	case entry.IsDir() && (entry.Name() == ".git" || name == filepath.Dir(c.at)):
		return fs.SkipDir
	case entry.IsDir():
		err = os.Mkdir(copied, 0o700)
	case entry.Type().IsRegular():
		err = copyFile(name, copied)
	case entry.Type() == fs.ModeSymlink && c.of.Holds(name):
		err = os.Symlink(c.path(name), copied)
	}
	if err != nil {
		return manifest.Failure(name, "copy", err)
	}
	return nil
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// rewrite gives the copy of a kustomization one new file for each of its lists of plugins.
func (c workingCopy) rewrite(f *folder) error {
	// A field that this reader does not know would be lost.
	if new(types.Kustomization).Unmarshal([]byte(f.file.Text)) != nil {
		return notYAML(f.file, "a kustomization")
	}
	k := *f.data
	dir := c.path(f.dir)
	var err error
	if k.Generators, err = writePlugins(dir, f.generators); err != nil {
		return err
	}
	if k.Transformers, err = writePlugins(dir, f.transformers); err != nil {
		return err
	}
	if k.Validators, err = writePlugins(dir, f.validators); err != nil {
		return err
	}
	text, err := yaml.Marshal(k)
	if err != nil {
		return notYAML(f.file, "a kustomization")
	}
	// The old file may be a link, which another folder's kustomization shares.
	path := filepath.Join(dir, filepath.Base(f.file.Name))
	if err := errors.Join(os.Remove(path), os.WriteFile(path, text, 0o600)); err != nil {
		return manifest.Failure(f.file.Name, "copy", err)
	}
	return nil
}

// writePlugins writes configs into a new file in a folder, and returns the list that names it.
func writePlugins(dir string, plugins []*plugin) (list []string, err error) {
	if len(plugins) == 0 {
		return nil, nil
	}
	texts := make([][]byte, len(plugins))
	for i, p := range plugins {
		if texts[i], err = p.inPluginForm(); err != nil {
			return nil, err
		}
	}
	name := "plugins-" + rand.Text() + ".yaml"
	if err := os.WriteFile(filepath.Join(dir, name), slices.Concat([]byte("---\n"), bytes.Join(texts, []byte("\n---\n"))), 0o600); err != nil {
		return nil, manifest.Failure(dir, "write to", err)
	}
	return []string{name}, nil
}
