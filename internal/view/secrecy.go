package view

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Secrecy returns how much of the node must stay out of sight because of what and where
// it is. All of a Secret is secret but for the fields that name it, wherever its manifest
// stands. So is a value that an entry took from one, which has a mark.
//
// A node that is public may still hold a Secret further down. Ask
// [Node.SecrecyWithin] before showing a value whole.
func (n *Node) Secrecy() tree.Secrecy {
	if n == nil {
		return tree.Public
	}
	if !n.knowsSecrecy {
		n.secrecy = max(n.stored.Secrecy(), n.secrecyOfPlace(), problem.SecretIf(n.isSecret()))
		n.knowsSecrecy = true
	}
	return n.secrecy
}

// SecrecyWithin returns the highest secrecy of the node and of all that it holds, in however many strings.
func (n *Node) SecrecyWithin() tree.Secrecy {
	secrecy := max(n.Secrecy(), n.Stored().SecrecyWithin())
	if secrecy == tree.Public && n != nil {
		return problem.SecretIf(carriesSecret(n.stored, n.key, 0))
	}
	return secrecy
}

func (n *Node) secrecyOfPlace() tree.Secrecy {
	switch {
	case n.role == resourceRoot:
		return tree.Public
	case n.role == documentRoot && n.hasSecretKeys():
		return tree.SecretKeys
	case n.isName():
		return tree.Public
	}
	return n.parent.Secrecy()
}

// isName reports whether the node names a resource which is secret as a whole, while its surroundings are not.
func (n *Node) isName() bool {
	if n.role != entry || n.Kind() != tree.String {
		return false
	}
	owner := n.parent
	switch n.key {
	case "apiVersion", "kind":
	case "name", "namespace":
		if owner.key != "metadata" || owner.stored.Secrecy() == tree.SecretValues {
			return false
		}
		owner = owner.parent
	default:
		return false
	}
	return owner.role == resourceRoot || owner.isSecret() && max(owner.stored.Secrecy(), owner.secrecyOfPlace()) == tree.Public
}

func (n *Node) isSecret() bool {
	return IsSecret(n.stored) || n.role == resourceRoot && hasKind(n.stored, "Secret")
}

// IsSecret reports whether a value is the manifest of a Secret, or a SecretList, whose
// items need not name their kind. A mere reference to a Secret has no data.
func IsSecret(value *tree.Node) bool {
	return hasKind(value, "Secret") && (value.Get("data") != nil || value.Get("stringData") != nil) ||
		hasKind(value, "SecretList") && value.Get("items") != nil
}

// hasKind looks at every copy of the key, since two manifests without a --- between them read as one.
func hasKind(value *tree.Node, kind string) bool {
	i, isRepeated := value.Find("kind")
	isKind := func(i int) bool { return value.Child(i).Value.Text() == kind }
	return i >= 0 && isKind(i) || isRepeated && slices.ContainsFunc(value.FindAll("kind"), isKind)
}

// hasSecretKeys reports whether not even the keys of the document at this root may show.
func (n *Node) hasSecretKeys() bool {
	traits := n.within.Format().Traits()
	switch {
	case traits.AnyData:
		return false
	case looksLikeSecret(n.within.text()): // The manifest of a Secret in a script or a template is cut into keys at random.
		return true
	case n.parent.Secrecy() == tree.Public || !traits.WordKeys || n.within.Format() == embedded.Properties:
		return false
	}
	isGuess := n.within.reading.Format != ""
	return isGuess && traits.AnyLines || hasDataInKeys(n.stored, traits.AddressKeys)
}

var directiveName = lazy.Regexp(`^(@|@?[A-Za-z][-\w.]{0,39})$`)

// hasDataInKeys reports whether a key at or below a node is unlike the name of a
// directive, or is an entry of a table such as nginx's "map $token $ok { … }".
// With zones, the node's own keys are the addresses of a Corefile.
func hasDataInKeys(node *tree.Node, zones bool) bool {
	for _, child := range node.All() {
		isOddName := node.Kind() == tree.Mapping && !directiveName().MatchString(child.Key)
		isZone := zones && child.Value.Depth() > 0
		// A word alone on its line is masked as a stray key, but not if it stands twice.
		isRepeatedWord := node.Kind() == tree.List && child.Value.Kind() == tree.String && child.Value.Text() == ""
		isTable := child.Value.Depth() > 0 && slices.Contains([]string{"map", "geo", "split_clients"}, child.Key)
		if isOddName && !isZone || isRepeatedWord || isTable || hasDataInKeys(child.Value, false) {
			return true
		}
	}
	return false
}

// HasSecretKey reports whether the node's key must not show.
func (n *Node) HasSecretKey() bool {
	if n == nil || n.role != entry {
		return false
	}
	secrecy := n.parent.Secrecy()
	return secrecy == tree.SecretKeys || secrecy == tree.SecretValues && n.HasStrayKey()
}

// HasStrayKey reports whether the node's key may really be a piece of a value.
func (n *Node) HasStrayKey() bool {
	if n.role != entry {
		return false
	}
	if !n.isCopied() && (n.within == nil || n.within.Format().Traits().AnyData) {
		// YAML and JSON spell a string out, so a key is meant even if its string is empty. So are Kubernetes' own fields.
		isField := n.within == nil && (n.parent.role == resourceRoot || n.parent.key == "metadata")
		if isField || n.stored.Kind() == tree.String && strings.Trim(n.stored.Text(), "=") == "" {
			return false
		}
	}
	mapping := n.parent.shaped().AsMapping()
	return problem.IsStrayKey(mapping, mapping.Child(n.index))
}

// isCopied reports whether the node's mapping came from a Secret elsewhere, in a format that is no longer known.
func (n *Node) isCopied() bool {
	for at := n.parent; at.parent != nil && at.within == n.within; at = at.parent {
		if at.stored.Secrecy() > tree.Public {
			return true
		}
	}
	return false
}
