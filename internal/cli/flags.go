package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
)

// patchFlags give the patches: as configs, or as one entry on the command line.
type patchFlags struct {
	cmdutil.ConfigFlags
	target, into, format, patch string
	sets                        []string
}

func (f *patchFlags) add(cmd *cobra.Command) {
	f.Add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.target, "target", "", "in place of a config: the resources to patch, as `KIND[/NAME]`")
	flags.StringVar(&f.into, "into", "", "the `selector` of the place that the patch treats as its root")
	flags.StringVar(&f.format, "format", "", "the `format` of the last string that --into opens")
	flags.StringVar(&f.patch, "patch", "", "a strategic or JSON 6902 patch, as `text`")
	flags.StringArrayVar(&f.sets, "set", nil, "a YAML value to write, as `SELECTOR=VALUE`; may repeat")
	cmd.ValidArgsFunction = cmdutil.CompleteManifests
	cmdutil.CompleteFlag(cmd, "target", commonKinds()...)
	cmdutil.CompleteFlag(cmd, "format", embedded.Formats()...)
	for _, flag := range []string{"into", "patch", "set"} {
		cmdutil.CompleteFlag[string](cmd, flag)
	}
}

// patchFiles patches the manifests at paths, and writes nothing.
func (f *patchFlags) patchFiles(cmd *cobra.Command, paths []string, options engine.Options) (*engine.Report, error) {
	e, err := f.engine(cmd)
	if err != nil {
		return nil, err
	}
	files, err := readManifests(cmd, paths, &f.ConfigFlags, e)
	if err != nil {
		return nil, err
	}
	return e.PatchFiles(files, options)
}

func (f *patchFlags) engine(cmd *cobra.Command) (*engine.Engine, error) {
	given := cmd.Flags().Changed
	oneLine := slices.ContainsFunc([]string{"target", "into", "format", "patch", "set"}, given)
	switch {
	case oneLine && len(f.Configs) > 0:
		return nil, cmdutil.Usagef("--target, --into, --format, --patch and --set stand in place of -c, and do not go with it")
	case !oneLine && len(f.Configs) == 0:
		return nil, cmdutil.Usagef("give a config with -c, or one patch with --target and --patch or --set")
	case !oneLine:
		return f.Engine()
	case given("patch") == given("set"):
		return nil, cmdutil.Usagef("give either --patch or --set")
	case !given("target") && (given("set") || given("into")):
		return nil, cmdutil.Usagef("--set and --into need --target")
	case given("param") || given("params"):
		return nil, cmdutil.Usagef("parameters are for the templates of a config, given with -c")
	}
	entry, err := f.entry(given)
	if err != nil {
		return nil, err
	}
	return engine.Compile([]config.Entry{entry}, nil)
}

func (f *patchFlags) entry(given func(flag string) bool) (config.Entry, error) {
	entry := config.Entry{Into: f.into}
	var err error
	if entry.Format, err = parseFormat(f.format); err != nil {
		return entry, err
	}
	if given("target") {
		target, err := parseTarget(f.target)
		if err != nil {
			return entry, err
		}
		entry.Target = &target
	}
	if given("patch") {
		entry.Action = config.Patch
		entry.Body = tree.NewString(f.patch)
		return entry, nil
	}
	var sets []tree.Child
	for i, set := range f.sets {
		path, text, ok := selector.CutAssignment(set)
		if !ok {
			return entry, cmdutil.Usagef("--set takes SELECTOR=VALUE")
		}
		value, fault := parseValue(text)
		if fault != nil {
			return entry, cmdutil.Usagef("the value of --set number %d %s; put it in quotes, as in --set 'key=\"%s\"'", i+1, fault.cause, fault.example)
		}
		sets = append(sets, tree.Child{Key: path, Value: value})
	}
	entry.Action = config.Set
	entry.Body = tree.NewMapping(sets...)
	return entry, nil
}

func parseTarget(text string) (kube.Target, error) {
	kind, name, hasName := strings.Cut(text, "/")
	if kind == "" || hasName && name == "" {
		return kube.Target{}, cmdutil.Usagef("--target takes KIND or KIND/NAME, such as ConfigMap/app")
	}
	return kube.Target{Kind: kind, Name: name}, nil
}

func parseFormat(text string) (embedded.Format, error) {
	if text != "" && !slices.Contains(embedded.Formats(), embedded.Format(text)) {
		return "", cmdutil.Usagef("there is no format %s; it can be: %s", text, strings.Join(config.FormatNames(), ", "))
	}
	return embedded.Format(text), nil
}
