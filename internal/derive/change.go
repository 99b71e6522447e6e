package derive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// changeKind says how two versions of a value differ.
type changeKind uint8

const (
	// whole is a value that is added, removed or replaced.
	whole changeKind = iota
	// inMapping and inList have a child for each key or item that differs.
	inMapping
	inList
	// inDocument is a string that opens. Its one child is the change of the document's root.
	inDocument
	// inText is a string that does not open, of which only a part differs.
	inText
)

// change is the difference at one place.
type change struct {
	kind changeKind
	// old is nil if the fork adds the value, and new if it removes it.
	old, new *tree.Node
	at       scope
	// step leads here from the parent, as a selector spells it.
	step string
	// byIndex means that the step is an index, which may come to mean another item.
	byIndex bool
	// oldIndex and newIndex are those of an item of a list.
	oldIndex, newIndex int
	// isRepeated means that upstream has the key several times.
	isRepeated bool
	children   []*change
	// items is set for inList, and text for inDocument and inText.
	items *items
	text  *texts
}

// scope is what is known of a place from the way to it.
type scope struct {
	// key is empty for an item of a list.
	key string
	// format is that of the innermost document, and empty in the resource itself.
	format   embedded.Format
	onlyText bool
	// strings counts the strings around the place.
	strings int
	// closed means that no selector can open a string here. An entry gives a format
	// or an encoding for one string only, and one around this place needs it.
	closed bool
	// schema is nil outside a resource.
	schema patch.Schema
	// isStore marks a mapping such as a ConfigMap's data, and isFile a value in it.
	isStore, isFile bool
	// encoded marks a store that holds base64, and its files.
	encoded bool
	// secret marks a Secret's store, and all that is in it.
	secret bool
}

func (s scope) below(key string, old *tree.Node) scope {
	s.key = key
	s.isFile = s.isStore
	s.encoded = s.encoded && s.isStore
	s.isStore = false
	if s.schema != nil {
		s.schema = s.schema.Below(key, old)
	}
	return s
}

// comparer finds the changes in one resource.
type comparer struct {
	// wholeValues keeps lists and texts in one piece, as RFC 7396 does.
	wholeValues bool
	// renamed has upstream's name for each name that differs only in a generator's hash.
	renamed map[string]string
	stores  []selector.Store
	// sawRepeat means that the fork's document repeats a key, which no patch can do.
	sawRepeat bool
	// relaid are the strings whose texts differ although their data is equal.
	relaid []*texts
	// broken are the keys of the strings that parse upstream, and not in the fork.
	broken []string
}

// compare returns nil if the two hold the same data.
func (c *comparer) compare(old, want *tree.Node, at scope) *change {
	if identical(old, want) {
		return nil
	}
	switch {
	case !c.wholeValues && isNamedBlock(old, want):
		return c.lists(old, want, at)
	case old == nil || want == nil || old.Tag() != want.Tag():
	case old.Kind() == tree.Mapping && want.Kind() == tree.Mapping:
		return c.mappings(old, want, at)
	case old.AsList().Kind() == tree.List && want.Kind() == tree.List, old.Kind() == tree.List && want.AsList().Kind() == tree.List:
		return c.lists(old, want, at)
	case tree.Equal(old, want):
		if readAlike(old, want, at) {
			return nil
		}
	case old.Kind() == tree.String && want.Kind() == tree.String:
		return c.strings(old, want, at)
	}
	return &change{old: old, new: want, at: at}
}

// identical reports whether two values are spelled alike, with their keys in one order.
func identical(a, b *tree.Node) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.Kind() != b.Kind() || a.Len() != b.Len() || a.Text() != b.Text() || a.Bare() != b.Bare() || a.Tag() != b.Tag() {
		return false
	}
	for i, child := range a.All() {
		other := b.Child(i)
		if child.Key != other.Key || child.BareKey != other.BareKey || !identical(child.Value, other.Value) {
			return false
		}
	}
	return true
}

