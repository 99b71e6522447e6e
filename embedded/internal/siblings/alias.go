// Package siblings is the old name of package rows.
package siblings

import "github.com/inlay-krm/inlay/embedded/internal/rows"

type (
	Span     = rows.Span
	Text     = rows.Text
	Row      = rows.Row
	Editor   = rows.Editor
	Entry    = rows.Entry
	Repeated = rows.Repeated
)

var (
	NewText       = rows.NewText
	Join          = rows.Join
	UnderItem     = rows.UnderItem
	WithLineFeeds = rows.WithLineFeeds
	Reindent      = rows.Reindent
)
