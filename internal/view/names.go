package view

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
)

// usualFields are those by which people name items, the likeliest first.
var usualFields = [][]string{
	{"name"}, {"job_name"}, {"@"}, {"@name"}, {"@id"}, {"Name"}, {"metadata", "name"},
	{"alert"}, {"record"}, {"title"}, {"id"}, {"uid"}, {"refId"}, {"key"},
}

// likelyKeys often name an item too, also further down in it.
var likelyKeys = []string{
	"name", "id", "key", "link", "url", "path", "mountPath", "host", "text", "receiver", "target_label", "version", "@type", "Match", "Tag",
}

// labelKeys hold the label of a block, or the name of an XML element.
var labelKeys = []string{"@", "Name", "@name", "@id"}

// isLabelledBlock reports whether a name that may stand several times holds one block with a label.
// Such a block goes by its label, so that a path stays right when upstream adds another.
func isLabelledBlock(value *tree.Node) bool {
	return value.Repeatable() && slices.ContainsFunc(labelKeys, func(key string) bool { return value.Get(key).Text() != "" })
}

// longestName is the length of the longest value that names an item.
const longestName = 120

// NameIn returns the text of an item's field, or "" if that is unfit for a name. With
// no keys it is the item's own text. The result may be secret, and so is not for showing.
func NameIn(item *tree.Node, keys []string) string {
	value := item.Get(keys...)
	text := value.Text()
	if value.Kind() == tree.Null || value.Kind() == tree.Bool || len(text) > longestName || strings.Contains(text, "\n") {
		return ""
	}
	return text
}

// FlagOf returns the part of a text such as --flag=value before the =, or "".
func FlagOf(text string) string {
	name, value, found := strings.Cut(text, "=")
	isPadding := strings.Trim(value, "=") == "" && !strings.HasPrefix(name, "-")
	if !found || isPadding || len(name) > longestName || strings.ContainsAny(name, " {[\"") || strings.Contains(text, "\n") {
		return ""
	}
	return name
}

// NameField returns the usual field that at least half of a list's items have, or nil.
// It serves to pair the items of two versions, also in a Secret.
func (n *Node) NameField() []string {
	list := n.list()
	for _, keys := range n.usualFields() {
		having := 0
		for _, item := range list.All() {
			if NameIn(item.Value, keys) != "" {
				having++
			}
		}
		if having > 0 && 2*having >= list.Len() {
			return keys
		}
	}
	return nil
}

// usualFields adds the field by which Kubernetes merges the list. That comes first,
// unless it is a port's number, which changes more often than the port's name.
func (n *Node) usualFields() [][]string {
	if n.Schema() == nil {
		return usualFields
	}
	switch key, ok := n.Schema().ListKey(); {
	case !ok || len(key.Fields) != 1 || slices.Equal(key.Fields[0], usualFields[0]):
		return usualFields
	case key.Further == "protocol":
		return slices.Concat(usualFields[:1], key.Fields, usualFields[1:])
	default:
		return slices.Concat(key.Fields, usualFields)
	}
}

// Names yields the steps that select this item and no other of its list, the best
// first. There are none for an item in a Secret, whose fields are values.
func (n *Node) Names() iter.Seq[selector.Step] {
	return func(yield func(selector.Step) bool) {
		if n.role != item || max(n.parent.Secrecy(), n.stored.Secrecy()) > tree.Public {
			return
		}
		for match := range n.candidates() {
			isUnique := len(n.parent.indexesOf(match)) == 1
			if isUnique && !slices.ContainsFunc(match, n.mustNotName) && !yield(selector.ItemStep(n.index, match...)) {
				return
			}
		}
	}
}

// mustNotName reports whether a field of the item is secret or is a document.
func (n *Node) mustNotName(field selector.Field) bool {
	at := n
	for _, key := range field.Keys {
		at = at.Get(key)
	}
	if at == nil || at.Secrecy() > tree.Public {
		return true
	}
	isJSON := strings.ContainsAny(field.Value, "{[") && json.Valid([]byte(field.Value))
	return isJSON || !field.IsFlag && (at.Content().Encoded || at.SecrecyWithin() > tree.Public)
}

