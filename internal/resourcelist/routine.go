package resourcelist

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// isRoutine reports whether the framework can take a list as it stands, as it
// can those that kustomize and kpt write. A wrong no only costs time.
func isRoutine(doc *manifest.Document) bool {
	// The framework's reader cuts the text at any line that starts with ---.
	if !kyamlCanRead(doc) || strings.Contains(doc.Text, "\n---") || mayShareNodes(doc.Text) {
		return false
	}
	// Its writer knows only these fields, and replaces any results.
	fields := slices.Sorted(slices.Values(doc.Root().Keys()))
	if !slices.Equal(fields, []string{"apiVersion", "functionConfig", "items", "kind"}) {
		return false
	}
	// The hosts put such annotations on the config itself.
	if namesTwinAnnotation(doc.Root().Get("functionConfig").Set("metadata", nil)) {
		return false
	}
	for _, item := range doc.Root().Get("items").All() {
		if !hasRoutineMetadata(item.Value) {
			return false
		}
	}
	return true
}

// mayShareNodes reports whether a text may have an alias or a merge key. The
// framework follows neither, and what it writes under an anchor shows in each alias.
func mayShareNodes(text string) bool {
	anchors := map[string]bool{}
	for _, anchor := range regexp.MustCompile(`&[\w-]+`).FindAllString(text, -1) {
		anchors[anchor[1:]] = true
	}
	aliases := regexp.MustCompile(`\*[\w-]+`).FindAllString(text, -1)
	return slices.ContainsFunc(aliases, func(alias string) bool { return anchors[alias[1:]] }) ||
		regexp.MustCompile(`<< *:`).MatchString(text)
}

// mostKeys bounds an item's labels and its annotations, which the framework
// visits in quadratic time.
const mostKeys = 200

// hasRoutineMetadata reports whether an item survives the framework's upkeep of
// annotations. That removes empty metadata and annotations, fails on those that
// are no mapping, and makes the hosts' annotations agree with their legacy twins.
func hasRoutineMetadata(item *tree.Node) bool {
	isFilled := func(node *tree.Node) bool { return node.Kind() == tree.Mapping && node.Len() > 0 }
	metadata := item.Get("metadata")
	annotations := metadata.Get("annotations")
	switch {
	case !isFilled(metadata), annotations != nil && !isFilled(annotations):
		return false
	case annotations.Len() > mostKeys, metadata.Get("labels").Len() > mostKeys:
		return false
	}
	return !slices.ContainsFunc(twinAnnotations, func(twins [2]string) bool {
		return !tree.Equal(annotations.Get(twins[0]), annotations.Get(twins[1]))
	})
}

// twinAnnotations are those that the framework keeps up, each with its legacy name.
//
//nolint:staticcheck // The hosts still write the legacy names.
var twinAnnotations = [][2]string{
	{kioutil.PathAnnotation, kioutil.LegacyPathAnnotation},
	{kioutil.IndexAnnotation, kioutil.LegacyIndexAnnotation},
	{kioutil.IdAnnotation, kioutil.LegacyIdAnnotation},
}

// namesTwinAnnotation reports whether a key or a string of a config names one of
// those. If a patch sets it, the framework may remove it again.
func namesTwinAnnotation(node *tree.Node) bool {
	names := func(text string) bool {
		return slices.ContainsFunc(twinAnnotations, func(twins [2]string) bool {
			return strings.Contains(text, twins[0]) || strings.Contains(text, twins[1])
		})
	}
	for _, child := range node.All() {
		if names(child.Key) || namesTwinAnnotation(child.Value) {
			return true
		}
	}
	return names(node.Text())
}
