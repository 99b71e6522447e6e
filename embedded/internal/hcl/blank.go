package hcl

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// maxTokens bounds the memory that a text takes, since the library holds all its tokens at once.
const maxTokens = 1_000_000

// blanker makes the copy of a text that the library parses:
//
//	local.file "a" { size = 2 ^ 10 } // big
//	local_file " " {␤size = 0 * 00␤}
//
// On its way it finds the comments, and checks the nesting, on which the library
// would recurse without a limit.
type blanker struct {
	lexer
	blanked  []byte
	comments []span
	// frames are the open brackets, above one for the file.
	frames []frame
	// nesting counts the open brackets and their operators.
	nesting int
	tokens  int
	// previous is the last character of the last token.
	previous byte
	// heredocAtEnd means that the last line closes a heredoc.
	heredocAtEnd bool
	// sawAlloy means that the text has a dotted block name or a raw string.
	sawAlloy bool
}

type frame struct {
	// open is the offset of the bracket.
	open int
	// isBody means that the frame holds attributes and blocks. Then inEntry means
	// that one of them has begun on this line, and inValue that its = has come.
	isBody, inEntry, inValue bool
	// hasLines means that a line of the body has ended.
	hasLines bool
	// operators counts those of the current value that the library recurses on.
	operators int
}

// blank returns the blanker that has gone through a text, in the dialect that
// the text shows or else in HCL.
func blank(text *rows.Text, alloy bool) (*blanker, error) {
	b, err := blankAs(text, alloy)
	if alloy || err == nil && !b.sawAlloy {
		return b, err
	}
	// A string that Alloy allows may have stopped the first try.
	second, secondErr := blankAs(text, true)
	if b.sawAlloy || second.sawAlloy && secondErr == nil {
		return second, secondErr
	}
	return b, err
}

func blankAs(text *rows.Text, alloy bool) (*blanker, error) {
	b := &blanker{lexer: lexer{Text: text, alloy: alloy}, blanked: []byte(text.Text), frames: []frame{{isBody: true}}}
	for pos := 0; pos < len(text.Text); {
		var err error
		if pos, err = b.next(pos); err != nil {
			return b, err
		}
		if b.nesting > problem.MaxDepth {
			return b, problem.TooDeep()
		}
		if b.tokens > maxTokens {
			return b, problem.New("the document has more than the limit of 1 million tokens").WithClass(problem.Limit)
		}
	}
	if len(b.frames) > 1 {
		open := b.top().open
		return b, b.fault(open, problem.Fixed("the "+text.Text[open:open+1]+" is never closed"))
	}
	return b, nil
}

func (b *blanker) top() *frame { return &b.frames[len(b.frames)-1] }

func (b *blanker) fill(start, end int, c byte) {
	for i := start; i < end; i++ {
		b.blanked[i] = c
	}
}

// next passes the white space, comment or token at pos, and returns its end.
func (b *blanker) next(pos int) (int, error) {
	rest := b.Text.Text[pos:]
	switch {
	case rest[0] == ' ' || rest[0] == '\t' || strings.HasPrefix(rest, "\r\n"):
		b.blanked[pos] = ' '
		return pos + 1, nil
	case rest[0] == '\n':
		b.tokens++
		b.lineBreak(pos)
		return pos + 1, nil
	case rest[0] == '\r':
		return 0, b.fault(pos, problem.Fixed("a line ends in a carriage return without a line feed"))
	case startsComment(rest):
		end, err := b.commentEnd(pos)
		b.fill(pos, end, ' ')
		b.comments = append(b.comments, span{Start: pos, End: end})
		return end, err
	}
	b.tokens++
	startsEntry := b.top().isBody && !b.top().inEntry
	if rest[0] != '}' {
		b.top().inEntry = true
	}
	end, err := b.token(pos, startsEntry)
	if err == nil {
		b.previous = b.blanked[end-1]
	}
	return end, err
}

func (b *blanker) lineBreak(pos int) {
	top := b.top()
	switch {
	case b.alloy && strings.IndexByte("=+-*/%<>!&|.", b.previous) >= 0:
		b.blanked[pos] = ' ' // In Alloy a line goes on after an operator.
	case top.isBody:
		top.hasLines = true
		top.inEntry = false
		top.inValue = false
	}
}

