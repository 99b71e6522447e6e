package tap

import (
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// ownFields are those of a config that decide what it does.
var ownFields = []string{"patches", "options", "params"}

// asWritten returns a config as its author wrote it.
//
// kustomize takes a config through JSON before it hands it over. That sorts the keys,
// makes 1.1 of 1.10 and a time of a date. So the config is looked up in the
// kustomization in dir, and a document counts only if kustomize would make the same
// of it. There is none in a container, or if a kustomization has patched the config.
func asWritten(handed *tree.Node, dir string, repository hosts.Repository) *tree.Node {
	for _, doc := range listedIn(repository, dir, []string{"transformers", "validators"}, nil) {
		if doc.Root().Get("metadata", "name").Text() != handed.Get("metadata", "name").Text() {
			continue
		}
		rewritten := throughJSON(doc.Text)
		differs := func(field string) bool { return !tree.Equal(rewritten.Get(field), handed.Get(field)) }
		if rewritten == nil || slices.ContainsFunc(ownFields, differs) {
			continue
		}
		for _, field := range ownFields {
			handed = handed.Set(field, doc.Root().Get(field))
		}
		break
	}
	return handed
}

// listedIn returns the documents that some fields of a folder's kustomization lead to.
// It passes over what it cannot read: kustomize has read all that the build needs.
func listedIn(repository hosts.Repository, dir string, fields, above []string) []*manifest.Document {
	dir = manifest.RealPath(dir)
	if slices.Contains(above, dir) {
		return nil
	}
	var entries []tree.Child
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		for _, kustomization := range documentsIn(filepath.Join(dir, name)) {
			for _, field := range fields {
				entries = append(entries, kustomization.Root().Get(field).Children()...)
			}
		}
	}
	var docs []*manifest.Document
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Value.Text())
		switch info, err := os.Stat(path); {
		case err != nil || !repository.Holds(path):
			inline, _ := manifest.Documents(manifest.File{Text: entry.Value.Text()})
			docs = append(docs, inline...)
		case info.IsDir():
			docs = append(docs, listedIn(repository, path, []string{"resources"}, append(above, dir))...)
		default:
			docs = append(docs, documentsIn(path)...)
		}
	}
	return docs
}

func documentsIn(path string) []*manifest.Document {
	file, err := manifest.ReadFile(path)
	if err != nil {
		return nil
	}
	docs, _ := manifest.Documents(file)
	return docs
}

// throughJSON returns what kustomize makes of a config, or nil.
func throughJSON(text string) *tree.Node {
	node, err := kyaml.Parse(text)
	if err != nil {
		return nil
	}
	encoded, err := node.MarshalJSON()
	if err != nil {
		return nil
	}
	if encoded, err = yaml.JSONToYAML(encoded); err != nil {
		return nil
	}
	doc, err := manifest.Part{Text: string(encoded)}.Open()
	if err != nil {
		return nil
	}
	return doc.Root()
}
