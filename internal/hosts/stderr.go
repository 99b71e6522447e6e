package hosts

import (
	"io"
	"os"
	"runtime"
	"strconv"
)

// Stderr returns where to print messages. Helm 4 discards all that a plugin writes
// to stderr, so under it they also go past the host.
func Stderr() io.Writer {
	if os.Getenv("HELM_PLUGIN_NAME") == "inlay" {
		return io.MultiWriter(os.Stderr, PastHost{})
	}
	return os.Stderr
}

// PastHost writes to the stderr of the program that started this one. Only Linux
// allows that, so on other systems it writes to the terminal.
type PastHost struct{}

func (PastHost) Write(message []byte) (int, error) {
	path := "/dev/tty"
	switch runtime.GOOS {
	case "linux":
		path = "/proc/" + strconv.Itoa(os.Getppid()) + "/fd/2"
	case "windows":
		path = "CONOUT$"
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return 0, err
	}
	defer out.Close()
	return out.Write(message)
}
