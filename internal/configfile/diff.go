package configfile

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Diff returns the edits as a unified diff, which is empty if there are none.
//
// IsSecret reports the entries that may hold a Secret's value. [config.Entry.MayTouchSecret]
// is the answer of a caller who has not run them. In a file with such an entry, only the
// words show that are known to be no such value, so comments and parameters are masked too.
func (f *Files) Diff(options preview.Options, isSecret func(*config.Entry) bool) (string, error) {
	changes, err := f.changes()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, one := range changes {
		before, after := one.Old, one.New
		if !options.ShowSecrets && slices.ContainsFunc(one.entries, func(e *Entry) bool { return isSecret(&e.loaded) }) {
			public := f.publicWords(one.entries, isSecret)
			before = public.mask(before)
			after = public.mask(after)
		}
		text.WriteString(preview.TextDiff(one.Name, before, after, options))
	}
	return text.String(), nil
}

// words is a set of the words that may be shown.
type words map[string]bool

// word matches what stands between the punctuation of YAML, JSON and selectors.
var word = lazy.Regexp(`[^\s{}\[\],:"'=]+`)

func (w words) add(text string) {
	for _, one := range word().FindAllString(text, -1) {
		w[one] = true
	}
}

// addAll adds the keys and the values of a tree.
func (w words) addAll(node *tree.Node) {
	w.add(node.Text())
	for _, child := range node.All() {
		w.add(child.Key)
		w.addAll(child.Value)
	}
}

func (f *Files) publicWords(entries []*Entry, isSecret func(*config.Entry) bool) words {
	public := words{}
	public.add("- --- | |- |+ > >- params patches")
	for _, c := range f.configs {
		for _, doc := range c.docs {
			public.addAll(doc.Root().Set("patches", nil).Set("params", nil).Set("argsOneLiner", nil))
		}
	}
	for _, edited := range entries {
		written := *edited
		written.Reset()
		for _, entry := range []*Entry{&written, edited} {
			public.addEntry(entry, isSecret(&entry.loaded))
		}
		for _, inserted := range edited.before {
			public.addEntry(&Entry{node: inserted}, isSecret(&edited.loaded))
		}
	}
	return public
}

func (w words) addEntry(entry *Entry, isSecret bool) {
	if !isSecret {
		w.addAll(entry.node)
		w.addAll(entry.value("patch"))
		return
	}
	for _, field := range entry.node.All() {
		w.add(field.Key)
		switch field.Key {
		case "into":
			w.addSelector(field.Value.Text())
		case "set", "expect":
			docs, _ := entry.Documents(field.Key) // What does not parse stays masked.
			for _, doc := range docs {
				for _, key := range doc.Keys() {
					w.addSelector(key)
				}
			}
		case "replace":
			w.add("text regex with")
		case "patch":
		default:
			w.addAll(field.Value)
		}
	}
	if entry.loaded.Action == config.Patch {
		docs, _ := entry.Documents("patch") // What does not parse stays masked.
		for _, doc := range docs {
			w.addPatch(doc)
		}
	}
}

// addSelector leaves out the values of filters.
func (w words) addSelector(text string) {
	if !strings.Contains(text, "=") {
		w.add(text)
	} else if parsed, err := selector.Parse(text); err == nil {
		w.add(parsed.Text().Words(tree.SecretValues))
	}
}

func (w words) addPatch(doc *tree.Node) {
	w.addKeys(doc)
	if !patch.IsOperations(doc) {
		w.addAll(doc.Get("kind"))
		w.addAll(doc.Get("apiVersion"))
		w.addAll(doc.Get("metadata", "name"))
		return
	}
	for _, operation := range doc.All() {
		for _, field := range []string{"op", "path", "from"} {
			w.addAll(operation.Value.Get(field))
		}
	}
}

func (w words) addKeys(node *tree.Node) {
	for _, child := range node.All() {
		if node.Kind() == tree.Mapping && child.Value.Text() == "" && problem.IsStrayKey(node, child) {
			continue
		}
		w.add(child.Key)
		if child.Key == "$patch" {
			w.addAll(child.Value)
		}
		w.addKeys(child.Value)
	}
}

// mask hides all other words of a text. Those that follow one another in a line become one mask.
func (w words) mask(text string) string {
	var masked strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, bom)) {
		end := 0
		isHiding := false
		for _, span := range word().FindAllStringIndex(line, -1) {
			between, one := line[end:span[0]], line[span[0]:span[1]]
			end = span[1]
			// A value may have a public word in it, so a mask ends only where a value can.
			isPublic := w[one] && (!isHiding || strings.ContainsAny(between, ",]}"))
			switch {
			case isPublic:
				masked.WriteString(between + one)
			case !isHiding:
				masked.WriteString(between + problem.Mask)
			}
			isHiding = !isPublic
		}
		masked.WriteString(line[end:])
	}
	return masked.String()
}
