package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

type getFlags struct {
	kustomizeFlags
	target, namespace, format, encoding string
}

func getCommand() *cobra.Command {
	var flags getFlags
	cmd := &cobra.Command{
		Use:   "get --target KIND[/NAME] SELECTOR [FILE...]",
		Short: "Print an embedded document, or any part of a resource",
		Long: `Print what a selector finds, decoded. A Secret's values are printed too.

A string is printed exactly as it is. A list or a mapping is printed as JSON
if it is part of an embedded JSON document, and else as YAML. If there are
several matches, each follows a line that starts with --- and names it.`,
		Example: `  inlay get --target ConfigMap/app 'data.[app.yaml]' app.yaml
  inlay get --target Secret/app 'data.[config.json].db.host' app.yaml
  inlay get --target ConfigMap 'data.[*.json].**.datasource' dashboards/
  kubectl get configmap telegraf -o yaml | inlay get --target ConfigMap --format toml 'data.[telegraf.conf].agent'`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return cmdutil.CompleteManifests(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := flags.query(args)
			if err != nil {
				return err
			}
			resources, err := readResources(cmd, &flags.kustomizeFlags, args[1:], q.target.Needs())
			if err != nil {
				return err
			}
			matches, err := q.find(resources)
			if err != nil {
				return err
			}
			return printText(cmd, joinMatches(matches, preview.IsTerminal(cmd.OutOrStdout())))
		},
	}
	cmd.Flags().StringVar(&flags.target, "target", "", "the resources to read, as `KIND[/NAME]`")
	cmd.Flags().StringVarP(&flags.namespace, "namespace", "n", "", "only the resources in this `namespace`")
	cmd.Flags().StringVar(&flags.format, "format", "", "the `format` of the last string that the selector opens")
	cmd.Flags().StringVar(&flags.encoding, "encoding", "", "`base64`, if the last string is so encoded outside a Secret")
	flags.addSwitch(cmd)
	cmdutil.CompleteFlag(cmd, "target", commonKinds()...)
	cmdutil.CompleteFlag[string](cmd, "namespace")
	cmdutil.CompleteFlag(cmd, "format", embedded.Formats()...)
	cmdutil.CompleteFlag(cmd, "encoding", "base64")
	return cmd
}

// query is what get looks for.
type query struct {
	target   *kube.Matcher
	selector selector.Selector
	reading  selector.Reading
}

func (f *getFlags) query(args []string) (*query, error) {
	switch {
	case f.target == "":
		return nil, cmdutil.Usagef("give the resource with --target, such as --target ConfigMap/app")
	case len(args) == 0:
		return nil, cmdutil.Usagef("give a selector, such as 'data.[app.yaml]'; inlay ls lists some")
	case f.encoding != "" && f.encoding != "base64":
		return nil, cmdutil.Usagef("there is no encoding %s; it can be: base64", f.encoding)
	}
	target, err := parseTarget(f.target)
	if err != nil {
		return nil, err
	}
	target.Namespace = f.namespace
	q := &query{reading: selector.Reading{Base64: f.encoding != ""}}
	if q.reading.Format, err = parseFormat(f.format); err != nil {
		return nil, err
	}
	if q.target, err = kube.Compile(target); err != nil {
		return nil, err
	}
	if q.selector, err = selector.Parse(args[0]); err != nil {
		return nil, problem.About(err, problem.Resource{}, problem.SecretIf(q.target.MayBeSecret()))
	}
	return q, nil
}

type match struct{ name, text string }

func (q *query) find(resources []resource) ([]match, error) {
	candidates := make([]*kube.Candidate, len(resources))
	for i := range resources {
		candidates[i] = &resources[i].Candidate
	}
	found, err := engine.Get(candidates, q.target, q.selector, q.reading)
	if err != nil {
		return nil, err
	}
	matches := make([]match, len(found))
	var root *view.Node
	for i, one := range found {
		if stored := rootOf(one.Place); root.Stored() != stored {
			root = view.Of(stored)
		}
		matches[i].name = one.ID.String()
		if path := root.NameOf(one.Place); len(path) > 0 {
			matches[i].name += ": " + path.Revealed().String()
		}
		if matches[i].text, err = spell(one.Place); err != nil {
			return nil, problem.About(err, problem.Resource(one.ID), tree.Public)
		}
	}
	return matches, nil
}

func rootOf(place *selector.Place) *tree.Node {
	for !place.IsRoot() {
		place = place.Parent()
	}
	return place.Node()
}

func spell(place *selector.Place) (string, error) {
	value, err := place.Value()
	switch kind := value.Kind(); {
	case err != nil:
		return "", err
	case kind == tree.String:
		return value.Text(), nil
	case kind == tree.Null:
		return "null\n", nil
	case kind.IsScalar():
		return value.Text() + "\n", nil
	}
	for _, child := range value.All() {
		if embedded.CheckText(child.Value.Text()) != nil {
			return "", problem.New("the value of %s is binary, and cannot be printed among others", problem.Key(child.Key)).
				Hint("select that key alone").Under(place.Path())
		}
	}
	if doc := place.Enclosing(); doc != nil && doc.Format() == embedded.JSON {
		if text, err := embedded.Render(value, embedded.JSON); err == nil {
			return text, nil
		}
	}
	// A part of a file in another format is seldom a file in that format, and
	// YAML shows it with the keys that selectors and patches use.
	return embedded.Render(value, embedded.YAML)
}

// joinMatches keeps the exact bytes of a single match, except for a terminal,
// which gets control characters escaped and a last newline.
func joinMatches(matches []match, terminal bool) string {
	if len(matches) == 1 && !terminal {
		return matches[0].text
	}
	var out strings.Builder
	for _, m := range matches {
		if len(matches) > 1 {
			fmt.Fprintf(&out, "--- # %s\n", problem.Printable(m.name))
		}
		for line := range strings.Lines(m.text) {
			line = strings.TrimSuffix(line, "\n")
			if terminal {
				line = problem.Printable(strings.TrimSuffix(line, "\r"))
			}
			out.WriteString(line + "\n")
		}
	}
	return out.String()
}
