package export

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Holder is a user's file that holds an export, or is to get one.
type Holder struct {
	file manifest.File
	docs []*manifest.Document
	// doc is the one of docs that holds the patches.
	doc *manifest.Document
	// owner leads from its root to the mapping with the key patches. It is empty in a kustomization.
	owner selector.Path
}

// ReadHolder reads a kustomization, a Flux Kustomization or HelmRelease, or an Argo CD Application.
func ReadHolder(path string) (*Holder, error) {
	file, err := manifest.ReadFile(path)
	if err != nil {
		return nil, err
	}
	h := &Holder{file: file}
	if h.docs, err = manifest.Documents(file); err != nil {
		return nil, h.fault(err)
	}
	// An earlier export decides the place. Else any place will do to which the host applies patches.
	var all, candidates []Holder
	for _, doc := range h.docs {
		for _, owner := range ownersIn(doc.Root(), path) {
			one := Holder{file: file, docs: h.docs, doc: doc, owner: owner}
			all = append(all, one)
			if slices.ContainsFunc(one.patches(), isExported) {
				candidates = append(candidates, one)
			}
		}
	}
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(all), Holder.takesNoPatches)
	}
	switch {
	case len(all) == 0:
		return nil, h.fault(problem.New("the file holds no kustomization, no Flux Kustomization or HelmRelease, and no Argo CD Application with a source"))
	case len(candidates) == 0:
		return nil, h.fault(problem.New("Argo CD applies patches only to a source that it builds with kustomize, and not beside chart, helm, directory or plugin").
			Hint("give a chart a kustomization with helmCharts, and export to that"))
	case len(candidates) > 1:
		return nil, h.fault(problem.New("the file has %d places for the patches", len(candidates)).
			Hint("export without --to, and paste the list into one of them, and only one; from then on --to finds it"))
	}
	return &candidates[0], candidates[0].check()
}

// fault hides values, since a holder may have secret ones that nothing marks.
func (h *Holder) fault(err error) *problem.Error {
	return problem.About(err, problem.Resource{}, tree.SecretValues).In(h.file.Name)
}

// ownersIn returns the paths of the mappings whose patches a host applies. They need not be there yet.
func ownersIn(root *tree.Node, file string) []selector.Path {
	id, _ := kube.Identify(root)
	spec := selector.KeyPath("spec")
	switch group, _ := id.GroupVersion(); {
	case root.Kind() != tree.Mapping:
	case group == "kustomize.config.k8s.io", group == "" && slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file)):
		return []selector.Path{nil}
	case group == "kustomize.toolkit.fluxcd.io" && id.Kind == "Kustomization":
		return []selector.Path{spec}
	case group == "helm.toolkit.fluxcd.io" && id.Kind == "HelmRelease":
		return postRenderers(root)
	case group == "argoproj.io" && id.Kind == "Application":
		return sources(root)
	}
	return nil
}

// postRenderers returns those with an export, or else a new one after the user's own.
func postRenderers(release *tree.Node) []selector.Path {
	list := release.Get("spec", "postRenderers")
	at := func(i int) selector.Path {
		return selector.KeyPath("spec", "postRenderers").Append(selector.ItemStep(i), selector.KeyStep("kustomize"))
	}
	var paths []selector.Path
	for i, renderer := range itemsOf(list) {
		if slices.ContainsFunc(itemsOf(renderer.Get("kustomize", "patches")), isExported) {
			paths = append(paths, at(i))
		}
	}
	if len(paths) == 0 {
		return []selector.Path{at(list.Len())}
	}
	return paths
}

func sources(application *tree.Node) []selector.Path {
	var paths []selector.Path
	for i := range itemsOf(application.Get("spec", "sources")) {
		paths = append(paths, selector.KeyPath("spec", "sources").Append(selector.ItemStep(i), selector.KeyStep("kustomize")))
	}
	// Argo CD ignores source where there are sources.
	if len(paths) == 0 && application.Get("spec", "source") != nil {
		return []selector.Path{selector.KeyPath("spec", "source", "kustomize")}
	}
	return paths
}

// takesNoPatches reports whether the owner is in a source that Argo CD does not build with kustomize.
func (h Holder) takesNoPatches() bool {
	if h.doc.Root().Get("kind").Text() != "Application" {
		return false
	}
	source := valueAt(h.doc.Root(), h.owner[:len(h.owner)-1])
	has := func(key string) bool { return source.Get(key).Kind() != tree.Null }
	return slices.ContainsFunc([]string{"chart", "helm", "directory", "plugin"}, has) || has("ref") && !has("path")
}

