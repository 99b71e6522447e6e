package hosts

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Some hosts throw away what their plugin writes to stderr. Helm 4 always does.
// Helm 3, and kustomize for an exec plugin, show it only if the plugin fails.
// Under them Inlay also writes to the host's own stderr, or else to the terminal.

// Errors returns where to print an error.
func Errors() io.Writer {
	if isHelmPlugin() {
		return relay{}
	}
	return os.Stderr
}

// Warn prints the warnings of a run that succeeds.
func Warn(warnings problem.List) {
	for _, warning := range warnings {
		fmt.Fprintln(forWarnings(), "warning:", warning)
	}
}

func forWarnings() io.Writer {
	_, isKustomizePlugin := os.LookupEnv("KUSTOMIZE_PLUGIN_CONFIG_ROOT")
	if isHelmPlugin() || isKustomizePlugin || parentIsHelm() {
		return relay{outputFollows: true}
	}
	return os.Stderr
}

func isHelmPlugin() bool { return os.Getenv("HELM_PLUGIN_NAME") == "inlay" }

// parentIsHelm goes by the program's name, since Helm 3 sets no variable for a post-renderer.
func parentIsHelm() bool {
	program, _ := os.Readlink(parent("exe"))
	return regexp.MustCompile(`^helm([-_.]?v?\d.*)?$`).MatchString(filepath.Base(program))
}

// parent names a file about the host's process. Only Linux has those.
func parent(name string) string { return "/proc/" + strconv.Itoa(os.Getppid()) + "/" + name }

// relay writes to our stderr and to the user.
type relay struct {
	// outputFollows means that the host will go on to print its manifests.
	outputFollows bool
}

func (r relay) Write(message []byte) (int, error) {
	if !r.writeToHost(message) {
		writeTo(terminal(), os.O_WRONLY, message)
	}
	return os.Stderr.Write(message)
}

func (r relay) writeToHost(message []byte) (done bool) {
	path := parent("fd/2")
	stderr, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case isSame(stderr, "/proc/self/fd/2"):
		return true // A script stands between, and gets the message from our own stderr.
	case !stderr.Mode().IsRegular():
		return writeTo(path, os.O_WRONLY|os.O_APPEND, message)
	}
	offset, appends := hostOffset()
	if appends {
		return writeTo(path, os.O_WRONLY|os.O_APPEND, message)
	}
	if r.outputFollows && isSame(stderr, parent("fd/1")) {
		return false // The manifests would overwrite the message, or end in a part of it.
	}
	// With 2>file the host writes at an offset of its own, which we cannot move.
	// So a blank line goes first, for the host to write its own message over.
	const room = 1024
	if missing := offset + room - stderr.Size(); missing > 0 {
		blank := bytes.Repeat([]byte(" "), int(min(missing, room))-1)
		message = bytes.Join([][]byte{blank, message}, []byte("\n"))
	}
	return writeTo(path, os.O_WRONLY|os.O_APPEND, message)
}

// hostOffset returns where the host will next write to its stderr, or that it always appends.
func hostOffset() (offset int64, appends bool) {
	info, _ := os.ReadFile(parent("fdinfo/2"))
	match := regexp.MustCompile(`^pos:\s*(\d+)\nflags:\s*([0-7]+)\n`).FindSubmatch(info)
	if match == nil {
		return 0, false
	}
	offset, _ = strconv.ParseInt(string(match[1]), 10, 64)
	flags, _ := strconv.ParseInt(string(match[2]), 8, 64)
	return offset, flags&int64(os.O_APPEND) != 0
}

func isSame(file fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(file, other)
}

func writeTo(path string, flags int, message []byte) (done bool) {
	out, err := os.OpenFile(path, flags, 0)
	if err != nil {
		return false
	}
	defer out.Close()
	_, err = out.Write(message)
	return err == nil
}

func terminal() string {
	if runtime.GOOS == "windows" {
		return "CONOUT$"
	}
	return "/dev/tty"
}
