package engine

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// SOPS signs all the values of a document with one mac, and refuses the document once
// any has changed. Only the metadata of a resource is free: Flux, which decrypts
// resources, lets kustomize change it.

// isEncrypted reports whether a mapping is a document of SOPS. An env file has flat keys.
func isEncrypted(mapping *tree.Node) bool {
	return mapping.Get("sops", "mac") != nil || mapping.Get("sops_mac") != nil
}

func isFreeToChange(document *tree.Node, key string) bool {
	_, isResource := kube.Identify(document)
	return isResource && key == "metadata"
}

func errSOPS() *problem.Error {
	return problem.New("SOPS has encrypted this document, and a change would no longer fit the mac under its key sops").
		Hint("decrypt it before Inlay runs, or change it with sops itself")
}

// changesSOPS reports whether a mapping is encrypted, and differs in what is signed.
func changesSOPS(old, value *tree.Node) bool {
	if !isEncrypted(old) {
		return false
	}
	if isFreeToChange(old, "metadata") {
		return !tree.Equal(old.Set("metadata", nil), value.Set("metadata", nil))
	}
	return !tree.Equal(old, value)
}

// checkSOPSAbove refuses to change a place in an encrypted document.
func (s *step) checkSOPSAbove(place *selector.Place, old, value *tree.Node) error {
	for at := place; !at.IsRoot(); at = at.Parent() {
		above := at.Parent().Node()
		isSigned := isEncrypted(above) && !isFreeToChange(above, at.Key())
		if doc := at.Document(); doc != nil && doc.Format().Traits().Pieces {
			if s.lastText != at {
				s.lastText = at
				s.lastTextIsSigned = isEncryptedText(at.Parent().Key(), at.DocumentText())
			}
			isSigned = s.lastTextIsSigned
		}
		if isSigned && !tree.Equal(old, value) {
			return errSOPS()
		}
	}
	return nil
}

// isEncryptedText reports whether the string under a key holds a document of SOPS, for an entry that reads it as plain text.
func isEncryptedText(key, text string) bool {
	if !strings.Contains(text, "sops") {
		return false
	}
	root, _ := documentIn(key, text)
	return isEncrypted(root) || slices.ContainsFunc(root.Children(), func(doc tree.Child) bool { return isEncrypted(doc.Value) })
}
