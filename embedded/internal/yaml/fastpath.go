package yaml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// fastPath is a short cut past the parser, which is most of the cost of a run.
// It takes only the plainest YAML: block collections, scalars and flow
// collections on one line, | blocks, and > blocks of one paragraph. For that it
// finds what the parser and the reader would. At anything else, errors included,
// it gives up, and its methods return false. A property test and a fuzz target
// hold it to that. When in doubt, it must give up.
type fastPath struct {
	text                 string
	pos, line, lineStart int
	// end is the offset after the last value.
	end int
	to  listener
}

// token is a scalar, or the start of a collection.
type token struct {
	kind       tree.Kind
	form       form
	text       string
	start, end int
	// indent is the column of a block collection's entries, or of a block scalar's lines.
	line, indent int
}

// listener hears what the fast path finds, in order, and returns false to stop it.
type listener interface {
	open(collection token) bool
	// entry comes before each value in a collection. A list's key is the zero token.
	entry(start, mark int, key token) bool
	scalar(value token) bool
	comma(pos int)
	close(end int) bool
}

const fastPathDepth = 64

// takeFastPath reads the document that text holds from start on, where line
// starts. It reports false if it gives up.
func takeFastPath(text string, start, line int, to listener) bool {
	pos := start + ContentStart(text[start:])
	if hasDirective(text[start:]) || !splice.StartsLine(text, pos) || !isPrintableWithoutTabs(text[start:]) {
		return false
	}
	f := fastPath{text: text, pos: pos, line: line + strings.Count(text[start:pos], "\n"), lineStart: splice.LineStart(text, pos), to: to}
	return pos < len(text) && f.block(0) && f.pos == len(text)
}

func (f *fastPath) at(pos int) byte {
	if pos < len(f.text) {
		return f.text[pos]
	}
	return '\n'
}

func (f *fastPath) blankAt(pos int) bool { return f.at(pos) == ' ' || f.at(pos) == '\n' }

func (f *fastPath) atDash() bool { return f.at(f.pos) == '-' && f.blankAt(f.pos+1) }

func (f *fastPath) atBracket() bool { return f.at(f.pos) == '[' || f.at(f.pos) == '{' }

// nextLine moves to the next token, and reports false if that is on this line.
func (f *fastPath) nextLine() bool {
	pos := splice.SkipBlanks(f.text, f.pos)
	if f.at(pos) != '\n' && (f.at(pos) != '#' || pos > f.lineStart && f.text[pos-1] != ' ') {
		f.pos = pos
		return false
	}
	for pos < len(f.text) && (f.text[pos] == '\n' || f.text[pos] == '#') {
		f.startLine(min(splice.LineEnd(f.text, pos)+1, len(f.text)))
		pos = splice.SkipBlanks(f.text, f.pos)
	}
	f.pos = pos
	return true
}

func (f *fastPath) startLine(pos int) {
	f.pos, f.lineStart = pos, pos
	f.line++
}

// column returns that of the next token, or -1 at the end.
func (f *fastPath) column() int {
	if f.pos == len(f.text) {
		return -1
	}
	return f.pos - f.lineStart
}

// block reads a collection, up to the first token that is not its own.
func (f *fastPath) block(depth int) bool {
	indent, kind := f.column(), tree.Mapping
	if f.atDash() {
		kind = tree.List
	}
	if !f.to.open(token{kind: kind, form: block, start: f.pos, line: f.line, indent: indent}) {
		return false
	}
	for f.column() == indent && f.atDash() == (kind == tree.List) {
		if !f.entry(kind, false) || !f.value(indent, kind == tree.List, depth+1) {
			return false
		}
	}
	return f.column() <= indent && f.to.close(f.end)
}

// entry reads what comes before a value: a key with its colon, a dash, or in a flow list nothing.
func (f *fastPath) entry(in tree.Kind, inFlow bool) bool {
	start := f.pos
	var key token
	switch {
	case in == tree.Mapping:
		if !f.scalar(&key, inFlow) || f.at(f.pos) != ':' || !f.blankAt(f.pos+1) || f.pos-start > longestKey {
			return false
		}
	case inFlow:
		return f.to.entry(start, -1, key)
	}
	f.pos++
	return f.to.entry(start, f.pos, key)
}

// value reads what follows a colon or a dash, and moves to the token after it.
func (f *fastPath) value(indent int, dash bool, depth int) bool {
	if depth > fastPathDepth {
		return false
	}
	mark, line := f.pos, f.line
	if f.nextLine() {
		if f.column() > indent && f.atBracket() { // As Helm's toYaml and nindent write an empty value.
			return f.flow(depth) && f.nextLine()
		}
		if f.column() > indent || f.column() == indent && !dash && f.atDash() {
			return f.block(depth)
		}
		return f.found(token{kind: tree.Null, start: mark, end: mark, line: line})
	}
	switch first := f.at(f.pos); {
	case first == '|':
		return f.blockScalar(literal, indent)
	case first == '>':
		return f.blockScalar(folded, indent)
	case f.atBracket():
		return f.flow(depth) && f.nextLine()
	case dash && f.atDash():
		return f.block(depth)
	}
	var value token
	if !f.scalar(&value, false) {
		return false
	}
	if dash && f.at(f.pos) == ':' {
		f.pos = value.start
		return f.block(depth)
	}
	return f.found(value) && f.nextLine()
}

func (f *fastPath) found(value token) bool {
	f.end = value.end
	return f.to.scalar(value)
}

