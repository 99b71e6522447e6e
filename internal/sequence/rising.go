package sequence

import "slices"

// Rising returns the positions of a longest rising run of indexes, in order.
// The run may have gaps, and leaves out negative indexes.
func Rising(indexes []int) []int {
	// ends[k] is the position that ends the best run of k+1, and before has the one that precedes each.
	ends := make([]int, 0, len(indexes))
	before := make([]int, len(indexes))
	for position, index := range indexes {
		if index < 0 {
			continue
		}
		k, _ := slices.BinarySearchFunc(ends, index, func(end, index int) int { return indexes[end] - index })
		if k > 0 {
			before[position] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, position)
		}
		ends[k] = position
	}
	// Only the last end belongs to the longest run for sure, so the others are traced back from it.
	for k := len(ends) - 1; k > 0; k-- {
		ends[k-1] = before[ends[k]]
	}
	return ends
}
