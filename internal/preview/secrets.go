package preview

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
)

// isSecret reports whether the node here is a Secret: the resource itself, or
// a manifest that it carries. A mere reference to one has no data.
func (s location) isSecret(node *tree.Node) bool {
	switch node.Get("kind").Text() {
	case "Secret":
		return s.path == "" || node.Get("data") != nil || node.Get("stringData") != nil
	case "SecretList": // Its items need not name their kind.
		return node.Get("items") != nil
	}
	return false
}

// carriesSecret reports whether a value holds the manifest of a Secret, in
// however many strings.
func carriesSecret(at location, node *tree.Node) bool {
	if text := node.Text(); node.Kind() == tree.String {
		if !at.base64 && !mayBeBase64(text) && !mayHideSecret(text) {
			return false
		}
		c := recognise(at, text)
		return c.hidesSecret() || c.doc != nil && c.doc.Root().Len() > 0 && carriesSecret(at.inside(), c.doc.Root())
	}
	for _, child := range node.All() {
		// Only the key matters here, and spelling each path would take most of the time.
		below := location{path: "*", key: child.Key, strings: at.strings, secret: at.secret}
		if carriesSecret(below, child.Value) {
			return true
		}
	}
	return at.isSecret(node)
}

// hidesSecret reports whether the manifest of a Secret stands in text that is no
// YAML or JSON, such as a template or a script.
func (c content) hidesSecret() bool {
	isData := c.doc != nil && (c.doc.Format() == embedded.YAML || c.doc.Format() == embedded.JSON)
	return !isData && kube.CarriesSecret(tree.NewString(c.text))
}

// mayHideSecret reports whether parsing a text could bring the manifest of a Secret to light.
func mayHideSecret(text string) bool {
	return namesSecret(text) || hasBase64(text) || hasEscapedLetter(text)
}

// namesSecret reports whether the word Secret may be a kind. It is none if it is
// part of a longer word, or of a sentence.
func namesSecret(text string) bool {
	for {
		before, after, found := strings.Cut(text, "Secret")
		if !found {
			return false
		}
		text = after
		rest := strings.TrimLeft(strings.TrimPrefix(after, "List"), " \t")
		if rest != "" && !strings.ContainsRune("\"'\\,}]<;#/\r\n", rune(rest[0])) {
			continue
		}
		lead := strings.TrimRight(before, " \t\r\n")
		word := lead[len(strings.TrimRightFunc(lead, isLetter)):]
		beforeWord := strings.TrimSuffix(lead, word)
		isProse := word != "" && word != "kind" && strings.HasSuffix(beforeWord, " ") && !isInComment(lead, before)
		isPartOfWord := word != "" && lead == before && !strings.HasSuffix(beforeWord, `\`)
		if !isProse && !isPartOfWord {
			return true
		}
	}
}

// isInComment reports whether lead ends in a comment, and the longer text has left that line.
func isInComment(lead, longer string) bool {
	return strings.Contains(longer[len(lead):], "\n") && strings.Contains(lead[strings.LastIndexByte(lead, '\n')+1:], "#")
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// hasEscapedLetter reports whether the text may spell a letter of "Secret" as an escape.
func hasEscapedLetter(text string) bool {
	for {
		_, after, found := strings.Cut(text, `\`)
		if !found {
			return false
		}
		text = after
		for _, start := range []string{"x", "u00", "U000000"} {
			if code, ok := strings.CutPrefix(after, start); ok && strings.IndexAny(code[:min(1, len(code))], "567") == 0 {
				return true
			}
		}
	}
}

// shortestManifest is the least that the manifest of a Secret takes in base64.
const shortestManifest = 28

// hasBase64 reports whether the text has a word of base64 that may be a manifest.
func hasBase64(text string) bool {
	isBase64 := func(i int) bool {
		r := rune(text[i])
		return isLetter(r) || isDigit(r) || r == '+' || r == '/'
	}
	// Any word of that length lies across one of the bytes that are looked at.
	for i := 0; i < len(text); i += shortestManifest {
		if !isBase64(i) {
			continue
		}
		start := i
		for start > 0 && isBase64(start-1) {
			start--
		}
		for i < len(text) && isBase64(i) {
			i++
		}
		if start > 0 && text[start-1] == '\\' {
			start++ // The n of \n.
		}
		if i-start >= shortestManifest && startsText(text[start:start+shortestManifest]) {
			return true
		}
	}
	return false
}

// startsText reports whether base64 is the start of some text or of gzip, and so no long name or image.
func startsText(encoded string) bool {
	decoded, _ := base64.StdEncoding.DecodeString(encoded) // It has only the alphabet, in whole groups.
	valid := strings.ToValidUTF8(string(decoded), "")
	// The last character may be cut in two.
	return strings.HasPrefix(encoded, "H4sI") || len(valid) > len(decoded)-utf8.UTFMax && isPrintable(valid)
}
