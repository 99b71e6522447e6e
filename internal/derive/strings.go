package derive

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// texts are the two versions of a string, decoded.
type texts struct {
	old, new string
	// reading is what an entry must say to open the string.
	reading selector.Reading
}

// strings compares two strings that differ.
func (c *comparer) strings(old, want *tree.Node, at scope) *change {
	if name, ok := c.renamed[want.Text()]; ok && name == old.Text() {
		return nil
	}
	result := &change{old: old, new: want, at: at}
	if at.closed || at.strings >= problem.MaxStrings || !isText(old.Text()) || !isText(want.Text()) {
		return result
	}
	result.text = decoded(old.Text(), want.Text(), at)
	if result.text.old == result.text.new {
		return nil
	}
	root, opens := c.documents(result.text, at)
	switch {
	case opens && root == nil:
		return nil
	case opens && root.kind != whole:
		result.kind = inDocument
		result.children = []*change{root}
	case !opens && !c.wholeValues:
		result.kind = inText
	}
	return result
}

func isText(text string) bool {
	return len(text) <= problem.MaxString && utf8.ValidString(text) && !strings.Contains(text, "\x00")
}

// decoded returns what is in two strings if both are files in base64, and else the strings themselves.
func decoded(old, want string, at scope) *texts {
	first, ok := decodeFile(old)
	second, alsoOK := decodeFile(want)
	if at.encoded || !ok || !alsoOK || first.Gzip() != second.Gzip() {
		return &texts{old: old, new: want}
	}
	return &texts{old: first.Text(), new: second.Text(), reading: selector.Reading{Base64: true}}
}

// decodeFile leaves out words and tokens, some of which decode by chance.
func decodeFile(text string) (embedded.Encoded, bool) {
	if len(text) < 12 || strings.ContainsAny(text, " .:-_") {
		return embedded.Encoded{}, false
	}
	encoded, err := embedded.Decode(text)
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	file := encoded.Text()
	return encoded, err == nil && isText(file) && strings.ContainsAny(file, "\n{") && !strings.ContainsFunc(file, isControl)
}

// documents compares two texts as documents, and reports whether they can be compared so.
func (c *comparer) documents(t *texts, at scope) (*change, bool) {
	old, given := recognise(t.old, at)
	if old == nil {
		return nil, false
	}
	named := embedded.FormatFor(at.key, t.old)
	want, err := embedded.Open(t.new, embedded.Options{Format: cmp.Or(given, named), Name: at.key})
	switch {
	case err != nil && named != "" && at.isFile:
		c.broken = append(c.broken, at.key)
		return nil, false
	case err != nil, named == "" && old.Format() != want.Format(), (old.Documents() > 1) != (want.Documents() > 1):
		return nil, false
	}
	t.reading.Format = given
	inside := scope{format: old.Format(), onlyText: old.HoldsOnlyText(), strings: at.strings + 1, secret: at.secret}
	inside.closed = t.reading != selector.Reading{}
	if want.Format() == embedded.YAML {
		inside.format = embedded.YAML
	}
	oldRoot := old.Root()
	if oldRoot.Kind() == tree.Null && want.Root().Len() > 0 && want.Root().Kind() == tree.Mapping {
		oldRoot = tree.NewMapping()
	}

	inner := comparer{wholeValues: c.wholeValues, renamed: c.renamed}
	root := inner.compare(oldRoot, want.Root(), inside)
	switch {
	case inner.sawRepeat:
		return nil, false
	case root == nil && (!sameOrder(oldRoot, want.Root(), old.Format()) || !sameWords(t, old)):
		return nil, false
	case root != nil && root.kind == whole && oldRoot.Kind().IsScalar() && want.Root().Kind().IsScalar():
		return nil, false
	case root == nil:
		c.relaid = append(c.relaid, t)
	default:
		c.relaid = append(c.relaid, inner.relaid...)
	}
	return root, true
}

// recognise opens upstream's text, if someone is likely to have meant it as a
// document. It also returns the format that an entry must give.
func recognise(text string, at scope) (*embedded.Document, embedded.Format) {
	hasLines := strings.Contains(text, "\n")
	if format := embedded.FormatFor(at.key, text); format != "" {
		// Outside a store a key such as "a.json" may as well hold a checksum or a path.
		if !at.isFile && !hasLines && !strings.HasPrefix(text, "{") {
			return nil, ""
		}
		doc, _ := embedded.Open(text, embedded.Options{Format: format, Name: at.key})
		return doc, ""
	}
	if !hasLines && !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || strings.HasPrefix(text, "#!") {
		return nil, ""
	}
	if doc, err := embedded.Open(text, embedded.Options{}); err == nil && doc.Root().Len() > 0 {
		if doc.Format() == embedded.JSON || hasLines && isData(doc.Root(), at.isFile) {
			return doc, ""
		}
	}
	format := embedded.Guess(at.key, text)
	if format == "" || !hasLines {
		return nil, ""
	}
	doc, _ := embedded.Open(text, embedded.Options{Format: format, Name: at.key})
	return doc, format
}

// isData tells YAML from code and sentences with a colon, and from bullet points.
func isData(root *tree.Node, isFile bool) bool {
	if root.Kind() == tree.List {
		return isFile || slices.ContainsFunc(root.Children(), func(item tree.Child) bool { return isData(item.Value, false) })
	}
	isPhrase := func(child tree.Child) bool { return child.BareKey && strings.ContainsAny(child.Key, " ={") }
	return root.Len() > 0 && !slices.ContainsFunc(root.Children(), isPhrase)
}
