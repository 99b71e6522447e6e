package export

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
)

// presence returns a patch that fails if the resource is missing, which only a
// strategic patch without a target does. It changes nothing but what is probed.
func presence(id kube.ID, probe *probe) *tree.Node {
	purpose := "It stops the build if the resource is missing."
	if len(probe.parts) > 0 {
		purpose += " It also searches a copy of upstream's lists for the new items."
	}
	return untargeted(header(purpose) + blockText(probe.addTo(stub(id))))
}

// deletion returns a patch that deletes a resource, and fails if that is missing.
func deletion(id kube.ID) *tree.Node {
	return untargeted(header("") + blockText(stub(id).Set("$patch", tree.NewString("delete"))))
}

func stub(id kube.ID) *tree.Node {
	metadata := mappingOf("name", id.Name, "namespace", id.Namespace)
	return mappingOf("apiVersion", id.APIVersion, "kind", id.Kind).Set("metadata", metadata)
}

// shelter is the operations around the patch of [presence]. kustomize merges each list that has a
// merge key with itself, also under a patch that names no list. So a container with port 53
// twice would lose one. Under a key that no schema knows, a list stays whole.
type shelter struct {
	// copies go before the edits, and keep upstream's version of each probed field.
	copies []step
	// setAside hides the fields that hold lists, and puts the copies in their place.
	setAside []step
	// putBack undoes that.
	putBack []step
}

func shelterOf(resource *tree.Node, probed []string) shelter {
	var s shelter
	for _, field := range resource.All() {
		if field.Key == "metadata" || !holdsList(field.Value) {
			continue
		}
		key := patch.EscapeToken(field.Key)
		s.setAside = append(s.setAside, step{op: "move", from: "/" + key, path: "/set-aside-" + key})
		if slices.Contains(probed, field.Key) {
			s.copies = append(s.copies, step{op: "copy", from: "/" + key, path: "/upstream-" + key})
			s.setAside = append(s.setAside, step{op: "move", from: "/upstream-" + key, path: "/" + key})
		}
		s.putBack = append(s.putBack, step{op: "move", from: "/set-aside-" + key, path: "/" + key})
	}
	return s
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
