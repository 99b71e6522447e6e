package selector

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Parse reads a selector.
func Parse(text string) (Selector, error) {
	p := parser{text: text, brackets: new(int)}
	switch {
	case text == ".":
		return Selector{}, nil
	case text == "":
		return Selector{}, problem.New("the selector is empty").Hint("a single dot selects the root")
	case !utf8.ValidString(text):
		return Selector{}, problem.New("the selector is not UTF-8 text")
	}
	steps := p.steps("")
	if len(steps) > problem.MaxDepth {
		return Selector{}, problem.TooDeep()
	}
	if p.cause != "" {
		shown := problem.Shorten(text)
		masked, _, hasFilter := strings.Cut(shown, "=")
		if hasFilter {
			masked += "=" + problem.Mask
		}
		return Selector{}, problem.New("the selector %s %s at character %d",
			problem.Either(shown, masked), p.cause, 1+utf8.RuneCountInString(text[:p.failedAt]))
	}
	return Selector{steps}, compileFilters(steps)
}

func compileFilters(steps []step) error {
	for i, s := range steps {
		if s.filter == nil {
			continue
		}
		if err := cmp.Or(compileFilters(s.filter.field), s.filter.compile()); err != nil {
			return problem.From(err).Under(spell(steps[:i]))
		}
	}
	return nil
}

// CutAssignment splits SELECTOR=VALUE at the first = outside brackets and quotes.
func CutAssignment(text string) (selector, value string, ok bool) {
	p := parser{text: text, pos: 1, brackets: new(int)}
	if !strings.HasPrefix(text, ".=") {
		p.pos = 0
		p.steps("=")
	}
	if p.cause != "" {
		return strings.Cut(text, "=") // Parse will say what is wrong with it.
	}
	if p.pos == len(text) {
		return text, "", false
	}
	return text[:p.pos], text[p.pos+1:], true
}

// mostBrackets bounds the work on brackets that are not closed, since each is
// first tried as a filter, with all those after it in its field.
const mostBrackets = 10 * problem.MaxDepth

type parser struct {
	text string
	pos  int
	// brackets counts those read so far, also by the copies that look ahead.
	brackets *int
	cause    string
	failedAt int
}

func (p *parser) fail(at int, cause string) {
	if p.cause == "" {
		p.cause = cause
		p.failedAt = at
	}
	p.pos = len(p.text)
}

func (p *parser) at(c byte) bool { return p.pos < len(p.text) && p.text[p.pos] == c }

func (p *parser) take(c byte) bool {
	found := p.at(c)
	if found {
		p.pos++
	}
	return found
}

// fieldEnd holds the bytes that can end the field of a filter.
const fieldEnd = "=]!~"

// operator returns the operator of a filter that starts here, or "".
func (p *parser) operator() string {
	for _, operator := range []string{"=", "!=", "~=", "!~="} {
		if strings.HasPrefix(p.text[p.pos:], operator) {
			return operator
		}
	}
	return ""
}

// stopsAt reports whether the text ends here, or has one of the bytes in stop. Of
// those, ! and ~ count only where they start an operator.
func (p *parser) stopsAt(stop string) bool {
	switch {
	case p.pos == len(p.text):
		return true
	case strings.IndexByte(stop, p.text[p.pos]) < 0:
		return false
	}
	return !p.at('!') && !p.at('~') || p.operator() != ""
}

// steps reads steps up to the end, or up to one of the bytes in stop.
func (p *parser) steps(stop string) []step {
	var steps []step
	p.take('.')
	for {
		steps = append(steps, p.step(stop))
		if p.stopsAt(stop) {
			return steps
		}
		if !p.take('.') && !p.at('[') {
			p.fail(p.pos, "needs a dot")
			return steps
		}
	}
}

func (p *parser) step(stop string) step {
	start := p.pos
	switch {
	case p.take('['):
		s := p.bracketed()
		if !p.take(']') {
			p.fail(start, "has a [ that is not closed")
		}
		return s
	case p.at('"'):
		return step{text: p.quoted(), quoted: true}
	}
	key := strings.Join(p.word(".[]"+stop), "*")
	switch p.text[start:p.pos] {
	case "":
		p.fail(start, "lacks a key")
	case "*":
		return step{kind: allStep}
	case "**":
		return step{kind: deepStep}
	}
	return step{text: key}
}

func (p *parser) bracketed() step {
	start := p.pos
	*p.brackets++
	if *p.brackets > mostBrackets {
		p.fail(start, "has too many brackets")
		return step{}
	}
	if s, ok := p.filter(); ok {
		return s
	}
	if p.at('"') {
		return step{text: p.quoted(), quoted: true}
	}
	parts := p.word("]")
	switch {
	case p.pos == start:
		p.fail(start, "lacks a key")
	case p.text[start:p.pos] == "*":
		return step{kind: itemsStep}
	case len(parts) > 1:
		return step{kind: patternStep, pattern: parts}
	}
	return step{text: parts[0]}
}

// filter reads a field, an operator and a value. It stays where it is if there is no operator.
func (p *parser) filter() (step, bool) {
	ahead := *p
	f := &filter{self: ahead.take('?')}
	if ahead.operator() == "" {
		f.field = ahead.steps(fieldEnd)
	}
	operator := ahead.operator()
	if operator == "" {
		return step{}, false
	}
	ahead.pos += len(operator)
	f.negated = strings.Contains(operator, "!")
	f.isRegex = strings.Contains(operator, "~")
	f.value = ahead.value(f.isRegex)
	*p = ahead
	return step{kind: filterStep, filter: f}, true
}

// value reads the value of a filter, up to the bracket that closes the filter.
func (p *parser) value(isRegex bool) string {
	if p.at('"') {
		return p.quoted()
	}
	start, depth := p.pos, 0
	for ; p.pos < len(p.text) && (depth > 0 || !p.at(']')); p.pos++ {
		// A regular expression has brackets and escapes of its own.
		switch {
		case !isRegex:
		case p.at('\\') && p.pos+1 < len(p.text):
			p.pos++
		case p.at('['):
			depth++
		case p.at(']'):
			depth--
		}
	}
	return p.text[start:p.pos]
}

// word reads up to one of the bytes in stop, and splits at stars. A backslash
// makes the next byte literal.
func (p *parser) word(stop string) []string {
	var parts []string
	var part strings.Builder
	for ; !p.stopsAt(stop); p.pos++ {
		switch c := p.text[p.pos]; {
		case c == '*':
			parts = append(parts, part.String())
			part.Reset()
		case c == '\\' && p.pos+1 < len(p.text):
			p.pos++
			part.WriteByte(p.text[p.pos])
		default:
			part.WriteByte(c)
		}
	}
	return append(parts, part.String())
}

func (p *parser) quoted() string {
	start := p.pos
	for p.pos++; p.pos < len(p.text) && p.text[p.pos] != '"'; p.pos++ {
		if p.text[p.pos] == '\\' && p.pos+1 < len(p.text) {
			p.pos++
		}
	}
	if !p.take('"') {
		p.fail(start, "has a quote that is not closed")
		return ""
	}
	var text string
	if json.Unmarshal([]byte(p.text[start:p.pos]), &text) != nil {
		p.fail(start, "has quoted text that is not a JSON string")
	}
	return text
}
