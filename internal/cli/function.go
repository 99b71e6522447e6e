package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/hosts/kustomize"
	"github.com/inlay-krm/inlay/internal/hosts/tap"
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
	files, err := manifest.Read(nil, cmd.InOrStdin())
	if err != nil {
		return err
	}
	doc, err := manifest.Part{Text: file.Text}.Open()
	if err != nil {
		return err
	}
	hosted := tap.Config{
		Root:          doc.Root(),
		FromKustomize: true,
		Params:        config.Overrides{Files: flags.ParamFiles, Pairs: flags.Params},
		Input:         func() (string, error) { return files[0].Text, nil },
		Pipe:          kustomize.PluginPipe,
	}
	report, err := hosted.Run(func(_ []config.Entry, e *engine.Engine, options engine.Options) (*engine.Report, error) {
		return e.PatchFiles(files, options)
	})
	if err != nil {
		return err
	}
	// kustomize shows a plugin's stderr only if it fails.
	report.Warnings.Warn(hosts.PastHost{})
	return manifest.Print(cmd.OutOrStdout(), report.Files)
}
