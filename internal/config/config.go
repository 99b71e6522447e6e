// Package config reads Inlay's config into entries. It checks their shape, and
// leaves selectors, patches and templates to the engine.
package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
)

// Type is a kind of patch.
type Type string

// The types of patch that change a tree.
const (
	JSON6902  Type = "json6902"
	Strategic Type = "strategic"
	Merge     Type = "merge"
)

// Action is a kind of entry.
type Action string

// The kinds of entry. Each is named by the field that holds its body, but for
// Diff, which is a patch with type: diff.
const (
	Patch   Action = "patch"
	Diff    Action = "diff"
	Set     Action = "set"
	Replace Action = "replace"
)

// Field names the entry's body in a message.
func (a Action) Field() string {
	if a == Patch || a == Diff {
		return "the patch"
	}
	return string(a)
}

// Entry is one item of patches.
type Entry struct {
	// Source says where it stands, such as "inlay.yaml:12".
	Source string
	// Target is nil if the entry has none.
	Target *kube.Target
	// Into is empty if the entry has none.
	Into   string
	Action Action
	// Body and Expect are strings or plain YAML. A patch that comes from a file is a string.
	Body, Expect *tree.Node
	// File is the path of the file that Body was read from.
	File      string
	Type      Type
	Format    embedded.Format
	Base64    bool
	MergeKeys *tree.Node
	Template  bool
	// Options are those in force: the document's, overridden by OwnOptions.
	Options, OwnOptions Options
	// Params are those of the entry's document.
	Params *tree.Node
}

// Options are the options of an entry, or the defaults for those of a document.
type Options struct {
	Strict, AllowNoTarget, AllowMissing, Create, IfAbsent, InferKeys, Restart, AllowNameChange, AllowKindChange bool
}

// byName returns each option under its name in a config.
func (o *Options) byName() map[string]*bool {
	return map[string]*bool{
		"strict":          &o.Strict,
		"allowNoTarget":   &o.AllowNoTarget,
		"allowMissing":    &o.AllowMissing,
		"create":          &o.Create,
		"ifAbsent":        &o.IfAbsent,
		"inferKeys":       &o.InferKeys,
		"restart":         &o.Restart,
		"allowNameChange": &o.AllowNameChange,
		"allowKindChange": &o.AllowKindChange,
	}
}

// The fields that a config may have. The JSON Schema lists the same ones.
var (
	// The last two of topFields are kustomize's, which hands them to a plugin as its arguments.
	topFields = []string{"apiVersion", "kind", "metadata", "patches", "params", "options", "argsOneLiner", "argsFromFile"}
	// An entry has exactly one of bodyFields.
	bodyFields   = []string{"patch", "path", "set", "replace"}
	entryFields  = slices.Concat([]string{"target", "into"}, bodyFields, []string{"expect", "type", "format", "encoding", "mergeKeys", "template", "options"})
	optionFields = slices.Sorted(maps.Keys(new(Options).byName()))
	// flatFields, with those of a target, are the keys of a ConfigMap that is a config.
	flatFields = []string{"into", "patch", "set", "replace", "expect", "type", "format"}
	types      = []Type{JSON6902, Strategic, Merge, Type(Diff)}
)

// MayTouchSecret reports whether messages about the entry itself must hide its values.
func (e *Entry) MayTouchSecret() bool {
	if e.Target == nil {
		return e.Body.Get("kind").Text() == "Secret" || strings.Contains(e.Body.Text(), "Secret")
	}
	m, err := kube.Compile(kube.Target{Kind: e.Target.Kind})
	return err != nil || m.MayBeSecret() || e.Template && strings.Contains(e.Target.Kind, "{{")
}
