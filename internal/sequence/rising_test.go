package sequence

import (
	"slices"
	"testing"
)

func TestRising(t *testing.T) {
	for _, c := range []struct{ indexes, want []int }{
		{nil, nil},
		{[]int{-1, -1}, nil},
		{[]int{0, -1, 1, 2}, []int{0, 2, 3}},
		{[]int{1, 2, 3, 0}, []int{0, 1, 2}},
		{[]int{3, 0, 1, 2}, []int{1, 2, 3}},
		{[]int{1, 0}, []int{1}},
	} {
		if got := Rising(c.indexes); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.indexes, got, c.want)
		}
	}
}
