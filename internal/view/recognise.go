package view

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/problem"
)

// setting is what the place of a string tells about it.
type setting struct {
	key                        string
	isFile, isBase64, isSecret bool
	parsed                     *parsed.Documents
}

// open returns nil if the text does not parse. Without a format it is YAML or JSON.
func (at setting) open(text string, format embedded.Format) *embedded.Document {
	doc, _ := at.parsed.TakeOrOpen(text, embedded.Options{Format: format, Name: at.key})
	return doc
}

// recognise reads a string. A selector is told where to look, but the view sees
// every string, and so must not take prose for YAML or a token for base64.
func recognise(stored string, at setting) Content {
	c := decode(stored, at.isBase64)
	if !at.isBase64 && mayBeBase64(stored) {
		if decoded := decode(stored, true); decoded.Gzip || decoded.Encoded && looksLikeFile(decoded.Text) {
			c = decoded
			c.Needs.Base64 = true
		}
	}
	if c.Binary || len(c.Text) > problem.MaxString || at.isBase64 && !c.Encoded {
		return c
	}
	at.isFile = at.isFile || c.URL
	// Outside a store, a key such as "a.json" may as well hold a checksum or a path.
	mayBeFile := at.isFile || strings.Contains(c.Text, "\n") || strings.HasPrefix(c.Text, "{")
	switch format := embedded.FormatOf(at.key); {
	case format != "" && mayBeFile:
		c.Document = at.open(c.Text, format)
		if c.Document == nil {
			c.Invalid = format
		}
		return c
	case format != "", strings.HasPrefix(c.Text, "#!"):
		return c
	case strings.HasSuffix(at.key, "_by_lua_block"): // Some Lua in braces parses as a YAML mapping.
		return c
	}
	if c.Document = detect(c.Text, at); c.Document != nil || !at.isFile && !HasLines(c.Text) {
		return c
	}
	if format := embedded.Guess(at.key, c.Text); format != "" {
		c.Document = at.open(c.Text, format)
		c.Needs.Format = format
	}
	return c
}

// decode returns a string's text. One that is not valid base64 stays as it is.
func decode(stored string, isBase64 bool) Content {
	c := Content{Text: stored}
	if isBase64 {
		if encoded, err := embedded.Decode(stored); err == nil {
			c = Content{Text: encoded.Text(), Encoded: true, Gzip: encoded.Gzip()}
		}
	}
	if embedded.IsDataURL(c.Text) {
		if encoded, err := embedded.DecodeURL(c.Text); err == nil {
			c = Content{Text: encoded.Text(), Encoded: true, URL: true, Gzip: encoded.Gzip()}
		}
	}
	c.Binary = c.Encoded && (!utf8.ValidString(c.Text) || strings.Contains(c.Text, "\x00"))
	return c
}

// mayBeBase64 leaves out short words, some of which decode by chance.
func mayBeBase64(text string) bool { return len(text) >= 12 && !strings.ContainsAny(text, " .:-_") }

func looksLikeFile(text string) bool { return strings.ContainsAny(text, "\n{[") && isPrintable(text) }

func isPrintable(text string) bool {
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return utf8.ValidString(text) && !strings.ContainsFunc(text, isControl)
}

// HasLines reports whether a text has more than one line.
func HasLines(text string) bool { return strings.Contains(strings.TrimRight(text, "\r\n"), "\n") }

// detect opens a text whose key names no format as a selector would, if someone is likely to have meant it so.
func detect(text string, at setting) *embedded.Document {
	// One line is too little to go by for YAML, and in a Secret its "key" may be half a password.
	mayBeYAML := at.key != "description" && (HasLines(text) || !at.isSecret && strings.HasSuffix(text, "\n"))
	mayBeJSON := strings.IndexAny(strings.TrimLeft(text, "\uFEFF \t\r\n"), "{[/") == 0 && strings.ContainsAny(text, "{[")
	if !mayBeYAML && !mayBeJSON {
		return nil
	}
	switch doc := at.open(text, ""); {
	case doc == nil || doc.Root().Len() == 0:
		return nil
	case !doc.Format().Traits().AnyData: // Such as a systemd unit, which has sure signs.
		return doc
	case doc.Format() == embedded.JSON && !isListOfPlaceholders(doc.Root()):
		return doc
	case doc.Format() == embedded.YAML && mayBeYAML && isData(doc.Root(), at.isFile):
		return doc
	}
	return nil
}

// isListOfPlaceholders reports whether a text such as [deprecated] parsed as JSON
// only because the reader takes a word without quotes for a placeholder.
func isListOfPlaceholders(root *tree.Node) bool {
	isValue := func(item tree.Child) bool { return item.Value.Kind() != tree.String || !item.Value.Bare() }
	return root.Kind() == tree.List && !slices.ContainsFunc(root.Children(), isValue)
}

// isData tells YAML from code, from sentences with a colon, and from bullet points.
func isData(root *tree.Node, isFile bool) bool {
	if root.Kind() == tree.List {
		return isFile || slices.ContainsFunc(root.Children(), func(item tree.Child) bool { return isData(item.Value, false) })
	}
	for _, child := range root.All() {
		if child.BareKey && strings.ContainsAny(child.Key, " ={") || strings.HasPrefix(child.Key, "{") {
			return false
		}
	}
	if root.Len() != 1 {
		return root.Len() > 1
	}
	// "Warning: do not edit" is a sentence.
	first, _ := utf8.DecodeRuneInString(root.Child(0).Key)
	return !unicode.IsUpper(first) || !strings.Contains(root.Child(0).Value.Text(), " ")
}
