package selector

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Err says where the walk stopped, and what is there.
func (m Miss) Err() *problem.Error {
	if m.place == nil {
		return problem.New("the selector finds nothing")
	}
	if m.why == noDocument {
		return m.noDocument() // Its cause has the path already.
	}
	return m.place.fail(m.words(m.place, &m.steps[m.taken]))
}

func (m Miss) words(p *Place, s *step) *problem.Error {
	switch m.why {
	case noKey:
		return m.noKey(p, s.text)
	case noItem:
		return lacksItem(p, s)
	case noChildren:
		return lacksChildren(p, s)
	case failsFilter:
		return m.failsFilter(s.filter, []*Place{p})
	case atNoDepth:
		return m.atNoDepth(p, s)
	default:
		return m.noMatch(p, s)
	}
}

// meant returns the one of the names that may be what wanted stands for, or "".
func (m Miss) meant(wanted string, names []string) string {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return m.oldNames[name] })
	if ranked, near := problem.Nearest(wanted, names); near {
		return ranked[0]
	}
	return ""
}

// keyChoices words the keys of some mappings. A message about a
// Secret leaves out those that may be pieces of a value.
func (m Miss) keyChoices(wanted string, mappings ...*tree.Node) problem.Text {
	var all, sure []string
	for _, mapping := range mappings {
		for _, child := range mapping.All() {
			all = append(all, child.Key)
			if !problem.IsStrayKey(mapping, child) {
				sure = append(sure, child.Key)
			}
		}
	}
	choices := func(keys []string, lead string) string {
		if m.oldNames != nil {
			return problem.Choices(m.meant(wanted, keys), keys, lead, problem.Key)
		}
		return problem.Choices(wanted, keys, lead, problem.Key)
	}
	if len(sure) == len(all) {
		return problem.Plain(choices(all, "the keys are"))
	}
	return problem.Either(choices(all, "the keys are"), choices(sure, "the keys with values are"))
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

func (m Miss) noKey(p *Place, key string) *problem.Error {
	choices := m.keyChoices(key, p.mappings()...)
	if choices.IsZero() {
		choices = problem.Fixed("it is empty here")
	}
	err := problem.New("there is no key %s", problem.Shorten(KeyStep(key).String())).Hint("%s", choices)
	_, isStore := p.store()
	if rest, allKeys := (Selector{m.steps[m.taken:]}).Keys(); allKeys && len(rest) > 1 && !strings.Contains(key, ".") &&
		(p.IsImplicit(nil) || isStore && len(rest) == 2) {
		return err.Hint("if the dots are part of the key, write %s", KeyStep(strings.Join(rest, ".")))
	}
	switch {
	case m.meant(key, p.keys()) != "" && !isStoreName(p, key):
	case m.options.Create == CreateLast && m.Steps() < len(m.steps):
		err = err.Hint("set creates only the last key of a selector; options.create makes the others too")
	case m.options.Create == CreateImplicit && m.options.OpenEnd && (isStore || isStoreName(p, key)):
		err = err.Hint("if it is to be made, set options.create")
	}
	return err
}

// isStoreName reports whether a key of p would be a mapping of files.
func isStoreName(p *Place, key string) bool {
	return p.IsRoot() && slices.ContainsFunc(p.layout.Stores, func(store Store) bool { return store.Field == key })
}

func (m Miss) atNoDepth(p *Place, s *step) *problem.Error {
	err := problem.New("nothing at any depth matches %s", s.spell())
	if meant := m.meant(s.text, keysBelow(p.node)); meant != "" && s.kind == keyStep {
		// Deep in a Secret, a key can be a value.
		return err.Hint("%s", problem.Either("did you mean "+KeyStep(meant).String()+"?", ""))
	}
	if !p.InString() {
		return err.Hint("** opens no string, so name the string before it, as in data.[app.json].**")
	}
	return err
}

// keysBelow returns the keys at every depth, the deepest first.
func keysBelow(node *tree.Node) []string {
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
	collect(node)
	return keys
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
		KeyStep(keys[0]), strings.Join(keys, ".")).Hint("write %s%s", lead, spell(right)))
}

func (m Miss) noDocument() *problem.Error {
	p, cause := m.place, m.cause
	if cause.Class != problem.NoDocument || p.base64 {
		return cause
	}
	if encoded, err := embedded.Decode(p.node.Text()); err == nil && len(encoded.Text()) > 3 && embedded.CheckText(encoded.Text()) == nil {
		return cause.Hint("it looks like base64, for which give encoding: base64")
	}
	return cause
}

func lacksChildren(p *Place, s *step) *problem.Error {
	return problem.New("this is %s, so it has no %s", p.node.Kind(), s.spell())
}

func (p *Place) describeList() string {
	if doc := p.Document(); doc != nil && doc.Documents() > 1 {
		return "the string holds " + problem.Count(p.node.Len(), "YAML document")
	}
	return "this is a list of " + problem.Count(p.node.AsList().Len(), "item")
}

