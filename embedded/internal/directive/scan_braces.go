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
		return token{}, &syntaxError{pos, "a " + s.text[pos:pos+1] + " has no name before it"}
	}
	t := s.named(pos, end)
	for {
		pos = s.skipComments(t.end)
		if pos == len(s.text) || s.text[pos] == '}' {
			return token{}, &syntaxError{t.start, "the directive does not end with ;"}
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
	case s.text[pos] == ';' && isLuaBlock(t.name):
		return token{}, &syntaxError{t.start, "the Lua code is not in braces"}
	case s.text[pos] == ';':
		return s.finish(t, directive), nil
	case !isLuaBlock(t.name):
		return s.finish(t, opener), nil
	}
	if end = luaBlockEnd(s.text, pos); end < 0 {
		return token{}, &syntaxError{pos, "the Lua block is not closed"}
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
			return 0, &syntaxError{end, "text follows a closing quote without a blank"}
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

// isLuaBlock reports whether OpenResty reads Lua in the braces after that name.
func isLuaBlock(name string) bool { return strings.HasSuffix(name, "_by_lua_block") }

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
		return token{}, &syntaxError{pos, "the line starts with white space that is no blank or tab"}
	case word == "{":
		return token{}, &syntaxError{pos, "a { has no name before it"}
	case corefileCloser().MatchString(word):
		end := pos + len(word)
		if !endsLine(s.text, end) && !corefileCloser().MatchString(wordAt(s.text, splice.SkipBlanks(s.text, end))) {
			return token{}, &syntaxError{pos, "text follows a } on its line"}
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
			return token{}, &syntaxError{t.end, "no address follows the comma"}
		case word == "{":
			t.end = pos + 1
			return s.finish(t, opener), nil
		case corefileCloser().MatchString(word) || onNewLine && !goesOn:
			return s.finish(t, directive), nil
		case word == "":
			return token{}, &syntaxError{pos, "the line holds white space that is no blank or tab"}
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
		return "", &syntaxError{pos, "a brace alone counts as one also in quotes"}
	}
	if s.text[end] == '{' || s.text[end] == '}' {
		return "", &syntaxError{end, "a brace follows a closing quote without a blank"}
	}
	return word, nil
}
