package live

import (
	"slices"
	"testing"
	"time"
)

func TestBackoff(t *testing.T) {
	var b backoff
	now := time.Unix(0, 0)
	// round lets a write last for some time, and returns how long the next is held back.
	round := func(lasts time.Duration) time.Duration {
		now = now.Add(lasts)
		wait, news := b.needed(now)
		wait = max(wait, 0)
		now = now.Add(wait)
		if left, again := b.needed(now); !news || again || left > 0 {
			t.Fatalf("after %s: news %t, then %t with %s left", wait, news, again, left)
		}
		b.sent(now)
		return wait
	}
	var got []float64
	for range 14 {
		got = append(got, round(0).Seconds())
	}
	got = append(got, round(quietPeriod).Seconds(), round(0).Seconds())
	if want := []float64{0, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300, 0, 0.25}; !slices.Equal(got, want) {
		t.Errorf("the pauses are %v, want %v", got, want)
	}
}
