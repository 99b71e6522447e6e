package live

import "time"

const (
	// A patch that lasts this long was not undone in answer to it.
	quietPeriod = 10 * time.Second

	firstPause   = 250 * time.Millisecond
	longestPause = 5 * time.Minute
)

// backoff spaces the writes to an object whose owner undoes each at once.
type backoff struct {
	wrote time.Time
	pause time.Duration
	// undone means that the last write is known to be undone, and pause is the answer.
	undone bool
}

// needed notes that the object needs a write. It returns how long to hold that
// back, and whether this is the first call since the last write.
func (b *backoff) needed(now time.Time) (wait time.Duration, isFirst bool) {
	isFirst = !b.undone
	b.undone = true
	if isFirst {
		b.pause = min(max(2*b.pause, firstPause), longestPause)
		if now.Sub(b.wrote) >= quietPeriod {
			b.pause = 0
		}
	}
	return b.wrote.Add(b.pause).Sub(now), isFirst
}

func (b *backoff) sent(now time.Time) {
	b.wrote = now
	b.undone = false
}
