package treetest

// Difference returns what lies between the common start and the common end of two texts.
func Difference(old, result string) (gone, come string) {
	for old != "" && result != "" && old[0] == result[0] {
		old, result = old[1:], result[1:]
	}
	for old != "" && result != "" && old[len(old)-1] == result[len(result)-1] {
		old, result = old[:len(old)-1], result[:len(result)-1]
	}
	return old, result
}

// IsWithin reports whether deleting bytes from whole can leave part.
func IsWithin(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}
