package selector

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Miss is the branch of a walk that got furthest without finding anything. It
// is worded only on demand, since most misses are no error.
type Miss struct {
	// Unparsed tells of each string that the selector names without a wildcard, and
	// that was passed over because it does not parse.
	Unparsed problem.List

	steps int
	word  func() *problem.Error
}

// Keep takes over the other miss if it got further.
func (m *Miss) Keep(other Miss) {
	m.Unparsed = append(m.Unparsed, other.Unparsed...)
	if other.steps > m.steps {
		m.steps = other.steps
		m.word = other.word
	}
}

// Steps counts the steps up to the one that found nothing.
func (m Miss) Steps() int { return m.steps }

// LacksOnlyEnd reports whether the selector found all but the thing that it ends
// with, as it does after that thing was removed. With its last item, a name that
// may stand several times goes too.
func (s Selector) LacksOnlyEnd(m Miss) bool {
	return m.steps > 0 && !slices.ContainsFunc(s.steps[min(m.steps, len(s.steps)):], func(s step) bool { return s.kind != filterStep })
}

// Err says where the walk stopped, and what is there.
func (m Miss) Err() *problem.Error {
	if m.word == nil {
		return problem.New("the selector finds nothing")
	}
	return m.word()
}

func (p *Place) mappings() []*tree.Node {
	var all []*tree.Node
	for _, store := range p.stores() {
		all = append(all, store.node)
	}
	return all
}

func (p *Place) keys() []string {
	var keys []string
	for _, mapping := range p.mappings() {
		keys = append(keys, mapping.Keys()...)
	}
	return keys
}

func (w *walk) noKey(p *Place, i int) *problem.Error {
	key := w.steps[i].text
	err := problem.NoKey(key, problem.Key, p.mappings()...)
	_, isStore := p.store()
	if rest, allKeys := (Selector{w.steps[i:]}).Keys(); allKeys && len(rest) > 1 && !strings.Contains(key, ".") &&
		(p.IsImplicit(nil) || isStore && len(rest) == 2) {
		return p.fail(err.Hint("if the dots are part of the key, write %s", problem.Key(strings.Join(rest, "."))))
	}
	switch _, near := problem.Nearest(key, p.keys()); {
	case near && !isStoreName(p, key):
	case w.Create == CreateLast && i < len(w.steps)-1:
		err = err.Hint("set creates only the last key of a selector; options.create makes the others too")
	case w.Create == CreateImplicit && w.OpenEnd && (isStore || isStoreName(p, key)):
		err = err.Hint("if it is to be made, set options.create")
	}
	return p.fail(err)
}

// isStoreName reports whether a key of p would be a mapping of files.
func isStoreName(p *Place, key string) bool {
	return p.IsRoot() && slices.ContainsFunc(p.layout.Stores, func(store Store) bool { return store.Field == key })
}

// nowhere words a miss of the step after a ** that started at p.
func nowhere(p *Place, s *step) *problem.Error {
	err := problem.New("nothing at any depth matches %s", s.spell())
	var keys []string
	var collect func(*tree.Node)
	collect = func(node *tree.Node) {
		for _, child := range node.All() {
			collect(child.Value)
			if node.Kind() == tree.Mapping {
				keys = append(keys, child.Key)
			}
		}
	}
	collect(p.node)
	if ranked, near := problem.Nearest(s.text, keys); near && s.kind == keyStep {
		err = err.Hint("%s", problem.Either("did you mean "+problem.Key(ranked[0])+"?", "")) // Deep in a Secret, a key can be a value.
	} else if !p.InString() {
		err = err.Hint("** opens no string, so name the string before it, as in data.[app.json].**")
	}
	return p.fail(err)
}

// dottedKey returns an error if step i and some after it spell a key of p that
// has dots in it.
func (w *walk) dottedKey(p *Place, i int) error {
	key, longest := w.steps[i].text, 0
	for end := i + 1; end < len(w.steps) && w.steps[end].kind == keyStep; end++ {
		key += "." + w.steps[end].text
		if slices.ContainsFunc(p.mappings(), func(mapping *tree.Node) bool { return mapping.Get(key) != nil }) {
			longest = end
		}
	}
	if longest == 0 {
		return nil
	}
	keys, _ := Selector{w.steps[i : longest+1]}.Keys()
	right := slices.Concat(w.steps[:i], []step{{text: strings.Join(keys, ".")}}, w.steps[longest+1:])
	lead := ""
	if i == 0 {
		lead = "." // YAML would take a leading bracket for a list.
	}
	return p.fail(problem.New("there is no key %s, and the key %s needs brackets for its dots",
		problem.Key(keys[0]), strings.Join(keys, ".")).Hint("write %s%s", lead, spell(right)))
}

// noDocument words a string that does not open.
func noDocument(p *Place, cause *problem.Error) *problem.Error {
	if cause.Class != problem.NoDocument || p.base64 {
		return cause
	}
	if encoded, err := embedded.Decode(p.node.Text()); err == nil && len(encoded.Text()) > 3 && embedded.CheckText(encoded.Text()) == nil {
		return cause.Hint("it looks like base64, for which give encoding: base64")
	}
	return cause
}

func noChildren(p *Place, s *step) *problem.Error {
	return p.fail(problem.New("this is %s, so it has no %s", p.node.Kind(), s.spell()))
}

func (p *Place) describeList() string {
	if doc := p.Document(); doc != nil && doc.Documents() > 1 {
		return "the string holds " + problem.Count(p.node.Len(), "YAML document")
	}
	return "this is a list of " + problem.Count(p.node.AsList().Len(), "item")
}

