// Package cmdutil holds the flags and exit codes that inlay and kubectl-inlay share.
package cmdutil

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitDifferences = 3
)

// ErrDifferences ends a command that was asked for --exit-code and found some.
var ErrDifferences = errors.New("differences found")

type usageError struct{ error }

// Usagef returns an error about how a command was called.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Execute runs a tree of commands, prints any error and returns the exit code.
func Execute(root *cobra.Command) int {
	root.SilenceErrors, root.SilenceUsage = true, true
	// Whatever cobra refuses before this point is wrong usage.
	started := false
	markStart(root, &started)
	cmd, err := root.ExecuteC()
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, ErrDifferences):
		return exitDifferences
	case isUsage || !started:
		root.PrintErrf("%s\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	}
	root.PrintErrln(err)
	return exitFailed
}

func markStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		markStart(child, started)
	}
}
