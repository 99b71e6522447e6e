package derive

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
)

// field is the keys that lead from an item to a scalar in it.
type field []string

// usualFields are those by which people name items, the likeliest first.
var usualFields = []field{
	{"name"}, {"job_name"}, {"@"}, {"@name"}, {"@id"}, {"Name"}, {"metadata", "name"},
	{"alert"}, {"record"}, {"title"}, {"id"}, {"uid"}, {"refId"}, {"key"},
}

// likelyKeys often name an item too, also further down in it.
var likelyKeys = []string{
	"name", "id", "key", "link", "url", "path", "mountPath", "host", "text", "receiver", "target_label", "version", "@type", "Match", "Tag",
}

// longestName is the length of the longest value that names an item.
const longestName = 120

func (f field) String() string {
	steps := make([]string, len(f))
	for i, key := range f {
		steps[i] = problem.Key(key)
		// At its ends, such a key would read as a part of a filter's operator.
		if steps[i] == key && strings.Trim(key, "?!~") != key {
			steps[i] = `"` + key + `"`
		}
	}
	return strings.Join(steps, ".")
}

// textIn returns the field's value in an item, or "" if that is unfit for a name.
func (f field) textIn(item *tree.Node) string {
	if len(f) > 0 && item.Kind() != tree.Mapping {
		return ""
	}
	value := item.Get(f...)
	text := value.Text()
	if value.Kind() == tree.Null || value.Kind() == tree.Bool || len(text) > longestName || strings.Contains(text, "\n") || kube.CarriesSecret(value) {
		return ""
	}
	return text
}

// condition spells the test that an item has its own value of the field.
func (f field) condition(item *tree.Node) string {
	value := f.textIn(item)
	if strings.ContainsAny(value, `]"`) || strings.ContainsFunc(value, unicode.IsControl) {
		quoted, _ := json.Marshal(value) // A string always encodes.
		value = string(quoted)
	}
	return f.String() + "=" + value
}

// key is the fields that together name an item. With none, the item is its own name.
type key []field

func (k key) String() string {
	names := make([]string, len(k))
	for i, f := range k {
		names[i] = f.String()
	}
	return strings.Join(names, ", ")
}

// textIn returns an item's name, or "" if it lacks one of the fields.
func (k key) textIn(item *tree.Node) string {
	if len(k) == 0 {
		return strconv.FormatUint(tree.Hash(item), 36)
	}
	texts := make([]string, len(k))
	for i, f := range k {
		if texts[i] = f.textIn(item); texts[i] == "" {
			return ""
		}
	}
	return strings.Join(texts, "\n")
}

// nameOf returns as much of an item as names it in a patch.
func (k key) nameOf(item *tree.Node) *tree.Node {
	if len(k) == 0 {
		return item
	}
	name := tree.NewMapping()
	for _, f := range k {
		name = setPath(name, f, item.Get(f...))
	}
	return name
}

func setPath(mapping *tree.Node, keys []string, value *tree.Node) *tree.Node {
	if len(keys) == 0 {
		return value
	}
	return mapping.Set(keys[0], setPath(mapping.Get(keys[0]), keys[1:], value))
}

// filter spells the step that selects an item by the key.
func (k key) filter(item *tree.Node) string {
	step := "[" + k[0].condition(item) + "]"
	for _, f := range k[1:] {
		step += "[?" + f.condition(item) + "]"
	}
	return step
}

// counts has how often each name stands in the two versions of a list.
type counts struct{ old, new map[string]int }

func (l *items) countBy(name func(*tree.Node) string) *counts {
	count := func(all []*tree.Node) map[string]int {
		times := make(map[string]int, len(all))
		for _, item := range all {
			times[name(item)]++
		}
		return times
	}
	return &counts{count(l.old), count(l.new)}
}

// mostKeys bounds the keys that are tried for a list, each of which costs a pass over it.
const mostKeys = 200

func (l *items) count(k key) *counts {
	id := strconv.Itoa(len(k)) + k.String()
	if l.counts[id] == nil {
		if len(l.counts) >= mostKeys {
			return &counts{}
		}
		l.counts[id] = l.countBy(k.textIn)
	}
	return l.counts[id]
}

