package yaml

import (
	"regexp"
	"strings"
	"sync"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// To our parser no and "no" are the same string, but a YAML 1.1 reader, such as
// Kubernetes' or Python's, takes the first for a boolean. This file decides
// where quotes are therefore part of a value. They are also around a ${NAME},
// since what is filled in for it may be a number.

// isString reports whether our own parser reads the bare text as a string.
func isString(text string) bool {
	tag := plainTag(text)
	return tag == "!!str" || tag == "!!timestamp"
}

// numberOrDate covers what YAML 1.1 and 1.2 read as numbers, base 60 included, and as dates.
var numberOrDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-+]?(?:0[xob][0-9a-fA-F_]+|[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?|` +
		`(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9_]+)(?:[eE][-+]?[0-9]+)?)|` +
		`[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:(?:[Tt]| +)[0-9]{1,2}:[0-9]{2}:[0-9]{2}.*)?)$`)
})

// isAmbiguous reports whether a YAML 1.1 or 1.2 reader would take the bare
// text for something other than a string.
func isAmbiguous(text string) bool {
	switch text {
	case "", "y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF", "=", "<<":
		return true
	}
	return plainTag(text) != "!!str" || strings.IndexByte("+-.0123456789", text[0]) >= 0 && numberOrDate().MatchString(text)
}

// isTypedWord reports whether some reader gives the bare text a type that quotes
// would take away. YAML 1.1 has types for = and << too, but as values they only
// make its readers fail.
func isTypedWord(text string) bool {
	return text != "=" && text != "<<" && isAmbiguous(text) && canBePlain(text, true)
}

// staysBare reports whether a string is written without quotes, whatever its
// neighbours or the value that it replaces have.
func staysBare(value *tree.Node) bool {
	if value.Kind() != tree.String || !value.Bare() || value.Tag() != "" {
		return false
	}
	return isTypedWord(value.Text()) && isString(value.Text()) || isBareVariable(value)
}

// isBareVariable reports whether a value is one ${NAME} that is to have no quotes.
func isBareVariable(value *tree.Node) bool {
	return value.Bare() && value.Tag() == "" && placeholder.IsVariable(value.Text()) && canBePlain(value.Text(), false)
}

// Explain names a bare ${NAME} that the writer had to quote.
func (s *Stream) Explain(have, want *tree.Node) error {
	if isBareVariable(want) && !have.Bare() {
		return problem.New("%s cannot stand without quotes between YAML's brackets or braces", problem.Value(want.Text())).
			Hint("if it is to be a string, put quotes around it in the patch")
	}
	for i, child := range want.All() {
		written := have.Get(child.Key)
		if want.Kind() == tree.List && i < have.Len() {
			written = have.Child(i).Value
		}
		if written == nil {
			continue
		}
		if err := s.Explain(written, child.Value); err != nil {
			return problem.UnderChild(err, want, i)
		}
	}
	return nil
}

// alike reports whether the scalar have, as it is written, may stand for want,
// which holds the same data.
func alike(have, want *tree.Node) bool {
	switch {
	case have.Kind() != tree.String || have.Tag() != "" || have.Bare() == want.Bare():
		return true
	case have.Bare():
		return !isAmbiguous(have.Text()) && !placeholder.IsVariable(have.Text())
	}
	return !staysBare(want)
}

// Alike tells a bare word from a quoted one where some reader would.
func (*Stream) Alike(have, want *tree.Node) bool { return alike(have, want) }

// same reports whether the source of have can stay for want.
func same(have, want *tree.Node) bool { return tree.EqualFunc(have, want, alike) }

// sameKeys reports whether the keys of two equal values are in one order, and
// have quotes alike.
func sameKeys(have, want *tree.Node) bool {
	if have == want {
		return true
	}
	for i, child := range have.All() {
		other := want.Child(i)
		if child.Key != other.Key || child.BareKey != other.BareKey && isAmbiguous(child.Key) || !sameKeys(child.Value, other.Value) {
			return false
		}
	}
	return true
}
