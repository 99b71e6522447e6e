package engine

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestContainsAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	bytesOf := func(length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = "a`b\xE1"[random.IntN(4)]
		}
		return string(text)
	}
	for range 100_000 {
		text := bytesOf(random.IntN(40))
		word := bytesOf(1 + random.IntN(5))
		if len(text) > 0 && random.IntN(4) == 0 {
			word = text[random.IntN(len(text)):]
		}
		if got, want := contains(text, word), strings.Contains(text, word); got != want {
			t.Fatalf("%q in %q: got %v", word, text, got)
		}
	}
}
