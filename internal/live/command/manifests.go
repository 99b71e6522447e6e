package command

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/live/deploy"
)

func manifestsCommand(connection *genericclioptions.ConfigFlags) *cobra.Command {
	flags := commonFlags{connection: connection}
	var options deploy.Options
	var crds []string
	cmd := &cobra.Command{
		Use:   "manifests -c CONFIG --image IMAGE",
		Short: "Print a Job or a Deployment that runs the config in the cluster",
		Long: `Print a Job that runs apply, which is also an Argo CD hook, or with --enforce a
Deployment that runs enforce. With it come a ServiceAccount, the least RBAC that
its entries need, and the config with its files and parameters.

They go in kubectl's namespace. It needs a cluster only for a kind that is
neither built in nor given with --crd, and for a target that calls lookup.`,
		Example: `  kubectl inlay manifests -c inlay.yaml -n kube-system --image IMAGE > hook.yaml
  kubectl inlay manifests -c inlay.yaml --image IMAGE --crd crds/ --wait 5m
  kubectl inlay manifests -c inlay.yaml --image IMAGE --enforce | kubectl apply -f -`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case options.Image == "":
				return cmdutil.Usagef("give the image to run with --image")
			case options.Enforce && options.Wait != 0:
				return cmdutil.Usagef("--wait does not go with --enforce, which always waits for its targets")
			}
			if err := checkWait(options.Wait); err != nil {
				return err
			}
			text, err := manifests(cmd, &flags, options, crds)
			if err != nil {
				return err
			}
			return emit(cmd, text)
		},
	}
	flags.add(cmd)
	set := cmd.Flags()
	set.StringVar(&options.Image, "image", "", "an `image` built from Inlay's Dockerfile")
	set.BoolVar(&options.Enforce, "enforce", false, "print a Deployment that keeps the objects patched")
	set.StringVar(&options.Name, "name", "", "the `name` of what is printed (default: inlay- and the config's metadata.name)")
	set.DurationVar(&options.Wait, "wait", 0, "how long the Job waits for its targets to exist, such as 5m")
	set.StringArrayVar(&crds, "crd", nil, "a `file` or folder with the CustomResourceDefinitions of custom kinds; may repeat")
	return cmd
}

func manifests(cmd *cobra.Command, flags *commonFlags, options deploy.Options, crds []string) (string, error) {
	config, err := flags.config()
	if err != nil {
		return "", err
	}
	options.Namespace = config.Namespace
	options.AllNamespaces = config.AllNamespaces
	options.Bundle, err = deploy.NewBundle(flags.Configs, flags.ParamFiles, flags.Params)
	if err != nil {
		return "", err
	}
	options.Name = cmp.Or(options.Name, strings.TrimSuffix("inlay-"+options.Bundle.Name, "-"))
	if len(validation.IsDNS1123Label(options.Name)) > 0 {
		return "", cmdutil.Usagef("%s cannot name a Job; give --name, with at most 63 small letters, digits and dashes", options.Name)
	}
	known, err := deploy.KnownKinds(crds, cmd.InOrStdin())
	if err != nil {
		return "", err
	}
	options.Access, err = config.Access(cmd.Context(), known, flags.connect)
	if err != nil {
		return "", err
	}
	options.Warnings().Warn(cmd.ErrOrStderr())
	return options.Manifests()
}
