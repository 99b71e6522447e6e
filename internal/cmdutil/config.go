package cmdutil

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/problem"
)

// ConfigFlags are the flags that name configs and give them parameters.
type ConfigFlags struct {
	Configs, ParamFiles, Params []string
}

// Add registers the flags.
func (f *ConfigFlags) Add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.Configs, "config", "c", nil, "a config `file`; may repeat, and applies in order")
	flags.StringArrayVar(&f.ParamFiles, "params", nil, "a YAML or JSON `file` of parameters for templates; may repeat")
	flags.StringArrayVar(&f.Params, "param", nil, "one string parameter, as `key=value`; may repeat")
	CompleteFlag[string](cmd, "param")
	for _, flag := range []string{"config", "params"} {
		_ = cmd.RegisterFlagCompletionFunc(flag, CompleteManifests) // The flags are there.
	}
}

// Entries reads the configs, and gives each entry its final parameters. Beside
// an error it returns the entries that are sound.
func (f *ConfigFlags) Entries() ([]config.Entry, error) {
	var entries []config.Entry
	var problems problem.List
	for _, path := range f.Configs {
		more, err := config.Load(path)
		entries, problems = append(entries, more...), append(problems, problem.All(err)...)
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
	for _, param := range f.Params {
		if key, _, ok := strings.Cut(param, "="); !ok || slices.Contains(strings.Split(key, "."), "") {
			return nil, Usagef("--param takes key=value")
		}
	}
	return engine.Compile(f.Entries())
}

// Override gives the entries the parameters of the flags.
func (f *ConfigFlags) Override(entries []config.Entry) error {
	for _, path := range f.ParamFiles {
		params, err := config.Params(path)
		if err != nil {
			return err
		}
		for i := range entries {
			for _, param := range params.All() {
				entries[i].Params = entries[i].Params.Set(param.Key, param.Value)
			}
		}
	}
	for _, param := range f.Params {
		key, value, _ := strings.Cut(param, "=")
		for i := range entries {
			entries[i].Params = setParam(entries[i].Params, strings.Split(key, "."), tree.NewString(value))
		}
	}
	return nil
}

func setParam(params *tree.Node, keys []string, value *tree.Node) *tree.Node {
	if len(keys) == 0 {
		return value
	}
	if params.Kind() != tree.Mapping {
		params = nil
	}
	return params.Set(keys[0], setParam(params.Get(keys[0]), keys[1:], value))
}
