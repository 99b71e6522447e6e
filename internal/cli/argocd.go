package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts/argocd"
	"github.com/inlay-krm/inlay/internal/problem"
)

func argocdCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "argocd",
		Short: "Render and patch the current folder, as an Argo CD plugin",
		Long: `The generate command of an Argo CD config management plugin. It renders the
current folder, be it a kustomization, a Helm chart or plain manifests. In a
kustomization it runs the Inlay configs under transformers, and no other plugin.
Then it patches the result as the Application's plugin parameters say:

  patches            string  a YAML list of entries
  configs            array   config files in the repository, applied first
  params             map     parameters for templates, over the plugin's env
  helm-release-name  string  the default is the Application's name
  helm-values-files  array   values files in the repository
  helm-values        string  values as YAML, over those of the files
  recurse            string  "true" reads a plain folder's subfolders too`,
		Example: `  ARGOCD_APP_NAME=demo \
  ARGOCD_APP_PARAMETERS='[{"name": "configs", "array": ["inlay.yaml"]}]' \
  inlay argocd`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			app, err := argocd.FromEnvironment(os.Environ())
			if err != nil {
				return err
			}
			flags := cmdutil.ConfigFlags{Configs: app.Configs, Params: app.Params}
			entries, fileErr := flags.Entries()
			inline, inlineErr := app.Entries()
			if err := flags.Override(inline); err != nil {
				return err
			}
			e, err := engine.Compile(append(entries, inline...), slices.Concat(problem.All(fileErr), problem.All(inlineErr)).Err())
			if err != nil {
				return err
			}
			return app.Generate(cmd.OutOrStdout(), cmd.ErrOrStderr(), e)
		},
	}
}
