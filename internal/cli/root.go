// Package cli is the inlay command, with a file for each subcommand.
package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/function"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// Main runs the command line and returns the exit code.
func Main() int {
	tuneCollector()
	root := &cobra.Command{
		Use:   "inlay",
		Short: "Patch Kubernetes resources and the documents inside their strings",
		Long: `Inlay patches Kubernetes resources and the documents inside their strings,
and leaves every other byte as it was.

With no command it is a KRM function, as kustomize and kpt run it: it reads a
ResourceList from stdin and writes it to stdout.`,
		Example: `  inlay ls manifests.yaml
  inlay diff -c inlay.yaml manifests.yaml
  helm template demo ./chart | inlay patch -c inlay.yaml`,
		RunE: runFunction,
	}
	showErrors(root)
	if isExecPlugin(os.Args[1:]) {
		root.Args, root.RunE = cobra.ExactArgs(1), runExecPlugin
		return cmdutil.Execute(root)
	}
	root.AddCommand(
		patchCommand(),
		diffCommand(),
		lsCommand(),
		getCommand(),
		schemaCommand(),
		completionCommand(),
		installCommand(),
		argocdCommand(),
		versionCommand(),
	)
	return cmdutil.Execute(root)
}

func runFunction(cmd *cobra.Command, _ []string) error {
	if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		return cmd.Help()
	}
	input, err := manifest.Read(nil, cmd.InOrStdin())
	if err != nil {
		return err
	}
	text, failure := function.Run(input[0])
	if err := printText(cmd, text); failure == nil {
		return err
	}
	return failure
}

// isExecPlugin reports whether kustomize started us as an exec plugin, with
// the path of a copy of the config.
func isExecPlugin(args []string) bool {
	_, set := os.LookupEnv("KUSTOMIZE_PLUGIN_CONFIG_ROOT")
	if !set || len(args) != 1 || filepath.Base(args[0]) == args[0] && filepath.Ext(args[0]) == "" {
		return false // A bare word is a command.
	}
	_, err := os.Stat(args[0])
	return err == nil
}

func runExecPlugin(cmd *cobra.Command, args []string) error {
	file, err := manifest.ReadFile(args[0])
	if err != nil {
		return err
	}
	entries, err := config.Parse(file.Text, config.Origin{Dir: ".", Hosted: true})
	e, err := engine.Compile(entries, err)
	if err != nil {
		return err
	}
	files, err := manifest.Read(nil, cmd.InOrStdin())
	if err != nil {
		return err
	}
	outputs, err := e.Patch(files)
	if err != nil {
		return err
	}
	return manifest.Print(cmd.OutOrStdout(), outputs)
}
