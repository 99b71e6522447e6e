package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Choices words what is there in place of wanted, nearest first, as in
// "did you mean port? The others are: host, user". If nothing is near, the
// line starts with lead, such as "the keys are". It is empty without choices.
// Spell, if not nil, words each choice.
func Choices(wanted string, there []string, lead string, spell func(string) string) string {
	ranked, near := Nearest(wanted, there)
	if len(ranked) == 0 {
		return ""
	}
	const most = 12
	more := len(ranked) - most
	ranked = ranked[:min(most, len(ranked))]
	for i, choice := range ranked {
		if spell != nil {
			choice = spell(choice)
		} else if choice == "" || choice != strings.TrimSpace(choice) || strings.Contains(choice, "\n") {
			choice = strconv.Quote(choice)
		}
		ranked[i] = Shorten(choice)
	}
	tail := ""
	if more > 0 {
		tail = fmt.Sprintf(" and %d more", more)
	}
	switch {
	case !near:
		return lead + ": " + strings.Join(ranked, ", ") + tail
	case len(ranked) == 1:
		return "did you mean " + ranked[0] + "?"
	}
	return "did you mean " + ranked[0] + "? The others are: " + strings.Join(ranked[1:], ", ") + tail
}

// Meant returns the name for which Choices is to look, if a caller knows the names that
// were there before. None of those is what wanted was renamed to. So it is the new name
// that is nearest, or "" if none is near.
func Meant(wanted string, there, before []string) string {
	if len(before) == 0 {
		return wanted
	}
	isOld := map[string]bool{}
	for _, name := range before {
		isOld[name] = true
	}
	if ranked, near := Nearest(wanted, slices.DeleteFunc(slices.Clone(there), func(name string) bool { return isOld[name] })); near {
		return ranked[0]
	}
	return ""
}

// Nearest returns the distinct names, nearest to wanted first, and whether
// the first is near enough to be what was meant.
func Nearest(wanted string, names []string) (ranked []string, near bool) {
	wanted = fold(wanted)
	scores := make(map[string]float64, len(names))
	for _, name := range names {
		if _, seen := scores[name]; !seen {
			scores[name] = unlikeness(wanted, fold(name))
			ranked = append(ranked, name)
		}
	}
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[a], scores[b]) })
	return ranked, len(ranked) > 0 && scores[ranked[0]] <= nearEnough
}

const nearEnough = 0.4

// fold also bounds the work of comparing very long names.
func fold(name string) string { return strings.ToLower(name[:min(len(name), 80)]) }

// unlikeness runs from 0, for equal names, to 1.
func unlikeness(a, b string) float64 {
	if a == b {
		return 0
	}
	score := float64(distance(a, b)) / float64(max(len(a), len(b)))
	if extends(a, b) || extends(b, a) {
		return score * nearEnough
	}
	return score
}

// extends reports whether long is short with more around it, such as a release's name.
func extends(long, short string) bool {
	at := strings.LastIndex(long, short)
	return len(short) >= 3 && (strings.HasPrefix(long, short) || at > 0 && strings.ContainsAny(long[at-1:at], "-_./:"))
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, last, row = last, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := 1
			if a[i-1] == b[j-1] {
				change = 0
			}
			row[j] = min(last[j]+1, row[j-1]+1, last[j-1]+change)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
