package yaml

import (
	"encoding/binary"
	"math/bits"
)

// skipPrintableASCII returns the first offset from pos on whose byte is not from
// the space to the tilde. Most of a manifest passes through here, so it tests
// eight bytes at a time.
func skipPrintableASCII(text string, pos int) int {
	const eachByte = 0x0101010101010101
	for ; pos+8 <= len(text); pos += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[pos : pos+8]))
		// A byte gets its top bit from the first sum if it is below the space or is
		// 0xFF, and from the second if it is above the tilde. A carry only reaches
		// the bytes after one that has the bit.
		outside := ((word - ' '*eachByte) | (word + eachByte)) & (0x80 * eachByte)
		if outside != 0 {
			return pos + bits.TrailingZeros64(outside)/8
		}
	}
	for pos < len(text) && ' ' <= text[pos] && text[pos] <= '~' {
		pos++
	}
	return pos
}
