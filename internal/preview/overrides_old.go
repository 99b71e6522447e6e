package preview

// Only overrides.go uses this file, and the two are deleted together.

import (
	"encoding/base64"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/sequence"
	"github.com/inlay-krm/inlay/internal/view"
)

type version struct {
	text     string
	format   embedded.Format
	assigned map[string]bool
}

// location is where a walk over a resource stands. The zero value is its root.
type location struct {
	// path is a selector that finds the location.
	path, key string
	// strings counts the strings that are open above.
	strings int
	// secret means that no value here may be shown.
	secret bool
	// isCopy means that it is so because the value came from a Secret elsewhere.
	isCopy bool
	// isStore marks a mapping of files, such as a ConfigMap's data, and isFile its values.
	isStore, isFile bool
	base64          bool
}

func (s location) below(step string) location {
	if s.path != "" || step[0] == '[' || step[0] == '"' {
		step = s.path + "." + step
	}
	return location{path: step, strings: s.strings, secret: s.secret, isCopy: s.isCopy}
}

func (s location) field(key string, stores []selector.Store) location {
	next := s.below(problem.Key(key))
	next.key = key
	next.isFile = s.isStore
	next.base64 = s.isStore && s.base64
	if i := slices.IndexFunc(stores, func(store selector.Store) bool { return store.Field == key }); i >= 0 && s.path == "" {
		next.isStore = true
		next.base64 = stores[i].Base64
	}
	return next
}

// entry is field for a mapping's child in a document. A key that is masked stays out of the path.
func (s location) entry(mapping *tree.Node, i int, in *version, stores []selector.Store) location {
	next := s.field(mapping.Child(i).Key, stores)
	if s.secret && in.isStray(s, mapping, i) {
		next.path = s.below(strayKey).path
	}
	return next
}

// item goes by the item's name where it can, which outlasts a change of order.
// Names counts the names in the list.
func (s location) item(list *tree.Node, i int, names map[string]int) location {
	item := list.Child(i).Value
	if name := nameOf(item); names[name] == 1 && s.mayName(item, "name") {
		return s.below("[name=" + name + "]")
	}
	return s.below(strconv.Itoa(i))
}

// mayName reports whether the field of an item here can stand in a path.
func (s location) mayName(item *tree.Node, field string) bool {
	value := item.Get(field)
	return !s.secret && max(item.Secrecy(), value.Secrecy()) == tree.Public && isName(strings.ReplaceAll(value.Text(), "/", ""))
}

// inside returns the root of the document in the string here.
func (s location) inside() location {
	return location{path: s.path, strings: s.strings + 1, secret: s.secret}
}

func nameOf(item *tree.Node) string { return item.Get("name").Text() }

func countNames(list *tree.Node) map[string]int {
	names := map[string]int{}
	for _, item := range list.All() {
		names[nameOf(item.Value)]++
	}
	return names
}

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
	if format := embedded.FormatOf(at.key); format != "" && (at.isFile || strings.Contains(c.text, "\n")) {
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
	return !isData && view.CarriesSecret(tree.NewString(c.text))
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

// pairKeys yields the indexes of each key in two mappings, with -1 where one lacks it.
func pairKeys(before, after *tree.Node) iter.Seq2[int, int] {
	return pairEqual(before.Keys(), after.Keys())
}

// pairEqual pairs equal names, wherever they stand. Those that only after has come last.
func pairEqual(before, after []string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		left := make(map[string][]int, len(after))
		for j, name := range after {
			left[name] = append(left[name], j)
		}
		taken := make([]bool, len(after))
		for i, name := range before {
			j := -1
			if indexes := left[name]; len(indexes) > 0 {
				j = indexes[0]
				left[name] = indexes[1:]
				taken[j] = true
			}
			if !yield(i, j) {
				return
			}
		}
		for j := range taken {
			if !taken[j] && !yield(-1, j) {
				return
			}
		}
	}
}

// pairItems does the same for two lists. Items pair by name or by equal value,
// and those left between such pairs by position.
func pairItems(before, after *tree.Node) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		i, j := 0, 0
		upTo := func(oldEnd, newEnd int) bool {
			for i < oldEnd || j < newEnd {
				first, second := -1, -1
				if i < oldEnd {
					first = i
					i++
				}
				if j < newEnd {
					second = j
					j++
				}
				if !yield(first, second) {
					return false
				}
			}
			return true
		}
		for _, d := range sequence.Diff(marks(before, ""), marks(after, "")) {
			if !upTo(d.OldStart, d.NewStart) || !upTo(d.OldEnd, d.NewEnd) {
				return
			}
		}
		upTo(before.Len(), after.Len())
	}
}

// pairByField pairs items by a field wherever they stand, and is pairItems if there is no field.
func pairByField(before, after *tree.Node, field string) iter.Seq2[int, int] {
	if field == "" {
		return pairItems(before, after)
	}
	return pairEqual(marks(before, field), marks(after, field))
}

