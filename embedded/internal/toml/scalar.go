package toml

import (
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
	"github.com/inlay-krm/inlay/internal/problem"
)

// scalarOf describes a parsed scalar, and reports whether it is in range.
// A date or a time is a bare string.
func scalarOf(e *unstable.Node, raw string) (tree.Spec, bool) {
	switch e.Kind {
	case unstable.String:
		if strings.Contains(raw, "\r\n") {
			// The line breaks in a string do not depend on those of the file.
			return parseScalar(strings.ReplaceAll(raw, "\r\n", "\n"))
		}
		return tree.Spec{Kind: tree.String, Text: string(e.Data)}, true
	case unstable.Bool:
		return tree.Spec{Kind: tree.Bool, Text: raw}, true
	case unstable.Integer, unstable.Float:
		const surelyFits = 17
		return tree.Spec{Kind: tree.Number, Text: raw}, len(raw) <= surelyFits && !strings.ContainsAny(raw, "eE") || inRange(raw)
	default:
		return tree.Spec{Kind: tree.String, Text: raw, Bare: true}, inRange(raw)
	}
}

// inRange asks the decoder, since the parser only finds where a number or a date ends.
func inRange(raw string) bool {
	var decoded map[string]any
	return gotoml.Unmarshal([]byte("v="+raw), &decoded) == nil
}

// parseScalar reads a text that must be one scalar and nothing else.
func parseScalar(raw string) (tree.Spec, bool) {
	var parser unstable.Parser
	parser.Reset([]byte("v=" + raw))
	if !parser.NextExpression() {
		return tree.Spec{}, false
	}
	e := parser.Expression().Value()
	if e.Kind == unstable.Array || e.Kind == unstable.InlineTable || int(e.Raw.Length) != len(raw) {
		return tree.Spec{}, false
	}
	return scalarOf(e, raw)
}

// isDate reports whether text is a date or a time. TOML 1.1 lets a time go
// without seconds, which older readers refuse, so that is a string.
func isDate(text string) bool {
	colon := strings.IndexByte(text, ':')
	if text == "" || text[0] < '0' || text[0] > '9' || colon >= 0 && strings.IndexByte(text[colon+1:], ':') != 2 {
		return false
	}
	spec, ok := parseScalar(text)
	return ok && spec.Bare
}

// Alike reports whether a scalar may stand for an equal one. Integers and floats
// are two types in TOML, and a program that wants one may refuse the other.
func (*Document) Alike(have, want *tree.Node) bool {
	if have.Kind() != tree.Number || have.Text() == want.Text() {
		return true
	}
	if !isFloat(have.Text()) {
		return !isFloat(want.Text())
	}
	sameSign := strings.HasPrefix(have.Text(), "-") == strings.HasPrefix(want.Text(), "-") // 0.0 and -0.0 are two floats.
	return isFloat(want.Text()) && sameSign
}

// isFloat reports whether a number is written as a float.
func isFloat(spelling string) bool {
	decimal, finite := number.Decimal(spelling)
	return !finite || strings.ContainsAny(decimal, ".eE")
}

// spellNumber keeps a spelling that TOML allows, and converts any other.
func spellNumber(spelling string) (string, error) {
	converted, ok := number.Decimal(spelling)
	if !ok {
		converted = number.Canonical(spelling) // .inf or .nan
	}
	for _, text := range []string{spelling, converted} {
		if spec, ok := parseScalar(text); ok && spec.Kind == tree.Number {
			return text, nil
		}
	}
	return "", problem.New("TOML cannot hold the number %s", problem.Value(problem.Shorten(spelling))).Hint("its numbers have 64 bits")
}
