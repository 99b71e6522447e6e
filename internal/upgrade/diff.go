// Package upgrade compares two renders of the same manifests. [Diff] shows what
// has changed between them, and [Review] what that means for a config.
package upgrade

import "github.com/inlay-krm/inlay/internal/problem"

// Report is what to print. Its text is empty if there is nothing to tell.
type Report struct {
	Text     string
	Warnings problem.List
}
