package cli

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It only counts as heap.
var ballast []byte

// tuneCollector suits the collector to a run that makes much garbage and keeps
// little beside its input and output: room for a fixed amount of garbage when
// those are small, and less than the default share when they are large.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && ballast == nil {
		debug.SetGCPercent(50)
		ballast = make([]byte, 40<<20)
	}
	// A job within the limits on input is to fit in 4 GiB. Near that, the collector
	// must run sooner rather than let the heap grow by half.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(3 << 30)
	}
}
