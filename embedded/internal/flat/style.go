package flat

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// habits are what the document as a whole shows of its writer and its reader.
type habits struct {
	// spaced and dense say whether a blank line is above the last header.
	// Neither is set if no header follows an entry.
	spaced, dense bool
	// unicode means that some key or value is not written in ASCII.
	unicode bool
	// tripleQuotes means that some value stands between """.
	tripleQuotes bool
	// last is the last key with a separator, for a section that has none.
	last entry
}

func (d *Document) habits() habits {
	h := habits{last: entry{separator: d.traits.separator}}
	for i, s := range d.sections {
		if i > 0 && d.sections[i-1].end() > 0 {
			h.spaced = d.layout.BlankAbove(s.header.top) || d.layout.BlankAbove(splice.NextLine(d.layout.Text, d.sections[i-1].end()))
			h.dense = !h.spaced
		}
		for _, e := range s.keys {
			h.unicode = h.unicode || utf8.RuneCountInString(e.rawKey)+utf8.RuneCountInString(e.raw) < len(e.rawKey)+len(e.raw)
			h.tripleQuotes = h.tripleQuotes || e.quote == tripleQuote
			if e.separator != "" {
				h.last = e
			}
		}
	}
	return h
}

// style is how a new key in one section is written.
type style struct {
	prefix, quote string
	first, last   lines.Lead
	// bare means that an INI key with an empty value gets no separator.
	bare bool
}

func (w *writer) styleOf(s *section) style {
	st := style{prefix: w.habits.last.prefix, last: w.habits.last.lead()}
	if len(s.keys) == 0 {
		if s.header.role != header && len(w.sections) > 1 {
			st.prefix = w.sections[1].header.prefix
		}
		return st
	}
	keys := s.keys
	if w.traits.sections {
		// To configparser a deeper line is part of the value above it, and a new key must not be.
		keys = slices.DeleteFunc(slices.Clone(keys), func(e entry) bool { return len(e.prefix) > len(s.keys[0].prefix) })
	}
	last := keys[len(keys)-1]
	st.prefix = last.prefix
	st.bare = last.separator == ""
	if !slices.ContainsFunc(keys, func(e entry) bool { return e.quote == "" }) {
		st.quote = last.quote
	}
	// An empty value hides the blank after its separator, so it is a last resort.
	leads := lastLeads(keys, func(e entry) bool { return e.raw != "" })
	if len(leads) == 0 {
		leads = lastLeads(keys, func(e entry) bool { return strings.TrimSpace(e.separator) != "" })
	}
	if len(leads) > 0 {
		st.last = leads[0]
	}
	if len(leads) > 1 {
		st.first = leads[1]
	}
	return st
}

// lastLeads returns the leads of the last two usable keys that have a separator, from the bottom up.
func lastLeads(keys []entry, usable func(entry) bool) []lines.Lead {
	var leads []lines.Lead
	for i := len(keys) - 1; i >= 0 && len(leads) < 2; i-- {
		if e := keys[i]; e.separator != "" && usable(e) {
			leads = append(leads, e.lead())
		}
	}
	return leads
}

// beside returns the style for one more line with the key of e.
func (s style) beside(e *entry) style {
	s.prefix = e.prefix
	s.quote = e.quote
	s.bare = e.separator == ""
	if !s.bare {
		s.first = lines.Lead{}
		s.last = e.lead()
	}
	return s
}

func (e *entry) lead() lines.Lead {
	separator := e.separator
	if strings.Contains(separator, `\`) {
		separator, _, _ = strings.Cut(separator, `\`) // It runs on to another line.
	}
	switch {
	case separator == "":
		separator = "="
	case splice.AtLineEnd(e.raw, 0):
		separator = balanced(separator)
	}
	return lines.Lead{Key: e.rawKey, Separator: separator}
}

func (s style) separator(key string) string {
	separator := lines.Separator(key, s.first, s.last)
	if key == "" && !strings.ContainsAny(separator, "=:") {
		return "=" // Blanks alone would be indentation.
	}
	return separator
}

// balanced gives "key =" back the blank that an editor trimmed.
func balanced(separator string) string {
	if len(separator) > 1 && strings.IndexByte("=:", separator[len(separator)-1]) >= 0 {
		return separator + " "
	}
	return separator
}

// gainsAny reports whether value has one of the characters that readers disagree
// on. One that is in known, the unquoted part of the old value, has proved safe.
func gainsAny(value, risky, known string) bool {
	return strings.ContainsFunc(risky, func(r rune) bool {
		return strings.ContainsRune(value, r) && !strings.ContainsRune(known, r)
	})
}
