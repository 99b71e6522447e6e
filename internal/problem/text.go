package problem

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Mask stands in for a value that must not be shown.
const Mask = "***"

// Value marks an argument of Textf as data from a resource or a patch, which a
// message about a Secret leaves out. Keys and names are not values.
type Value string

// Text is a phrase in one wording for each degree of secrecy. Only the engine
// knows whether a Secret is involved, so the choice among them is made last.
type Text struct {
	shown string
	// masked leaves out the values.
	masked string
	// keyless leaves out all that is not our own words, for when even a key may
	// have come from a Secret.
	keyless string
}

// Textf formats like fmt.Sprintf. Arguments may be Values and other Texts.
func Textf(format string, args ...any) Text {
	shown, masked, keyless := make([]any, len(args)), make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Value:
			shown[i], masked[i], keyless[i] = string(arg), Mask, Mask
		case Text:
			shown[i], masked[i], keyless[i] = arg.shown, arg.masked, arg.keyless
		case string, fmt.Stringer:
			shown[i], masked[i], keyless[i] = arg, arg, Mask
		default:
			shown[i], masked[i], keyless[i] = arg, arg, arg
		}
		if kind, ok := arg.(tree.Kind); ok {
			keyless[i] = kind
		}
	}
	return Text{fmt.Sprintf(format, shown...), fmt.Sprintf(format, masked...), fmt.Sprintf(format, keyless...)}
}

// Fixed is a phrase of our own words, which holds nothing from the input.
func Fixed(phrase string) Text { return Text{phrase, phrase, phrase} }

// Plain is a phrase that may hold keys and names, but no value.
func Plain(phrase string) Text { return Either(phrase, phrase) }

// Either is a phrase that reads as masked when values must not be shown.
func Either(shown, masked string) Text {
	if masked == "" {
		return Text{shown: shown}
	}
	return Text{shown, masked, Mask}
}

// Quoted is a value in quotes, cut short if it is long.
func Quoted(value string) Text { return Either(strconv.Quote(Shorten(value)), Mask) }

// Shorten cuts text to a length that fits a line of a message.
func Shorten(text string) string {
	const most = 100
	if len(text) <= most {
		return text
	}
	end := most
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Words returns the wording for a degree of secrecy.
func (t Text) Words(secrecy tree.Secrecy) string {
	switch secrecy {
	case tree.Public:
		return t.shown
	case tree.SecretValues:
		return t.masked
	}
	return t.keyless
}

// IsZero reports whether the phrase is empty.
func (t Text) IsZero() bool { return t.shown == "" }