// readAlike reports whether all readers of the format take two equal scalars for the same.
func readAlike(old, want *tree.Node, at scope) bool {
	switch {
	case at.onlyText:
		return true
	case old.Kind() == tree.Number:
		return at.format != embedded.TOML || isFloat(old) == isFloat(want)
	case old.Bare() == want.Bare():
		return true
	case at.format == "" || at.format == embedded.YAML:
		return !needsQuotes(old.Text())
	}
	return false // The bare one is a placeholder, a date or an expression.
}

func isFloat(number *tree.Node) bool {
	return !strings.HasPrefix(number.Text(), "0x") && strings.ContainsAny(number.Text(), ".eEn")
}

// needsQuotes reports whether a word that can stand bare in YAML then means something
// else to some reader: no, 22:22, a date or a placeholder.
func needsQuotes(word string) bool {
	if word == "" || len(word) > len("false") && !strings.ContainsAny(word[:1], "+-.0123456789{") {
		return false
	}
	text, err := embedded.Render(tree.NewList(tree.NewString(word)), embedded.YAML)
	return err != nil || strings.HasPrefix(text, `- "`)
}

func (c *comparer) mappings(old, want *tree.Node, at scope) *change {
	if id, ok := kube.Identify(old); ok && at.strings > 0 && id.IsBuiltIn() {
		at.schema = schemaOf(id, old)
	}
	result := &change{kind: inMapping, old: old, new: want, at: at}
	seen := make(map[string]bool, want.Len())
	for _, child := range slices.Concat(want.Children(), old.Children()) {
		if seen[child.Key] {
			continue
		}
		seen[child.Key] = true
		if i, _ := old.Find(child.Key); i >= 0 && at.format == embedded.YAML && old.Child(i).BareKey != child.BareKey && needsQuotes(child.Key) {
			return &change{old: old, new: want, at: at}
		}
		if below := c.key(old, want, child.Key, at); below != nil {
			result.children = append(result.children, below)
		}
	}
	if len(result.children) == 0 {
		return nil
	}
	return result
}

// key compares what two mappings have under a key. Of several copies the last counts.
func (c *comparer) key(old, want *tree.Node, key string, parent scope) *change {
	olds, wants := copies(old, key), copies(want, key)
	if len(wants) > 1 && !slices.EqualFunc(olds, wants, tree.Equal) {
		c.sawRepeat = true
	}
	at := parent.below(key, last(olds))
	if key == "data" || key == "stringData" {
		at.secret = at.secret || old.Get("kind").Text() == "Secret" || want.Get("kind").Text() == "Secret"
	}
	for _, store := range c.stores {
		if store.Field == key && parent.key == resourceKey {
			at.isStore = true
			at.encoded = store.Base64
		}
	}
	result := c.compare(last(olds), last(wants), at)
	if result == nil {
		return nil
	}
	if len(olds) > 1 {
		result = &change{old: last(olds), new: last(wants), at: at, isRepeated: true}
	}
	result.step = problem.Key(key)
	return result
}

// resourceKey is the key in the scope of a resource's root. It is not UTF-8, so no real key equals it.
const resourceKey = "\xff"

func schemaOf(id kube.ID, resource *tree.Node) patch.Schema {
	schemas := kube.Schemas{ID: id}
	return schemas.At(selector.Root(resource, id.Layout(), nil))
}

func copies(mapping *tree.Node, key string) []*tree.Node {
	var values []*tree.Node
	for _, i := range mapping.FindAll(key) {
		values = append(values, mapping.Child(i).Value)
	}
	return values
}

func last(values []*tree.Node) *tree.Node {
	if len(values) == 0 {
		return nil
	}
	return values[len(values)-1]
}

func (c *change) isString() bool { return c.kind == inDocument || c.kind == inText }

// own returns the change without those inside strings, which get entries of their
// own. It is nil if nothing else is left.
func (c *change) own() *change {
	switch {
	case c == nil || c.isString():
		return nil
	case c.kind == whole:
		return c
	}
	rest := *c
	rest.children = nil
	for _, child := range c.children {
		if child = child.own(); child != nil {
			rest.children = append(rest.children, child)
		}
	}
	if len(rest.children) == 0 && (c.kind != inList || !c.items.isReordered()) {
		return nil
	}
	return &rest
}

// join puts two selectors together. Either may be empty.
func join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "." + second
}
