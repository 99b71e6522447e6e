package view

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// CarriesSecret reports whether a value is or holds the manifest of a Secret, as Helm
// values and bundles of resources do, in however many strings and encodings.
// Marks do not count. It reads the text of every string up to the first find.
func CarriesSecret(value *tree.Node) bool { return carriesSecret(value, "", 0) }

// carriesSecret takes the value's key, and counts the strings around it.
func carriesSecret(value *tree.Node, key string, depth int) bool {
	if value.Kind() == tree.String {
		return textCarriesSecret(value.Text(), key, depth)
	}
	for _, child := range value.All() {
		if carriesSecret(child.Value, child.Key, depth) {
			return true
		}
	}
	return IsSecret(value)
}

func textCarriesSecret(text, key string, depth int) bool {
	if len(text) < len("kind:Secret") || !MayHideSecret(text) && !MayHideSecret(decode(text, mayBeBase64(text)).Text) {
		return false
	}
	if depth > problem.MaxStrings {
		return true // It is too deep to tell.
	}
	c := recognise(text, setting{key: key, isFile: true})
	if c.Encoded && !MayHideSecret(c.Text) {
		return false
	}
	if looksLikeSecret(c.Text) {
		return true
	}
	if c.Document == nil {
		// A manifest may be on one line, or under a key that names another format.
		c.Document, _ = embedded.Open(c.Text, embedded.Options{})
	}
	return c.Document != nil && c.Document.Root().Len() > 0 && carriesSecret(c.Document.Root(), "", depth+1)
}

// looksLikeSecret judges text that need not parse, such as a template or a script.
func looksLikeSecret(text string) bool {
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "Secret")
		if !found {
			return false
		}
		isKind := strings.HasSuffix(strings.TrimRight(before, `"'\:= `), "kind")
		end := strings.TrimPrefix(after, "List")
		if isKind && (end == "" || strings.ContainsRune("\"'\\,} \t\r\n", rune(end[0]))) {
			return strings.Count(text, "data") > strings.Count(text, "metadata") || strings.Contains(text, "stringData")
		}
		rest = after
	}
}

// MayHideSecret reports whether parsing a text could bring the manifest of a Secret to light.
func MayHideSecret(text string) bool {
	return namesSecret(text) || hasBase64(text) || hasEscapedLetter(text) || strings.Contains(text, "Secret%")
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

// hasEscapedLetter reports whether the text spells a letter as an escape, or the backslash of a further escape.
func hasEscapedLetter(text string) bool {
	for {
		_, after, found := strings.Cut(text, `\`)
		if !found {
			return false
		}
		text = after
		for _, start := range []string{"x", "u00", "U000000"} {
			digits, isEscape := strings.CutPrefix(after, start)
			if !isEscape {
				continue
			}
			code, _ := strconv.ParseUint(digits[:min(2, len(digits))], 16, 8) // After an error it is no letter.
			if isLetter(rune(code)) || code == '\\' {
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