func noItem(p *Place, s *step) *problem.Error {
	if _, isIndex := s.index(); isIndex {
		return p.fail(problem.New("%s, so it has no index %s", p.describeList(), s.text))
	}
	err := problem.New("%s, so it has no key %s", p.describeList(), s.spell())
	example := problem.Plain("[name=web]")
	if p.node.Len() > 0 && p.node.Child(0).Value.Kind() == tree.Mapping && p.node.Child(0).Value.Len() > 0 {
		item := p.node.Child(0).Value
		for _, field := range []string{"name", "kind", item.Child(0).Key} {
			if value := item.Get(field); value != nil && value.Kind().IsScalar() {
				example = (&filter{field: []step{{text: field}}, value: problem.Shorten(value.Text())}).spell()
				break
			}
		}
	}
	return p.fail(err.Hint("pick an item by its index, with a filter such as %s, or all with *", example))
}

func noMatch(p *Place, s *step) *problem.Error {
	kind := p.node.Kind()
	switch {
	case kind.IsScalar() && len(p.keys()) == 0:
		return noChildren(p, s)
	case s.kind == filterStep && kind == tree.List:
		return s.filter.noMatch(p, p.all())
	case s.kind == filterStep:
		return p.fail(problem.New("this is a mapping, and the filter %s picks items of a list", s.spell()).
			Hint("%s", problem.KeyChoices(s.filter.value, problem.Key, p.mappings()...)).
			Hint("to test the mapping itself, write [?%s]", s.filter.condition()))
	case s.kind == patternStep && kind == tree.List:
		return noItem(p, s)
	case s.kind == patternStep:
		return p.fail(problem.New("no key fits %s", s.spell()).
			Hint("%s", problem.KeyChoices(strings.Join(s.pattern, ""), problem.Key, p.mappings()...)))
	}
	return p.fail(problem.New("this is %s with nothing in it, so * finds nothing", kind))
}

// noMatch words why none of the values at p, its items or itself, meets the filter.
func (f *filter) noMatch(p *Place, tested []*Place) *problem.Error {
	var texts []string
	for _, place := range tested {
		found, _ := f.textsAt(place) // The walk has met any error already.
		texts = append(texts, found...)
	}
	err := problem.New("no item has %s", f.condition())
	field := f.spellField().Words(tree.Public) // Only for the hint that a Secret's message leaves out.
	lead := "the items have " + field
	switch {
	case f.self:
		err = problem.New("the condition %s does not hold", f.spell())
		lead = "it has"
	case len(f.field) == 0 && f.operator() == "=":
		err = problem.New("no item is %s", problem.Quoted(f.value))
		lead = "the items are"
	case len(f.field) == 0:
		err = problem.New("no item fits %s", f.spell())
		lead = "the items are"
	}
	switch {
	case len(tested) == 0:
		return p.fail(err.Hint("the list is empty"))
	case len(texts) == 0 && len(f.field) > 0:
		return p.fail(f.explainField(err, tested))
	}
	wanted := f.value
	if f.operator() != "=" {
		wanted = "" // Nearness says nothing about a pattern, or about what is to differ.
	}
	choices := problem.Choices(wanted, texts, lead, nil)
	if rest, near := strings.CutPrefix(choices, "did you mean "); near && len(f.field) > 0 {
		choices = "did you mean " + field + "=" + rest
	}
	return p.fail(err.Hint("%s", problem.Either(choices, "")))
}

// explainField says why the filter's field finds no text in any of the tested values.
func (f *filter) explainField(err *problem.Error, tested []*Place) *problem.Error {
	var mappings []*tree.Node
	for _, place := range tested {
		found, _, _ := place.Look(Selector{f.field}, Options{Closed: true})
		if len(found) > 0 {
			return f.deeper(err, found[0].node)
		}
		if place.node.Kind() == tree.Mapping {
			mappings = append(mappings, place.node)
		}
	}
	if items := (filter{field: f.field, value: f.value, isRegex: f.isRegex, negated: f.negated}); f.self && tested[0].node.Kind() == tree.List {
		return err.Hint("this is a list; to pick its items, write %s", items.spell())
	}
	if len(f.field) > 1 && slices.ContainsFunc(mappings, func(m *tree.Node) bool { return m.Get(f.field[0].text) != nil }) {
		return err.Hint("%s finds nothing there", f.spellField())
	}
	if f.self {
		return err.Hint("it has no such field").Hint("%s", problem.KeyChoices(f.field[0].text, problem.Key, mappings...))
	}
	choices := problem.KeyChoices(f.field[0].text, problem.Key, mappings...)
	theirs := func(secrecy tree.Secrecy) string {
		return strings.Replace(choices.Words(secrecy), "the keys", "their keys", 1)
	}
	return err.Hint("no item has that field at all").Hint("%s", problem.Either(theirs(tree.Public), theirs(tree.SecretValues)))
}

// deeper suggests a filter that looks into the list or mapping which the field finds.
func (f *filter) deeper(err *problem.Error, found *tree.Node) *problem.Error {
	suggested := *f
	suggested.field = append(slices.Clip(f.field), step{kind: allStep})
	if found.Kind() == tree.List {
		return err.Hint("%s is a list, and a filter compares text; to look at each of its items, write %s", f.spellField(), suggested.spell())
	}
	return err.Hint("%s is a mapping, and a filter compares text; name one of its keys, or look at all with %s", f.spellField(), suggested.spell()).
		Hint("%s", problem.KeyChoices("", problem.Key, found))
}
