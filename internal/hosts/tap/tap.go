// Package tap runs a config that a host has handed over, and lets a command see
// inside a kustomize build that it has started.
//
// Only kustomize knows what a config gets as its input. So the command puts a
// [Request] into the build's environment. Each Inlay that the build starts runs its
// [Config], and sends back one [Report]. The reports go through the build's stderr,
// which is a pipe, and never to disk.
package tap

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Request says what the reports are to hold.
type Request string

// The requests. An Inlay in a container may be of another release, and stays silent
// unless it knows the request. So a request needs a new name when its report changes.
const (
	// Runs asks only which configs run.
	Runs Request = "runs"
	// Changes asks what each config changes.
	Changes Request = "changes"
	// Inputs asks for the input of each config, also of one that fails.
	Inputs Request = "inputs"
	// LenientInputs is Inputs, with each config applied as with strict: false and without its pins.
	LenientInputs Request = "lenient-inputs"
)

const (
	variable = "INLAY_REPORT"
	// prefix starts the one line of JSON that a report is.
	prefix = "inlay-report: "
)

// Variable returns the request as a variable of the environment, in the form key=value.
func (r Request) Variable() string { return variable + "=" + string(r) }

// Report tells of one run of a config.
type Report struct {
	// Config is the config's metadata.name.
	Config string
	// Dir is the folder in which it ran, and Params are the parameters of its arguments.
	Dir    string
	Params config.Overrides
	// Input is a stream of YAML documents, with the annotations of kustomize.
	Input   string
	Changes []Change
}

// Change is one resource that a config has changed. After is empty if it was deleted.
type Change struct{ Before, After Resource }

// Resource is a resource as YAML, with the marks of the values that came from a Secret.
type Resource struct {
	Text  string
	Marks []kube.Mark
}

// Open parses the resource, which is nil if its text is empty. The name is for errors.
func (r Resource) Open(name string) (*tree.Node, error) {
	if r.Text == "" {
		return nil, nil
	}
	doc, err := manifest.Part{Text: r.Text, File: name}.Open()
	if err != nil {
		return nil, err
	}
	return kube.WithMarks(doc.Root(), r.Marks), nil
}

// Config is a config that a host has handed over.
type Config struct {
	Root *tree.Node
	// FromKustomize means that the host is kustomize.
	FromKustomize bool
	// Params are the parameters of its arguments.
	Params config.Overrides
	// Input returns what the config is to patch, and Pipe where to send a report.
	// They are called only if a request needs them.
	Input func() (string, error)
	Pipe  func() io.Writer
}

// Patch applies compiled entries to the input, with at least the given options.
type Patch func([]config.Entry, *engine.Engine, engine.Options) (*engine.Report, error)

// Run compiles the config and hands it to patch. If the environment holds a
// request, it also sends a report, whether or not the config fits.
func (c Config) Run(patch Patch) (*engine.Report, error) {
	sidecar, err := sidecarFromEnvironment()
	if err != nil {
		return nil, err
	}
	if c.Params, err = sidecar.params(c.Params); err != nil {
		return nil, err
	}
	if c.FromKustomize {
		c.Root = asWritten(c.Root, sidecar.originalDir(), sidecar.Original)
	}
	request := Request(os.Getenv(variable))
	if !slices.Contains([]Request{Runs, Changes, Inputs, LenientInputs}, request) {
		return c.run(patch, "")
	}
	result, err := c.run(patch, request)
	var changes []engine.Change
	if err == nil {
		changes = result.Changes
	}
	return result, cmp.Or(err, c.send(request, changes))
}

func (c Config) run(patch Patch, request Request) (*engine.Report, error) {
	entries, readErr := config.Decode(c.Root, config.Origin{Dir: ".", Hosted: true})
	if err := c.Params.Apply(entries); err != nil {
		return nil, err
	}
	e, err := engine.Compile(entries, readErr)
	if err != nil {
		return nil, err
	}
	return patch(entries, e, engine.Options{SaveMarks: request != "", Changes: request == Changes, Lenient: request == LenientInputs})
}

func (c Config) send(request Request, changes []engine.Change) (err error) {
	report := Report{Config: c.Root.Get("metadata", "name").Text(), Dir: manifest.RealPath("."), Params: c.Params}
	if request == Inputs || request == LenientInputs {
		if report.Input, err = c.Input(); err != nil {
			return err
		}
	}
	report.Changes = make([]Change, len(changes))
	for i, change := range changes {
		if report.Changes[i].Before, err = resourceOf(change.Before); err != nil {
			return err
		}
		if report.Changes[i].After, err = resourceOf(change.After); err != nil {
			return err
		}
	}
	line, _ := json.Marshal(report) // Strings and numbers always encode.
	if _, err := fmt.Fprintf(c.Pipe(), "%s%s\n", prefix, line); err != nil {
		return manifest.Failure("the report for the inlay that started this build", "write", err)
	}
	return nil
}

func resourceOf(node *tree.Node) (Resource, error) {
	if node == nil {
		return Resource{}, nil
	}
	node = kube.Hide(node)
	text, err := embedded.Render(node, embedded.YAML)
	return Resource{text, kube.Marks(node)}, err
}

// Split takes the reports out of a build's stderr, and returns the other lines too.
func Split(stderr string) (reports []Report, lines []string, err error) {
	for line := range strings.Lines(stderr) {
		line, encoded, isReport := strings.Cut(strings.TrimRight(line, "\r\n"), prefix)
		if line != "" {
			lines = append(lines, line)
		}
		if !isReport {
			continue
		}
		var report Report
		if json.Unmarshal([]byte(encoded), &report) != nil {
			err = problem.New("another program of the build has written into a config's report")
		}
		reports = append(reports, report)
	}
	return reports, lines, err
}
