package engine

import (
	"encoding/binary"
	"strings"
)

// contains is strings.Contains for a word that is not empty. The library stops at
// each copy of the word's first byte, and names mostly start with a common letter.
// This stops only where the last byte is right too, and tests eight places at a time.
func contains(text, word string) bool {
	const eachByte = 0x0101010101010101
	last := len(word) - 1
	firsts := uint64(word[0]) * eachByte
	lasts := uint64(word[last]) * eachByte
	for ; len(text) >= last+8; text = text[8:] {
		// A byte of this is zero where both ends of the word fit.
		misfits := (eightBytes(text) ^ firsts) | (eightBytes(text[last:]) ^ lasts)
		hasZero := (misfits-eachByte)&^misfits&(0x80*eachByte) != 0
		if hasZero && strings.Contains(text[:last+8], word) {
			return true
		}
	}
	return strings.Contains(text, word)
}

func eightBytes(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }
