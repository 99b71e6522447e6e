package delta

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/view"
)

// TraitsAt returns the traits of the format that a node is written in. A resource itself is YAML.
func TraitsAt(n *view.Node) embedded.Traits {
	if doc := n.Within(); doc != nil {
		return doc.Format().Traits()
	}
	return embedded.YAML.Traits()
}

// sameScalar reports whether all readers take two scalars for the same value of the same type.
func sameScalar(before, after *view.Node) bool {
	a, b := before.Value(), after.Value()
	oldTraits, newTraits := TraitsAt(before), TraitsAt(after)
	switch {
	case !tree.Equal(a, b):
		return false
	case oldTraits.OnlyText:
		return true
	case a.Kind() == tree.Number:
		// Kubernetes takes 1.0 for 1, but many programs refuse it where they want an integer.
		return before.Within() == nil || isFloat(a) == isFloat(b) && hasLeadingZero(a) == hasLeadingZero(b)
	case a.Bare() == b.Bare():
		return true
	case a.Bare() && oldTraits.TypedWords, b.Bare() && newTraits.TypedWords:
		return !QuotesMatter(a.Text())
	}
	return false // The one without quotes is a placeholder, a date or an expression.
}

// hasLeadingZero reports whether a number is like 010, which some readers take for 8 and others for 10.
func hasLeadingZero(number *tree.Node) bool {
	digits := strings.TrimLeft(number.Text(), "+-")
	return len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9'
}

func isFloat(number *tree.Node) bool {
	return !strings.HasPrefix(number.Text(), "0x") && strings.ContainsAny(number.Text(), ".eEn")
}

// sameKey reports whether two entries of a document, whose keys have the same text, also have keys of one type.
func sameKey(before, after *view.Node) bool {
	if before.Within() == nil || !TraitsAt(before).TypedWords && !TraitsAt(after).TypedWords {
		return true
	}
	isBare := func(n *view.Node) bool { return n.Parent().Stored().Child(n.Index()).BareKey }
	return isBare(before) == isBare(after) || !QuotesMatter(before.Key())
}

// QuotesMatter reports whether a word that can stand bare in YAML then means something
// else to some reader, as no, 22:22, a date or a placeholder does. It asks the YAML writer.
func QuotesMatter(word string) bool {
	mayBeKeyword := len(word) <= len("false") && !strings.ContainsAny(word, "0123456789")
	if word == "" || !mayBeKeyword && !strings.ContainsAny(word[:1], "+-.0123456789{$") {
		return false
	}
	text, err := embedded.Render(tree.NewList(tree.NewString(word)), embedded.YAML)
	return err != nil || !strings.HasPrefix(text, "- "+word)
}
