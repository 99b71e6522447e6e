// Package cli is the inlay command, with a file for each subcommand.
package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
)

// Main runs the command line and returns the exit code.
func Main() int {
	tuneCollector()
	return cmdutil.Execute(rootCommand())
}

func rootCommand() *cobra.Command {
	var flags cmdutil.ConfigFlags
	root := &cobra.Command{
		Use:   "inlay",
		Short: "Patch Kubernetes resources and the documents inside their strings",
		Long: `Inlay patches Kubernetes resources and the documents inside their strings,
and leaves every other byte as it was. An entry of a config has a patch, set or
replace, and stops the build when it no longer fits. derive writes entries from
a copy that you edited, and compare shows what an upgrade changes.

With no command it is a KRM function, as kustomize and kpt run it: it reads a
ResourceList from stdin and writes it to stdout.`,
		Example: `  inlay ls manifests.yaml
  inlay diff -c inlay.yaml manifests.yaml
  helm template demo ./chart | inlay patch -c inlay.yaml`,
		RunE: func(cmd *cobra.Command, _ []string) error { return runFunction(cmd, &flags) },
	}
	flags.AddParams(root)
	showErrors(root)
	if isExecPlugin(os.Args[1:]) {
		root.Args = cobra.ExactArgs(1)
		root.RunE = func(cmd *cobra.Command, args []string) error { return runExecPlugin(cmd, args[0], &flags) }
		return root
	}
	root.AddCommand(
		patchCommand(),
		diffCommand(),
		deriveCommand(),
		compareCommand(),
		mendCommand(),
		pinCommand(),
		exportCommand(),
		checkCommand(),
		lsCommand(),
		getCommand(),
		schemaCommand(),
		completionCommand(),
		installCommand(),
		argocdCommand(),
		versionCommand(),
	)
	return root
}
