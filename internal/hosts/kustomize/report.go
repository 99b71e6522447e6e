package kustomize

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

const (
	// wantReport asks for reports in this version of their form. The Inlay in a
	// container may be of another release, and stays silent unless it knows the version.
	wantReport = "INLAY_REPORT=1"
	// reportPrefix starts the one line of JSON that a report is.
	reportPrefix = "inlay-report: "
	// pluginDescriptor is where an exec plugin finds the build's stderr. kustomize
	// drops a plugin's own stderr, but lets it inherit other open files.
	pluginDescriptor = 3
)

// report is what one run of a config has changed.
type report struct {
	// Config is the config's metadata.name.
	Config  string
	Changes []reportedChange
	source  string
}

type reportedChange struct {
	// Origin is the kind and the first name of the resource, which stay the same throughout the build.
	Origin string
	// Before and After are YAML. After is empty if the resource was deleted.
	Before, After string
	Marks         []mark
}

// mark is the tree.Secrecy of the node at a path of keys and indexes.
type mark struct {
	Path    []string
	Secrecy tree.Secrecy
}

// WantsReport reports whether this process was started by the build of a [Build].
func WantsReport() bool { return slices.Contains(os.Environ(), wantReport) }

// ReportFromPlugin is Report for an exec plugin, which has its config as text.
func ReportFromPlugin(config string, changes []engine.Change) error {
	doc, err := manifest.Part{Text: config}.Open()
	if err != nil {
		return err
	}
	return Report(os.NewFile(pluginDescriptor, "the pipe"), doc.Root(), changes)
}

// Report sends a config's changes to the [Build]. A function sends them to its stderr.
func Report(w io.Writer, config *tree.Node, changes []engine.Change) error {
	r := report{Config: config.Get("metadata", "name").Text()}
	for _, change := range changes {
		id, _ := kube.Identify(change.Before)
		first := append(kube.Earlier(change.Before, id), id)[0]
		one := reportedChange{Origin: first.Kind + "/" + first.Name, Marks: marksIn(change.After, nil)}
		var err error
		if one.Before, err = textOf(change.Before); err != nil {
			return err
		}
		if one.After, err = textOf(change.After); err != nil {
			return err
		}
		r.Changes = append(r.Changes, one)
	}
	line, _ := json.Marshal(r) // Strings and numbers always encode.
	if _, err := fmt.Fprintf(w, "%s%s\n", reportPrefix, line); err != nil {
		return manifest.Failure("the report for inlay diff -k", "write", err)
	}
	return nil
}

func textOf(resource *tree.Node) (string, error) {
	if resource == nil {
		return "", nil
	}
	return embedded.Render(kube.Hide(resource), embedded.YAML)
}

func marksIn(node *tree.Node, path []string) []mark {
	if node.SecrecyWithin() == tree.Public {
		return nil
	}
	var marks []mark
	if node.Secrecy() > tree.Public {
		marks = append(marks, mark{slices.Clone(path), node.Secrecy()})
	}
	for i, child := range node.All() {
		step := child.Key
		if node.Kind() == tree.List {
			step = strconv.Itoa(i)
		}
		marks = append(marks, marksIn(child.Value, append(path, step))...)
	}
	return marks
}

// splitReports takes the reports out of a build's stderr, and returns the other lines too.
func splitReports(stderr string) (reports []report, lines []string, err error) {
	for line := range strings.Lines(stderr) {
		line, encoded, isReport := strings.Cut(strings.TrimRight(line, "\r\n"), reportPrefix)
		if line != "" {
			lines = append(lines, line)
		}
		if !isReport {
			continue
		}
		var r report
		if json.Unmarshal([]byte(encoded), &r) != nil {
			err = problem.New("another program of the build has written into a config's report of its changes")
		}
		reports = append(reports, r)
	}
	return reports, lines, err
}

// changesOf returns the changes with their marks. A value that one config has
// taken from a Secret stays marked where a later one changes the same resource.
func changesOf(reports []report) ([]preview.Change, error) {
	var changes []preview.Change
	earlier := map[string][]mark{}
	for _, r := range reports {
		for _, one := range r.Changes {
			before, err := nodeOf(one.Before, r.source)
			if err != nil {
				return nil, err
			}
			after, err := nodeOf(one.After, r.source)
			if err != nil {
				return nil, err
			}
			for _, m := range earlier[one.Origin] {
				before = m.on(before, false)
				after = m.on(after, false)
			}
			for _, m := range one.Marks {
				after = m.on(after, true)
			}
			earlier[one.Origin] = append(earlier[one.Origin], one.Marks...)
			changes = append(changes, preview.Change{Before: before, After: after, File: r.source})
		}
	}
	return changes, nil
}

func nodeOf(text, source string) (*tree.Node, error) {
	if text == "" {
		return nil, nil
	}
	doc, err := manifest.Part{Text: text, File: source}.Open()
	if err != nil {
		return nil, err
	}
	return doc.Root(), nil
}

// on returns a node with the mark. Unless its indexes hold, the first list on the path is marked whole.
func (m mark) on(node *tree.Node, indexesHold bool) *tree.Node {
	if node == nil || len(m.Path) == 0 || node.Kind() == tree.List && !indexesHold {
		return node.WithSecrecy(m.Secrecy)
	}
	i, _ := node.Find(m.Path[0])
	if node.Kind() == tree.List {
		i, _ = strconv.Atoi(m.Path[0])
	}
	if i < 0 || i >= node.Len() {
		return node
	}
	return node.Replace(i, mark{m.Path[1:], m.Secrecy}.on(node.Child(i).Value, indexesHold))
}
