package mend

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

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
	if strings.ContainsFunc(name, unicode.IsUpper) {
		name = acronymEnd().ReplaceAllString(name, "$1 $2")
	}
	words := wordPattern().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
		if len(word) > 3 && words[i] != "https" {
			words[i] = strings.TrimSuffix(words[i], "s")
		}
	}
	return words
}

// isSameWord also takes a word for its short form, as user is of username.
func isSameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= 4 && len(b) > len(a)+1 && strings.HasPrefix(b, a)
}

// negations turn the meaning of a name around.
var negations = []string{"no", "non", "disable", "disabled", "skip", "without", "insecure", "exclude", "ignore", "deny", "anti"}

// contrasts are the words that tell lookalikes apart. In each line, the words of
// one group may replace each other in a rename, and those of two groups never do.
var contrasts = [][]string{
	{"min minimum", "max maximum"},
	{"read reader", "write writer"},
	{"in input inbound ingress", "out output outbound egress"},
	{"source src", "target destination dest dst"},
	{"internal private", "external public"},
	{"client", "server"},
	{"request", "response", "limit"},
	{"cpu", "memory"},
	{"tcp", "udp"},
	{"user username", "password"},
	{"liveness", "readiness", "startup"},
	{"master primary leader", "slave replica secondary follower worker"},
}

// contrastOf has the line and the group of each word of contrasts.
var contrastOf = sync.OnceValue(func() map[string][2]int {
	places := map[string][2]int{}
	for line, groups := range contrasts {
		for group, words := range groups {
			for _, word := range wordsOf(words) {
				places[word] = [2]int{line, group}
			}
		}
	}
	return places
})

// areOpposed reports whether two names mean different things, given the words that only one of them has.
func areOpposed(first, second []string) bool {
	isNegation := func(word string) bool { return slices.Contains(negations, word) }
	if slices.ContainsFunc(first, isNegation) != slices.ContainsFunc(second, isNegation) {
		return true
	}
	for _, a := range first {
		for _, b := range second {
			one, isKnown := contrastOf()[a]
			other, isOtherKnown := contrastOf()[b]
			if isKnown && isOtherKnown && one[0] == other[0] && one[1] != other[1] {
				return true
			}
		}
	}
	return false
}

var fileEnding = lazy.Regexp(`^\.([a-z]{2,4}|properties)$`)

// kinship is how two names relate.
type kinship struct {
	grade grade
	// share is the part of their words that they have in common, from 0 to 1.
	share float64
	// dropped are the words that only the first name has, and added those of the second.
	dropped, added []string
	// isOpposed means that they name two things, however alike those are, as min and max do.
	isOpposed bool
}

// replacesWords reports whether each name has words that the other lacks.
func (k kinship) replacesWords() bool { return len(k.dropped) > 0 && len(k.added) > 0 }

// onlySaysOn reports whether the names differ in no more than a word that any switch may have.
func (k kinship) onlySaysOn() bool {
	return len(without(slices.Concat(k.dropped, k.added), []string{"enable", "enabled", "use", "is"})) == 0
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
		return kinship{grade: enough, share: 1}
	}
	k := kinship{isOpposed: areOpposed(without(first, second), without(second, first))}
	if isCommon != nil {
		first = slices.DeleteFunc(first, isCommon)
		second = slices.DeleteFunc(second, isCommon)
	}
	k.dropped = without(first, second)
	k.added = without(second, first)
	shared := len(first) + len(second) - len(k.dropped) - len(k.added)
	k.share = float64(shared) / float64(max(len(first)+len(second), 1))
	switch {
	case k.isOpposed:
	case k.share >= 0.6 && !k.replacesWords():
		k.grade = enough
	case k.share >= 0.4:
		k.grade = some
	}
	return k
}

// vocabulary counts the words of some names. The zero value is empty.
type vocabulary struct {
	count int
	has   map[string]bool
	// words has the number of names with each word.
	words map[string]int
}

func (v *vocabulary) add(name string) {
	if v.words == nil {
		v.words = map[string]int{}
		v.has = map[string]bool{}
	}
	v.count++
	v.has[name] = true
	for _, word := range slices.Compact(slices.Sorted(slices.Values(wordsOf(name)))) {
		v.words[word]++
	}
}

// isCommon reports whether most names have a word, as they have that of their release.
func (v *vocabulary) isCommon(word string) bool {
	const few = 3
	return v.words[word] >= few && 2*v.words[word] > v.count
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
