package preview

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// content is what a string turns out to hold.
type content struct {
	// text is decoded.
	text         string
	base64, gzip bool
	binary       bool
	// doc is nil unless the text has a structure.
	doc *embedded.Document
	// guessed means that a selector opens the document only if given its format.
	guessed bool
	// broken is the format that the key names, if the text does not parse in it.
	broken embedded.Format
}

// recognise is identify for a diff, which shows the keys of a Secret's document.
// A document whose keys may be secret too counts as plain text, which is masked whole.
func recognise(at location, raw string) content {
	c := identify(at, raw)
	if !at.secret || c.doc == nil || !slices.Contains(wordFormats, c.doc.Format()) {
		return c
	}
	// Almost any text opens as conf, with the first word of each line as a key.
	if c.guessed && c.doc.Format() == "conf" || hasDataInKeys(c.doc.Root(), c.doc.Format() == "corefile") {
		c.doc = nil
	}
	return c
}

// wordFormats take whatever starts a statement for its name.
var wordFormats = []embedded.Format{"nginx", "corefile", "haproxy", "fluentbit", "fluentd", "apache", "conf"}

var directiveName = lazy.Regexp(`^(@|@?[A-Za-z][-\w.]{0,39})$`)

// hasDataInKeys reports whether a key at or below a node is unlike the name of a
// directive, or is an entry of a table such as nginx's "map $token $ok { … }".
// With zones, the node's own keys are the addresses of a Corefile.
func hasDataInKeys(node *tree.Node, zones bool) bool {
	for _, child := range node.All() {
		isOddName := node.Kind() == tree.Mapping && !directiveName().MatchString(child.Key)
		isZone := zones && child.Value.Depth() > 0
		// A word alone on its line is masked as a stray key, but not if it stands twice.
		isRepeatedWord := node.Kind() == tree.List && child.Value.Kind() == tree.String && child.Value.Text() == ""
		isTable := child.Value.Depth() > 0 && slices.Contains([]string{"map", "geo", "split_clients"}, child.Key)
		if isOddName && !isZone || isRepeatedWord || isTable || hasDataInKeys(child.Value, false) {
			return true
		}
	}
	return false
}

// identify reads the string at a location. Unlike a selector, which is told where
// to look, it sees every string, and so must not take prose for YAML.
func identify(at location, raw string) content {
	c := content{text: raw}
	if at.base64 || mayBeBase64(raw) {
		decoded, err := embedded.Decode(raw)
		if err == nil && (at.base64 || decoded.Gzip() || isPrintable(decoded.Text())) {
			c = content{text: decoded.Text(), base64: true, gzip: decoded.Gzip()}
		}
	}
	c.binary = c.base64 && (!utf8.ValidString(c.text) || strings.Contains(c.text, "\x00"))
	if c.binary || len(c.text) > problem.MaxString || at.strings >= problem.MaxStrings {
		return c
	}
	// Outside a store a key such as "a.json" may as well hold a checksum or a path.
	if format := embedded.FormatFor(at.key, c.text); format != "" && (at.isFile || strings.Contains(c.text, "\n")) {
		c.doc, _ = embedded.Open(c.text, embedded.Options{Format: format, Name: at.key})
		if c.doc == nil {
			c.broken = format
		}
		return c
	}
	// Some Lua in braces parses as a YAML mapping.
	if strings.HasSuffix(at.key, "_by_lua_block") {
		return c
	}
	c.doc = sniff(at, c.text)
	if c.doc == nil {
		c.doc = guess(at, c.text)
		c.guessed = c.doc != nil
	}
	return c
}

// mayBeBase64 leaves out short words, some of which decode by chance.
func mayBeBase64(text string) bool { return len(text) >= 12 && !strings.ContainsAny(text, " .:-_") }

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

func hasLines(text string) bool { return strings.Contains(strings.TrimRight(text, "\r\n"), "\n") }

// sniff returns the text as JSON or YAML, if someone is likely to have meant it so.
func sniff(at location, text string) *embedded.Document {
	if !strings.ContainsAny(text, "{[") && !strings.Contains(text, ": ") && !strings.Contains(text, "\n") {
		return nil
	}
	doc, err := embedded.Open(text, embedded.Options{})
	if err != nil || doc.Root().Len() == 0 {
		return nil
	}
	if doc.Format() == embedded.JSON {
		if allBare(doc.Root()) {
			return nil // [word] is a JSON list only by the grace of placeholders.
		}
		return doc
	}
	// One line is too little to go by, and in a Secret its "key" may be half a password.
	if !hasLines(text) && (at.secret || !strings.HasSuffix(text, "\n")) || at.key == "description" || !isData(doc.Root(), at.isFile) {
		return nil
	}
	return doc
}

func allBare(root *tree.Node) bool {
	for _, child := range root.All() {
		if child.Value.Kind() != tree.String || !child.Value.Bare() {
			return false
		}
	}
	return root.Kind() == tree.List
}

// isData tells YAML from sentences with a colon, and from bullet points.
func isData(root *tree.Node, isFile bool) bool {
	if root.Kind() == tree.List {
		for _, item := range root.All() {
			if isData(item.Value, isFile) {
				return true
			}
		}
		return isFile
	}
	for _, child := range root.All() {
		if child.BareKey && strings.Contains(child.Key, " ") || strings.HasPrefix(child.Key, "{") {
			return false
		}
	}
	if root.Len() != 1 {
		return root.Len() > 1
	}
	first, _ := utf8.DecodeRuneInString(root.Child(0).Key)
	return !unicode.IsUpper(first) || !strings.Contains(root.Child(0).Value.Text(), " ")
}

// guess returns the text in the format that it looks like, or nil.
func guess(at location, text string) *embedded.Document {
	if !at.isFile && !hasLines(text) {
		return nil
	}
	format := embedded.Guess(at.key, text)
	if format == "" {
		return nil
	}
	doc, _ := embedded.Open(text, embedded.Options{Format: format, Name: at.key})
	return doc
}

func isName(text string) bool {
	return text != "" && text[0] != '-' && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	})
}
