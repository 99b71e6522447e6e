package preview

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// masks returns the masks of two values. They differ if the values do, and
// tell nothing else.
func masks(before, after *tree.Node) (*tree.Node, *tree.Node) {
	if tree.Equal(before, after) {
		return standIn(before, problem.Mask), standIn(after, problem.Mask)
	}
	return standIn(before, problem.Mask+" (before)"), standIn(after, problem.Mask+" (after)")
}

// keyless is masks for values of which not even the keys may show. A mapping stays one.
func keyless(before, after *tree.Node) (*tree.Node, *tree.Node) {
	shaped := func(original, mask *tree.Node) *tree.Node {
		if original.Kind() == tree.Mapping {
			return tree.NewMapping(tree.Child{Key: strayKey, Value: mask})
		}
		return mask
	}
	oldMask, newMask := masks(before, after)
	return shaped(before, oldMask), shaped(after, newMask)
}

// skeleton returns a collection of masked children, without the tag and the
// comments of the original.
func skeleton(at location, original *tree.Node, masked []tree.Child, in *version) *tree.Node {
	children := make([]tree.Child, len(masked))
	for i, child := range masked {
		children[i] = tree.Child{Key: child.Key, Value: child.Value}
		if original.Kind() == tree.Mapping && in.isStray(at, original, i) {
			children[i].Key = strayKey
		}
	}
	return tree.New(tree.Spec{Kind: original.Kind(), Children: children})
}

// strayKey is a mask that every format takes for a key.
const strayKey = "___"

// isStray reports whether a key of the mapping at a location may be part of a value.
// The formats read a stray word as a key: the b of {password: a,b}, or the first
// word of any line in a properties file, be it the last line of some base64.
func (v *version) isStray(at location, mapping *tree.Node, i int) bool {
	child := mapping.Child(i)
	isEmpty := lacksValue(child.Value)
	switch {
	case child.Key == "@":
		return false
	case strings.HasPrefix(mapping.Get("@").Text(), "$"): // A block that looks up a variable, wherever it was copied to.
		return true
	case at.isCopy || slices.Contains(wordFormats, v.format): // No separator tells of these keys.
		return isEmpty
	case !isEmpty && v.format != embedded.Properties:
		return false
	case v.text == "": // A stray word in YAML is a bare key whose null is not spelled out.
		return child.BareKey && child.Value.Kind() == tree.Null && child.Value.Text() == ""
	}
	if v.assigned == nil {
		v.assigned = assignedWords(v.text)
	}
	mayBePadded, isAssigned := v.assigned[strings.TrimPrefix(child.Key, "@")]
	return !isAssigned || isEmpty && mayBePadded && mayBeBase64(child.Key)
}

// lacksValue reports whether a key stands alone, in any of the places where it stands.
func lacksValue(value *tree.Node) bool {
	if value.Repeatable() && value.Kind() == tree.List {
		return slices.ContainsFunc(value.Children(), func(item tree.Child) bool { return lacksValue(item.Value) })
	}
	return value.Kind().IsScalar() && strings.Trim(value.Text(), "=") == ""
}

// longestKey bounds how far assignedWords looks back, which keeps its time linear.
const longestKey = 256

// assignedWords returns what may be a key because a colon or an equals sign
// follows it. A word maps to true if an equals sign touches it, as base64's padding does.
func assignedWords(source string) map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(source) {
		for i := range len(line) {
			if line[i] != ':' && line[i] != '=' {
				continue
			}
			before := line[max(0, i-longestKey):i]
			lead := strings.TrimRight(before, "\"' \t")
			// A key may hold blanks or dots, or start after them.
			for _, delimiters := range []string{"\"'{[,", "\"'{[, \t", "\"'{[, \t."} {
				word := strings.TrimLeft(lead[strings.LastIndexAny(lead, delimiters)+1:], " \t@\uFEFF")
				words[word] = words[word] || line[i] == '=' && lead == before
			}
		}
	}
	return words
}

// identities returns how to name the versions of a resource. If one is absent, it has the other's name.
func identities(before, after *tree.Node, options Options) (oldID, newID kube.ID) {
	if before == nil {
		before = after
	} else if after == nil {
		after = before
	}
	oldID, _ = kube.Identify(before)
	newID, _ = kube.Identify(after)
	if options.ShowSecrets {
		return oldID, newID
	}
	oldShown, newShown := kube.Shown(oldID, before), kube.Shown(newID, after)
	// A part that has not changed would give the masked one away.
	for _, part := range []func(*kube.ID) *string{
		func(id *kube.ID) *string { return &id.APIVersion },
		func(id *kube.ID) *string { return &id.Kind },
		func(id *kube.ID) *string { return &id.Namespace },
		func(id *kube.ID) *string { return &id.Name },
	} {
		if *part(&oldID) == *part(&newID) && *part(&newShown) == problem.Mask {
			*part(&oldShown) = problem.Mask
		}
	}
	return oldShown, newShown
}

// withIdentity gives a masked Secret back the values that name it.
func withIdentity(masked, original *tree.Node, id kube.ID) *tree.Node {
	restore := func(masked, original *tree.Node, key, text string) *tree.Node {
		if original.Get(key).Kind() != tree.String || text == problem.Mask {
			return masked
		}
		return masked.Set(key, tree.NewString(text))
	}
	masked = restore(masked, original, "apiVersion", id.APIVersion)
	masked = restore(masked, original, "kind", id.Kind)
	metadata := restore(masked.Get("metadata"), original.Get("metadata"), "name", id.Name)
	metadata = restore(metadata, original.Get("metadata"), "namespace", id.Namespace)
	if metadata == nil {
		return masked
	}
	return masked.Set("metadata", metadata)
}
