package kustomize

import (
	"github.com/inlay-krm/inlay/internal/hosts/tap"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Diff returns what the configs change, in the order of the build.
func (b Build) Diff() (changes []preview.Change, err error) {
	r, err := b.tapped(tap.Changes)
	if err != nil {
		return nil, err
	}
	if r.failure != nil {
		return nil, r.failure
	}
	if len(r.runs) == 0 {
		problem.List{b.noConfig()}.Warn(b.Stderr)
	}
	for _, run := range r.runs {
		for _, reported := range run.Changes {
			change := preview.Change{File: run.source()}
			if change.Before, err = reported.Before.Open(change.File); err != nil {
				return nil, err
			}
			if change.After, err = reported.After.Open(change.File); err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func (b Build) noConfig() *problem.Error {
	return fault(problem.New("the build runs no Inlay config").Hint("list one under transformers"), b.Dir)
}
