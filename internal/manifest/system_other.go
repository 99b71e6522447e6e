//go:build !unix && !windows

package manifest

import (
	"io/fs"
	"os"
)

// The library also builds for WebAssembly, which has no owners and no locks.

var endingSignals = []os.Signal{os.Interrupt}

func keepOwner(*os.File, fs.FileInfo) {}

func lockFolders(map[string]bool) (unlock func()) { return func() {} }
