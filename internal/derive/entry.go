package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// entry is an entry of the config, without its target.
type entry struct {
	// at is the place that into selects. It is nil or the root for the whole resource.
	at *delta.Change
	// asText means that the entry says format: text.
	asText bool
	// kind is the entry's type, if it needs one.
	kind              string
	options           []string
	expect, mergeKeys []tree.Child
	// field is set, patch or replace, and body its value.
	field string
	body  *tree.Node
	// namesSecret means that one of its keys may be a piece of a Secret's value.
	namesSecret bool
}

// holdsSecret goes by the marks that spell puts on the values of an entry.
func (e entry) holdsSecret() bool {
	for at := e.at; at != nil; at = at.Parent {
		if at.Old.HasSecretKey() {
			return true
		}
	}
	return e.namesSecret || max(e.body.SecrecyWithin(), tree.NewMapping(e.expect...).SecrecyWithin()) > tree.Public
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

// origin puts the entries for a string at another path, where they can be tried on that string alone.
type origin struct {
	value *view.Node
	path  selector.Path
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

// selectorOf spells a path. A dot goes before one that YAML would take for a list.
func selectorOf(path selector.Path) string {
	text := path.Revealed().String()
	if strings.HasPrefix(text, "[") {
		return "." + text
	}
	return text
}

// printEntries returns each entry as an item of patches. The target is in YAML's flow style, and from may be nil.
func printEntries(target string, from *origin, entries []entry) ([]string, error) {
	texts := make([]string, len(entries))
	for i, e := range entries {
		into := pathTo(e.at, nil)
		if from != nil {
			into = slices.Concat(from.path, pathTo(e.at, from.value))
		}
		text, err := e.print(into)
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

// reading returns what the entry must say to read the last string on its way.
func (e entry) reading() selector.Reading {
	for at := e.at; at != nil; at = at.Parent {
		if at.Old.Kind() != tree.String {
			continue
		}
		reading := at.Old.Content().Needs
		switch {
		case e.asText:
			reading.Format = embedded.Text
		case at == e.at: // An edit of the text does not open it.
			reading.Format = ""
		}
		return reading
	}
	return selector.Reading{}
}

func (e entry) print(into selector.Path) (string, error) {
	var fields []tree.Child
	add := func(name string, value *tree.Node) {
		if value.Len() > 0 || value.Text() != "" || name == e.field {
			fields = append(fields, tree.Child{Key: name, Value: value})
		}
	}
	if len(into) > 0 {
		add("into", tree.NewString(selectorOf(into)))
	}
	reading := e.reading()
	add("format", tree.NewString(string(reading.Format)))
	if reading.Base64 {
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
	add(e.field, body)
	return embedded.Render(tree.NewMapping(fields...), embedded.YAML)
}

// hostSafe returns a field's value as a string of YAML where it must be one. kustomize
// decodes a config and encodes it again, which sorts keys, drops nulls and respells scalars.
func hostSafe(value *tree.Node, always bool) (*tree.Node, error) {
	isFragile := func(child tree.Child) bool { return isRespelled(child.Value) }
	if value.Len() == 0 || !always && !slices.ContainsFunc(value.Children(), isFragile) {
		return value, nil
	}
	text, err := embedded.Render(value, embedded.YAML)
	return tree.NewString(text), err
}

var smallInteger = lazy.Regexp(`^(0|-?[1-9]\d{0,14})$`)

// plainlyTyped fits the strings that every YAML writer puts in quotes.
var plainlyTyped = lazy.Regexp(`^(true|false|\d{1,15}(\.\d+)?|\{.*)$`)

func isRespelled(value *tree.Node) bool {
	switch {
	case value.Tag() != "" || value.Kind() == tree.Null || value.Kind() == tree.Mapping:
		return true
	case value.Kind() == tree.Number:
		return !smallInteger().MatchString(value.Text())
	case value.Kind() == tree.String:
		return value.Bare() || delta.QuotesMatter(value.Text()) && !plainlyTyped().MatchString(value.Text())
	}
	return slices.ContainsFunc(value.Children(), func(item tree.Child) bool { return isRespelled(item.Value) })
}

// spell returns a value as an entry is to spell it, with a mark if it is secret.
func spell(n *view.Node) *tree.Node {
	value := n.Value()
	if n.Stored().Kind() != n.Kind() {
		value = n.Stored() // A block that stands once is written as itself, and not as a list of one.
	}
	return respell(value, delta.TraitsAt(n)).WithSecrecy(secrecyOf(n))
}

// secrecyOf lets a config set the labels of a Secret, by which anyone may list it.
func secrecyOf(n *view.Node) tree.Secrecy {
	isLabel := n.Within() == nil && n.Secrecy() > tree.Public && n.Path().HasPrefix(selector.KeyPath("metadata", "labels"))
	if isLabel && n.Stored().SecrecyWithin() == tree.Public {
		return tree.Public
	}
	return n.SecrecyWithin()
}

// respell makes a value bare only where that means something, and keeps the last copy of each key.
func respell(value *tree.Node, traits embedded.Traits) *tree.Node {
	spec := tree.Spec{Kind: value.Kind(), Text: value.Text(), Tag: value.Tag()}
	switch {
	case spec.Kind == tree.Null:
		spec.Text = "null"
	case spec.Kind != tree.String:
	case traits.OnlyText && smallInteger().MatchString(spec.Text):
		spec.Kind = tree.Number
	case traits.OnlyText && (spec.Text == "true" || spec.Text == "false"):
		spec.Kind = tree.Bool
	case !traits.OnlyText && value.Bare():
		spec.Bare = delta.QuotesMatter(spec.Text) && !strings.HasPrefix(spec.Text, "{")
	}
	for i, child := range value.All() {
		if spec.Kind == tree.List || slices.Max(value.FindAll(child.Key)) == i {
			spec.Children = append(spec.Children, tree.Child{Key: child.Key, BareKey: child.BareKey && traits.TypedWords, Value: respell(child.Value, traits)})
		}
	}
	return tree.New(spec)
}

// spellNew returns what takes the place of a change's old value.
func spellNew(c *delta.Change) *tree.Node {
	// One value over several is an error, and a list of one is not.
	if c.Old.Kind() == tree.List && c.New.Item(0) != nil && c.New.Stored().Kind() != tree.List {
		return tree.NewList(spell(c.New))
	}
	return spell(c.New)
}

// spellKey returns the entry of a patch that puts a value under the key of a change.
func spellKey(c *delta.Change, value *tree.Node) tree.Child {
	if c.New == nil || c.New.IsStore() {
		return tree.Child{Key: c.Step().Key, Value: value}
	}
	isBare := c.New.Parent().Value().Child(c.New.Index()).BareKey && delta.TraitsAt(c.New).TypedWords
	return tree.Child{Key: c.New.Key(), BareKey: isBare, Value: value}
}

func setPath(mapping *tree.Node, keys []string, value *tree.Node) *tree.Node {
	if len(keys) == 0 {
		return value
	}
	return mapping.Set(keys[0], setPath(mapping.Get(keys[0]), keys[1:], value))
}
