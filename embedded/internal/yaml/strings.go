package yaml

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// spliceString changes a quoted or block string where it differs from want,
// and keeps its style. It reports false if that style cannot hold want.
func (w *writer) spliceString(n *node, want string) bool {
	if n.form.isQuoted() && len(w.doc.placeholdersIn(n.body, n.end)) > 0 {
		return w.requote(n, want)
	}
	switch n.form {
	case literal, folded:
		return w.spliceBlock(n, want)
	case single:
		if !isPrintable(want) || strings.Contains(want, "\n") && !strings.Contains(n.value.Text(), "\n") {
			return false
		}
		return w.spliceQuoted(n, want, singleEscapes, func(text string) string { return w.foldBreaks(n, escapeSingle(text)) })
	case double:
		return w.spliceQuoted(n, want, doubleEscapes, escapeDouble)
	default:
		return false
	}
}

func (w *writer) spliceQuoted(n *node, want string, escapes func(source, value string) []splice.Escape, encode func(string) string) bool {
	quote, source := w.text[n.body:n.body+1], w.text[n.body+1:n.end-1]
	if hasUnicodeBreak(source) {
		return false
	}
	quoted := splice.Quoted{Source: source, Value: n.value.Text(), Escapes: escapes(source, n.value.Text())}
	for _, wide := range []bool{false, true} {
		// Blanks next to a folded line break are lost, so the parser has the last word.
		spliced := quoted.Splice(want, encode, wide)
		if !strings.ContainsAny(spliced, "\r\n") || readsAs(quote+spliced+quote, want) {
			w.edits = append(w.edits, edit{Edit: splice.Edit{Start: n.body + 1, End: n.end - 1, Text: spliced}})
			return true
		}
	}
	return false
}

// readsAs reports whether the source of a scalar has the value want.
func readsAs(source, want string) bool {
	y, err := parse("k: " + source)
	return err == nil && len(y.Content) == 2 && y.Content[1].Value == want
}

// foldBreaks spells each run of line feeds as one more line break, which is
// how a single-quoted or folded string holds them.
func (w *writer) foldBreaks(n *node, text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	margin := spaces(n.indent)
	if n.form == single {
		margin = splice.Indentation(w.text, n.end-1)
		if len(margin) <= n.outerIndent() {
			margin = spaces(n.outerIndent() + 2)
		}
	}
	var out strings.Builder
	newline := splice.Newline(w.text, n.end-1)
	for i := range len(text) {
		if text[i] != '\n' {
			out.WriteByte(text[i])
			continue
		}
		out.WriteString(newline)
		if !strings.HasPrefix(text[i+1:], "\n") {
			out.WriteString(newline + margin)
		}
	}
	return out.String()
}

func singleEscapes(source, value string) []splice.Escape { return foldEscapes(source, value, true) }

// foldEscapes walks a source and its value together. They differ only in
// white space around line breaks, and in doubled quotes.
func foldEscapes(source, value string, quotes bool) []splice.Escape {
	var escapes []splice.Escape
	for s, v := 0, 0; s < len(source); {
		end := skipWhite(source, s)
		switch {
		case end > s:
			length := skipWhite(value, v) - v
			if strings.ContainsAny(source[s:end], "\r\n") || length != end-s {
				escapes = append(escapes, splice.Escape{Start: s, End: end, Len: length, Fragile: true})
			}
			s, v = end, v+length
		case quotes && source[s] == '\'':
			escapes = append(escapes, splice.Escape{Start: s, End: s + 2, Len: 1})
			s, v = s+2, v+1
		default:
			s, v = s+1, v+1
		}
	}
	return escapes
}

func doubleEscapes(source, _ string) []splice.Escape {
	var escapes []splice.Escape
	for pos := 0; pos < len(source); {
		e := splice.Escape{Start: pos}
		escaped := source[pos] == '\\'
		switch {
		case escaped && !splice.AtLineEnd(source, pos+1):
			e.End, e.Len = escapeAt(source, pos)
		case escaped || endsToken(source, pos):
			if escaped {
				pos++
			}
			e.End = skipWhite(source, pos)
			e.Fragile = true
			breaks := strings.Count(withLineFeeds(source[pos:e.End]), "\n")
			if breaks == 0 {
				pos = e.End
				continue
			}
			e.Len = breaks - 1
			if e.Len == 0 && !escaped {
				e.Len = 1 // A single break reads as a space.
			}
		default:
			pos++
			continue
		}
		escapes = append(escapes, e)
		pos = e.End
	}
	return escapes
}

// escapeAt returns the end of the backslash escape at pos, and the length of its value.
func escapeAt(source string, pos int) (end, length int) {
	switch c := source[pos+1]; c {
	case 'x', 'u', 'U':
		end = pos + 2 + 2<<strings.IndexByte("xuU", c)
		code, _ := strconv.ParseInt(source[pos+2:end], 16, 32) // The parser has checked it.
		return end, utf8.RuneLen(rune(code))
	case 'N', '_':
		return pos + 2, 2
	case 'L', 'P':
		return pos + 2, 3
	}
	return pos + 2, 1
}