// flow reads a flow collection within one line.
func (f *fastPath) flow(depth int) bool {
	kind, closer := tree.List, byte(']')
	if f.at(f.pos) == '{' {
		kind, closer = tree.Mapping, '}'
	}
	if depth > fastPathDepth || !f.to.open(token{kind: kind, form: flow, start: f.pos, line: f.line}) {
		return false
	}
	for f.pos = splice.SkipBlanks(f.text, f.pos+1); f.at(f.pos) != closer; {
		if !f.entry(kind, true) || !f.flowValue(depth+1) {
			return false
		}
		f.pos = splice.SkipBlanks(f.text, f.pos)
		if f.at(f.pos) == ',' {
			f.to.comma(f.pos)
			f.pos = splice.SkipBlanks(f.text, f.pos+1)
		} else if f.at(f.pos) != closer {
			return false
		}
	}
	f.pos++
	f.end = f.pos
	return f.to.close(f.end)
}

func (f *fastPath) flowValue(depth int) bool {
	f.pos = splice.SkipBlanks(f.text, f.pos)
	if f.atBracket() {
		return f.flow(depth)
	}
	var value token
	return f.scalar(&value, true) && f.found(value)
}

// scalar reads a scalar within one line into t.
func (f *fastPath) scalar(t *token, inFlow bool) bool {
	text, start, first := f.text, f.pos, f.at(f.pos)
	*t = token{kind: tree.String, start: start, line: f.line}
	switch first {
	case '"', '\'':
		return f.quoted(t, first)
	case '\n', '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`', '<':
		return false
	case '-', '.':
		if f.atDash() || strings.HasPrefix(text[start:], "---") || strings.HasPrefix(text[start:], "...") {
			return false
		}
	}
	pos := start
	for ; pos < len(text); pos++ {
		c := text[pos]
		if mayEndPlain[c] && (c == '\n' || c == ':' && f.blankAt(pos+1) || c == '#' && text[pos-1] == ' ' || inFlow && c != ':' && c != '#') {
			break
		}
	}
	f.pos = splice.BackOverBlanks(text, pos)
	t.end = f.pos
	t.text = text[start:t.end]
	t.kind = plainKind(t.text)
	return true
}

// plainKind returns the kind of a plain scalar that is not empty. It asks the
// parser only about what can be a number, or a short word such as null.
func plainKind(text string) tree.Kind {
	switch first := text[0]; {
	case len(text) < 10 && !strings.ContainsFunc(text, isNoDigit):
		return tree.Number
	case first <= '9' && !mayBeNumber(text):
		return tree.String
	case first <= '9', first == '~', (len(text) == len("null") || len(text) == len("false")) && strings.IndexByte("tfn", first|0x20) >= 0:
		return kindOfTag(plainTag(text))
	}
	return tree.String
}

func isNoDigit(r rune) bool { return r < '0' || r > '9' }

// mayBeNumber rules out versions, addresses and most values with a unit, such as 15s.
// Any number ends as one of 10, 1., 1_, 0xAF, .inf and .NaN does.
func mayBeNumber(text string) bool {
	return strings.Count(text, ".") <= 1 && strings.IndexByte("0123456789._abcdefABCDEFnN", text[len(text)-1]) >= 0
}

// quoted reads a string that has no escapes.
func (f *fastPath) quoted(t *token, quote byte) bool {
	rest := f.text[f.pos+1:]
	length := strings.IndexByte(rest, quote)
	if length < 0 || strings.IndexByte(rest[:length], '\n') >= 0 || strings.IndexByte(rest[:length], '\\') >= 0 {
		return false
	}
	f.pos += length + 2
	t.end = f.pos
	t.text = rest[:length]
	t.form = single
	if quote == '"' {
		t.form = double
	}
	return true
}

// blockScalar reads a |, |-, > or >- block whose first line has text and whose last one ends.
func (f *fastPath) blockScalar(style form, outer int) bool {
	t := token{kind: tree.String, form: style, start: f.pos, line: f.line}
	f.pos++
	strip := f.at(f.pos) == '-'
	if strip {
		f.pos++
	}
	if f.at(f.pos) != '\n' || !strings.HasSuffix(f.text, "\n") {
		return false
	}
	f.startLine(f.pos + 1)
	body := f.pos
	t.indent = splice.SkipBlanks(f.text, body) - body
	if t.indent <= outer || f.at(body+t.indent) == '\n' {
		return false
	}
	size := 0
	for f.pos < len(f.text) {
		end := f.pos + strings.IndexByte(f.text[f.pos:], '\n')
		margin := min(end, f.pos+t.indent)
		if splice.SkipBlanks(f.text[:margin], f.pos) < margin {
			break
		}
		if margin < end {
			t.end = end
		}
		size += end + 1 - margin
		f.startLine(end + 1)
	}
	t.text = dedent(f.text[body:t.end+1], t.indent, size)
	if style == folded {
		// A break is no space if it stands beside an empty line or an indented one.
		if strings.Contains(t.text, "\n\n") || strings.Contains(t.text, "\n ") {
			return false
		}
		t.text = strings.Replace(t.text, "\n", " ", strings.Count(t.text, "\n")-1)
	}
	if strip {
		t.text = strings.TrimSuffix(t.text, "\n")
	}
	f.nextLine()
	return f.found(t)
}

// dedent takes up to indent bytes from each of the lines, which then have at most size.
func dedent(lines string, indent, size int) string {
	var out strings.Builder
	out.Grow(size)
	for line := range strings.Lines(lines) {
		out.WriteString(line[min(indent, len(line)-1):])
	}
	return out.String()
}
