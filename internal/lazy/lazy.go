// Package lazy keeps work that few runs need out of the start-up of all.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a constant expression when it is first called.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
