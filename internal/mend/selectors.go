package mend

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// stretch is the part of a trail that one selector, pointer or patch spells, in both renders.
type stretch struct {
	*trail
	old, now []stop
}

var action = lazy.Regexp(`(?s)\{\{.*?\}\}`)

// hasAction reports whether a text of the entry is a template's, and so must stay as it is.
func (r *rewriter) hasAction(text string) bool {
	return r.entry.Template && strings.Contains(text, "{{")
}

// withoutActions blanks the actions in a text, whose dots and slashes are no separators.
func (r *rewriter) withoutActions(text string) string {
	if !r.hasAction(text) {
		return text
	}
	return action().ReplaceAllStringFunc(text, func(one string) string { return strings.Repeat("x", len(one)) })
}

func (r *rewriter) selectorTokens(text string) ([]token, bool) {
	steps, ok := selector.Cut(r.withoutActions(text))
	tokens := make([]token, len(steps))
	for i, step := range steps {
		t := token{text: text[step.Start:step.End], written: step, sort: wildcardToken}
		key, isKey := step.Key()
		switch {
		case step.IsCondition():
			t.sort = conditionToken
		case r.hasAction(t.text):
			t.sort = actionToken
			t.written = selector.Written{}
		case step.IsDeep():
			t.sort = deepToken
		case step.IsFilter():
			t.sort = itemToken
		case isKey:
			t.sort = keyToken
			t.key = key
			t.index, t.isIndex = step.Index()
		}
		tokens[i] = t
	}
	return tokens, ok
}

// selector returns a selector changed to lead along the new way. One that cannot be is returned as it is.
func (r *rewriter) selector(text string, along stretch) string {
	tokens, ok := r.selectorTokens(text)
	if !ok || !learn(tokens, along.old, along.trail) {
		return text
	}
	spellKey := func(key string) string { return selector.KeyStep(key).String() }
	s := speller{
		fit: func(t *token, at stop) (string, bool) { return r.fit(t, at, along, spellKey) },
		insert: func(stops []stop, at int) (string, bool) {
			if !stops[at].isItem() {
				return spellKey(stops[at].step.Key), !stops[at].step.Masked
			}
			return r.nameForItem(stops[at].node, stops[at+1:]).String(), true
		},
	}
	links, ok := s.align(tokens, along.now)
	if !ok || !r.noteChanges(tokens, links, along) {
		return text
	}
	var out strings.Builder
	for _, l := range links {
		if l.text == "" {
			continue
		}
		// A dot stays where the author has put one, also at the start.
		hasDot := l.token < 0 || tokens[l.token].written.Start > 0 && text[tokens[l.token].written.Start-1] == '.'
		if out.Len() == 0 && text[0] == '.' && text != "." || out.Len() > 0 && (hasDot || l.text[0] != '[' || tokens[l.token].written.Start == 0) {
			out.WriteByte('.')
		}
		out.WriteString(l.text)
	}
	return cmp.Or(out.String(), ".")
}

// pointer is [rewriter.selector] for a JSON Pointer.
func (r *rewriter) pointer(text string, along stretch) string {
	var tokens []token
	start := 0
	for _, blanked := range strings.Split(r.withoutActions(text), "/")[1:] {
		t := token{text: text[start+1 : start+1+len(blanked)]}
		start += 1 + len(blanked)
		t.key = strings.NewReplacer("~1", "/", "~0", "~").Replace(t.text)
		if index, err := strconv.Atoi(t.key); err == nil {
			t.index = index
			t.isIndex = true
		}
		if r.hasAction(t.text) {
			t.sort = actionToken
		}
		tokens = append(tokens, t)
	}
	if !learn(tokens, along.old, along.trail) {
		return text
	}
	s := speller{
		fit: func(t *token, at stop) (string, bool) { return r.fit(t, at, along, patch.EscapeToken) },
		insert: func(stops []stop, at int) (string, bool) {
			if step := stops[at].step; !step.IsItem {
				return patch.EscapeToken(step.Key), !step.Masked
			}
			return strconv.Itoa(stops[at].step.Index), true
		},
	}
	links, ok := s.align(tokens, along.now)
	if !ok || !r.noteChanges(tokens, links, along) {
		return text
	}
	var out strings.Builder
	for _, l := range links {
		if l.text != "" {
			out.WriteString("/" + l.text)
		}
	}
	return out.String()
}

// fit returns the text of a selector's or a pointer's token for a stop of the new way.
func (r *rewriter) fit(t *token, at stop, along stretch, spellKey func(string) string) (string, bool) {
	switch {
	case at.node == nil || t.old.node == nil:
		// What an entry makes keeps its name.
		return t.text, at.node == t.old.node && t.mayHaveTaken(at)
	case t.sort == actionToken:
		return t.text, at.node == t.successor
	case !at.isItem() && t.sort == keyToken && !t.old.isItem():
		if t.namesKey(at) {
			return t.text, true
		}
		return spellKey(at.step.Key), !at.step.Masked
	case !at.isItem():
		return t.text, t.sort == wildcardToken && t.written.PicksKey(at.step.Key)
	case t.sort == keyToken:
		return indexFor(t, at), t.old.isItem() && t.isIndex
	case t.written.PicksItem(at.node.Stored()):
		return t.text, true
	case t.sort != itemToken:
		return "", false
	}
	return r.filterFor(t, at, along)
}

