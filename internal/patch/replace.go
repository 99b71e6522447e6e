package patch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Replacement changes every occurrence of a text, or of a regular expression, in a string.
type Replacement struct {
	// Either text or regex is what it looks for.
	text  string
	regex *regexp.Regexp
	// with is what it writes. After a regex it is in the syntax of Regexp.Expand.
	with string
	// literalLen counts the bytes of with that are no group, and groups has each group that it uses.
	literalLen int
	groups     []int
}

// ReplaceText returns the replacement of one literal text by another.
func ReplaceText(text, with string) Replacement {
	return Replacement{text: text, with: with, literalLen: len(with)}
}

var groupReference = lazy.Regexp(`\$(?:\$|\{[\pL\p{Nd}_]+\}|[\pL\p{Nd}_]+)`)

// ReplaceRegex returns the replacement of what a regex matches. In with, $1,
// ${1} and ${name} are its groups, and $$ is a dollar. Each literal part of with
// passes through fill, and what that returns stays literal.
func ReplaceRegex(regex *regexp.Regexp, with string, fill func(string) string) (Replacement, error) {
	r := Replacement{regex: regex}
	addLiteral := func(text string) {
		r.literalLen += len(text)
		r.with += strings.ReplaceAll(text, "$", "$$")
	}
	done := 0
	for _, at := range groupReference().FindAllStringIndex(with, -1) {
		addLiteral(fill(with[done:at[0]]))
		done = at[1]
		name := strings.Trim(with[at[0]+1:at[1]], "{}")
		if name == "$" {
			addLiteral("$")
			continue
		}
		group, err := strconv.Atoi(name)
		if err != nil {
			group = regex.SubexpIndex(name)
		}
		// Go would write nothing for it, and so lose a text such as $HOME without a word.
		if group < 0 || group > regex.NumSubexp() {
			return r, problem.New("with uses the group %s, which the regex does not have", problem.Value(with[at[0]:at[1]])).
				Hint("write $$ for a dollar sign, and ${1} for a group that a letter or digit follows")
		}
		r.groups = append(r.groups, group)
		r.with += "${" + name + "}"
	}
	addLiteral(fill(with[done:]))
	return r, nil
}

// Finds reports whether there is anything to replace in a string.
func (r Replacement) Finds(text string) bool {
	text = r.asTyped(text).plain
	if r.regex != nil {
		return r.regex.MatchString(text)
	}
	return strings.Contains(text, r.text)
}

// Count returns how many occurrences a string has.
func (r Replacement) Count(text string) int {
	text = r.asTyped(text).plain
	if r.regex != nil {
		return len(r.regex.FindAllStringIndex(text, -1))
	}
	return strings.Count(text, r.text)
}

// Apply returns a string with every occurrence replaced. One that would grow
// past the limit is refused before it is built.
func (r Replacement) Apply(text string) (string, error) {
	typed := r.asTyped(text)
	text = typed.plain
	atMost := len(text) + (len(text)+1)*r.literalLen + len(text)*len(r.groups)
	if limit := max(problem.MaxString, len(text)); atMost > limit && r.resultLen(text) > limit {
		return "", problem.TooLarge("the string after the replacement")
	}
	switch {
	case typed.lineEnds != nil:
		return typed.mark + r.keepingLineEnds(typed), nil
	case r.regex != nil:
		return typed.mark + r.regex.ReplaceAllString(text, r.with), nil
	}
	return typed.mark + strings.ReplaceAll(text, r.text, r.with), nil
}

// typedText is a text as the author of a replacement sees it.
type typedText struct {
	// plain has no byte order mark, and LF for CRLF.
	plain string
	mark  string
	// lineEnds has the real end of each line, and is nil if those are in plain.
	lineEnds []string
}

// asTyped hides the byte order mark and the carriage returns of a text, unless
// the replacement names those characters itself.
func (r Replacement) asTyped(text string) typedText {
	names := func(spellings ...string) bool {
		own := r.text + r.with
		if r.regex != nil {
			own += strings.ToLower(r.regex.String())
		}
		return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(own, spelling) })
	}
	typed := typedText{plain: text}
	if strings.HasPrefix(text, byteOrderMark) && !names(byteOrderMark, "feff") {
		typed.mark = byteOrderMark
		typed.plain = text[len(byteOrderMark):]
	}
	if !strings.Contains(text, "\r\n") || names("\r", `\r`, `\x0d`) {
		return typed
	}
	for line := range strings.Lines(typed.plain) {
		if strings.HasSuffix(line, "\r\n") {
			typed.lineEnds = append(typed.lineEnds, "\r\n")
		} else if strings.HasSuffix(line, "\n") {
			typed.lineEnds = append(typed.lineEnds, "\n")
		}
	}
	typed.plain = strings.ReplaceAll(typed.plain, "\r\n", "\n")
	return typed
}

