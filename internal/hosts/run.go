// Package hosts runs Helm and kustomize, and gets messages past them when they run Inlay.
package hosts

import (
	"cmp"
	"errors"
	"os/exec"
	"strings"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Output runs a program with a subcommand, and returns what it printed. The
// error holds the program's own message.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", problem.New("%s is not on PATH", cmd.Args[0])
	case err != nil:
		return "", problem.New("%s %s failed", cmd.Args[0], cmd.Args[1]).
			Hint("%s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return stdout.String(), nil
}
