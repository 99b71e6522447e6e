package engine

import (
	"slices"
	"strings"
)

// reach is the part of a resource that entries can read or write: some of its
// top-level keys, or all. The keys of its identity are always within reach.
type reach struct {
	keys []string
	all  bool
}

// mostKeys bounds the cost of a reach. No kind has this many top-level keys.
const mostKeys = 16

var everything = reach{all: true}

func reachOf(keys []string, known bool) reach {
	return reach{all: !known}.with(reach{keys: keys})
}

func (r reach) covers(other reach) bool {
	return r.all || !other.all && !slices.ContainsFunc(other.keys, func(key string) bool { return !slices.Contains(r.keys, key) })
}

func (r reach) with(other reach) reach {
	if r.all || other.all {
		return everything
	}
	for _, key := range other.keys {
		if len(r.keys) == mostKeys {
			return everything
		}
		if !slices.Contains(r.keys, key) {
			r.keys = append(slices.Clip(r.keys), key)
		}
	}
	return r
}

// stores are the keys that hold the files of a ConfigMap or a Secret.
var stores = []string{"data", "stringData", "binaryData"}

// keysToParse adds the keys that say whether a resource may change. It adds all stores
// to keys that have one, since a file is looked for in each.
func (r reach) keysToParse() []string {
	if slices.ContainsFunc(r.keys, func(key string) bool { return slices.Contains(stores, key) }) {
		return slices.Concat(r.keys, stores, []string{"sops", "immutable"})
	}
	return slices.Concat(r.keys, []string{"sops"})
}

// prefilter finds, without parsing, the documents that a run has no use for. A
// literal name or kind must stand in the source of a resource that has it, as a
// whole word, unless an escape spells it. The words that are there also tell
// which top-level keys are needed.
type prefilter struct {
	words map[string]reach
	// lengths has, for each first byte, a bit for the length of each word.
	lengths [256]uint64
	// always is what is needed of every document, if passesAll is set.
	always    reach
	passesAll bool
	// most is what all the words need together.
	most reach
}

// add lets the documents that hold a text pass. An empty text lets all pass.
func (p *prefilter) add(text string, needs reach) {
	p.most = p.most.with(needs)
	word := longestWord(text)
	if word == "" {
		p.passesAll = true
		p.always = p.always.with(needs)
		return
	}
	if p.words == nil {
		p.words = map[string]reach{}
	}
	p.words[word] = p.words[word].with(needs)
	p.lengths[word[0]] |= 1 << (len(word) % 64)
}

// hasWordsOf reports whether the filter passes each document that another one passes.
func (p *prefilter) hasWordsOf(other *prefilter) bool {
	for word := range other.words {
		if _, has := p.words[word]; !has {
			return p.passesAll
		}
	}
	return p.passesAll || !other.passesAll
}

// mayHold reports whether an input may have a key or a value that holds a word.
func (in input) mayHold(word string) bool {
	if in.isParsed() {
		return true
	}
	for _, text := range in.Texts {
		if strings.Contains(text, word) || strings.Contains(text, `\u00`) || strings.Contains(text, `\x`) {
			return true
		}
	}
	return false
}

var isWordByte = func() (table [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") {
		table[c] = true
	}
	return table
}()

// longestWord returns "" for a text that YAML could fold or escape in other ways.
func longestWord(text string) string {
	if strings.ContainsFunc(text, func(c rune) bool { return c > 'z' || !isWordByte[c] && c != '.' && c != ':' }) {
		return ""
	}
	longest := ""
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !isWordByte[c] }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// needs returns what is needed of an input, and whether anything is.
func (p *prefilter) needs(in input) (reach, bool) {
	if in.isParsed() {
		return everything, true
	}
	needs, passes := p.always, p.passesAll
	for _, text := range in.Texts {
		if p.rulesOut(text) {
			continue
		}
		for pos := 0; !passes || !needs.covers(p.most); {
			var more reach
			if more, pos = p.nextWord(text, pos); pos < 0 {
				break
			}
			needs = needs.with(more)
			passes = true
		}
		if passes && needs.covers(p.most) {
			break
		}
	}
	return needs, passes
}

// rulesOut reports that a text has none of the words and no escape. To search
// for each of a few words is several times as fast as to look up every word of the text.
func (p *prefilter) rulesOut(text string) bool {
	const few = 4
	if len(p.words) > few {
		return false
	}
	for word := range p.words {
		if contains(text, word) {
			return false
		}
	}
	return len(p.words) == 0 || !strings.Contains(text, `\`)
}

// nextWord returns what the next word in text needs, and where it ends, or -1.
func (p *prefilter) nextWord(text string, pos int) (reach, int) {
	if len(p.words) == 0 {
		return reach{}, -1
	}
	for i := pos; i < len(text); i++ {
		if !isWordByte[text[i]] {
			// These escapes can spell a word's bytes, or join its halves.
			if text[i] == '\\' && i+1 < len(text) && (strings.IndexByte("xuU\r\n", text[i+1]) >= 0 || text[i+1] >= 0x80) {
				return p.most, i + 1
			}
			continue
		}
		start := i
		for i+1 < len(text) && isWordByte[text[i+1]] {
			i++
		}
		if p.lengths[text[start]]&(1<<((i+1-start)%64)) != 0 {
			if needs, ok := p.words[text[start:i+1]]; ok {
				return needs, i + 1
			}
		}
	}
	return reach{}, -1
}