// check refuses a file that an edit would damage.
func (h *Holder) check() error {
	root := h.doc.Root()
	if root.Get("sops", "mac") != nil {
		return h.fault(problem.New("SOPS has encrypted the file, and would refuse it after a change").Hint("decrypt it, export, and encrypt it again"))
	}
	path := h.list().Append(selector.ItemStep(0))
	for i, step := range path {
		value := valueAt(root, path[:i])
		want := tree.Mapping
		if step.IsItem {
			want = tree.List
		}
		if value.Kind() != want && value.Kind() != tree.Null {
			return h.fault(problem.New("it is %s, and should be %s", value.Kind(), want).Under(path[:i].Text()))
		}
		if _, isRepeated := value.Find(step.Key); isRepeated && !step.IsItem {
			return h.fault(problem.RepeatedKey(value, step.Key).Under(path[:i].Text()))
		}
	}
	return nil
}

func (h *Holder) list() selector.Path { return h.owner.Append(selector.KeyStep("patches")) }

func (h *Holder) patches() []*tree.Node { return itemsOf(valueAt(h.doc.Root(), h.list())) }

func isExported(patch *tree.Node) bool { return strings.HasPrefix(patch.Get("patch").Text(), marker) }

// split returns the user's own patches, before and after the place of the export.
// A first export goes last, so that each of them finds what it found without it.
func split(patches []*tree.Node) (before, after []*tree.Node) {
	first := slices.IndexFunc(patches, isExported)
	if first < 0 {
		return patches, nil
	}
	return patches[:first], slices.DeleteFunc(slices.Clone(patches[first:]), isExported)
}

// With returns the file's text with the export in place of any earlier one, and any warning about its size.
func (h *Holder) With(x *Export) (write manifest.Write, warnings problem.List, err error) {
	write = manifest.Write{Name: h.file.Name, Old: h.file.Text}
	before, after := split(h.patches())
	list := withItems(valueAt(h.doc.Root(), h.list()), slices.Concat(before, x.Patches, after))
	root := withValueAt(h.doc.Root(), h.list(), list)
	if len(h.owner) > 0 {
		warnings = sizeWarning(root)
	}
	for _, doc := range h.docs {
		text := doc.Text
		if doc == h.doc && !tree.Equal(root, doc.Root()) {
			if text, err = doc.Rewrite(root); err != nil {
				return write, nil, h.fault(err)
			}
		}
		write.New += text
	}
	return write, warnings, nil
}

// UpToExport returns a kustomization with only the patches that run before the
// export. The holder may be nil, or be that kustomization. A Flux Kustomization or
// an Application adds its own patches and components to those of its folder.
func (h *Holder) UpToExport(kustomization *tree.Node) *tree.Node {
	patches := itemsOf(kustomization.Get("patches"))
	if h == nil || len(h.owner) == 0 {
		before, _ := split(patches)
		return kustomization.Set("patches", tree.NewList(before...))
	}
	before, _ := split(h.patches())
	components := slices.Concat(itemsOf(kustomization.Get("components")), itemsOf(valueAt(h.doc.Root(), h.owner).Get("components")))
	return kustomization.Set("patches", tree.NewList(append(patches, before...)...)).Set("components", tree.NewList(components...))
}

func itemsOf(list *tree.Node) []*tree.Node {
	var items []*tree.Node
	for _, item := range list.All() {
		items = append(items, item.Value)
	}
	return items
}

// withItems returns a list of the items. The user's own keep their places in the old list, and so their comments.
func withItems(old *tree.Node, items []*tree.Node) *tree.Node {
	if old.Kind() != tree.List {
		return tree.NewList(items...)
	}
	own := map[*tree.Node]tree.Child{}
	var exported []tree.Child
	for _, child := range old.All() {
		if isExported(child.Value) {
			exported = append(exported, child)
		} else {
			own[child.Value] = child
		}
	}
	children := make([]tree.Child, len(items))
	for i, item := range items {
		switch child, isOwn := own[item]; {
		case isOwn:
			children[i] = child
		case len(exported) > 0:
			children[i] = exported[0].With(item)
			exported = exported[1:]
		default:
			children[i] = tree.Child{Value: item}
		}
	}
	return old.WithChildren(children)
}

func valueAt(node *tree.Node, path selector.Path) *tree.Node {
	for _, step := range path {
		switch {
		case !step.IsItem:
			node = node.Get(step.Key)
		case step.Index < node.Len():
			node = node.Child(step.Index).Value
		default:
			return nil
		}
	}
	return node
}

// withValueAt makes the mappings on the way, and an item that is one past the end of its list.
func withValueAt(node *tree.Node, path selector.Path, value *tree.Node) *tree.Node {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	child := withValueAt(valueAt(node, path[:1]), path[1:], value)
	switch {
	case !step.IsItem:
		return node.Set(step.Key, child)
	case node.Kind() != tree.List:
		return tree.NewList(child)
	case step.Index < node.Len():
		return node.Replace(step.Index, child)
	}
	return node.Insert(step.Index, tree.Child{Value: child})
}
