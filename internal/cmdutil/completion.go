package cmdutil

import "github.com/spf13/cobra"

// CompleteFlag offers the choices for a flag's value, and no files.
func CompleteFlag[T ~string](cmd *cobra.Command, flag string, choices ...T) {
	// Registering fails only for a flag that is not there.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		words := make([]string, len(choices))
		for i, choice := range choices {
			words[i] = string(choice)
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	})
}

// CompleteManifests offers the YAML and JSON files.
func CompleteManifests(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}
