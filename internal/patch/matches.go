package patch

import "strings"

// Count returns how many occurrences a string has.
func (r Replacement) Count(text string) int {
	text = r.asTyped(text).plain
	if r.regex != nil {
		return len(r.regex.FindAllStringIndex(text, -1))
	}
	return strings.Count(text, r.text)
}
