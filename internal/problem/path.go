package problem

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
)

// Key spells a mapping's key as one step of a selector, ready to paste.
func Key(key string) string {
	odd := func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }
	switch {
	case key == "" || strings.ContainsAny(key, `[]"'\*=`) || strings.ContainsFunc(key, odd):
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(key) // A string always encodes.
		return strings.TrimSuffix(quoted.String(), "\n")
	case strings.Contains(key, "."):
		return "[" + key + "]"
	}
	return key
}

// Join puts two parts of a selector together. Either may be empty.
func Join(first, second Text) Text {
	switch {
	case first.IsZero():
		return second
	case second.IsZero():
		return first
	}
	return Text{first.shown + "." + second.shown, first.masked + "." + second.masked, Mask}
}

// UnderKey puts a mapping's key in front of the path of err.
func UnderKey(err error, key string) *Error { return From(err).Under(Plain(Key(key))) }

// UnderIndex puts a list's index in front of the path of err.
func UnderIndex(err error, index int) *Error { return From(err).Under(Plain(strconv.Itoa(index))) }