// candidates yields what might name the item, the best first: the usual fields, a usual
// one with a second, the likely ones, those that tell all items apart, and any other.
func (n *Node) candidates() iter.Seq[[]selector.Field] {
	return func(yield func([]selector.Field) bool) {
		if n.stored.Kind() != tree.Mapping {
			if flag := FlagOf(n.stored.Text()); flag != "" && !yield([]selector.Field{{Value: flag, IsFlag: true}}) {
				return
			}
			if text := NameIn(n.stored, nil); text != "" {
				yield([]selector.Field{{Value: text}})
			}
			return
		}
		var usual []selector.Field
		for _, keys := range n.parent.usualFields() {
			if text := NameIn(n.stored, keys); text != "" {
				usual = append(usual, selector.Field{Keys: keys, Value: text})
				if !yield(usual[len(usual)-1:]) {
					return
				}
			}
		}
		for _, match := range n.unusualCandidates(usual) {
			if !yield(match) {
				return
			}
		}
	}
}

func (n *Node) unusualCandidates(usual []selector.Field) [][]selector.Field {
	var double, likely, distinct, other [][]selector.Field
	for _, field := range fieldsOf(n.stored) {
		switch match := []selector.Field{field}; {
		case isLikely(field.Keys):
			likely = append(likely, match)
		case len(n.parent.indexBy(match)) == n.parent.list().Len():
			distinct = append(distinct, match)
		default:
			other = append(other, match)
		}
		if len(usual) > 0 && !slices.Equal(usual[0].Keys, field.Keys) {
			double = append(double, []selector.Field{usual[0], field})
		}
	}
	return slices.Concat(double, likely, distinct, other)
}

func isLikely(keys []string) bool { return slices.Contains(likelyKeys, keys[len(keys)-1]) }

var word = lazy.Regexp(`^[\pL/_][-\pL\d/_.:]*$`)

// fieldsOf returns the first few fields of an item: the likely ones, then words, and
// then numbers and sentences. Within each, those nearest to its root come first.
func fieldsOf(item *tree.Node) []selector.Field {
	const most, deepest = 16, 3
	var likely, words, others []selector.Field
	level := [][]string{nil}
	for range deepest {
		var below [][]string
		for _, parent := range level {
			for _, child := range item.Get(parent...).All() {
				keys := append(slices.Clip(parent), child.Key)
				switch field := (selector.Field{Keys: keys, Value: NameIn(child.Value, nil)}); {
				case child.Key == "data" || child.Key == "stringData" || patch.IsDirective(child.Key): // The item may be a Secret.
				case child.Value.Kind() == tree.Mapping:
					below = append(below, keys)
				case field.Value == "":
				case isLikely(keys):
					likely = append(likely, field)
				case child.Value.Kind() == tree.String && word().MatchString(field.Value):
					words = append(words, field)
				default:
					others = append(others, field)
				}
			}
		}
		level = below
	}
	fields := slices.Concat(likely, words, others)
	return fields[:min(len(fields), most)]
}

// names has, for each set of fields that was asked for, the indexes of a list's items by their texts.
type names map[string]map[string][]int

// Each set of fields that is tried costs a pass over the list. So for a list
// of more than longList items, at most mostNames are tried.
const (
	longList  = 200
	mostNames = 200
)

// indexesOf returns the indexes of the items that a filter with these fields selects.
func (n *Node) indexesOf(match []selector.Field) []int {
	var name string
	for _, field := range match {
		name += field.Value + "\x00"
	}
	return n.indexBy(match)[name]
}

func (n *Node) indexBy(match []selector.Field) map[string][]int {
	var id string
	for _, field := range match {
		id += strings.Join(field.Keys, "\x00") + "\x01" + strconv.Itoa(len(field.Keys)) + strconv.FormatBool(field.IsFlag)
	}
	if n.names == nil {
		n.names = names{}
	}
	if n.names[id] != nil || len(n.names) >= mostNames && n.list().Len() > longList {
		return n.names[id]
	}
	index := map[string][]int{}
	for i, item := range n.list().All() {
		if lacks(item.Value, match[len(match)-1]) {
			continue
		}
		for _, name := range namesOf(item.Value, match) {
			index[name] = append(index[name], i)
		}
	}
	n.names[id] = index
	return index
}

// lacks is a quick test for the many items that do not have a field at all.
func lacks(item *tree.Node, field selector.Field) bool {
	return item.Kind() == tree.Mapping && !item.Repeatable() && len(field.Keys) > 0 && item.Get(field.Keys[0]) == nil
}

// namesOf returns each name under which a filter with these fields finds an item.
// There are several if a field is a directive that stands several times.
func namesOf(item *tree.Node, match []selector.Field) []string {
	if len(match) == 0 {
		return []string{""}
	}
	var all []string
	rests := namesOf(item, match[1:])
	for _, text := range match[0].TextsIn(item) {
		for _, rest := range rests {
			all = append(all, text+"\x00"+rest)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
