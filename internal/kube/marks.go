package kube

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// A value that a config takes from a Secret has a mark on its node, and the mark is
// lost when the resource becomes text. So the marks travel from one config of a
// kustomize build to the next in an annotation, which holds only their paths.
const (
	// marksInBuild must not reach the output, and kustomize removes only annotations
	// of its own. It reads this one only on a patch, and only if its value is "enabled".
	marksInBuild = internalPrefix + "allowKindChange"
	// marksInOutput is for a build that Inlay has started, and whose output it reads.
	marksInOutput = internalPrefix + "inlay-secrets"
)

// Mark is the tree.Secrecy of the node at a path of keys and indexes.
type Mark struct {
	Path    []string
	Secrecy tree.Secrecy
}

// Marks returns the marks in a node.
func Marks(node *tree.Node) []Mark { return marksBelow(node, nil, false) }

// marksBelow gives a list the marks of its items if wholeLists is set. That is
// for a reader that comes later, when the items may have moved.
func marksBelow(node *tree.Node, path []string, wholeLists bool) []Mark {
	switch {
	case node.SecrecyWithin() == tree.Public:
		return nil
	case node.Secrecy() == node.SecrecyWithin(), wholeLists && node.Kind() == tree.List:
		return []Mark{{slices.Clone(path), node.SecrecyWithin()}}
	}
	var marks []Mark
	if node.Secrecy() > tree.Public {
		marks = append(marks, Mark{slices.Clone(path), node.Secrecy()})
	}
	for i, child := range node.All() {
		step := child.Key
		if node.Kind() == tree.List {
			step = strconv.Itoa(i)
		}
		marks = append(marks, marksBelow(child.Value, append(path, step), wholeLists)...)
	}
	return marks
}

// WithMarks returns a node with the marks whose paths it has.
func WithMarks(node *tree.Node, marks []Mark) *tree.Node {
	for _, mark := range marks {
		node = withMark(node, mark.Path, mark.Secrecy)
	}
	return node
}

func withMark(node *tree.Node, path []string, secrecy tree.Secrecy) *tree.Node {
	if node == nil || len(path) == 0 {
		return node.WithSecrecy(secrecy)
	}
	i, _ := node.Find(path[0])
	if node.Kind() == tree.List {
		i, _ = strconv.Atoi(path[0])
	}
	if i < 0 || i >= node.Len() {
		return node
	}
	return node.Replace(i, withMark(node.Child(i).Value, path[1:], secrecy))
}

// NoteMarks returns a resource of a kustomize build with its marks added to those in
// its annotation. With inOutput they are still there when the build has ended.
func NoteMarks(resource *tree.Node, inOutput bool) *tree.Node {
	if resource.SecrecyWithin() == tree.Public || !FromKustomize(resource) {
		return resource
	}
	marks := savedMarks(resource)
	for _, mark := range marksBelow(resource, nil, true) {
		isSame := func(saved Mark) bool { return saved.Secrecy == mark.Secrecy && slices.Equal(saved.Path, mark.Path) }
		if !slices.ContainsFunc(marks, isSame) {
			marks = append(marks, mark)
		}
	}
	text, _ := json.Marshal(marks) // Strings and numbers always encode.
	key := marksInBuild
	if inOutput {
		key = marksInOutput
	}
	return withAnnotations(resource, annotations(resource).Set(key, tree.NewString(string(text))))
}

// WithoutSavedMarks returns a resource without the marks that were noted for the output.
func WithoutSavedMarks(resource *tree.Node) *tree.Node {
	all := annotations(resource)
	switch {
	case all.Get(marksInOutput) == nil:
		return resource
	case all.Len() == 1:
		return withAnnotations(resource, nil)
	}
	return withAnnotations(resource, all.Set(marksInOutput, nil))
}

// savedMarks reads the annotation. If a tool has spoiled it, the whole resource is secret.
func savedMarks(resource *tree.Node) []Mark {
	saved := cmp.Or(annotations(resource).Get(marksInOutput), annotations(resource).Get(marksInBuild))
	if saved == nil || saved.Text() == "enabled" {
		return nil
	}
	var marks []Mark
	if json.Unmarshal([]byte(saved.Text()), &marks) != nil {
		return []Mark{{Secrecy: tree.SecretKeys}}
	}
	return marks
}
