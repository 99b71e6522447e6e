package command

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/live"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

func emit(cmd *cobra.Command, text string) error {
	if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
		return manifest.Failure("stdout", "write", err)
	}
	return nil
}

func describe(outcome live.Outcome) string {
	if outcome.Fields == "" {
		return outcome.ID.String() + " unchanged"
	}
	return outcome.ID.String() + " patched: " + outcome.Fields
}

// applyReport prints a line for each object, which ends with the suffix.
type applyReport struct {
	cmd    *cobra.Command
	suffix string
}

func (r applyReport) Warn(warnings problem.List) { warnings.Warn(r.cmd.ErrOrStderr()) }

func (r applyReport) Done(outcome live.Outcome) {
	fmt.Fprintln(r.cmd.OutOrStdout(), describe(outcome)+r.suffix)
}

// lineLog gives each event one line, which starts with the time. Writes go to
// stdout, and all else to stderr.
type lineLog struct {
	mutex    sync.Mutex
	out, err io.Writer
}

func (l *lineLog) line(w io.Writer, text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	fmt.Fprintln(w, time.Now().UTC().Format(time.RFC3339), strings.ReplaceAll(text, "\n  ", "; "))
}

func (l *lineLog) problems(level string, problems problem.List) {
	for _, p := range problems {
		text := p.Error()
		if p.Source != "" || p.Resource != (problem.Resource{}) {
			text = strings.Replace(text, "\n  ", ": ", 1) // The first line is the place.
		}
		l.line(l.err, level+text)
	}
}

func (l *lineLog) Note(text string)           { l.line(l.err, text) }
func (l *lineLog) Warn(problems problem.List) { l.problems("warning: ", problems) }
func (l *lineLog) Fail(problems problem.List) { l.problems("error: ", problems) }

func (l *lineLog) Done(outcome live.Outcome) { l.line(l.out, describe(outcome)) }
