package treetest

import (
	"strconv"
	"strings"
)

// author writes one document in a mix of styles.
type author struct {
	Generator
	anchors, mappings []string
	aliases           bool
}

// YAML returns a document whose root is a list or a mapping, in mixed styles,
// with comments, and saved as people save files. Aliases allows anchors,
// aliases and merge keys.
func (d Generator) YAML(aliases bool) string {
	a := author{Generator: d, aliases: aliases}
	return d.saved(Pick(d, "", "", "# head\n", "---\n", "# head\n\n--- # start\n") + a.block(d.OneIn(4), 0, 3))
}

// Resource is YAML for a manifest, with its top-level keys in any order.
func (d Generator) Resource(aliases bool) string {
	a := author{Generator: d, aliases: aliases}
	keys := []string{"apiVersion", "kind", "metadata", "spec", "data", "status"}
	text := Pick(d, "", "# head\n", "---\n")
	for _, i := range d.Perm(len(keys)) {
		text += Pick(d, "", "", "", "\n", "# above\n") + keys[i] + ":"
		switch keys[i] {
		case "apiVersion", "kind":
			text += Pick(d, " K\n", " K\n", " 'K'\n")
		case "metadata":
			text += "\n  name: a\n" + a.block(false, 2, 2)
		default:
			text += a.value(false, 0, 3)
		}
	}
	return d.saved(text)
}

func (d Generator) saved(text string) string {
	if d.OneIn(5) {
		text = strings.TrimSuffix(text, "\n")
	}
	if d.OneIn(5) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if d.OneIn(8) {
		text = "\uFEFF" + text
	}
	return text
}

func (a *author) comment() string {
	return Pick(a.Generator, "", "", "", " # "+a.Word(), "   #"+a.Word())
}

func (a *author) keys() []string {
	var keys []string
	for i := range 1 + a.IntN(4) {
		key := a.Word() + strconv.Itoa(i)
		keys = append(keys, Pick(a.Generator, key, key, key, `"`+key+`"`, "'"+key+"'"))
	}
	return keys
}

func (a *author) block(list bool, indent, depth int) string {
	var out strings.Builder
	margin := strings.Repeat(" ", indent)
	if !list && len(a.mappings) > 0 && a.OneIn(3) {
		out.WriteString(margin + "<<: *" + Pick(a.Generator, a.mappings...) + "\n")
	}
	for _, key := range a.keys() {
		out.WriteString(Pick(a.Generator, "", "", "", "", "\n", margin+"# "+a.Word()+"\n", "# "+a.Word()+"\n\n"))
		if list {
			out.WriteString(margin + "-" + a.value(true, indent, depth))
		} else {
			out.WriteString(margin + key + ":" + a.value(false, indent, depth))
		}
	}
	return out.String()
}

// value returns what follows a colon or a dash, up to the end of its last line.
func (a *author) value(dash bool, indent, depth int) string {
	if len(a.anchors) > 0 && a.OneIn(6) {
		return " *" + Pick(a.Generator, a.anchors...) + a.comment() + "\n"
	}
	name, anchor := "", ""
	if a.aliases && a.OneIn(5) {
		name = "a" + strconv.Itoa(a.IntN(1<<20))
		anchor = " &" + name
		defer func() { a.anchors = append(a.anchors, name) }()
	}
	deeper := indent + Pick(a.Generator, 2, 2, 4, 3)
	margin := strings.Repeat(" ", deeper)
	switch n := a.IntN(12); {
	case n < 5 && depth > 0:
		list := n < 2
		if list && !dash && a.OneIn(2) {
			deeper = indent
		}
		text := a.block(list, deeper, depth-1)
		if name != "" && !list {
			a.mappings = append(a.mappings, name)
		}
		if first := strings.TrimLeft(text, " "); dash && name == "" && first[0] != '#' && first[0] != '\n' && !a.OneIn(5) {
			return text[indent+1:]
		}
		return anchor + a.comment() + "\n" + text
	case n == 5:
		return anchor + " " + a.flow(2, Pick(a.Generator, "", "", "\n"+margin)) + a.comment() + "\n"
	case n == 6:
		lines := ""
		for range 1 + a.IntN(3) {
			lines += margin + a.Word() + " " + a.Word() + "\n" + Pick(a.Generator, "", "", "\n", margin+"  # in\n", " \n")
		}
		return anchor + " " + Pick(a.Generator, "|", "|", "|-", "|+", ">", ">-") + a.comment() + "\n" + lines
	case n == 7:
		quote := Pick(a.Generator, "", `"`, "'")
		return anchor + " " + quote + a.Word() + " " + a.Word() + Pick(a.Generator, "\n", "\n\n") + margin + a.Word() + quote + a.comment() + "\n"
	case n == 8:
		return anchor + a.comment() + "\n" + Pick(a.Generator, "", margin+a.scalar()+"\n", margin+"# deeper\n")
	}
	return anchor + Pick(a.Generator, " ", " ", "   ") + a.scalar() + a.comment() + "\n"
}

