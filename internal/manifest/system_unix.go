//go:build unix

package manifest

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
}

// lockFolders takes an flock on each folder, which leaves nothing behind however
// the program ends. A folder that cannot be locked, as on NFS, is still guarded
// by the check before each rename.
func lockFolders(folders map[string]bool) (unlock func()) {
	// Two paths may lead to one folder, and its second lock would wait for the first.
	type identity struct{ device, inode uint64 }
	paths := map[identity]string{}
	for path := range folders {
		var stat unix.Stat_t
		if unix.Stat(path, &stat) == nil {
			paths[identity{uint64(stat.Dev), stat.Ino}] = path //nolint:unconvert // Its type differs between systems.
		}
	}
	// All runs lock in one order, so no two can wait for each other.
	order := slices.SortedFunc(maps.Keys(paths), func(a, b identity) int {
		return cmp.Or(cmp.Compare(a.device, b.device), cmp.Compare(a.inode, b.inode))
	})
	var held []*os.File
	for _, id := range order {
		if folder, err := os.Open(paths[id]); err == nil {
			_ = unix.Flock(int(folder.Fd()), unix.LOCK_EX)
			held = append(held, folder)
		}
	}
	return func() {
		for _, folder := range held {
			folder.Close()
		}
	}
}
