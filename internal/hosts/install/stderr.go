package install

import (
	"io"
	"io/fs"
	"os"
	"strconv"
)

// Stderr returns where errors go. Helm 4 throws away what a post-renderer
// writes to stderr, even when it fails, so as Helm's plugin we also write to
// where the user will look.
func Stderr() io.Writer {
	if os.Getenv("HELM_PLUGIN_NAME") != "inlay" {
		return os.Stderr
	}
	return pastHelm{}
}

type pastHelm struct{}

func (pastHelm) Write(message []byte) (int, error) {
	for _, path := range []string{"/proc/" + strconv.Itoa(os.Getppid()) + "/fd/2", terminal()} {
		// In a regular file Helm has an offset of its own, and would write over us.
		if info, err := os.Stat(path); !isWindows && (err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) == 0) {
			continue
		}
		if out, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			_, _ = out.Write(message) // There is nowhere left to report a failure.
			out.Close()
			break
		}
	}
	return os.Stderr.Write(message)
}

func terminal() string {
	if isWindows {
		return "CONOUT$"
	}
	return "/dev/tty"
}
