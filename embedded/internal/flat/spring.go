package flat

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Spring Boot divides a properties file into documents, mostly one for each
// profile, at lines that are comments to Java. It overlooks such a line if
// another comment is directly above it, or stands between it and the next key.

// isDivider reports whether the first line of text is #--- or !---.
func (d *Document) isDivider(text string) bool {
	if !d.traits.springDocuments || !strings.HasPrefix(text, "#---") && !strings.HasPrefix(text, "!---") {
		return false
	}
	return splice.AtLineEnd(text, skipAny(text, len("#---"), javaBlanks))
}

// hidesDivider reports whether the line above would make Spring overlook a divider below it.
func (d *Document) hidesDivider(above, below string) bool {
	return d.isDivider(below) && !d.isDivider(above) && strings.HasPrefix(strings.TrimLeft(above, javaBlanks), below[:1])
}

// endOfFirstDocument returns the end of the last key above the first divider,
// or the divider's start if there is none.
func (d *Document) endOfFirstDocument() int {
	end := d.dividers[0]
	for _, e := range d.sections[0].keys {
		if e.start > d.dividers[0] {
			break
		}
		end = e.bottom
	}
	return end
}

// checkDividers refuses to remove the first keys of a document if a comment
// would then start it, since Spring would join it to the one above.
func (d *Document) checkDividers(keys []entry, kept []bool) error {
	text := d.layout.Text
	i := 0
	for n, divider := range d.dividers {
		end := len(text)
		if n+1 < len(d.dividers) {
			end = d.dividers[n+1]
		}
		for i < len(keys) && keys[i].start < divider {
			i++
		}
		if i == len(keys) || kept[i] || strings.TrimSpace(text[splice.NextLine(text, divider):min(keys[i].start, end)]) != "" {
			continue
		}
		first := keys[i]
		commented := false
		for ; i+1 < len(keys) && keys[i+1].start < end && !kept[i]; i++ {
			staysUpTo := keys[i+1].top
			if kept[i+1] {
				staysUpTo = keys[i+1].start
			}
			commented = commented || strings.TrimSpace(text[keys[i].bottom:staysUpTo]) != ""
		}
		if commented && kept[i] {
			err := problem.New("without this key a comment would follow the %s at line %d, and Spring would join the two documents",
				text[divider:divider+len("#---")], splice.LineNumber(text, divider)).
				Hint("remove the key and that comment together, with type: diff")
			return problem.UnderKey(err, first.key)
		}
	}
	return nil
}
