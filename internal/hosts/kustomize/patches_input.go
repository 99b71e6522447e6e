package kustomize

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// laterFields are those of a kustomization that act only after its patches.
var laterFields = []string{
	"namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations", "patchesJson6902", "replicas",
	"images", "imageTags", "replacements", "transformers", "validators", "vars", "buildMetadata",
}

// savedFields are those of a resource that the rest of the build still changes. A last
// patch keeps a copy of each under another key. The kustomization's namespace goes
// into all three, and must stay if there are Helm charts, which are rendered with it.
var savedFields = []string{"metadata", "spec", "subjects"}

const savedPrefix = "saved-"

// At its end a build adds hashes to names, mends references and drops local configs.
// A patch sees the resources before all that. So skipTheEnd overwrites the
// annotations that those steps go by.
const skipTheEnd = `apiVersion: builtin
kind: AnnotationsTransformer
metadata: {name: skip-the-end}
fieldSpecs: [{path: metadata/annotations, create: true}]
annotations:
  internal.config.kubernetes.io/previousNames: "-"
  internal.config.kubernetes.io/previousNamespaces: "-"
  internal.config.kubernetes.io/previousKinds: "-"
  internal.config.kubernetes.io/needsHashSuffix: disabled
  config.kubernetes.io/local-config: "false"
`

// AfterPatches returns the resources as one more patch of the kustomization would see
// them. The build runs no plugin. It reads the kustomization that edit returns,
// and the user's files stay as they are.
func (b Build) AfterPatches(edit func(kustomization *tree.Node) *tree.Node) (manifest.File, error) {
	program, err := findProgram()
	if err != nil {
		return manifest.File{}, err
	}
	file, _, err := readKustomization(b.Dir)
	if err != nil {
		return manifest.File{}, err
	}
	text, err := b.endAfterPatches(file, edit)
	if err != nil {
		return manifest.File{}, err
	}
	scratch, err := os.MkdirTemp("", "inlay-")
	if err != nil {
		return manifest.File{}, err
	}
	defer os.RemoveAll(scratch)
	scratch = manifest.RealPath(scratch)
	dir, err := mirror(manifest.RealPath(b.Dir), scratch, manifest.File{Name: filepath.Base(file.Name), Text: text})
	if err != nil {
		return manifest.File{}, manifest.Failure(b.Dir, "copy", err)
	}
	stdout, stderr, err := capture(b.command(program, dir))
	if err != nil {
		message := strings.TrimSpace(strings.ReplaceAll(stderr, scratch, ""))
		return manifest.File{}, fault(problem.New("%s failed", problem.Fixed(strings.Join(program, " "))).Hint("%s", cmp.Or(message, err.Error())), b.Dir)
	}
	return restoreSaved(manifest.File{Name: b.Dir, Text: stdout})
}

func (b Build) endAfterPatches(file manifest.File, edit func(*tree.Node) *tree.Node) (string, error) {
	docs, err := manifest.Documents(file)
	if err != nil {
		return "", err
	}
	docs = slices.DeleteFunc(docs, (*manifest.Document).IsEmpty)
	if len(docs) == 0 {
		return "", fault(problem.New("the kustomization is empty"), file.Name)
	}
	root := edit(docs[0].Root())
	for _, field := range laterFields {
		root = root.Set(field, nil)
	}
	if !b.EnableHelm {
		root = root.Set("namespace", nil)
	}
	var copies string
	for _, field := range savedFields {
		// kustomize copies a missing field as null.
		copies += "- {op: copy, from: /" + field + ", path: /" + savedPrefix + field + "}\n"
	}
	everything := tree.NewMapping().Set("name", tree.NewString(".*"))
	save := tree.NewMapping().Set("target", everything).Set("patch", tree.NewString(copies))
	patches := append(root.Get("patches").Children(), tree.Child{Value: save})
	root = root.Set("patches", tree.NewList().WithChildren(patches)).Set("transformers", tree.NewList(tree.NewString(skipTheEnd)))
	return embedded.Render(root, embedded.YAML)
}

func restoreSaved(output manifest.File) (manifest.File, error) {
	docs, err := manifest.Documents(output)
	if err != nil {
		return output, err
	}
	var restored strings.Builder
	for _, doc := range slices.DeleteFunc(docs, (*manifest.Document).IsEmpty) {
		root := doc.Root()
		for _, field := range savedFields {
			if saved := root.Get(savedPrefix + field); saved.Kind() != tree.Null {
				root = root.Set(field, saved)
			}
			root = root.Set(savedPrefix+field, nil)
		}
		text, err := doc.Rewrite(root)
		if err != nil {
			return output, err
		}
		restored.WriteString(text)
	}
	output.Text = restored.String()
	return output, nil
}

// mirror copies a folder to the same path below scratch, with another kustomization
// file, and returns the copy. Links stand for all that lies beside and above it, so
// that ../base still leads to the base, and kustomize still refuses a file from outside.
func mirror(dir, scratch string, kustomization manifest.File) (string, error) {
	below := func(path string) string {
		return filepath.Join(scratch, strings.TrimPrefix(path, filepath.VolumeName(path)))
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || path == scratch):
			return filepath.SkipDir
		case entry.IsDir():
			return os.MkdirAll(below(path), 0o700)
		case path == filepath.Join(dir, kustomization.Name):
			return os.WriteFile(below(path), []byte(kustomization.Text), 0o600)
		case entry.Type().IsRegular():
			content, err := os.ReadFile(path)
			return cmp.Or(err, os.WriteFile(below(path), content, 0o600))
		}
		target := manifest.RealPath(path)
		if strings.HasPrefix(target, dir+string(filepath.Separator)) {
			target = below(target)
		}
		return os.Symlink(target, below(path))
	})
	for path := dir; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		// If a folder above may not be listed, kustomize names the path that it misses.
		siblings, _ := os.ReadDir(filepath.Dir(path))
		for _, sibling := range siblings {
			if other := filepath.Join(filepath.Dir(path), sibling.Name()); other != path {
				err = cmp.Or(err, os.Symlink(other, below(other)))
			}
		}
	}
	return below(dir), err
}