// usualKeys are the fields that name an item by custom, the likeliest first.
var usualKeys = []string{"name", "job_name", "@", "alert", "record", "id", "key"}

func marks(list *tree.Node, field string) []string {
	all := make([]string, list.Len())
	for i, item := range list.All() {
		all[i] = markOf(item.Value, field)
	}
	return all
}

// markOf returns what tells an item from its neighbours: the field if there is one, else
// a usual key, the name of a flag such as --port=80, or the whole value.
func markOf(item *tree.Node, field string) string {
	if field != "" {
		return item.Get(field).Text()
	}
	for _, key := range usualKeys {
		if name := item.Get(key).Text(); name != "" {
			return key + " " + name
		}
	}
	if flag, _, hasValue := strings.Cut(item.Text(), "="); hasValue && isName(strings.TrimLeft(flag, "-")) {
		return "flag " + flag
	}
	return strconv.FormatUint(tree.Hash(item), 36)
}

// keyField returns the field that tells apart the items in each of two lists, or "".
// It is a usual key if one does, and else the field that pairs the most items.
func keyField(before, after *tree.Node) string {
	for _, field := range usualKeys {
		if distinctValues(before, field) != nil && distinctValues(after, field) != nil {
			return field
		}
	}
	// In a list of one every field is distinct, and none need be its name.
	if max(before.Len(), after.Len()) < 2 || before.Len() == 0 || before.Child(0).Value.Kind() != tree.Mapping {
		return ""
	}
	best, mostShared := "", 0
	for _, field := range before.Child(0).Value.Keys() {
		olds, news := distinctValues(before, field), distinctValues(after, field)
		shared := 0
		for value := range olds {
			if news[value] {
				shared++
			}
		}
		if shared > mostShared {
			best, mostShared = field, shared
		}
	}
	return best
}

// distinctValues returns the values of a field, or nil unless each item has one of its own.
func distinctValues(list *tree.Node, field string) map[string]bool {
	values := map[string]bool{}
	for _, item := range list.All() {
		value := item.Value.Get(field).Text()
		if value == "" || values[value] {
			return nil
		}
		values[value] = true
	}
	return values
}

// strayKey is a mask that every format takes for a key.
const strayKey = "___"

// isStray reports whether a key of the mapping at a location may be part of a value.
// The formats read a stray word as a key: the b of {password: a,b}, or the first
// word of any line in a properties file, be it the last line of some base64.
func (v *version) isStray(at location, mapping *tree.Node, i int) bool {
	child := mapping.Child(i)
	isEmpty := lacksValue(child.Value)
	switch {
	case child.Key == "@":
		return false
	case strings.HasPrefix(mapping.Get("@").Text(), "$"): // A block that looks up a variable, wherever it was copied to.
		return true
	case at.isCopy || slices.Contains(wordFormats, v.format): // No separator tells of these keys.
		return isEmpty
	case !isEmpty && v.format != embedded.Properties:
		return false
	case v.text == "": // A stray word in YAML is a bare key whose null is not spelled out.
		return child.BareKey && child.Value.Kind() == tree.Null && child.Value.Text() == ""
	}
	if v.assigned == nil {
		v.assigned = assignedWords(v.text)
	}
	mayBePadded, isAssigned := v.assigned[strings.TrimPrefix(child.Key, "@")]
	return !isAssigned || isEmpty && mayBePadded && mayBeBase64(child.Key)
}

// lacksValue reports whether a key stands alone, in any of the places where it stands.
func lacksValue(value *tree.Node) bool {
	if value.Repeatable() && value.Kind() == tree.List {
		return slices.ContainsFunc(value.Children(), func(item tree.Child) bool { return lacksValue(item.Value) })
	}
	return value.Kind().IsScalar() && strings.Trim(value.Text(), "=") == ""
}

// longestKey bounds how far assignedWords looks back, which keeps its time linear.
const longestKey = 256

// assignedWords returns what may be a key because a colon or an equals sign
// follows it. A word maps to true if an equals sign touches it, as base64's padding does.
func assignedWords(source string) map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(source) {
		for i := range len(line) {
			if line[i] != ':' && line[i] != '=' {
				continue
			}
			before := line[max(0, i-longestKey):i]
			lead := strings.TrimRight(before, "\"' \t")
			// A key may hold blanks or dots, or start after them.
			for _, delimiters := range []string{"\"'{[,", "\"'{[, \t", "\"'{[, \t."} {
				word := strings.TrimLeft(lead[strings.LastIndexAny(lead, delimiters)+1:], " \t@\uFEFF")
				words[word] = words[word] || line[i] == '=' && lead == before
			}
		}
	}
	return words
}

// storesOf returns the fields that hold files in any version of a resource.
func storesOf(versions ...*tree.Node) []selector.Store {
	var stores []selector.Store
	for _, root := range versions {
		id, _ := kube.Identify(root)
		stores = append(stores, id.Layout().Stores...)
	}
	return stores
}

func valueAt(node *tree.Node, i int) *tree.Node {
	if i < 0 {
		return nil
	}
	return node.Child(i).Value
}
