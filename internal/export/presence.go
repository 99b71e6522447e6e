package export

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
)

// presence returns a patch that changes nothing, and fails if the resource is missing.
// Only a strategic patch without a target does that.
func presence(id kube.ID) *tree.Node {
	return untargeted(header("It stops the build if the resource is missing.") + blockText(stub(id)))
}

// deletion returns a patch that deletes a resource, and fails if that is missing.
func deletion(id kube.ID) *tree.Node {
	return untargeted(header("") + blockText(stub(id).Set("$patch", tree.NewString("delete"))))
}

func stub(id kube.ID) *tree.Node {
	metadata := mappingOf("name", id.Name, "namespace", id.Namespace)
	return mappingOf("apiVersion", id.APIVersion, "kind", id.Kind).Set("metadata", metadata)
}

// shelter returns the operations that hide a resource's lists from the patch of
// [presence], and those that bring them back. kustomize merges each list that has
// a merge key with itself, also under a patch that names no list. So a container
// with port 53 twice would lose one. Under a key that no schema knows, a list stays whole.
func shelter(resource *tree.Node) (setAside, putBack []step) {
	for _, field := range resource.All() {
		if field.Key != "metadata" && holdsList(field.Value) {
			key := patch.EscapeToken(field.Key)
			setAside = append(setAside, step{op: "move", from: "/" + key, path: "/set-aside-" + key})
			putBack = append(putBack, step{op: "move", from: "/set-aside-" + key, path: "/" + key})
		}
	}
	return setAside, putBack
}

func holdsList(node *tree.Node) bool {
	for _, child := range node.All() {
		if node.Kind() == tree.List || holdsList(child.Value) {
			return true
		}
	}
	return false
}

func targeted(target *tree.Node, text string) *tree.Node {
	return tree.NewMapping().Set("target", target).Set("patch", tree.NewString(text))
}

func untargeted(text string) *tree.Node { return mappingOf("patch", text) }

// mappingOf takes keys and their texts in turn, and leaves out the empty texts.
func mappingOf(pairs ...string) *tree.Node {
	mapping := tree.NewMapping()
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			mapping = mapping.Set(pairs[i], tree.NewString(pairs[i+1]))
		}
	}
	return mapping
}
