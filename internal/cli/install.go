package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/hosts/install"
)

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install helm|kustomize",
		Short: "Register this binary as a plugin of Helm 4 or kustomize",
		Long: `Copy this binary to where a host looks for plugins: for Helm 4 as a
post-renderer, and for kustomize and kubectl kustomize as an exec plugin.

Run it again after an upgrade. It replaces only the files that it wrote itself.
To uninstall, remove the folder that it prints.`,
		Example: `  inlay install helm
  helm template demo ./chart --post-renderer inlay --post-renderer-args --config=inlay.yaml

  inlay install kustomize
  kubectl kustomize --enable-alpha-plugins .`,
		ValidArgs: []string{"helm", "kustomize"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch strings.Join(args, " ") {
			case "helm":
				return runInstall(cmd, install.Helm, "helm template NAME CHART --post-renderer inlay --post-renderer-args --config=inlay.yaml")
			case "kustomize":
				return runInstall(cmd, install.Kustomize, "kubectl kustomize --enable-alpha-plugins FOLDER")
			}
			return cmdutil.Usagef("name one host: helm or kustomize")
		},
	}
}

func runInstall(cmd *cobra.Command, register func() ([]install.Outcome, error), use string) error {
	outcomes, err := register()
	if err != nil {
		return err
	}
	var report strings.Builder
	for _, outcome := range outcomes {
		if outcome.Written {
			fmt.Fprintf(&report, "wrote %s\n", outcome.Path)
		} else {
			fmt.Fprintf(&report, "%s is up to date\n", outcome.Path)
		}
	}
	_, err = io.WriteString(cmd.OutOrStdout(), report.String()+"use it with: "+use+"\n")
	return err
}

// showErrors makes errors reach the user under a host that discards stderr.
func showErrors(root *cobra.Command) { root.SetErr(hosts.Stderr()) }
