package treetest

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Unmasked returns an error's message as it reads where no Secret is involved,
// or "" for no error.
func Unmasked(err error) string {
	if err == nil {
		return ""
	}
	return problem.About(err, problem.Resource{}, tree.Public).Error()
}
