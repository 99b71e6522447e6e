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
	if failure == nil && kustomize.WantsReport() {
		failure = reportFunction(cmd, input[0], flags)
	}
	if err := printText(cmd, answer); failure == nil {
		return err
	}
	return failure
}

// reportFunction tells inlay diff -k what the function has changed. The Processor
// keeps its outcome to itself, so the entries run on the items once more.
func reportFunction(cmd *cobra.Command, list manifest.File, flags *cmdutil.ConfigFlags) error {
	doc, err := manifest.Part{Text: list.Text, File: list.Name}.Open()
	if err != nil {
		return err
	}
	functionConfig := doc.Root().Get("functionConfig")
	entries, readErr := config.Decode(functionConfig, config.Origin{Dir: ".", Hosted: true})
	e, err := compileHosted(entries, readErr, flags)
	if err != nil {
		return err
	}
	outcome, err := e.Apply(doc.Resources, engine.Options{Changes: true})
	if err != nil {
		return err
	}
	return kustomize.Report(cmd.ErrOrStderr(), functionConfig, outcome.Changes)
}

func compileHosted(entries []config.Entry, readErr error, flags *cmdutil.ConfigFlags) (*engine.Engine, error) {
	if err := flags.Override(entries); err != nil {
		return nil, err
	}
	return engine.Compile(entries, readErr)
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
	entries, readErr := config.Parse(file.Text, config.Origin{Dir: ".", Hosted: true})
	e, err := compileHosted(entries, readErr, flags)
	if err != nil {
		return err
	}
	files, err := manifest.Read(nil, cmd.InOrStdin())
	if err != nil {
		return err
	}
	outcome, err := e.PatchFiles(files, engine.Options{Changes: kustomize.WantsReport()})
	if err != nil {
		return err
	}
	if kustomize.WantsReport() {
		if err := kustomize.ReportFromPlugin(file.Text, outcome.Changes); err != nil {
			return err
		}
	}
	hosts.Warn(outcome.Warnings)
	return manifest.Print(cmd.OutOrStdout(), outcome.Files)
}
