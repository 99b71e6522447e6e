// Package preview shows people how resources change.
//
// A [Change] is two versions of a resource. Package delta finds the places at which they
// differ, and each that is not ignored is a [Row]. Three writers print them: as a unified
// diff, as a summary and as JSON. All three take their values from one masker.
//
// A Secret is never masked by editing its text, where a comment or an odd
// spelling could slip through. It is written afresh from a tree of its keys.
package preview

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Change is one resource before and after.
type Change struct {
	// After is nil if the resource is deleted, and Before if it is new. A value that has a tree.Secrecy is masked.
	Before, After *tree.Node
	// Document is the one that holds Before and nothing else, and may be partial. Both versions
	// are shown in its spelling. Without it the trees are shown as YAML.
	Document *manifest.Document
	// AfterText, if set, is the document rewritten to hold After.
	AfterText string
	// File, if set, leads the resource's name in the headers. AfterFile does so
	// for After, if that comes from another file.
	File, AfterFile string
}

// Style is a way to print changes.
type Style uint8

// The styles.
const (
	// Unified is a unified diff, in which each changed embedded document is a file of its own.
	Unified Style = iota
	// Stat has one line for each resource.
	Stat
	// JSON is a list of rows.
	JSON
)

// Options adjust what is shown.
type Options struct {
	Style              Style
	Color, ShowSecrets bool
	// Ignore finds the places that are left out, with all that is below them.
	Ignore []selector.Selector
	// Parsed, if set, has documents that need not be parsed again.
	Parsed *parsed.Documents
}

// Output is what a command prints.
type Output struct {
	Text string
	// Differs reports whether there is any change. JSON has a text even if there is none.
	Differs bool
}

// Print writes the text.
func (o Output) Print(w io.Writer) error {
	if _, err := io.WriteString(w, o.Text); err != nil {
		return manifest.Failure("stdout", "write", err)
	}
	return nil
}

// Write prints the changes. After an error in any of them it has printed nothing.
func Write(w io.Writer, changes []Change, options Options) (differs bool, err error) {
	out, _, err := Show(changes, options)
	if err != nil {
		return false, err
	}
	return out.Differs, out.Print(w)
}

// Show returns what to print for some changes, and the warnings about the options.
func Show(changes []Change, options Options) (Output, problem.List, error) {
	return showEach(len(changes), func(i int) (Change, error) { return changes[i], nil }, options)
}

// showEach takes changes that are made on demand and not kept. It calls change with
// each index below count, from several goroutines.
func showEach(count int, change func(int) (Change, error), options Options) (Output, problem.List, error) {
	texts := make([]string, count)
	rows := make([][]Row, count)
	warnings := make([]*problem.Error, count)
	errs := make([]error, count)
	parallel.For(count, func(i int) {
		one, err := change(i)
		if err == nil && one.needsWhole(options) {
			one, err = one.whole()
		}
		if err != nil {
			errs[i] = err
			return
		}
		d := newDifference(one, options)
		warnings[i] = d.warning
		if options.Style == Unified {
			texts[i], errs[i] = d.unified()
		} else {
			rows[i] = d.rows()
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return Output{}, nil, err
	}
	// A faulty selector would else be reported for every resource.
	var firstWarning problem.List
	if warning := cmp.Or(warnings...); warning != nil {
		firstWarning = problem.List{warning}
	}
	if options.Style != Unified {
		return WriteRows(slices.Concat(rows...), options.Style), firstWarning, nil
	}
	text := strings.Join(texts, "")
	return Output{Text: text, Differs: text != ""}, firstWarning, nil
}

// needsWhole reports whether the entries that a partial document lacks matter. They do if
// an ignored selector may test them, or if they stand around a change and have to be masked.
func (c Change) needsWhole(options Options) bool {
	if c.Document == nil || !c.Document.IsPartial() {
		return false
	}
	mayMask := !options.ShowSecrets && options.Style == Unified
	return slices.ContainsFunc(options.Ignore, startsAnywhere) ||
		mayMask && (view.Of(c.After).Secrecy() > tree.Public || view.MayHideSecret(c.Document.Text))
}

func startsAnywhere(s selector.Selector) bool {
	_, hasKey := s.FirstKey()
	return !hasKey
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

// identities returns how to name the versions of a resource. If one is absent, it has the other's name.
func identities(before, after *tree.Node, options Options) (oldID, newID kube.ID) {
	if before == nil {
		before = after
	} else if after == nil {
		after = before
	}
	oldID, _ = kube.Identify(before)
	newID, _ = kube.Identify(after)
	if options.ShowSecrets {
		return oldID, newID
	}
	oldShown, newShown := kube.Shown(oldID, before), kube.Shown(newID, after)
	// A part that has not changed would give the masked one away.
	for _, part := range []func(*kube.ID) *string{
		func(id *kube.ID) *string { return &id.APIVersion },
		func(id *kube.ID) *string { return &id.Kind },
		func(id *kube.ID) *string { return &id.Namespace },
		func(id *kube.ID) *string { return &id.Name },
	} {
		if *part(&oldID) == *part(&newID) && *part(&newShown) == problem.Mask {
			*part(&oldShown) = problem.Mask
		}
	}
	return oldShown, newShown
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
