package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// replaceAction changes a part of each string that into selects.
type replaceAction struct {
	items   []patch.Replacement
	secrecy tree.Secrecy
}

var replaceFields = []string{"text", "regex", "with"}

func parseReplace(s source) (action, error) {
	if !s.hasInto() {
		return nil, problem.New("replace needs into, which names the strings that it changes").Hint(`every string of a resource is "**"`)
	}
	docs, err := documents(s.Body)
	switch {
	case err != nil:
		return nil, within("replace", err)
	case len(docs) > 1 || len(docs) == 1 && docs[0].Kind().IsScalar():
		return nil, problem.New("replace must be one mapping, or one list of mappings").Hint("write replace: {text: old, with: new}")
	case len(docs) == 1 && docs[0].Kind() == tree.List:
		list := docs[0]
		docs = nil
		for _, item := range list.All() {
			docs = append(docs, item.Value)
		}
	}
	var a replaceAction
	for i, item := range docs {
		replacement, err := parseReplacement(s, item)
		if err != nil {
			return nil, within(nameOfItem(i, len(docs)), err)
		}
		a.items = append(a.items, replacement)
		a.secrecy = max(a.secrecy, s.secrecyOf(item.Get("with").Text()))
	}
	return a, s.refuseIfAbsent("replace")
}

func nameOfItem(i, count int) string {
	if count == 1 {
		return "replace"
	}
	return "item " + strconv.Itoa(i+1) + " of replace"
}

func parseReplacement(s source, item *tree.Node) (patch.Replacement, error) {
	var none patch.Replacement
	if item.Kind() != tree.Mapping {
		return none, problem.New("it is %s, and must be a mapping such as {text: old, with: new}", item.Kind())
	}
	if err := problem.NoRepeats(item); err != nil {
		return none, err
	}
	for _, field := range item.All() {
		switch kind := field.Value.Kind(); {
		case !slices.Contains(replaceFields, field.Key):
			// A comma in a value without quotes turns the rest of that value into a key.
			return none, problem.New("there is no field %s", problem.Value(problem.Shorten(field.Key))).
				Hint("its fields are text or regex, and with; a value that holds a comma needs quotes")
		case kind == tree.Null:
			return none, problem.New("%s has no value", field.Key).Hint(`to remove what is found, write with: ""`)
		case !kind.IsScalar() || field.Value.Tag() != "":
			return none, problem.New("%s must be a string", field.Key).Hint("put quotes around a value that starts with [, { or !")
		}
	}
	text, regex, with := item.Get("text"), item.Get("regex"), item.Get("with")
	fill := func(text string) string { return s.fillText(text, nil) }
	switch {
	case (text == nil) == (regex == nil):
		return none, problem.New("it needs exactly one of text and regex")
	case with == nil:
		return none, problem.New("it has no with").Hint(`to remove what is found, write with: ""`)
	case fill(text.Text()+regex.Text()) == "":
		return none, problem.New("what it looks for is empty")
	case text != nil:
		return patch.ReplaceText(fill(text.Text()), fill(with.Text())), nil
	}
	compiled, err := selector.CompileRegex(s.fillText(regex.Text(), selector.LiteralRegex))
	if err != nil {
		return none, err
	}
	return patch.ReplaceRegex(compiled, with.Text(), fill)
}

func (replaceAction) reach() reach { return everything }

// find leaves the last string closed. The entry's format is for the last one
// that is opened on the way, or else for the strings that are changed.
func (replaceAction) find(s *step, into selector.Selector) ([]*selector.Place, error) {
	options := selector.Options{Last: s.reading()}
	finds := func(options selector.Options) bool {
		places, _, err := s.root.Look(into, options)
		return err == nil && len(places) > 0
	}
	if withoutFormat := (selector.Options{Last: selector.Reading{Base64: s.Base64}}); s.Format != "" && !finds(options) && finds(withoutFormat) {
		options = withoutFormat
	}
	places, miss, err := s.root.Select(into, options)
	s.noteInto(into, options, len(places) > 0, miss)
	return places, err
}

func (a replaceAction) apply(s *step, places []*selector.Place) error {
	found := make([]bool, len(a.items))
	var selected, bases []*selector.Place
	for _, place := range places {
		// A name that may stand several times has strings, however often it stands.
		for _, one := range place.Repeats() {
			if one.Node().Kind() == tree.String {
				selected = append(selected, one)
				bases = append(bases, place)
			}
		}
	}
	growth := 0
	done := map[*selector.Place]bool{}
	for i, place := range selected {
		if done[place] {
			continue
		}
		done[place] = true
		err := place.Update(func(old *tree.Node) (*tree.Node, error) {
			value, err := a.edit(s, bases[i], place, old, found)
			growth += len(value.Text()) - len(old.Text())
			if growth > problem.MaxOutputGrowth {
				return nil, problem.OutputTooLarge()
			}
			return value, err
		})
		if err != nil {
			return err
		}
	}
	s.reached = slices.Contains(found, true)
	if !s.inPlace {
		for i := range a.items {
			s.mustFind(a.search(s, i, found[i], places[0].Node(), selected))
		}
	}
	return nil
}

