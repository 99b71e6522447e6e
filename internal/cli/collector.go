package cli

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades a little time for memory, unless the user has tuned the collector.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
	}
	// A job within the limits on input is to fit in 4 GiB. Near that, the collector
	// must run sooner rather than let the heap grow by more than half.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(3 << 30)
	}
}
