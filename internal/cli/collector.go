package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It only counts as heap. Without
// it, a patch of 5 MB collects several times as often and takes a fifth more time.
var ballast []byte

// tuneCollector suits the collector to a run that makes much garbage and keeps
// little beside its input and output: room for a fixed amount of garbage when
// those are small, and less than the default share when they are large.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && ballast == nil {
		// The first collection comes at this percentage of 4 MiB, which is 56 MiB beside
		// the ballast. So a run on a few megabytes ends without any.
		debug.SetGCPercent(2400)
		ballast = make([]byte, 40<<20)
		afterNextCollection(func() { debug.SetGCPercent(50) })
	}
	// A job within the limits on input is to fit in 4 GiB. Near that, the collector
	// must run sooner rather than let the heap grow by half.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(3 << 30)
	}
}

func afterNextCollection(do func()) {
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, func(do func()) { do() }, do)
}
