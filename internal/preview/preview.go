// Package preview shows people what is inside resources: which documents their
// strings hold, and how a patch changes them.
//
// A Secret is never masked by editing its text, where a comment or an odd
// spelling could slip through. It is written afresh from a tree of its keys.
package preview

import (
	"cmp"
	"io"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Change is one resource before and after patching.
type Change struct {
	// After is nil if the resource is deleted.
	Before, After *tree.Node
	// BeforeText and AfterText are the resource's own source. Without them the
	// trees are shown as YAML.
	BeforeText, AfterText string
	// File, if set, leads the resource's name in the headers.
	File string
}

// Options adjust what Write shows.
type Options struct{ Color, ShowSecrets bool }

// Write prints the changes as a unified diff, in which each changed embedded
// document is a file of its own. After an error it has printed nothing.
func Write(w io.Writer, changes []Change, options Options) (differs bool, err error) {
	out := printer{color: options.Color}
	for _, change := range changes {
		files, err := change.files(options)
		if err != nil {
			return false, err
		}
		for _, f := range files {
			out.file(f)
		}
	}
	if out.Len() == 0 {
		return false, nil
	}
	if _, err := io.WriteString(w, out.String()); err != nil {
		return true, manifest.Failure("stdout", "write", err)
	}
	return true, nil
}

func (c Change) files(options Options) ([]file, error) {
	if tree.Equal(c.Before, c.After) && c.BeforeText == c.AfterText {
		return nil, nil
	}
	before, after := resourceVersion(c.Before, c.BeforeText), resourceVersion(c.After, c.AfterText)
	// Source on one side alone would differ in every comment.
	if before != nil && after != nil && (before.rewrite == nil || after.rewrite == nil) {
		before, after = resourceVersion(c.Before, ""), resourceVersion(c.After, "")
	}
	id, _ := kube.Identify(cmp.Or(c.Before, c.After))
	afterID, _ := kube.Identify(c.After)
	compare := comparison{mask: !options.ShowSecrets, stores: append(id.Layout().Stores, afterID.Layout().Stores...)}
	err := compare.versions(location{}, before, after)
	if err != nil {
		return nil, problem.About(err, problem.Resource(id), tree.SecretValues).In(c.File)
	}
	for i := range compare.files {
		f := &compare.files[i]
		f.before.name, f.after.name = c.name(id, f.path), c.name(cmp.Or(afterID, id), f.path)
	}
	return compare.files, nil
}

func (c Change) name(id kube.ID, path string) string {
	name := id.String()
	if c.File != "" {
		name = c.File + ": " + name
	}
	if path != "" {
		name += ": " + path
	}
	return name
}

func resourceVersion(root *tree.Node, text string) *version {
	if root == nil {
		return nil
	}
	if doc, err := (manifest.Part{Text: text}).Open(); err == nil && tree.Equal(doc.Root(), root) {
		return &version{text: text, root: doc.Root(), format: embedded.YAML, rewrite: doc.Rewrite}
	}
	return &version{root: root, format: embedded.YAML}
}
