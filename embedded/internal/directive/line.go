package directive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
)

// line is a directive, or the first line of a block, as a dialect's facts see it.
type line struct {
	// parent is the name of the block around it, and "" at the top of the file.
	parent      string
	name, value string
	isBlock     bool
}

func lineOf(parent, name string, value *tree.Node) line {
	if value.Kind() == tree.Mapping {
		return line{parent: parent, name: name, value: value.Get(argumentsKey).Text(), isBlock: true}
	}
	return line{parent: parent, name: name, value: value.Text()}
}

// words cuts the value at white space, also within quotes.
func (l line) words() []string {
	return strings.FieldsFunc(l.value, func(r rune) bool { return r < 0x80 && isSpace(byte(r)) })
}

// text spells the line alike for all dialects, with one blank between its
// words: "deny all" for a directive, and "match ** {" for a block.
func (l line) text() string {
	var text strings.Builder
	text.Grow(len(l.name) + len(" ") + len(l.value) + len(" {"))
	text.WriteString(l.name)
	startsWord := true
	for _, c := range []byte(l.value) {
		if isSpace(c) {
			startsWord = true
			continue
		}
		if startsWord {
			text.WriteByte(' ')
			startsWord = false
		}
		text.WriteByte(c)
	}
	switch {
	case l.isBlock:
		text.WriteString(" {")
	case strings.HasSuffix(l.value, "{"):
		text.WriteByte(' ') // The blank at the end tells it from a block.
	}
	return text.String()
}

// test picks out some lines.
type test func(line) bool

// like picks the lines whose text matches a regular expression.
func like(expression string) test {
	regex := lazy.Regexp(expression)
	return func(l line) bool { return regex().MatchString(l.text()) }
}

// unlike picks the lines whose text does not match a regular expression.
func unlike(expression string) test {
	matches := like(expression)
	return func(l line) bool { return !matches(l) }
}

func (t test) except(expression string) test {
	excepted := like(expression)
	return func(l line) bool { return t(l) && !excepted(l) }
}

func (t test) or(other test) test {
	return func(l line) bool { return t(l) || other(l) }
}

// within narrows a test to the blocks whose name matches a regular expression.
func (t test) within(expression string) test {
	regex := lazy.Regexp(expression)
	return func(l line) bool { return regex().MatchString(l.parent) && t(l) }
}

// topics tells what a line is about, such as the names that it declares or
// uses. It returns nothing for a line that is of no concern.
type topics func(line) []string

// all gives one and the same topic to the lines that match a regular expression.
func all(expression string) topics {
	return about(expression, func(line) []string { return []string{""} })
}

// about narrows topics to the lines that match a regular expression.
func about(expression string, of topics) topics {
	matches := like(expression)
	return func(l line) []string {
		if !matches(l) {
			return nil
		}
		return of(l)
	}
}

// captured gives what the groups of a regular expression capture, in all its matches.
func captured(expression string) topics {
	regex := lazy.Regexp(expression)
	return func(l line) []string {
		var found []string
		for _, match := range regex().FindAllStringSubmatch(l.text(), -1) {
			found = append(found, strings.Join(match[1:], ""))
		}
		return found
	}
}

// prefixes gives each start of the topics, down to one byte.
func prefixes(of topics) topics {
	const longest = 200
	return func(l line) []string {
		var found []string
		for _, topic := range of(l) {
			for length := range min(len(topic), longest) {
				found = append(found, topic[:length+1])
			}
		}
		return found
	}
}

func (t topics) except(expression string) topics {
	excepted := like(expression)
	return func(l line) []string {
		if excepted(l) {
			return nil
		}
		return t(l)
	}
}
