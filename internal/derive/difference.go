package derive

import (
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/view"
)

// difference is what a real reader would notice between two versions of a resource.
type difference struct {
	planner
	// root is nil if the two read alike.
	root *delta.Change
	// relaid are the documents that differ only in comments or layout.
	relaid []texts
	// broken are the keys of the files that parse upstream, and not in the fork.
	broken []string
}

type texts struct{ upstream, fork string }

func (p planner) compare(old, want *tree.Node) *difference {
	old = withoutBookkeeping(old)
	id, _ := kube.Identify(old)
	layout := id.Layout()
	for _, keys := range layout.Implicit {
		if old.Get(keys...) == nil && want.Get(keys...).Kind() == tree.Mapping && want.Get(keys...).Len() > 0 {
			old = setPath(old, keys, tree.NewMapping())
		}
	}
	// A Secret without data is one without files, which are then removed from whichever store has them.
	if layout.Shared && want.Get("data").Kind() == tree.Null {
		want = want.Set("data", tree.NewMapping())
	}
	d := &difference{planner: p}
	if c := delta.Compare(view.Of(old), view.Of(want)); d.keeps(c) {
		d.root = c
	}
	return d
}

// withoutBookkeeping returns a resource without the annotations of hosts and of the restart option.
func withoutBookkeeping(resource *tree.Node) *tree.Node {
	return kube.WithoutChecksum(kube.Hide(resource))
}

// keeps takes out of a change what no reader would notice, and reports whether
// anything is left. What no entry can divide any further becomes Replaced.
func (d *difference) keeps(c *delta.Change) bool {
	switch c.Kind {
	case delta.Same:
		return false
	case delta.Added, delta.Removed, delta.Replaced:
		return d.keepsWhole(c)
	}
	relaid := len(d.relaid)
	c.Children = slices.DeleteFunc(c.Children, func(child *delta.Change) bool { return !d.keeps(child) })
	switch {
	case len(c.Children) > 0 || c.IsReordered():
		if c.Kind == delta.InList && (d.Merge || sharesNoItem(c)) || c.Kind == delta.InDocument && c.Children[0].Kind == delta.Replaced {
			*c = *whole(c)
		}
		return true
	case c.Kind != delta.InDocument:
		return false
	}
	d.relaid = d.relaid[:relaid]
	old, want, _ := c.Contents()
	if !readAlike(old, want, c.Old.Key()) {
		*c = *whole(c)
		return true
	}
	d.relaid = append(d.relaid, texts{old.Text, want.Text})
	return false
}

func (d *difference) keepsWhole(c *delta.Change) bool {
	if c.New.IsStore() && isDecoded(c.New) && c.Old.Kind() == tree.Null && c.New.Stored().Len() == 0 {
		return false
	}
	if c.Kind != delta.Replaced {
		return true
	}
	if c.Old.IsFile() && c.Old.Content().Document != nil && c.New.Content().Invalid != "" {
		d.broken = append(d.broken, c.Old.Key())
	}
	name, isRenamed := d.renamed[c.New.Stored().Text()]
	return !isRenamed || name != c.Old.Stored().Text()
}

// whole returns the change as one value that takes the place of another.
func whole(c *delta.Change) *delta.Change {
	return &delta.Change{Kind: delta.Replaced, Old: c.Old, New: c.New, Parent: c.Parent}
}

// sharesNoItem reports whether a list is better written anew than item by item.
func sharesNoItem(c *delta.Change) bool {
	shared := 0
	for _, i := range c.Source {
		if i >= 0 {
			shared++
		}
	}
	for _, item := range c.Children {
		if item.Kind == delta.Replaced && !isSameFlag(item) && !strings.Contains(item.Old.Stored().Text(), "\n") {
			shared--
		}
	}
	return shared == 0 && (len(c.Source) == 0 || c.Old.NameField() == nil && c.New.NameField() == nil)
}