func (a *author) scalar() string {
	return Pick(a.Generator, a.Word(), a.Word(), "'it''s'", `"\u00e9\t\"x\""`, `"`+a.Word()+`"`, "7", "1.50", "true", "null", "名 🚀")
}

// flow returns a flow collection whose entries each start with lineBreak.
func (a *author) flow(depth int, lineBreak string) string {
	list := a.OneIn(2)
	var entries []string
	for _, key := range a.keys()[a.IntN(2):] {
		value := a.scalar()
		if depth > 0 && a.OneIn(4) {
			value = a.flow(depth-1, "")
		} else if len(a.anchors) > 0 && a.OneIn(6) {
			value = "*" + Pick(a.Generator, a.anchors...) + " "
		}
		if !list {
			value = key + ": " + value
		}
		entries = append(entries, value)
	}
	return a.bracket(list, entries, lineBreak, " # "+a.Word(), true)
}

func (d Generator) bracket(list bool, entries []string, lineBreak, comment string, trailing bool) string {
	inside, padding := "", Pick(d, "", "", " ")
	for i, entry := range entries {
		if inside += lineBreak + entry; i < len(entries)-1 || trailing && d.OneIn(4) {
			inside += ","
		}
		if lineBreak == "" {
			inside += padding
		} else if d.OneIn(4) {
			inside += comment
		}
	}
	if inside += lineBreak; list {
		return "[" + inside + "]"
	}
	return "{" + inside + "}"
}

// JSON returns an object or an array in mixed layouts. Lenient allows comments
// and trailing commas.
func (d Generator) JSON(lenient bool) string {
	return d.saved(d.jsonCollection(3, Pick(d, "", "\n", "\n"), Pick(d, "  ", "    ", "\t"), lenient) + "\n")
}

func (d Generator) jsonCollection(depth int, lineBreak, step string, lenient bool) string {
	list, comment := d.OneIn(3), ""
	if lenient {
		comment = Pick(d, " // why", " /* why */")
	}
	if lineBreak != "" {
		lineBreak += step
	}
	var entries []string
	for i := range d.IntN(5) {
		value := Pick(d, `"`+d.Word()+`"`, `"\u00e9\/\ud83d\ude80\n"`, "7", "1.50", "true", "null")
		if depth > 0 && d.OneIn(2) {
			value = d.jsonCollection(depth-1, Pick(d, "", lineBreak, lineBreak), step, lenient)
		}
		if !list {
			value = `"` + d.Word() + strconv.Itoa(i) + `"` + Pick(d, ":", ": ") + value
		}
		if lenient && lineBreak != "" && d.OneIn(6) {
			value = strings.TrimSpace(comment) + lineBreak + value
		}
		entries = append(entries, value)
	}
	return d.bracket(list, entries, lineBreak, comment, lenient)
}

// Soup returns YAML's tokens in any order. Little of it parses, and what does
// is what no tidy author would write.
func (d Generator) Soup() string {
	var text strings.Builder
	for range 2 + d.IntN(14) {
		text.WriteString(Pick(d, "a", "b", "c: ", "d:", "1", "\n", "\n", "\n", "\n ", "\n  ", "\n  ", " ", " ", "- ", "- ", "-", ": ", ":", "? ", "[", "]",
			"{", "}", ",", ", ", " # c", "\n# c\n", "&x ", "*x ", "<<: ", "!t ", "! ", "!!str ", "|\n  t", "|+\n", ">-\n   t", "|1\n  t", "'q'", `"q"`, "'q\n r'",
			"\n---", "\n...\n", "\t", "\r\n", "[a]", "{a: 1}", "{{ a }}"))
	}
	return text.String()
}

// Repeated returns copies of a text, each with its number in place of #.
func Repeated(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return all.String()
}