func (b *blanker) token(pos int, startsEntry bool) (int, error) {
	rest := b.Text.Text[pos:]
	switch c := rest[0]; {
	case startsString(rest):
		b.sawAlloy = b.sawAlloy || c == '`'
		end, err := b.stringEnd(pos, b.nesting)
		if err == nil {
			b.fill(pos, end, ' ')
			b.blanked[pos] = '"'
			b.blanked[end-1] = '"'
		}
		b.heredocAtEnd = err == nil && c == '<' && splice.NextLine(b.Text.Text, end) == len(b.blanked)
		return end, err
	case isLetter(c):
		return b.name(pos, startsEntry), nil
	case isDigit(c) || b.alloy && c == '.' && isDigit(rest[1]):
		// The library would convert a number, which is slow for a long one.
		end := numberEnd(b.Text.Text, pos, b.alloy)
		b.fill(pos, end, '0')
		return end, nil
	case c == '{' || c == '[' || c == '(':
		top := b.top()
		b.frames = append(b.frames, frame{open: pos, isBody: c == '{' && top.isBody && !top.inValue})
		b.nesting++
	case c == '}' || c == ']' || c == ')':
		return pos + 1, b.closeBracket(pos)
	case rest[1] == '=' && strings.IndexByte("=!<>", c) >= 0, strings.HasPrefix(rest, "=>"):
		return pos + 2, nil
	case c == '=' || c == ',':
		b.top().inValue = true
		b.endValue()
	case c == '^' && b.alloy:
		b.blanked[pos] = '*'
	case c == '?', (c == '!' || c == '-') && (b.previous == '!' || b.previous == '-'):
		b.countOperator()
	}
	return pos + 1, nil
}

func (b *blanker) countOperator() {
	b.top().operators++
	b.nesting++
}

func (b *blanker) endValue() {
	b.nesting -= b.top().operators
	b.top().operators = 0
}

// name passes a name, and joins the parts of one such as sys.env or provider::f.
func (b *blanker) name(start int, startsEntry bool) int {
	text := b.Text.Text
	pos := identifierEnd(text, start)
	for {
		joint := len(text[pos:]) - len(strings.TrimPrefix(strings.TrimPrefix(text[pos:], "::"), "."))
		if joint == 0 || joint > len("::") || !isLetter(text[pos+joint]) {
			break
		}
		b.fill(pos, pos+joint, '_')
		pos = identifierEnd(text, pos+joint)
	}
	if startsEntry && strings.Contains(text[start:pos], ".") && text[splice.SkipBlanks(text, pos)] != '=' {
		b.sawAlloy = true
	}
	if b.alloy && text[start:pos] == "for" {
		b.blanked[start] = '_' // Alloy has no such keyword.
	}
	return pos
}

func (b *blanker) closeBracket(pos int) error {
	text := b.Text.Text
	closing := text[pos : pos+1]
	top := *b.top()
	if len(b.frames) == 1 {
		return b.fault(pos, problem.Fixed("the "+closing+" closes nothing"))
	}
	opening := text[top.open : top.open+1]
	if pair := opening + closing; pair != "{}" && pair != "[]" && pair != "()" {
		return b.fault(pos, problem.Textf("the "+closing+" does not close the "+opening+" of line %d", splice.LineNumber(text, top.open)))
	}
	b.endValue()
	b.nesting--
	b.frames = b.frames[:len(b.frames)-1]
	switch {
	case top.isBody:
		return b.closeBlock(top, pos)
	case closing == "]" && b.previous == '*':
		b.countOperator()
	}
	return nil
}

// closeBlock lets a block's braces share lines with its entries, as Alloy and
// the programs that read HCL 1 do. HCL 2 allows that only around one attribute.
func (b *blanker) closeBlock(block frame, pos int) error {
	isSpace := func(pos int) bool { return b.blanked[pos] == ' ' || b.blanked[pos] == '\n' }
	if isSpace(block.open+1) && isSpace(pos-1) {
		b.blanked[block.open+1] = '\n'
		b.blanked[pos-1] = '\n'
	} else if block.inEntry && block.hasLines {
		// The library would pass over this brace, and take all that follows as nested.
		return b.fault(pos, problem.Fixed("the } of a block with several lines must start a line"))
	}
	return nil
}
