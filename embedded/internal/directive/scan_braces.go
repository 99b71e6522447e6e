package directive

import (
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
)

// scanNginx follows ngx_conf_read_token: words up to a ; or a {, over any
// number of lines. A quote, a # or a } counts only where a word starts.
func scanNginx(s *scanner, pos int) (token, *syntaxError) {
	if s.text[pos] == '}' {
		return token{role: closer, start: pos, end: pos + 1}, nil
	}
	end, err := s.nginxWordEnd(pos)
	if err != nil {
		return token{}, err
	}
	if end == pos {
		return token{}, fault(pos, "a "+s.text[pos:pos+1]+" has no name before it")
	}
	t := s.named(pos, end)
	for {
		pos = s.skipComments(t.end)
		if pos == len(s.text) || s.text[pos] == '}' {
			return token{}, fault(t.start, "the directive does not end with ;")
		}
		if end, err = s.nginxWordEnd(pos); err != nil {
			return token{}, err
		}
		if end == pos {
			break
		}
		t.extend(pos, end)
	}
	t.end = pos + 1
	switch {
	case s.text[pos] == ';' && s.dialect.holdsCode(t.name):
		return token{}, fault(t.start, "the Lua code is not in braces")
	case s.text[pos] == ';':
		return s.finish(t, directive), nil
	case !s.dialect.holdsCode(t.name):
		return s.finish(t, opener), nil
	}
	if end = luaBlockEnd(s.text, pos); end < 0 {
		return token{}, fault(pos, "the Lua block is not closed")
	}
	t.extend(pos, end)
	return s.finish(t, directive), nil
}

// nginxWordEnd returns the end of the word at pos, which is pos itself at a ; or a {.
func (s *scanner) nginxWordEnd(pos int) (int, *syntaxError) {
	text := s.text
	if text[pos] == '"' || text[pos] == '\'' {
		end := quoteEnd(text, pos)
		if end < 0 {
			return 0, unclosedQuote(pos)
		}
		if !isSpace(text[end]) && strings.IndexByte(";{)", text[end]) < 0 {
			return 0, fault(end, "text follows a closing quote without a blank")
		}
		return end, nil
	}
	for pos < len(text) && !isSpace(text[pos]) && text[pos] != ';' {
		switch {
		case strings.HasPrefix(text[pos:], "\\\r\n"):
			pos += 3
		case text[pos] == '\\' || strings.HasPrefix(text[pos:], "${"):
			pos += 2
		case text[pos] == '{':
			length, _ := s.actionAt(pos)
			if length == 0 || text[pos+1] != '{' {
				return pos, nil
			}
			pos += length
		default:
			pos++
		}
	}
	return pos, nil
}

// hasLongNginxWord reports whether an argument overflows the buffer that nginx reads the file in.
func hasLongNginxWord(l line) bool {
	const buffer = 4096
	if len(l.value) < buffer || strings.HasSuffix(l.value, "}") && strings.Contains(l.name, "_by_lua") {
		return false
	}
	s := scanner{dialect: &Dialect{}, text: l.value + "\n"}
	for pos := s.skipComments(0); pos < len(s.text); {
		end, err := s.nginxWordEnd(pos)
		if err != nil || end-pos >= buffer {
			return err == nil
		}
		pos = s.skipComments(max(end, pos+1))
	}
	return false
}

// luaBlockEnd returns the offset after the brace that closes the one at pos,
// or -1. Braces in Lua's strings and comments do not count.
func luaBlockEnd(text string, pos int) int {
	depth := 0
	for 0 <= pos && pos < len(text) {
		switch c := text[pos]; {
		case c == '"' || c == '\'':
			pos = quoteEnd(text, pos)
		case strings.HasPrefix(text[pos:], "--"):
			pos += 2
			if end := longBracketEnd(text, pos); end != pos {
				pos = end
			} else {
				pos = splice.LineEnd(text, pos)
			}
		case c == '[':
			if end := longBracketEnd(text, pos); end != pos {
				pos = end
			} else {
				pos++
			}
		case c == '{':
			depth++
			pos++
		case c == '}' && depth == 1:
			return pos + 1
		case c == '}':
			depth--
			pos++
		default:
			pos++
		}
	}
	return -1
}

