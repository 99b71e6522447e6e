// Package preview shows people what is inside resources: which documents their
// strings hold, how a patch changes them, and which of its values upstream has changed.
//
// A Secret is never masked by editing its text, where a comment or an odd
// spelling could slip through. It is written afresh from a tree of its keys.
package preview

import (
	"cmp"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Change is one resource before and after patching.
type Change struct {
	// After is nil if the resource is deleted. A value that has a tree.Secrecy is masked.
	Before, After *tree.Node
	// Document is the one whose root is Before, and may be partial. Both versions are
	// shown in its spelling. Without it the trees are shown as YAML.
	Document *manifest.Document
	// AfterText, if set, is the document rewritten to hold After.
	AfterText string
	// File, if set, leads the resource's name in the headers. AfterFile does so
	// for After, if that comes from another file.
	File, AfterFile string
}

// Options adjust what Write shows.
type Options struct{ Color, ShowSecrets bool }

// Write prints the changes as a unified diff, in which each changed embedded
// document is a file of its own. After an error it has printed nothing.
func Write(w io.Writer, changes []Change, options Options) (differs bool, err error) {
	text, err := Diff(len(changes), func(i int) (Change, error) { return changes[i], nil }, options)
	if err != nil || text == "" {
		return false, err
	}
	if _, err := io.WriteString(w, text); err != nil {
		return true, manifest.Failure("stdout", "write", err)
	}
	return true, nil
}

// Diff returns what Write prints, for changes that are made on demand and not
// kept. It calls change with each index below count, from several goroutines.
func Diff(count int, change func(int) (Change, error), options Options) (string, error) {
	texts := make([]string, count)
	errs := make([]error, count)
	var started atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(started.Add(1)) - 1; i < count; i = int(started.Add(1)) - 1 {
				var one Change
				if one, errs[i] = change(i); errs[i] == nil {
					texts[i], errs[i] = one.diff(options)
				}
			}
		})
	}
	workers.Wait()
	if err := cmp.Or(errs...); err != nil {
		return "", err
	}
	return strings.Join(texts, ""), nil
}

func (c Change) diff(options Options) (string, error) {
	if tree.Equal(c.Before, c.After) && (c.AfterText == "" || c.AfterText == c.Document.Text) {
		return "", nil
	}
	if !options.ShowSecrets && c.needsWhole() {
		var err error
		if c, err = c.whole(); err != nil {
			return "", err
		}
	}
	oldID, newID := identities(c.Before, c.After, options)
	compare := comparison{mask: !options.ShowSecrets, stores: storesOf(c.Before, c.After)}
	before, after := c.versions()
	if err := compare.versions(location{}, before, after); err != nil {
		return "", problem.About(err, problem.Resource(oldID), max(tree.SecretValues, c.After.SecrecyWithin())).In(c.File)
	}
	out := printer{color: options.Color}
	for _, f := range compare.files {
		f.before.name = header(c.File, oldID, f.path)
		f.after.name = header(cmp.Or(c.AfterFile, c.File), newID, f.path)
		out.file(f)
	}
	return out.String(), nil
}

// needsWhole reports whether the entries that a partial document lacks may have to be masked.
func (c Change) needsWhole() bool {
	if c.Document == nil || !c.Document.IsPartial() {
		return false
	}
	return kube.SecrecyOf(c.After) > tree.Public || location{}.isSecret(c.After) || mayHideSecret(c.Document.Text)
}

// whole returns the change with the top-level entries that its partial document lacks.
func (c Change) whole() (Change, error) {
	doc, err := c.Document.Open()
	if err != nil {
		return c, err
	}
	root := doc.Root()
	if c.After != nil {
		for _, key := range c.Before.Keys() {
			root = root.Set(key, c.After.Get(key))
		}
		for _, child := range c.After.All() {
			root = root.Set(child.Key, child.Value)
		}
		c.After = root.WithSecrecy(c.After.Secrecy())
	}
	c.Before = doc.Root()
	c.Document = doc
	return c, nil
}

func (c Change) versions() (before, after *version) {
	before = &version{root: c.Before, format: embedded.YAML}
	after = &version{root: c.After, format: embedded.YAML}
	if doc := c.Document; doc != nil {
		before.text = doc.Text
		before.rewrite = doc.Rewrite
		after.text = c.AfterText
		after.rewrite = func(root *tree.Node) (string, error) { return doc.Rewrite(doc.With([]*tree.Node{root})) }
	}
	if c.After == nil {
		return before, nil
	}
	return before, after
}

func header(file string, id kube.ID, path string) string {
	name := id.String()
	if file != "" {
		name = file + ": " + name
	}
	if path != "" {
		name += ": " + path
	}
	return name
}
