package mend

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/lazy"
)

// grade is how much one sign says for a successor. Signs add up, and it takes [enough].
type grade int

const (
	none grade = iota
	some
	// enough is a sign that needs no other.
	enough
)

// wordPattern cuts a name at punctuation, and where the letter case changes.
var wordPattern = lazy.Regexp(`\p{Lu}+\p{Ll}*\d*|[\p{Ll}\p{Lo}\d]+`)

// acronymEnd finds where an acronym runs into the next word, as in APIDown.
var acronymEnd = lazy.Regexp(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// wordsOf returns the words of a name in lower case, and without a plural's s.
func wordsOf(name string) []string {
	words := wordPattern().FindAllString(acronymEnd().ReplaceAllString(name, "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
		if len(word) > 3 && words[i] != "https" {
			words[i] = strings.TrimSuffix(words[i], "s")
		}
	}
	return words
}

var separators = strings.NewReplacer("-", "", "_", "")

// folded returns the spelling that a name shares with its twins, which differ only in case, - and _.
func folded(name string) string { return separators.Replace(strings.ToLower(name)) }

// isSameWord also takes a word for its short form, as user is of username.
func isSameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= 4 && len(b) > len(a)+1 && strings.HasPrefix(b, a)
}

// negations turn the meaning of a name around.
var negations = []string{"no", "non", "disable", "disabled", "skip", "without", "insecure", "exclude", "ignore", "deny"}

var fileEnding = lazy.Regexp(`^\.([a-z]{2,4}|properties)$`)

// kinship is how two names relate.
type kinship struct {
	grade grade
	// share is the part of their words that they have in common, from 0 to 1.
	share float64
}

// relate compares two names. A word that isCommon reports says nothing, since most names around have it.
func relate(a, b string, isCommon func(word string) bool) kinship {
	// Two files are not alike for being of one format.
	if ending := path.Ext(a); ending == path.Ext(b) && fileEnding().MatchString(ending) {
		a = strings.TrimSuffix(a, ending)
		b = strings.TrimSuffix(b, ending)
	}
	first, second := wordsOf(a), wordsOf(b)
	if a != "" && strings.Join(first, "") == strings.Join(second, "") {
		return kinship{enough, 1}
	}
	if isCommon != nil {
		first = slices.DeleteFunc(first, isCommon)
		second = slices.DeleteFunc(second, isCommon)
	}
	onlyFirst, onlySecond := without(first, second), without(second, first)
	shared := len(first) + len(second) - len(onlyFirst) - len(onlySecond)
	k := kinship{share: float64(shared) / float64(max(len(first)+len(second), 1))}
	isNegation := func(word string) bool { return slices.Contains(negations, word) }
	switch {
	case shared == 0 || slices.ContainsFunc(slices.Concat(onlyFirst, onlySecond), isNegation):
	case k.share >= 0.6 && (len(onlyFirst) == 0 || len(onlySecond) == 0):
		// Words were only added, or only dropped.
		k.grade = enough
	case k.share >= 0.4:
		k.grade = some
	}
	return k
}

// without returns the words that others lacks.
func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return isSameWord(word, other) })
	})
}

// commonEnd counts the words that two lists end with.
func commonEnd(a, b []string) int {
	count := 0
	for count < min(len(a), len(b)) && a[len(a)-1-count] == b[len(b)-1-count] {
		count++
	}
	return count
}