// longBracketEnd returns the end of a Lua string such as [==[ … ]==] at pos. It
// returns pos if none starts there, and -1 if it is not closed.
func longBracketEnd(text string, pos int) int {
	afterBracket, found := strings.CutPrefix(text[pos:], "[")
	rest := strings.TrimLeft(afterBracket, "=")
	if !found || !strings.HasPrefix(rest, "[") {
		return pos
	}
	level := afterBracket[:len(afterBracket)-len(rest)]
	_, after, closed := strings.Cut(rest, "]"+level+"]")
	if !closed {
		return -1
	}
	return len(text) - len(after)
}

// scanCorefile follows the Caddyfile lexer that CoreDNS uses: words up to the
// line's end. A brace counts only as a word of its own, so {$NAME} is none, and
// a # starts a comment also within a word.
func scanCorefile(s *scanner, pos int) (token, *syntaxError) {
	word, err := s.corefileWord(pos)
	switch {
	case err != nil:
		return token{}, err
	case word == "":
		return token{}, fault(pos, "the line starts with white space that is no blank or tab")
	case word == "{":
		return token{}, fault(pos, "a { has no name before it")
	case corefileCloser().MatchString(word):
		end := pos + len(word)
		if !endsLine(s.text, end) && !corefileCloser().MatchString(wordAt(s.text, splice.SkipBlanks(s.text, end))) {
			return token{}, fault(pos, "text follows a } on its line")
		}
		return token{role: closer, start: pos, end: end}, nil
	}
	t := s.named(pos, pos+len(word))
	for {
		// A server's addresses go on below a line that ends with a comma.
		goesOn := s.atRoot && s.text[t.end-1] == ','
		pos = s.skipComments(t.end)
		onNewLine := strings.Contains(s.text[t.end:pos], "\n")
		if word, err = s.corefileWord(pos); err != nil {
			return token{}, err
		}
		switch {
		case goesOn && (word == "" || word == "{" || corefileCloser().MatchString(word)):
			return token{}, fault(t.end, "no address follows the comma")
		case word == "{":
			t.end = pos + 1
			return s.finish(t, opener), nil
		case corefileCloser().MatchString(word) || onNewLine && !goesOn:
			return s.finish(t, directive), nil
		case word == "":
			return token{}, fault(pos, "the line holds white space that is no blank or tab")
		}
		t.extend(pos, pos+len(word))
	}
}

// corefileCloser allows for CoreDNS's own manifest, which has a placeholder after a brace: }STUBDOMAINS.
var corefileCloser = lazy.Regexp(`^\}[A-Z_]*$`)

// wordAt returns the text from pos up to any white space or a #.
func wordAt(text string, pos int) string {
	length := strings.IndexFunc(text[pos:], func(r rune) bool { return unicode.IsSpace(r) || r == '#' })
	return text[pos : pos+max(length, 0)]
}

// corefileWord returns the word at pos, with its quotes.
func (s *scanner) corefileWord(pos int) (string, *syntaxError) {
	if !strings.HasPrefix(s.text[pos:], `"`) {
		return wordAt(s.text, pos), nil
	}
	end := quoteEnd(s.text, pos)
	if end < 0 {
		return "", unclosedQuote(pos)
	}
	word := s.text[pos:end]
	if word == `"{"` || word == `"}"` {
		return "", fault(pos, "a brace alone counts as one also in quotes")
	}
	if s.text[end] == '{' || s.text[end] == '}' {
		return "", fault(end, "a brace follows a closing quote without a blank")
	}
	return word, nil
}
