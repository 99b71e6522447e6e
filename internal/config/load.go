package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Origin says where a config comes from.
type Origin struct {
	// Name is its name in messages.
	Name string
	// Dir is the folder that path is relative to.
	Dir string
	// Hosted means that a host handed it over, so that its line numbers mean nothing.
	Hosted bool
	// AmongOthers means that the text may also hold the configs of other transformers, which are passed over.
	AmongOthers bool
}

// Load reads a config file.
func Load(path string) ([]Entry, error) {
	file, err := manifest.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(file.Text, Origin{Name: path, Dir: filepath.Dir(path)})
}

// Parse reads a text of one or more config documents. Beside an error it
// returns the entries that are sound, so that their faults can be reported too.
func Parse(text string, origin Origin) ([]Entry, error) {
	parts, err := manifest.Split(manifest.File{Name: origin.Name, Text: text})
	if err != nil {
		return nil, err
	}
	var entries []Entry
	var problems problem.List
	documents := 0
	for i, part := range parts {
		doc, err := part.Open()
		if err != nil {
			// Until it parses, any line may hold a value for a Secret.
			return nil, problem.About(err, problem.Resource{}, tree.SecretValues)
		}
		isAnother := origin.AmongOthers && doc.Root().Get("kind").Text() != kube.ConfigKind
		if !doc.IsEmpty() && !isAnother {
			documents++
			more, err := Decode(doc.Root(), origin)
			for j := range more {
				more[j].At.Document = i
			}
			entries = append(entries, more...)
			problems = append(problems, problem.All(err)...)
		}
	}
	if documents == 0 {
		return nil, problem.New("the config is empty").In(origin.Name)
	}
	return entries, problems.Err()
}

// Params reads a file of parameters.
func Params(path string) (*tree.Node, error) {
	file, err := manifest.ReadFile(path)
	if err != nil {
		return nil, err
	}
	doc, err := embedded.Open(file.Text, embedded.Options{Format: embedded.YAML, Manifest: true})
	switch {
	case err != nil:
		return nil, problem.From(err).In(path)
	case doc.Documents() > 1 || doc.Documents() == 1 && doc.Root().Kind() != tree.Mapping:
		return nil, problem.New("parameters must be one mapping").In(path)
	}
	if err := problem.NoRepeats(doc.Root()); err != nil {
		return nil, problem.From(err).In(path)
	}
	return doc.Root(), nil
}

// readPatch reads the file that an entry names in path.
func (o Origin) readPatch(name string) (path, text string, err error) {
	outside := problem.New("the path %s leads outside the config's folder", name).Hint("move the file into that folder, or below it")
	if !filepath.IsLocal(name) {
		return "", "", outside
	}
	path = filepath.Join(o.Dir, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", "", o.noFile(name)
	}
	if inside, err := filepath.Rel(manifest.RealPath(o.Dir), manifest.RealPath(path)); err != nil || !filepath.IsLocal(inside) {
		return "", "", outside
	}
	file, err := manifest.ReadFile(path)
	if err == nil {
		err = embedded.CheckText(file.Text)
	}
	if err != nil {
		return "", "", problem.New("the path %s: %s", name, problem.From(err).Cause)
	}
	return path, strings.TrimPrefix(file.Text, "\uFEFF"), nil
}

// noFile says where a patch's file was looked for. A function is not told where
// its config lies, so it can only look in the folder that its host runs it in.
func (o Origin) noFile(name string) error {
	folder := o.Dir
	if o.Hosted {
		folder = manifest.RealPath(o.Dir)
	}
	failure := problem.New("the path %s names no file in the folder %s", name, folder)
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(o.Dir, name))
		return err == nil
	}
	switch {
	case !o.Hosted:
		return failure.Hint("a path starts at the config's own folder")
	case folder == string(filepath.Separator):
		return failure.Hint("a function in a container sees none of your files").
			Hint("put the patch in patch, or under kustomize mount the file")
	case slices.ContainsFunc([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, has):
		return failure.Hint("kustomize runs a function in the folder of the kustomization that lists it, and not in the config's").
			Hint("a config that several overlays share should hold its patches in patch")
	}
	return failure.Hint("a function looks in the folder that its host was started in, which under kpt need not be the package's").
		Hint("start the host in the folder that the path is relative to, or put the patch in patch")
}
