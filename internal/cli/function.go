package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/resourcelist"
	"github.com/inlay-krm/inlay/transformer"
)

// runFunction is the KRM function: a ResourceList in, a ResourceList out.
func runFunction(cmd *cobra.Command, flags *cmdutil.ConfigFlags) error {
	if err := flags.CheckParams(); err != nil {
		return err
	}
	if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		return cmd.Help()
	}
	input, err := manifest.Read(nil, cmd.InOrStdin())
	if err != nil {
		return err
	}
	// kustomize prints no results, but it passes a function's stderr on.
	processor := transformer.Processor{}.WithParams(flags.ParamFiles, flags.Params).WithWarnings(func(warnings framework.Results) {
		for _, warning := range warnings {
			cmd.PrintErrln("warning:", warning.Message)
		}
	})
	answer, failure := resourcelist.Execute(processor, input[0])
	if err := printText(cmd, answer); failure == nil {
		return err
	}
	return failure
}

// isExecPlugin reports whether kustomize started us as an exec plugin, with the
// path of a copy of the config, and after it only flags.
func isExecPlugin(args []string) bool {
	_, isSet := os.LookupEnv("KUSTOMIZE_PLUGIN_CONFIG_ROOT")
	if !isSet || len(args) == 0 {
		return false
	}
	if filepath.Base(args[0]) == args[0] && filepath.Ext(args[0]) == "" {
		return false // A bare word is a command.
	}
	_, err := os.Stat(args[0])
	return err == nil
}

// runExecPlugin patches a bare stream of resources.
func runExecPlugin(cmd *cobra.Command, configPath string, flags *cmdutil.ConfigFlags) error {
	if err := flags.CheckParams(); err != nil {
		return err
	}
	file, err := manifest.ReadFile(configPath)
	if err != nil {
		return err
	}
	entries, readErr := config.Parse(withoutPluginArgs(file.Text), config.Origin{Dir: ".", Hosted: true})
	if err := flags.Override(entries); err != nil {
		return err
	}
	e, err := engine.Compile(entries, readErr)
	if err != nil {
		return err
	}
	files, err := manifest.Read(nil, cmd.InOrStdin())
	if err != nil {
		return err
	}
	outcome, err := e.PatchFiles(files, engine.Options{})
	if err != nil {
		return err
	}
	hosts.Warn(outcome.Warnings)
	return manifest.Print(cmd.OutOrStdout(), outcome.Files)
}

// withoutPluginArgs removes the two fields of a plugin's config that are
// kustomize's own: it has passed their content on as arguments.
func withoutPluginArgs(text string) string {
	doc, err := manifest.Part{Text: text}.Open()
	if err != nil || doc.Root().Kind() != tree.Mapping {
		return text // Reading it as a config says what is wrong.
	}
	rest, err := doc.Rewrite(doc.Root().Set("argsOneLiner", nil).Set("argsFromFile", nil))
	if err != nil {
		return text
	}
	return rest
}
