package cli

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// showFlags are those that diff and compare share.
type showFlags struct {
	exitCode, showSecrets, stat bool
	output                      string
	ignore                      []string
}

func (f *showFlags) add(cmd *cobra.Command, exitCodeUsage string) {
	flags := cmd.Flags()
	flags.BoolVar(&f.exitCode, "exit-code", false, exitCodeUsage)
	flags.BoolVar(&f.showSecrets, "show-secrets", false, "show the values and comments of Secrets")
	flags.BoolVar(&f.stat, "stat", false, "print one line for each changed resource")
	flags.StringVarP(&f.output, "output", "o", "text", "the `style` of the result: text, or json for a list of changes")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "leave out the places that this `selector` finds; may repeat")
	cmdutil.CompleteFlag(cmd, "output", "text", "json")
	cmdutil.CompleteFlag(cmd, "ignore", "metadata.labels", "metadata.annotations")
}

func (f *showFlags) options(cmd *cobra.Command) (preview.Options, error) {
	options := preview.Options{Color: preview.UseColor(cmd.OutOrStdout()), ShowSecrets: f.showSecrets}
	switch {
	case f.output != "text" && f.output != "json":
		return options, cmdutil.Usagef("there is no output %s; it can be: text, json", f.output)
	case f.output == "json" && f.stat:
		return options, cmdutil.Usagef("give either --stat or -o json")
	case f.output == "json":
		options.Style = preview.JSON
	case f.stat:
		options.Style = preview.Stat
	}
	for _, text := range f.ignore {
		parsed, err := selector.Parse(text)
		if err != nil {
			return options, cmdutil.Usagef("--ignore: %w", problem.About(err, problem.Resource{}, problem.SecretIf(!f.showSecrets)))
		}
		options.Ignore = append(options.Ignore, parsed)
	}
	return options, nil
}

// finish prints a result, and returns how the command ends.
func (f *showFlags) finish(cmd *cobra.Command, out preview.Output, warnings problem.List) error {
	if err := out.Print(cmd.OutOrStdout()); err != nil {
		return err
	}
	warnings.Warn(cmd.ErrOrStderr())
	if out.Differs && f.exitCode {
		return cmdutil.ErrDifferences
	}
	return nil
}
