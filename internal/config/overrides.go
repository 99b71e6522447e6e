package config

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Overrides are parameters from outside a config, which win over its own.
type Overrides struct {
	// Files name YAML or JSON files of parameters. A later one wins.
	Files []string
	// Pairs are key=value, where dots in the key lead into mappings. They win over Files.
	Pairs []string
}

// Check returns an error if a pair is malformed.
func (o Overrides) Check() error {
	for _, pair := range o.Pairs {
		key, _, ok := strings.Cut(pair, "=")
		if !ok || slices.Contains(strings.Split(key, "."), "") {
			return problem.New("--param takes key=value")
		}
	}
	return nil
}

// Apply gives the entries the parameters.
func (o Overrides) Apply(entries []Entry) error {
	if err := o.Check(); err != nil {
		return err
	}
	for _, path := range o.Files {
		params, err := Params(path)
		if err != nil {
			return err
		}
		for i := range entries {
			for _, param := range params.All() {
				entries[i].Params = entries[i].Params.Set(param.Key, param.Value)
			}
		}
	}
	for _, pair := range o.Pairs {
		key, value, _ := strings.Cut(pair, "=")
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
