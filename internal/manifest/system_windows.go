package manifest

import (
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/windows"
)

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

func keepOwner(*os.File, fs.FileInfo) {}

// lockFolders takes one mutex for all folders, since Windows cannot lock a folder.
// If another user owns the mutex, the check before each rename is the only guard.
func lockFolders(map[string]bool) (unlock func()) {
	// A mutex that exists is returned together with an error.
	mutex, _ := windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(`Global\inlay-patch-in-place`))
	if mutex == 0 {
		return func() {}
	}
	runtime.LockOSThread() // A mutex belongs to the thread that took it.
	_, _ = windows.WaitForSingleObject(mutex, windows.INFINITE)
	return func() {
		_ = windows.ReleaseMutex(mutex)
		_ = windows.CloseHandle(mutex)
		runtime.UnlockOSThread()
	}
}