// An HCL string with references reads as its source. If it has no escape, what
// is between its quotes is its text, and a replacement can change that around the references.
var (
	reference     = lazy.Regexp(`\$\{[^{}"\\]*\}`)
	plainTemplate = lazy.Regexp(`^"(?:[^{"\\]|\$\{[^{}"\\]*\})*"$`)
)

// edit returns a string with all replacements made in turn, and notes those that found something.
func (a replaceAction) edit(s *step, base, place *selector.Place, old *tree.Node, found []bool) (*tree.Node, error) {
	isExpression := old.Bare() && place.InString() && place.Enclosing().Format().Traits().Expressions
	before := old.Text()
	isTemplate := isExpression && plainTemplate().MatchString(before) && !strings.Contains(before, "$${")
	if isTemplate {
		before = before[1 : len(before)-1]
	}
	text := before
	for i, item := range a.items {
		if !item.Finds(text) {
			continue
		}
		found[i] = true
		replaced, err := item.Apply(text)
		if err != nil {
			return nil, err
		}
		if s.tracksPlaces {
			after := tree.NewString(replaced).WithSecrecy(max(old.Secrecy(), a.secrecy))
			s.touched(touch{base: base, at: place, before: old, after: after, matches: item.Count(text), part: Part{Index: i}})
		}
		text = replaced
	}
	if s.tracksPlaces {
		s.touched(touch{base: base, at: place}) // Even without a match, the string is the entry's to change.
	}
	if text == before {
		return old, nil
	}
	format := s.Format
	if doc := place.Enclosing(); doc != nil && doc.Format() == format {
		format = ""
	}
	if isTemplate && slices.Equal(reference().FindAllString(before, -1), reference().FindAllString(text, -1)) {
		// The writer keeps the references that the old value had.
		return tree.NewString(text).WithSecrecy(max(old.Secrecy(), a.secrecy)), nil
	}
	if isExpression {
		return nil, problem.New("this is an expression and no string, and the replacement would turn it into one").
			Hint("to change its source, end into at the file")
	}
	if err := s.checkTextEdit(place, selector.TextEdit{What: "the replacement", Format: format, Thorough: true}, old, tree.NewString(text)); err != nil {
		return nil, err
	}
	spec := tree.Spec{Kind: tree.String, Text: text, Tag: old.Tag(), Bare: staysBare(old, text), Edited: true}
	return tree.New(spec).WithSecrecy(max(old.Secrecy(), a.secrecy)), nil
}

// staysBare reports whether the new text of a string without quotes must have
// none either. To most readers a bare yes is a boolean, and so the no in its place
// must be. What is filled in for a bare placeholder may be of any type.
func staysBare(old *tree.Node, text string) bool {
	isBoolean := func(text string) bool {
		return slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(text))
	}
	// No number, date or boolean has the marks of a placeholder.
	isPlaceholder := func(text string) bool { return strings.ContainsAny(text, "${%@") || strings.HasPrefix(text, "__") }
	return old.Bare() && (isBoolean(old.Text()) && isBoolean(text) || isPlaceholder(old.Text()) && isPlaceholder(text))
}

// search reports whether item i has found anything in some strings. First is the first value that into selects.
func (a replaceAction) search(s *step, i int, found bool, first *tree.Node, selected []*selector.Place) search {
	name := nameOfItem(i, len(a.items))
	brief := func() *problem.Error {
		return problem.New("%s finds no %s", problem.Fixed(name), a.items[i].Wanted()).Under(s.into.Text())
	}
	explain := func() *problem.Error {
		if len(selected) == 0 {
			err := brief().Hint("into selects %s, and replace changes only strings", first.Kind())
			if first.Len() > 0 {
				err = err.Hint("for all the strings below a place, end into with **")
			}
			return err
		}
		var texts []string
		for _, place := range selected {
			value, _ := place.Value() // The step has met any error already.
			texts = append(texts, value.Text())
		}
		if a.items[i].FindsAsLines(texts) {
			return brief().Hint("^ and $ mean the ends of the whole string; start the regex with (?m) to make them mean each line")
		}
		return brief().Hint("%s", a.items[i].Nearest(texts)).Hint("if that is as it should be, set options.allowMissing")
	}
	return search{name: name, found: found, progress: min(len(selected), 1), explain: explain, brief: brief, what: "it"}
}
