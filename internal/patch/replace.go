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
	text, _ = r.asTyped(text)
	if r.regex != nil {
		return r.regex.MatchString(text)
	}
	return strings.Contains(text, r.text)
}

// Apply returns a string with every occurrence replaced. One that would grow
// past the limit is refused before it is built.
func (r Replacement) Apply(text string) (string, error) {
	text, restore := r.asTyped(text)
	atMost := len(text) + (len(text)+1)*r.literalLen + len(text)*len(r.groups)
	if limit := max(problem.MaxString, len(text)); atMost > limit && r.resultLen(text) > limit {
		return "", problem.TooLarge("the string after the replacement")
	}
	if r.regex != nil {
		return restore(r.regex.ReplaceAllString(text, r.with)), nil
	}
	return restore(strings.ReplaceAll(text, r.text, r.with)), nil
}

// asTyped returns a text as the replacement's author sees it: without a byte
// order mark, and with LF if all its lines end in CRLF. Restore undoes that. A
// replacement that names those characters itself gets the text as it is.
func (r Replacement) asTyped(text string) (plain string, restore func(string) string) {
	names := func(spellings ...string) bool {
		own := r.text + r.with
		if r.regex != nil {
			own += strings.ToLower(r.regex.String())
		}
		return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(own, spelling) })
	}
	mark := ""
	if strings.HasPrefix(text, byteOrderMark) && !names(byteOrderMark, "feff") {
		mark = byteOrderMark
	}
	plain = text[len(mark):]
	ends := strings.Count(plain, "\r\n")
	if ends == 0 || ends != strings.Count(plain, "\n") || names("\r", `\r`, `\x0d`) {
		return plain, func(result string) string { return mark + result }
	}
	return strings.ReplaceAll(plain, "\r\n", "\n"), func(result string) string { return mark + strings.ReplaceAll(result, "\n", "\r\n") }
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