func isSameFlag(c *delta.Change) bool {
	flag := view.FlagOf(c.Old.Stored().Text())
	return flag != "" && flag == view.FlagOf(c.New.Stored().Text())
}

// readAlike reports whether two documents with equal data are also equal to their real reader.
// For YAML, JSON and TOML the data tells all. In the other formats the order of lines, a quote
// or an include may matter and be in no data, so only comments and white space may differ.
// The same holds for a format that is only guessed, since a shell's variables can look like TOML.
func readAlike(a, b view.Content, key string) bool {
	if traits := a.Document.Format().Traits(); traits.OnlyText || traits.Expressions || a.Needs.Format != "" {
		return slices.Equal(tokensOf(withoutComments(a, key)), tokensOf(withoutComments(b, key)))
	}
	isJSON := a.Document.Format() == embedded.JSON && b.Document.Format() == embedded.JSON
	return !isJSON || slices.Equal(actionsWithQuotes(a.Text), actionsWithQuotes(b.Text))
}

var token = lazy.Regexp(`"[^"\n]*"|[\pL\d_]+|\S`)

// tokensOf leaves out the white space of a text, unless it is in quotes or parts two words.
func tokensOf(text string) []string {
	return token().FindAllString(strings.TrimPrefix(text, "\uFEFF"), -1)
}

var actionWithQuote = lazy.Regexp(`\{\{[^{}\n]*[^\\{}\n]"[^{}\n]*\}\}`)

// actionsWithQuotes returns the actions in JSON whose quotes are not escaped, as in "{{ env "A" }}".
// With backslashes that is the same data, but the template's reader would refuse it.
func actionsWithQuotes(text string) []string {
	if !strings.Contains(text, "{{") {
		return nil
	}
	return slices.Sorted(slices.Values(actionWithQuote().FindAllString(text, -1)))
}

// commentStyles has a pattern for each way in which some format writes a comment.
var commentStyles = []*regexp.Regexp{
	regexp.MustCompile(`(?s)<!--.*?-->`),
	regexp.MustCompile(`(?ms)(^|[ \t])/\*.*?\*/`),
	regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*#.*`),
	regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*(;|!|//).*`),
	regexp.MustCompile(`[ \t]#.*`),
	regexp.MustCompile(`[ \t](;|//).*`),
}

// isDirective reports whether what looks like a comment is Spring's separator of documents, or such as MySQL's !include.
func isDirective(comment string, format embedded.Format) bool {
	comment = strings.TrimSpace(comment)
	return comment == "#---" || comment == "!---" || format != embedded.Properties && strings.HasPrefix(comment, "!")
}

// withoutComments returns a document's text without its comments. The format's own
// reader decides what they are: a style counts if the data is the same without it.
func withoutComments(content view.Content, key string) string {
	text := content.Text
	for _, style := range commentStyles {
		shorter := style.ReplaceAllStringFunc(text, func(comment string) string {
			if isDirective(comment, content.Document.Format()) {
				return comment
			}
			return ""
		})
		if shorter == text {
			continue
		}
		doc, err := embedded.Open(shorter, embedded.Options{Format: content.Document.Format(), Name: key})
		if err == nil && tree.Equal(doc.Root(), content.Document.Root()) {
			text = shorter
		}
	}
	return text
}

// sameComments reports whether two texts seem to have the same comments. It only decides whether there is a warning.
func sameComments(a, b string) bool {
	comments := func(text string) []string {
		var all []string
		for line := range strings.Lines(text) {
			if !strings.ContainsAny(line, "#;!") && !strings.Contains(line, "//") && !strings.Contains(line, "/*") {
				continue
			}
			if i := slices.IndexFunc(commentStyles, func(style *regexp.Regexp) bool { return style.MatchString(line) }); i >= 0 {
				all = append(all, strings.Join(tokensOf(commentStyles[i].FindString(line)), ""))
			}
		}
		slices.Sort(all)
		return all
	}
	return a == b || slices.Equal(comments(a), comments(b))
}
