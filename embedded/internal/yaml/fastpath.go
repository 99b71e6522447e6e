package yaml

import (
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// parseCommon is a short cut past the parser, which is most of the cost of a
// run. It takes only the plainest YAML: block collections, scalars and flow
// collections on one line, and | blocks. For that it returns the nodes that the
// parser would, and for anything else, errors included, nil. A property test
// and a fuzz target hold it to that. When in doubt, it must give up.
func parseCommon(text string) *goyaml.Node {
	c := common{text: text, pos: ContentStart(text)}
	if hasDirective(text) || !splice.StartsLine(text, c.pos) || !isCommonText(text) {
		return nil
	}
	c.line = splice.LineNumber(text, c.pos)
	c.lineStart = splice.LineStart(text, c.pos)
	if root := c.block(0); c.pos == len(text) {
		return root
	}
	return nil
}

// isCommonText reports whether text has no tab, and no line break but the line feed.
func isCommonText(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\n' {
			return false
		} else if c > '~' {
			return !strings.ContainsFunc(text[i:], func(r rune) bool { return r != '\n' && needsEscape(r) })
		}
	}
	return true
}

// common has methods that return nil to give up.
type common struct {
	text                 string
	pos, line, lineStart int
	spare                []goyaml.Node
	// open holds the children of the collections being read.
	open []*goyaml.Node
}

const commonDepth = 64

func (c *common) at(pos int) byte {
	if pos < len(c.text) {
		return c.text[pos]
	}
	return '\n'
}

func (c *common) blankAt(pos int) bool { return c.at(pos) == ' ' || c.at(pos) == '\n' }

func (c *common) atDash() bool { return c.at(c.pos) == '-' && c.blankAt(c.pos+1) }

// node returns a node that starts at the cursor. Its column counts bytes, which
// will do, since the reader only asks whether two nodes start together.
func (c *common) node(kind goyaml.Kind, style goyaml.Style, tag, value string) *goyaml.Node {
	if len(c.spare) == 0 {
		c.spare = make([]goyaml.Node, 16)
	}
	n := &cut(&c.spare, 1)[0]
	n.Kind, n.Style, n.Tag, n.Value, n.Line, n.Column = kind, style, tag, value, c.line, 1+c.pos-c.lineStart
	return n
}

// close gives n the children that have been read since there were count.
func (c *common) close(n *goyaml.Node, count int) *goyaml.Node {
	n.Content, c.open = append([]*goyaml.Node(nil), c.open[count:]...), c.open[:count]
	return n
}

// nextLine moves to the next token, and reports false if that is on this line.
func (c *common) nextLine() bool {
	pos := splice.SkipBlanks(c.text, c.pos)
	if c.at(pos) != '\n' && (c.at(pos) != '#' || pos > c.lineStart && c.text[pos-1] != ' ') {
		c.pos = pos
		return false
	}
	for pos < len(c.text) && (c.text[pos] == '\n' || c.text[pos] == '#') {
		c.startLine(splice.NextLine(c.text, pos))
		pos = splice.SkipBlanks(c.text, c.pos)
	}
	c.pos = pos
	return true
}

func (c *common) startLine(pos int) { c.pos, c.lineStart, c.line = pos, pos, c.line+1 }

// column returns that of the next token, or -1 at the end.
func (c *common) column() int {
	if c.pos == len(c.text) {
		return -1
	}
	return c.pos - c.lineStart
}

// block reads a collection, up to the first token that is not its own.
func (c *common) block(depth int) *goyaml.Node {
	indent, list, count := c.column(), c.atDash(), len(c.open)
	n := c.node(goyaml.MappingNode, 0, "!!map", "")
	if list {
		n.Kind, n.Tag = goyaml.SequenceNode, "!!seq"
	}
	for c.column() == indent && c.atDash() == list {
		if !list {
			key := c.key(false)
			if key == nil {
				return nil
			}
			c.open = append(c.open, key)
		}
		c.pos++
		value := c.value(indent, list, depth+1)
		if value == nil {
			return nil
		}
		c.open = append(c.open, value)
	}
	if c.column() > indent {
		return nil
	}
	return c.close(n, count)
}

// key reads a scalar that a colon follows, and stops at the colon.
func (c *common) key(inFlow bool) *goyaml.Node {
	start := c.pos
	if key := c.scalar(inFlow); c.at(c.pos) == ':' && c.blankAt(c.pos+1) && c.pos-start <= longestKey {
		return key
	}
	return nil
}

