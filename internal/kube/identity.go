// Package kube is what Inlay knows about Kubernetes and its hosts: how
// resources are identified and targeted, which fields hold base64 or only
// strings, and how the lists of built-in kinds merge.
package kube

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// ConfigAPIVersion and ConfigKind identify an Inlay config.
const (
	ConfigAPIVersion = "inlay.fn/v1"
	ConfigKind       = "Inlay"
)

// ID identifies a resource.
type ID problem.Resource

// Identify returns a document's identity, and whether it is a resource at all.
// As in kustomize, a kind and a name are enough.
func Identify(doc *tree.Node) (ID, bool) {
	text := func(keys ...string) string {
		if value := doc.Get(keys...); value.Kind() != tree.Null {
			return value.Text()
		}
		return ""
	}
	id := ID{APIVersion: text("apiVersion"), Kind: text("kind"), Namespace: text("metadata", "namespace"), Name: text("metadata", "name")}
	return id, id.Kind != "" && (id.APIVersion != "" || id.Name != "")
}

func (id ID) String() string { return problem.Resource(id).String() }

// GroupVersion splits the apiVersion. The core group is empty.
func (id ID) GroupVersion() (group, version string) {
	if group, version, ok := strings.Cut(id.APIVersion, "/"); ok {
		return group, version
	}
	return "", id.APIVersion
}

// IsSecret reports whether the resource's values must stay out of messages.
func (id ID) IsSecret() bool { return id.Kind == "Secret" || id.Kind == "SecretList" }

// IsTooling reports whether the resource configures a host or Inlay, and so is never a target.
func (id ID) IsTooling() bool {
	switch group, _ := id.GroupVersion(); group {
	case "kpt.dev":
		return id.Kind == "Kptfile"
	case "kustomize.config.k8s.io":
		return true
	case "inlay.fn":
		return id.Kind == ConfigKind
	}
	return false
}

var (
	implicit        = [][]string{{"metadata", "labels"}, {"metadata", "annotations"}}
	labelPaths      = [][]string{{"metadata", "labels"}, {"metadata", "annotations"}, {"matchLabels"}, {"spec", "selector"}}
	secretStores    = []selector.Store{{Field: "stringData"}, {Field: "data", Base64: true}}
	configMapStores = []selector.Store{{Field: "data"}, {Field: "binaryData", Base64: true}}
)

// Layout returns what selectors must know of the resource.
func (id ID) Layout() selector.Layout {
	layout := selector.Layout{Implicit: implicit, Labels: labelPaths}
	switch {
	case id.APIVersion != "v1" && id.APIVersion != "":
	case id.Kind == "Secret":
		layout.Stores, layout.Shared = secretStores, true
	case id.Kind == "ConfigMap":
		layout.Stores = configMapStores
	}
	return layout
}