// indexFor returns the index that picks a stop. Earlier entries and operations
// may have shifted the list, and are taken to shift it as far as they did.
func indexFor(t *token, at stop) string {
	if t.index >= 0 {
		return strconv.Itoa(max(at.step.Index+t.index-t.old.step.Index, 0))
	}
	fromEnd := func(item stop) int { return item.step.Index - max(len(item.node.Parent().Items()), 1) }
	return strconv.Itoa(min(fromEnd(at)+t.index-fromEnd(t.old), -1))
}

// filterFor returns a filter for an item that the token's own no longer picks.
func (r *rewriter) filterFor(t *token, at stop, along stretch) (string, bool) {
	old, now := t.old.node, at.node
	field, isRegex, ok := t.written.Field()
	if !ok || now.Secrecy() > tree.Public || now.Get(firstOf(field.Keys)).SecrecyWithin() > tree.Public {
		return "", false
	}
	// A filter on any other field than the name acts as expect does: upstream has changed what the entry counts on.
	isName := len(field.Keys) > 0 && (slices.Equal(field.Keys, r.NameField(old)) || slices.Equal(field.Keys, delta.MergeKeyOf(old.Parent())))
	isSame := now == t.successor && !along.isLeap(now)
	if isSame && (!isName || at.isOptional) {
		return "", false
	}
	was, is := view.NameIn(old.Value(), field.Keys), view.NameIn(now.Value(), field.Keys)
	if len(field.Keys) == 0 && view.FlagOf(old.Value().Text()) != "" {
		was, is = view.FlagOf(old.Value().Text()), view.FlagOf(now.Value().Text())
		if !isRegex {
			return t.written.WithValue(t.text, now.Value().Text()), true
		}
	}
	switch {
	case is == "" && !isRegex:
		return r.nameForItem(now, nil).String(), true
	case !isRegex:
		return t.written.WithValue(t.text, is), true
	}
	expression, ok := renamedIn(field.Value, was, is)
	return t.written.WithValue(t.text, expression), ok
}

func firstOf(keys []string) string {
	if len(keys) == 0 {
		return ""
	}
	return keys[0]
}

// nameForItem returns the step for an item that the entry has not named before.
// It never goes by the field that the entry is about to write, which the further stops lead to.
func (r *rewriter) nameForItem(item *view.Node, further []stop) selector.Step {
	isWritten := func(field selector.Field) bool { return len(further) > 0 && firstOf(field.Keys) == further[0].step.Key }
	if item.Parent().Item(1) != nil || r.NameField(item) != nil {
		for step := range item.Names() {
			if !slices.ContainsFunc(step.Match, isWritten) {
				return step
			}
		}
	}
	return selector.ItemStep(item.Index())
}

// plainName matches an expression that only spells a name, perhaps with the end of a flag or a hash after it.
var plainName = lazy.Regexp(`^(?:[^\\|()\[\]{}*+?^$]|\\\W)+(?:=\.\*|` + regexp.QuoteMeta(delta.HashPattern) + `)?$`)

// isListOfNames reports whether a regular expression names what it matches, and is no wildcard.
func isListOfNames(expression string) bool {
	return plainName().MatchString(expression) || selector.Alternatives(expression) != nil
}

func matches(expression, text string) bool {
	regex, err := regexp.Compile(`^(?s:` + expression + `)$`)
	return expression == text || err == nil && regex.MatchString(text)
}

// spelledLike returns a name as a part of an expression. Its dots are escaped only if the expression escapes any.
func spelledLike(expression, name string) string {
	quoted := regexp.QuoteMeta(name)
	if strings.Contains(expression, `\`) {
		return quoted
	}
	return strings.ReplaceAll(quoted, `\.`, ".")
}

// wordEnds are the characters of an expression that cannot be a part of a name.
const wordEnds = `|()^$:`

// renamedIn returns a regular expression with a new name in the place of an old one, and whether it spells the old one.
func renamedIn(expression, was, is string) (string, bool) {
	if was == "" || is == "" {
		return expression, false
	}
	name := spelledLike(expression, is)
	for _, old := range []string{regexp.QuoteMeta(was), was} {
		// The name stands by itself or as one alternative. A flag or a hash may follow it.
		own := regexp.MustCompile(`(^|[` + regexp.QuoteMeta(wordEnds) + `])` + regexp.QuoteMeta(old) + `($|[|()$=\[]|-[\[.]|\.[*+])`)
		if at := own.FindStringSubmatchIndex(expression); at != nil {
			return expression[:at[3]] + name + expression[at[4]:], true
		}
	}
	// The alternatives share a start or an end, as in db-(a|b).
	names := selector.Alternatives(expression)
	at := slices.IndexFunc(names, func(one string) bool { return matches(one, was) })
	if at < 0 {
		return expression, false
	}
	start, rest, _ := strings.Cut(expression, "(")
	_, end, _ := strings.Cut(rest, ")")
	oldMiddle := strings.TrimSuffix(strings.TrimPrefix(names[at], start), end)
	if middle := strings.TrimSuffix(strings.TrimPrefix(name, start), end); start+middle+end == name {
		if group, ok := renamedIn("("+strings.TrimSuffix(rest, end), oldMiddle, middle); ok {
			return start + group + end, true
		}
	}
	names[at] = name
	return strings.Join(names, "|"), true
}