// value reads what follows a colon or a dash, and moves to the token after it.
func (c *common) value(indent int, dash bool, depth int) *goyaml.Node {
	if depth > commonDepth {
		return nil
	}
	line := c.line
	if c.nextLine() {
		if c.column() > indent || c.column() == indent && !dash && c.atDash() {
			return c.block(depth)
		}
		empty := c.node(goyaml.ScalarNode, 0, "!!null", "")
		empty.Line = line
		return empty
	}
	start := c.pos
	switch {
	case c.at(start) == '|':
		return c.literal(indent)
	case dash && c.atDash():
		return c.block(depth)
	}
	value := c.inline(false, depth)
	if dash && value != nil && c.at(c.pos) == ':' {
		c.pos = start
		return c.block(depth)
	}
	if value == nil || !c.nextLine() {
		return nil
	}
	return value
}

// inline reads a scalar or a flow collection within one line.
func (c *common) inline(inFlow bool, depth int) *goyaml.Node {
	opener := c.at(c.pos)
	if opener != '[' && opener != '{' {
		return c.scalar(inFlow)
	}
	n, closer, count := c.node(goyaml.SequenceNode, goyaml.FlowStyle, "!!seq", ""), byte(']'), len(c.open)
	if opener == '{' {
		n.Kind, n.Tag, closer = goyaml.MappingNode, "!!map", '}'
	}
	for c.pos = splice.SkipBlanks(c.text, c.pos+1); c.at(c.pos) != closer; {
		if opener == '{' {
			key := c.key(true)
			if key == nil {
				return nil
			}
			c.open, c.pos = append(c.open, key), splice.SkipBlanks(c.text, c.pos+1)
		}
		if depth > commonDepth {
			return nil
		}
		value := c.inline(true, depth+1)
		if value == nil {
			return nil
		}
		if c.open, c.pos = append(c.open, value), splice.SkipBlanks(c.text, c.pos); c.at(c.pos) == ',' {
			c.pos = splice.SkipBlanks(c.text, c.pos+1)
		} else if c.at(c.pos) != closer {
			return nil
		}
	}
	c.pos++
	return c.close(n, count)
}

func (c *common) scalar(inFlow bool) *goyaml.Node {
	start, first := c.pos, c.at(c.pos)
	if first == '"' || first == '\'' {
		return c.quoted(first)
	}
	if strings.IndexByte("\n?:,[]{}#&*!|>%@`<", first) >= 0 || c.atDash() || strings.HasPrefix(c.text[start:], "---") ||
		strings.HasPrefix(c.text[start:], "...") {
		return nil
	}
	end := start
	for pos := start; ; pos++ {
		b := c.at(pos)
		if b == '\n' || b == ':' && c.blankAt(pos+1) || b == '#' && c.text[pos-1] == ' ' ||
			inFlow && (b == ',' || b == '?' || b|0x20 == '{' || b|0x20 == '}') {
			break
		}
		if b != ' ' {
			end = pos + 1
		}
	}
	value, tag := c.text[start:end], "!!str"
	// Only these can be anything but a string: a number or a date, and a short word such as null.
	if first <= '9' || len(value) <= len("false") && strings.IndexByte("tTfFnN~", first) >= 0 {
		tag = plainTag(value)
	}
	n := c.node(goyaml.ScalarNode, 0, tag, value)
	c.pos = end
	return n
}

// quoted reads a string that has no escapes.
func (c *common) quoted(quote byte) *goyaml.Node {
	value, _, closed := strings.Cut(c.text[c.pos+1:], string(quote))
	if !closed || strings.ContainsAny(value, "\n\\") {
		return nil
	}
	n := c.node(goyaml.ScalarNode, goyaml.SingleQuotedStyle, "!!str", value)
	if c.pos += len(value) + 2; quote == '"' {
		n.Style = goyaml.DoubleQuotedStyle
	}
	return n
}

// literal reads a | or |- block whose first line has text and whose last one ends.
func (c *common) literal(outer int) *goyaml.Node {
	n := c.node(goyaml.ScalarNode, goyaml.LiteralStyle, "!!str", "")
	strip := c.at(c.pos+1) == '-'
	if c.pos++; strip {
		c.pos++
	}
	if c.at(c.pos) != '\n' || !strings.HasSuffix(c.text, "\n") {
		return nil
	}
	c.startLine(c.pos + 1)
	indent := splice.SkipBlanks(c.text, c.pos) - c.pos
	if indent <= outer || c.at(c.pos+indent) == '\n' {
		return nil
	}
	var value strings.Builder
	for c.pos < len(c.text) {
		first, end := splice.SkipBlanks(c.text, c.pos), c.pos+strings.IndexByte(c.text[c.pos:], '\n')
		if first < end && first-c.pos < indent {
			break
		}
		value.WriteString(c.text[min(c.pos+indent, end) : end+1])
		c.startLine(end + 1)
	}
	if n.Value = value.String(); strip {
		n.Value = strings.TrimRight(n.Value, "\n")
	} else {
		n.Value = n.Value[:len(strings.TrimRight(n.Value, "\n"))+1]
	}
	c.nextLine()
	return n
}