// isDistinct reports whether each old item has a name of its own.
func (l *items) isDistinct(k key) bool {
	names := l.count(k).old
	return len(names) == len(l.old) && names[""] == 0
}

// builtInKey returns the field by which Kubernetes merges a list, or nil.
func builtInKey(schema patch.Schema) field {
	if schema != nil {
		if k, ok := schema.ListKey(); ok && len(k.Fields) == 1 {
			return k.Fields[0]
		}
	}
	return nil
}

// usualField returns the usual field that most items have, or nil.
func (l *items) usualField(schema patch.Schema) field {
	if f := builtInKey(schema); f != nil {
		return f
	}
	all := slices.Concat(l.old, l.new)
	for _, f := range usualFields {
		having := 0
		for _, item := range all {
			if f.textIn(item) != "" {
				having++
			}
		}
		if having > 0 && 2*having >= len(all) {
			return f
		}
	}
	return nil
}

// keysFor returns the keys that might name an item, the best first: the usual fields,
// a usual one with a second, the likely ones, those that tell all items apart, and any other.
func (l *items) keysFor(item *tree.Node) []key {
	var usual, double, likely, distinct, other []key
	for _, f := range slices.Concat([]field{l.usual}, usualFields) {
		if f != nil && f.textIn(item) != "" {
			usual = append(usual, key{f})
		}
	}
	for _, f := range fieldsOf(item) {
		switch {
		case f.isLikely():
			likely = append(likely, key{f})
		case l.isDistinct(key{f}):
			distinct = append(distinct, key{f})
		default:
			other = append(other, key{f})
		}
		if len(usual) > 0 && !slices.Equal(usual[0][0], f) {
			double = append(double, key{usual[0][0], f})
		}
	}
	return slices.Concat(usual, double, likely, distinct, other)
}

func (f field) isLikely() bool { return slices.Contains(likelyKeys, f[len(f)-1]) }

// fieldsOf returns the first few fields of an item: the likely ones, then words, and
// then numbers and sentences. Within each, those nearest to its root come first.
func fieldsOf(item *tree.Node) []field {
	const most, deepest = 16, 3
	var likely, words, others []field
	level := []field{nil}
	for range deepest {
		var below []field
		for _, parent := range level {
			for _, child := range item.Get(parent...).All() {
				f := append(slices.Clip(parent), child.Key)
				switch text := f.textIn(item); {
				case child.Key == "data" || child.Key == "stringData" || patch.IsDirective(child.Key): // The item may be a Secret.
				case child.Value.Kind() == tree.Mapping:
					below = append(below, f)
				case text == "":
				case f.isLikely():
					likely = append(likely, f)
				case child.Value.Kind() == tree.String && word.MatchString(text):
					words = append(words, f)
				default:
					others = append(others, f)
				}
			}
		}
		level = below
	}
	fields := slices.Concat(likely, words, others)
	return fields[:min(len(fields), most)]
}

var word = regexp.MustCompile(`^[\pL/_][-\pL\d/_.:]*$`)

// step returns the selector's step to the old item i, which is to become want.
// It prefers a name that stays, so that the entry also fits its own result.
func (l *items) step(i int, want *tree.Node) (step string, byIndex bool) {
	item := l.old[i]
	keys := []key{{nil}}
	if item.Kind() == tree.Mapping {
		keys = l.keysFor(item)
	}
	for _, mustStay := range []bool{true, false} {
		for _, k := range keys {
			name := k.textIn(item)
			if name != "" && l.count(k).old[name] == 1 && (!mustStay || name == k.textIn(want)) {
				return k.filter(item), false
			}
		}
	}
	return strconv.Itoa(i), true
}

// shortName returns the least that tells a new item from all others, for $setElementOrder.
func (l *items) shortName(item *tree.Node) *tree.Node {
	if item.Kind() == tree.Mapping {
		for _, k := range l.keysFor(item) {
			if l.count(k).new[k.textIn(item)] == 1 {
				return k.nameOf(item)
			}
		}
	}
	return item
}
