package preview

import (
	"cmp"
	"iter"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// difference is the comparison of one resource.
type difference struct {
	Change
	masker
	options      Options
	oldID, newID kube.ID
	root         *delta.Change
	// warning is about a selector of Options.Ignore, and may be nil.
	warning *problem.Error
}

func newDifference(c Change, options Options) *difference {
	d := &difference{Change: c, masker: newMasker(options), options: options}
	d.oldID, d.newID = identities(c.Before, c.After, options)
	before, after := view.OfParsed(c.Before, options.Parsed), view.OfParsed(c.After, options.Parsed)
	d.ignored, d.warning = options.findIgnored(before, after)
	d.root = delta.Compare(before, after)
	d.note(d.root)
	return d
}

// changes yields the smallest changes that may be told apart, and the lists whose order has changed.
func (d *difference) changes() iter.Seq[*delta.Change] {
	return func(yield func(*delta.Change) bool) {
		if d.root.Kind != delta.Same {
			d.walk(d.root, yield)
		} else if d.isRespelled() && !d.ignored.hides(d.root) {
			yield(d.root)
		}
	}
}

// isRespelled reports whether a patch has changed the resource's text, which it can without changing its data.
func (d *difference) isRespelled() bool { return d.AfterText != "" && d.AfterText != d.Document.Text }

// changesIn is changes for a part of the resource.
func (d *difference) changesIn(c *delta.Change) iter.Seq[*delta.Change] {
	return func(yield func(*delta.Change) bool) { d.walk(c, yield) }
}

func (d *difference) walk(c *delta.Change, yield func(*delta.Change) bool) bool {
	if d.ignored.hides(c) {
		return true
	}
	if !d.divides(c) || c.Kind == delta.InDocument && c.Children[0].Kind == delta.Same {
		return yield(c)
	}
	if d.ignored.showsReordering(c) && !yield(c) {
		return false
	}
	for _, child := range c.Children {
		if !d.walk(child, yield) {
			return false
		}
	}
	return true
}

// divides reports whether a change has smaller ones, and their places may be shown.
func (d *difference) divides(c *delta.Change) bool {
	switch c.Kind {
	case delta.InMapping, delta.InList:
		return d.secrecy(c.Old, c.New) < tree.SecretKeys
	case delta.InDocument:
		root := c.Children[0]
		// A new password that merely opens like the old file would show its first half as a key.
		_, isDocument := c.New.Document()
		return d.secrecy(root.Old, root.New) == tree.Public || isDocument && d.secrecy(root.Old, root.New) < tree.SecretKeys
	}
	return false
}

// pathOf returns the place of a change, with the names that the new version has.
func (d *difference) pathOf(c *delta.Change) selector.Path {
	var path selector.Path
	switch {
	case c.New != nil:
		path = c.New.Path()
	case c.Parent == nil || c.Old.IsFile() || c.Old.IsDocumentRoot():
		path = c.Old.Path()
	default:
		path = d.pathOfRemoved(c)
	}
	if d.options.ShowSecrets {
		return path.Revealed()
	}
	// A value may be masked only because of the other version. Its name must not show it then.
	if n := cmp.Or(c.New, c.Old); len(path) > 0 && !n.IsDocumentRoot() && d.floorOf(c) > tree.Public {
		path[len(path)-1].Match = nil
		path[len(path)-1].Masked = path[len(path)-1].Masked || n.HasStrayKey()
	}
	return path
}

// pathOfRemoved uses the old names of the items around a value if the new ones do not lead to it, so
// that the path works as a selector. It does not where an old name may be what a secret has replaced.
func (d *difference) pathOfRemoved(c *delta.Change) selector.Path {
	path := c.Parent.New.Path().Append(c.Old.Step())
	if found, _ := d.root.Old.Find(path); found != c.Old && d.After.SecrecyWithin() == tree.Public {
		return c.Old.Path()
	}
	return path
}

// floorOf returns the secrecy that a value which only one version has takes from the other version.
func (d *difference) floorOf(c *delta.Change) tree.Secrecy {
	switch {
	case c.Parent == nil:
		return tree.Public
	case c.Old == nil:
		return d.secrecyAround(c.New, c.Parent.Old)
	case c.New == nil:
		return d.secrecyAround(c.Old, c.Parent.New)
	}
	return tree.Public
}

func (d *difference) rows() []Row {
	var rows []Row
	for c := range d.changes() {
		row := Row{Resource: d.newID, File: cmp.Or(d.AfterFile, d.File), Change: wordFor(c)}
		if c.New == nil && c.Parent == nil {
			row.File = d.File
		}
		row.Path = d.pathOf(c)
		if d.options.Style == JSON && row.Change != Respelled {
			row.Old = d.value(c.Old, c.New, d.floorOf(c), "before")
			row.New = d.value(c.New, c.Old, d.floorOf(c), "after")
		}
		rows = append(rows, row)
	}
	return rows
}

func wordFor(c *delta.Change) string {
	switch {
	case c.Kind == delta.Added:
		return Added
	case c.Kind == delta.Removed:
		return Removed
	case c.IsReordered():
		return Reordered
	case c.Kind == delta.Same, c.Kind == delta.InDocument && c.Children[0].Kind == delta.Same:
		return Respelled
	}
	return Changed
}
