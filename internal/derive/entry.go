package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// entry is an entry of the config, without its target.
type entry struct {
	// at is the place that into selects, or nil for the whole resource. Once the
	// entry is placed, into and reading say the same, and the changes can be freed.
	at      *delta.Change
	into    selector.Path
	reading selector.Reading
	// selected are the values below at that the entry finds by a path, and not by merging.
	selected []*delta.Change
	// kind is the entry's type, if it needs one.
	kind              string
	options           []string
	expect, mergeKeys []tree.Child
	// field is set, patch or replace, and body its value. An entry that only has an expect has neither.
	field string
	body  *tree.Node
	// namesSecret means that one of its keys may be a piece of a Secret's value.
	namesSecret bool
}

// place gives entries their into, which starts below an old value, or at the root if that is nil.
func place(entries []entry, from *view.Node, prefix selector.Path) []entry {
	placed := slices.Clone(entries)
	for i := range placed {
		e := &placed[i]
		e.into = slices.Concat(prefix, pathTo(e.at, from))
		e.namesSecret = e.namesSecret || hasSecretKey(e.at)
		// An entry gives a format and an encoding for the last string that it opens.
		for at := e.at; at != nil; at = at.Parent {
			if at.Old.IsDocumentRoot() && e.at.Old.Kind() != tree.String {
				e.reading = at.Parent.Old.Content().Needs
				break
			}
		}
		e.at = nil
		e.selected = nil
	}
	return placed
}

// holdsSecret goes by the marks that spell puts on the values of an entry.
func (e entry) holdsSecret() bool {
	return e.namesSecret || max(e.body.SecrecyWithin(), tree.NewMapping(e.expect...).SecrecyWithin()) > tree.Public
}

// canTake reports whether a mark only says that something is new or is to go. Any
// other means that the entry does not find what it is written for.
func canTake(mark engine.Mark) bool { return mark.Directive != "" || mark.Option == "create" }

// take adds a mark that the engine has asked for.
func (e *entry) take(mark engine.Mark) {
	switch {
	case mark.Directive != "":
		e.body = editAt(e.body, mark.Part.Path, func(part *tree.Node) *tree.Node { return withDirective(part, mark.Directive) })
	case !slices.Contains(e.options, mark.Option):
		e.options = append(e.options, mark.Option)
	}
}

func editAt(node *tree.Node, path selector.Path, edit func(*tree.Node) *tree.Node) *tree.Node {
	if len(path) == 0 {
		return edit(node)
	}
	i := path[0].Index
	if !path[0].IsItem {
		i, _ = node.Find(path[0].Key)
	}
	return node.Replace(i, editAt(node.Child(i).Value, path[1:], edit))
}

// configOf returns a whole config, given the name of the fork's file or folder and the text of each entry.
func configOf(fork string, entries []string) string {
	head := "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata:\n  name: " + inFlow(configName(fork)) + "\n"
	if len(entries) == 0 {
		return head + "patches: []\n"
	}
	return head + "patches:\n" + strings.Join(entries, "")
}

var notInName = lazy.Regexp(`[^a-z0-9.]+`)

// configName makes a name that Kubernetes would take for a resource.
func configName(fork string) string {
	return cmp.Or(strings.Trim(notInName().ReplaceAllString(strings.ToLower(fork), "-"), "-."), "fork")
}

// pathTo returns the way to a change from the old value above it, or from the root of the resource if that is nil.
func pathTo(c *delta.Change, from *view.Node) selector.Path {
	var path selector.Path
	for ; c != nil && c.Parent != nil && (from == nil || c.Old != from); c = c.Parent {
		if !c.Old.IsDocumentRoot() {
			path = append(path, c.Step())
		}
	}
	slices.Reverse(path)
	return path
}

// keysTo returns the key of each step of that way, which is empty for an item.
func keysTo(c *delta.Change, from *view.Node) []string {
	var keys []string
	for _, step := range pathTo(c, from) {
		keys = append(keys, step.Key)
	}
	return keys
}

// selectorOf spells a path. A dot goes before one that YAML would take for a list.
func selectorOf(path selector.Path) string {
	text := path.Revealed().String()
	if strings.HasPrefix(text, "[") {
		return "." + text
	}
	return text
}

// printEntries returns each entry as an item of patches. The target is in YAML's flow style.
func printEntries(target string, entries []entry) ([]string, error) {
	texts := make([]string, len(entries))
	for i, e := range entries {
		text, err := e.print()
		if err != nil {
			return nil, err
		}
		var out strings.Builder
		out.WriteString("- target: " + target + "\n")
		for line := range strings.Lines(text) {
			if line != "\n" {
				out.WriteString("  ")
			}
			out.WriteString(line)
		}
		texts[i] = out.String()
	}
	return texts, nil
}

func (e entry) print() (string, error) {
	var fields []tree.Child
	add := func(name string, value *tree.Node) {
		if value.Len() > 0 || value.Text() != "" || name == e.field {
			fields = append(fields, tree.Child{Key: name, Value: value})
		}
	}
	if len(e.into) > 0 {
		add("into", tree.NewString(selectorOf(e.into)))
	}
	add("format", tree.NewString(string(e.reading.Format)))
	if e.reading.Base64 {
		add("encoding", tree.NewString("base64"))
	}
	add("type", tree.NewString(e.kind))
	options := tree.NewMapping()
	for _, name := range e.options {
		options = options.Set(name, tree.New(tree.Spec{Kind: tree.Bool, Text: "true"}))
	}
	add("options", options)
	expect, err := hostSafe(tree.NewMapping(e.expect...), false)
	if err != nil {
		return "", err
	}
	add("expect", expect)
	add("mergeKeys", tree.NewMapping(e.mergeKeys...))
	body, err := hostSafe(e.body, e.field == "patch")
	if err != nil {
		return "", err
	}
	if e.field != "" {
		add(e.field, body)
	}
	return embedded.Render(tree.NewMapping(fields...), embedded.YAML)
}

// printPin returns the last line of an entry, or nothing if the entry has no place to count.
func printPin(count config.Count) string {
	if count.Total() == 0 {
		return ""
	}
	var fields []string
	for _, field := range count.Node().All() {
		fields = append(fields, field.Key+": "+field.Value.Text())
	}
	return "  pin: {" + strings.Join(fields, ", ") + "}\n"
}
