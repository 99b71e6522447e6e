// Package pairing forwards to package delta, until its callers import that.
package pairing

import "github.com/inlay-krm/inlay/internal/delta"

// These are delta's types.
type (
	Side     = delta.Side
	Resource = delta.Resource
	Pair     = delta.Pair
)

// These are delta's functions.
var (
	NewSide     = delta.NewSide
	Match       = delta.Resources
	WithoutHash = delta.WithoutHash
)
