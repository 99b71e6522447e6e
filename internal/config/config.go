// Package config reads Inlay's config into entries. It checks their shape, and
// leaves selectors, patches and templates to the engine.
package config

import (
	"slices"
	"strconv"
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
	// Expect is an entry that only checks, and so has no body.
	Expect Action = "expect"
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
	// Source names it in a message, such as "inlay.yaml:12" or "inlay.yaml:12 (slow-scrapes)".
	Source string
	// Name is its own, and ConfigName the metadata.name of its document. Either may be empty.
	Name, ConfigName string
	// At says where it stands, and Node is the entry as it is written there.
	At   Location
	Node *tree.Node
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
	// Pin is nil if the entry has none.
	Pin *Count
}

// Location tells an entry from all others, even from one on the same line.
type Location struct {
	// Config is the name of its config, which is the path if that was read from a file.
	Config string
	// Document is the index of its document among the parts of that file, as
	// manifest.Split cuts them, and Index is its own among the patches there.
	Document, Index int
}

// Count is how many places an entry has: those that were there, and those that it makes.
type Count struct{ Found, Added int }

// Total counts all the places.
func (c Count) Total() int { return c.Found + c.Added }

// Plus returns the sum of two counts.
func (c Count) Plus(other Count) Count { return Count{c.Found + other.Found, c.Added + other.Added} }

// Meets reports whether a count has lost no place since it was pinned. A place that
// was added may be found by now, since upstream may gain it, but not the reverse.
func (c Count) Meets(pin Count) bool { return c.Found >= pin.Found && c.Total() >= pin.Total() }

// Node returns the count as the value of pin, which leaves out a zero.
func (c Count) Node() *tree.Node {
	var fields []tree.Child
	add := func(key string, count int) {
		if count > 0 {
			fields = append(fields, tree.Child{Key: key, BareKey: true, Value: tree.New(tree.Spec{Kind: tree.Number, Text: strconv.Itoa(count)})})
		}
	}
	add("found", c.Found)
	add("added", c.Added)
	return tree.NewMapping(fields...)
}

// Options are the options of an entry, or the defaults for those of a document.
type Options struct {
	Strict, AllowNoTarget, AllowMissing, Create, IfAbsent, InferKeys, Restart, AllowNameChange, AllowKindChange bool
	// RestartIfPromised is the third state of restart, which it has if the config does
	// not give it: only the workloads restart whose chart has given them a checksum.
	RestartIfPromised bool
}

// optionFields are the names of the options in a config.
var optionFields = []string{"allowKindChange", "allowMissing", "allowNameChange", "allowNoTarget", "create", "ifAbsent", "inferKeys", "restart", "strict"}

// byName returns one of the options that optionFields names, or else nil.
func (o *Options) byName(name string) *bool {
	options := [...]*bool{&o.AllowKindChange, &o.AllowMissing, &o.AllowNameChange, &o.AllowNoTarget, &o.Create, &o.IfAbsent, &o.InferKeys, &o.Restart, &o.Strict}
	if i := slices.Index(optionFields, name); i >= 0 {
		return options[i]
	}
	return nil
}

// Has reports whether the option of that name is set. The empty name is that of none.
func (o *Options) Has(name string) bool {
	option := o.byName(name)
	return option != nil && *option
}

// The fields that a config may have. The JSON Schema lists the same ones.
var (
	// The last two of topFields are kustomize's, which hands them to a plugin as its arguments.
	topFields = []string{"apiVersion", "kind", "metadata", "patches", "params", "options", "argsOneLiner", "argsFromFile"}
	// An entry has one of bodyFields, or else only expect.
	bodyFields  = []string{"patch", "path", "set", "replace"}
	entryFields = slices.Concat([]string{"name", "target", "into"}, bodyFields, []string{"expect", "type", "format", "encoding", "mergeKeys", "template", "options", "pin"})
	pinFields   = []string{"found", "added"}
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
