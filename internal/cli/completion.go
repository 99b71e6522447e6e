package cli

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
)

// completionCommand stands in for cobra's own, which has no examples and
// exits with 0 when it is given a shell that it does not know.
func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that lets a shell complete commands and flags",
		Example: `  source <(inlay completion bash)
  inlay completion zsh > "${fpath[1]}/_inlay"
  inlay completion fish > ~/.config/fish/completions/inlay.fish
  inlay completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if root, out := cmd.Root(), cmd.OutOrStdout(); len(args) == 1 {
				switch args[0] {
				case "bash":
					return root.GenBashCompletionV2(out, true)
				case "zsh":
					return root.GenZshCompletion(out)
				case "fish":
					return root.GenFishCompletion(out, true)
				case "powershell":
					return root.GenPowerShellCompletionWithDesc(out)
				}
			}
			return cmdutil.Usagef("give one shell: bash, zsh, fish or powershell")
		},
	}
}

func commonKinds() []string { return []string{"ConfigMap", "Secret"} }
