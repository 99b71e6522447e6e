package flat

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Env is what shells and dotenv libraries agree on. Nothing is expanded when
// reading, and a value is written so that they expand nothing new in it.
type Env struct{}

const (
	nameChars = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	// envEscaped holds the characters that may follow a backslash between
	// double quotes, and envMeant what each then stands for.
	envEscaped = "\"\\$`nr"
	envMeant   = "\"\\$`\n\r"
)

func (Env) traits() traits { return traits{name: "env", a: "an env", marks: "#", separator: "="} }

func (Env) scan(text string, pos int) (entry, error) {
	if after := pos + len("export"); strings.HasPrefix(text[pos:], "export") {
		if key := splice.SkipBlanks(text, after); key > after && !onlyComment(text, key, "#=") {
			pos = key
		}
	}
	keyEnd := pos + strings.IndexAny(text[pos:], "= \t\r\n")
	e := entry{key: text[pos:keyEnd]}
	mark := splice.SkipBlanks(text, keyEnd)
	if onlyComment(text, mark, "#") {
		e.divide(text, pos, keyEnd, keyEnd, keyEnd)
		return e, nil
	}
	if text[mark] != '=' || keyEnd == pos {
		return e, problem.New("a line must read KEY=value")
	}
	start := splice.SkipBlanks(text, mark+1)
	end := contentEnd(text, start, "#")
	e.value = text[start:end]
	if quote := text[start]; quote == '"' || quote == '\'' {
		switch value, after := unquoteEnv(text, start); {
		case after < 0:
			return e, problem.New("the quote is never closed")
		case onlyComment(text, after, "#"):
			e.value = value
			e.quote = string(quote)
			end = after
		case after > splice.LineEnd(text, start):
			return e, problem.New("the quote is closed on a later line, and text follows it")
		}
	}
	if start == end && mark == keyEnd && !splice.AtLineEnd(text, start) {
		start = mark + 1 // A shell takes no blank after the =.
		end = start
	}
	e.divide(text, pos, keyEnd, start, end)
	e.dangling = endsInLoneBackslash(e.raw) && splice.AtLineEnd(text, end)
	return e, nil
}

// unquoteEnv returns the value whose quote is at start and the offset after it, or -1.
func unquoteEnv(text string, start int) (string, int) {
	var value strings.Builder
	quote := text[start]
	for pos := start + 1; pos < len(text); pos++ {
		c := text[pos]
		switch {
		case c == quote:
			return value.String(), pos + 1
		case strings.HasPrefix(text[pos:], "\r\n"):
			continue
		case c == '\\' && quote == '"':
			if i := strings.IndexByte(envEscaped, text[pos+1]); i >= 0 {
				c = envMeant[i]
				pos++
			}
		}
		value.WriteByte(c)
	}
	return "", -1
}

// endsInLoneBackslash reports whether text ends in a backslash that is not itself escaped.
func endsInLoneBackslash(text string) bool {
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1
}