func lacksItem(p *Place, s *step) *problem.Error {
	if _, isIndex := s.index(); isIndex {
		return problem.New("%s, so it has no index %s", p.describeList(), s.text)
	}
	err := problem.New("%s, so it has no key %s", p.describeList(), s.spell())
	example := problem.Plain("[name=web]")
	if p.node.Len() > 0 && p.node.Child(0).Value.Kind() == tree.Mapping && p.node.Child(0).Value.Len() > 0 {
		item := p.node.Child(0).Value
		for _, field := range []string{"name", "kind", item.Child(0).Key} {
			if value := item.Get(field); value != nil && value.Kind().IsScalar() {
				example = Path{ItemStep(0, Field{Keys: []string{field}, Value: problem.Shorten(value.Text())})}.Text()
				if field == item.Child(0).Key && problem.IsStrayKey(item, item.Child(0)) {
					example = problem.Either(example.Words(tree.Public), "[name=web]")
				}
				break
			}
		}
	}
	return err.Hint("pick an item by its index, with a filter such as %s, or all with *", example)
}

func (m Miss) noMatch(p *Place, s *step) *problem.Error {
	kind := p.node.Kind()
	switch {
	case kind.IsScalar() && len(p.keys()) == 0:
		return lacksChildren(p, s)
	case s.kind == filterStep && kind == tree.List:
		return m.failsFilter(s.filter, p.all())
	case s.kind == filterStep:
		return problem.New("this is a mapping, and the filter %s picks items of a list", s.spell()).
			Hint("%s", m.keyChoices(s.filter.value, p.mappings()...)).
			Hint("to test the mapping itself, write [?%s]", s.filter.condition())
	case s.kind == patternStep && kind == tree.List:
		return lacksItem(p, s)
	case s.kind == patternStep:
		return problem.New("no key fits %s", s.spell()).Hint("%s", m.keyChoices(strings.Join(s.pattern, ""), p.mappings()...))
	}
	return problem.New("this is %s with nothing in it, so %s finds nothing", kind, s.spell())
}

// textsOf returns all that the filter compares at some places.
func (f *filter) textsOf(tested []*Place) []string {
	var texts []string
	for _, place := range tested {
		found, _ := f.textsAt(place) // The walk has met any error already.
		texts = append(texts, found...)
	}
	return texts
}

// failsFilter words why none of the tested values meets the filter.
func (m Miss) failsFilter(f *filter, tested []*Place) *problem.Error {
	texts := f.textsOf(tested)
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
		return err.Hint("the list is empty")
	case len(texts) == 0 && len(f.field) > 0:
		return m.explainField(f, err, tested)
	}
	wanted := f.value
	if m.oldNames != nil {
		wanted = m.meant(wanted, texts)
	}
	if f.operator() != "=" {
		wanted = "" // Nearness says nothing about a pattern, or about what is to differ.
	}
	choices := problem.Choices(wanted, texts, lead, nil)
	if rest, near := strings.CutPrefix(choices, "did you mean "); near && len(f.field) > 0 {
		choices = "did you mean " + field + "=" + rest
	}
	return err.Hint("%s", problem.Either(choices, ""))
}

// explainField says why the filter's field finds no text in any of the tested values.
func (m Miss) explainField(f *filter, err *problem.Error, tested []*Place) *problem.Error {
	var mappings []*tree.Node
	for _, place := range tested {
		found, _, _ := place.Look(Selector{f.field}, Options{Closed: true})
		if len(found) > 0 {
			return m.deeper(f, err, found[0].node)
		}
		if place.node.Kind() == tree.Mapping {
			mappings = append(mappings, place.node)
		}
	}
	if items := (filter{field: f.field, value: f.value, isRegex: f.isRegex, negated: f.negated}); f.self && tested[0].node.Kind() == tree.List {
		return err.Hint("this is a list; to pick its items, write %s", items.spell())
	}
	if len(f.field) > 1 && slices.ContainsFunc(mappings, func(item *tree.Node) bool { return item.Get(f.field[0].text) != nil }) {
		return err.Hint("%s finds nothing there", f.spellField())
	}
	if f.self {
		return err.Hint("it has no such field").Hint("%s", m.keyChoices(f.field[0].text, mappings...))
	}
	choices := m.keyChoices(f.field[0].text, mappings...)
	theirs := func(secrecy tree.Secrecy) string {
		return strings.Replace(choices.Words(secrecy), "the keys", "their keys", 1)
	}
	return err.Hint("no item has that field at all").Hint("%s", problem.Either(theirs(tree.Public), theirs(tree.SecretValues)))
}

// deeper suggests a filter that looks into the list or mapping which the field finds.
func (m Miss) deeper(f *filter, err *problem.Error, found *tree.Node) *problem.Error {
	suggested := *f
	suggested.field = append(slices.Clip(f.field), step{kind: allStep})
	if found.Repeatable() && found.Kind() == tree.Mapping {
		suggested.field = slices.Insert(suggested.field, len(f.field), step{kind: itemsStep})
	}
	if found.Kind() == tree.List {
		return err.Hint("%s is a list, and a filter compares text; to look at each of its items, write %s", f.spellField(), suggested.spell())
	}
	return err.Hint("%s is a mapping, and a filter compares text; name one of its keys, or look at all with %s", f.spellField(), suggested.spell()).
		Hint("%s", m.keyChoices("", found))
}
