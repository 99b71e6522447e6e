package yaml

import (
	"strings"
	"testing"
)

func TestSkipPrintableASCIIStopsAtEachOtherByte(t *testing.T) {
	for b := range 256 {
		for _, filler := range []string{" ", "~", "a"} {
			for at := range 20 {
				text := "\n" + strings.Repeat(filler, at) + string([]byte{byte(b)}) + strings.Repeat(filler, 19-at)
				want := 1 + at
				if ' ' <= b && b <= '~' {
					want = len(text)
				}
				if got := skipPrintableASCII(text, 1); got != want {
					t.Fatalf("%q: stopped at %d, and not at %d", text, got, want)
				}
			}
		}
	}
}
