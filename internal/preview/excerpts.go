package preview

// Excerpts cuts two versions of a long line down to where they differ.
func Excerpts(before, after string) (shownBefore, shownAfter string) {
	removed, added := excerpts([]string{before}, []string{after})
	return removed[0], added[0]
}