// keepingLineEnds replaces in a text that has CRLF. Each line keeps its own end,
// and a new line gets that of the last line which its match touches.
func (r Replacement) keepingLineEnds(typed typedText) string {
	var out strings.Builder
	line := 0
	// write puts text in the place of old, and moves on by the lines of old.
	write := func(text, old string) {
		breaks := strings.Count(old, "\n")
		last := min(line+breaks, len(typed.lineEnds)-1)
		if strings.HasSuffix(old, "\n") {
			last = line + breaks - 1
		}
		next := line
		for part := range strings.Lines(text) {
			content, ends := strings.CutSuffix(part, "\n")
			out.WriteString(content)
			if ends {
				out.WriteString(typed.lineEnds[min(next, last)])
			}
			next++
		}
		line += breaks
	}
	text, done := typed.plain, 0
	replace := func(start, end int, with string) {
		write(text[done:start], text[done:start])
		write(with, text[start:end])
		done = end
	}
	if r.regex != nil {
		for _, match := range r.regex.FindAllStringSubmatchIndex(text, -1) {
			replace(match[0], match[1], string(r.regex.ExpandString(nil, r.with, text, match)))
		}
	} else {
		for at := strings.Index(text, r.text); at >= 0; at = strings.Index(text[done:], r.text) {
			replace(done+at, done+at+len(r.text), r.with)
		}
	}
	write(text[done:], text[done:])
	return out.String()
}

// resultLen returns the length of the result. Nothing that it builds is longer than text.
func (r Replacement) resultLen(text string) int {
	if r.regex == nil {
		return len(text) + strings.Count(text, r.text)*(len(r.with)-len(r.text))
	}
	matches := 0
	unmatched := len(r.regex.ReplaceAllStringFunc(text, func(string) string {
		matches++
		return ""
	}))
	length := unmatched + matches*r.literalLen
	groupLens := map[int]int{}
	for _, group := range r.groups {
		if _, known := groupLens[group]; !known {
			groupLens[group] = len(r.regex.ReplaceAllString(text, "${"+strconv.Itoa(group)+"}")) - unmatched
		}
		length += groupLens[group]
	}
	return length
}

// Wanted words what the replacement looks for.
func (r Replacement) Wanted() problem.Text {
	if r.regex != nil {
		return problem.Textf("match for %s", problem.Value(problem.Shorten(r.regex.String())))
	}
	return problem.Textf("%s", problem.Value(problem.Shorten(r.text)))
}

// FindsAsLines reports whether a regex would match some string if its ^ and $ meant each line.
func (r Replacement) FindsAsLines(texts []string) bool {
	if r.regex == nil {
		return false
	}
	asLines, err := regexp.Compile("(?m)" + r.regex.String())
	return err == nil && slices.ContainsFunc(texts, asLines.MatchString)
}

// Nearest words the lines of some strings that are most like what the replacement looks for.
func (r Replacement) Nearest(texts []string) problem.Text {
	wanted := r.text
	if r.regex != nil {
		wanted = strings.Trim(strings.ReplaceAll(r.regex.String(), `\`, ""), "^$")
	}
	// A line is the nearer the longer a start of the wanted text it holds.
	const most = 3
	var nearest []string
	best := 0
	for _, text := range texts {
		for line := range strings.Lines(text) {
			length := best
			for length < len(wanted) && strings.Contains(line, wanted[:length+1]) {
				length++
			}
			if length > best {
				best, nearest = length, nil
			}
			if at := strings.Index(line, wanted[:best]); at >= 0 && len(nearest) < most && strings.TrimSpace(line) != "" {
				nearest = append(nearest, "  | "+excerpt(line, at))
			}
		}
	}
	if len(nearest) == 0 {
		return problem.Fixed("the strings there are empty")
	}
	return problem.Either("the nearest there is:\n"+strings.Join(nearest, "\n"), "")
}

// excerpt returns as much of a line as fits a message, from shortly before an offset on.
func excerpt(line string, at int) string {
	const margin = 40
	if at > margin {
		line = "…" + strings.ToValidUTF8(line[at-margin:], "")
	}
	return problem.Shorten(strings.TrimSpace(line))
}
