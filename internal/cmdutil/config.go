package cmdutil

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/problem"
)

// ConfigFlags are the flags that name configs and give them parameters.
type ConfigFlags struct {
	// Configs are files and folders. Once Entries or Engine has run, each folder is replaced by its configs.
	Configs            []string
	ParamFiles, Params []string
}

// Add registers the flags.
func (f *ConfigFlags) Add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.Configs, "config", "c", nil, "a config `file`, or a folder of them; may repeat, and applies in order")
	_ = cmd.RegisterFlagCompletionFunc("config", CompleteManifests) // The flag is there.
	f.AddParams(cmd)
}

// AddParams registers only the flags for parameters, where a host supplies the config.
func (f *ConfigFlags) AddParams(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.ParamFiles, "params", nil, "a YAML or JSON `file` of parameters for templates; may repeat")
	_ = cmd.RegisterFlagCompletionFunc("params", CompleteManifests) // The flag is there.
	cmd.Flags().StringArrayVar(&f.Params, "param", nil, "one string parameter, as `key=value`; may repeat")
	CompleteFlag[string](cmd, "param")
}

// Entries reads the configs, and gives each entry its final parameters. Beside
// an error it returns the entries that are sound.
func (f *ConfigFlags) Entries() ([]config.Entry, error) {
	var entries []config.Entry
	problems := problem.All(f.expandFolders())
	for _, path := range f.Configs {
		more, err := config.Load(path)
		entries = append(entries, more...)
		problems = append(problems, problem.All(err)...)
	}
	if err := f.Override(entries); err != nil {
		return nil, err
	}
	return entries, problems.Err()
}

// Engine compiles the configs.
func (f *ConfigFlags) Engine() (*engine.Engine, error) {
	if len(f.Configs) == 0 {
		return nil, Usagef("give a config with -c")
	}
	if err := f.CheckParams(); err != nil {
		return nil, err
	}
	return engine.Compile(f.Entries())
}

// CheckParams returns a usage error if a --param is malformed.
func (f *ConfigFlags) CheckParams() error {
	if err := f.overrides().Check(); err != nil {
		return usageError{err}
	}
	return nil
}

// Override gives the entries the parameters of the flags.
func (f *ConfigFlags) Override(entries []config.Entry) error { return f.overrides().Apply(entries) }

func (f *ConfigFlags) overrides() config.Overrides {
	return config.Overrides{Files: f.ParamFiles, Pairs: f.Params}
}
