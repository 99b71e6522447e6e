package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// decoder collects all faults of one document, so that one run reports them.
type decoder struct {
	origin Origin
	// source says where the entry stands that is being read, and name is how its name follows that in a message.
	source, name string
	// defaults holds the options at the top of the document, if they are sound.
	defaults *tree.Node
	problems problem.List
}

// Decode reads one config document: an Inlay, or a ConfigMap that is one entry.
// Beside an error it returns the entries that are sound.
func Decode(doc *tree.Node, origin Origin) ([]Entry, error) {
	id, _ := kube.Identify(doc)
	if origin.Hosted && origin.Name == "" {
		origin.Name = cmp.Or(kube.File(doc), strings.TrimSpace(id.Kind+" "+id.Name), "the config")
	}
	d := decoder{origin: origin}
	d.source = d.at(doc, origin.Name)
	var entries []Entry
	switch {
	case id.Kind == "ConfigMap" && id.APIVersion == "v1":
		entries = d.configMap(doc)
	case id.Kind == kube.ConfigKind && id.APIVersion == kube.ConfigAPIVersion:
		entries = d.inlay(doc)
	default:
		failure := problem.New("this is not an Inlay config")
		if id.Kind != "" || id.APIVersion != "" {
			failure = problem.New("this is not an Inlay config: it has apiVersion %q and kind %q", id.APIVersion, id.Kind)
		}
		d.fail(doc, failure.Hint("a config starts with apiVersion: %s and kind: %s", kube.ConfigAPIVersion, kube.ConfigKind))
	}
	return entries, d.problems.Err()
}

// at names the line of node, if lines are known.
func (d *decoder) at(node *tree.Node, otherwise string) string {
	if d.origin.Hosted || node == nil || node.Line() == 0 {
		return otherwise
	}
	return fmt.Sprintf("%s:%d", d.origin.Name, node.Line())
}

func (d *decoder) fail(at *tree.Node, err error) {
	d.problems = append(d.problems, problem.From(err).In(d.at(at, d.source)+d.name))
}

// mapping checks that node, which may be absent, is a mapping with known fields only.
func (d *decoder) mapping(node *tree.Node, what string, known []string) bool {
	if kind := node.Kind(); kind != tree.Mapping && kind != tree.Null {
		d.fail(node, problem.New("%s is %s, and must be a mapping", what, kind))
		return false
	}
	before := len(d.problems)
	for i, child := range node.All() {
		if first, _ := node.Find(child.Key); first != i {
			d.fail(child.Value, problem.New("%s has the field %s twice", what, child.Key))
		} else if known != nil && !slices.Contains(known, child.Key) {
			d.fail(child.Value, unknownField(what, child.Key, known))
		}
	}
	return len(d.problems) == before
}

func unknownField(what, field string, known []string) error {
	err := problem.New("%s has no field %s", what, problem.Shorten(field))
	switch {
	case (what == "an entry" || what == "a config") && slices.Contains(optionFields, field):
		return err.Hint("it belongs under options")
	case what == "an entry" && slices.Contains(kube.TargetFields, field):
		return err.Hint("it belongs under target")
	case what == "target" && field == "apiVersion":
		return err.Hint("give its parts as group and version")
	}
	return err.Hint("%s", problem.Choices(field, known, "its fields are", nil))
}

// text returns a scalar field as it is spelled, or "" if it is absent.
func (d *decoder) text(in *tree.Node, field string) string {
	switch value := in.Get(field); value.Kind() {
	case tree.Null:
		return ""
	case tree.List, tree.Mapping:
		d.fail(value, problem.New("%s is %s, and must be a string", field, value.Kind()).
			Hint("put quotes around a value that starts with [ or {"))
		return ""
	default:
		return value.Text()
	}
}

func (d *decoder) flag(in *tree.Node, field string) bool {
	value := in.Get(field)
	if kind := value.Kind(); kind != tree.Null && kind != tree.Bool {
		d.fail(value, problem.New("%s is %s, and must be true or false", field, kind))
	}
	return strings.EqualFold(value.Text(), "true")
}

func oneOf[T ~string](d *decoder, in *tree.Node, field string, known []T) T {
	value := d.text(in, field)
	if value != "" && !slices.Contains(known, T(value)) {
		names := make([]string, len(known))
		for i, name := range known {
			names[i] = string(name)
		}
		d.fail(in.Get(field), problem.New("there is no %s %s", field, problem.Shorten(value)).
			Hint("%s", problem.Choices(value, names, "it can be", nil)))
	}
	return T(value)
}

func (d *decoder) inlay(doc *tree.Node) []Entry {
	known := d.mapping(doc, "a config", topFields)
	d.mapping(doc.Get("metadata"), "metadata", nil)
	params, patches := doc.Get("params"), doc.Get("patches")
	if d.mapping(params, "params", nil) {
		if err := problem.NoRepeats(params); err != nil {
			d.fail(params, problem.UnderKey(err, "params"))
		}
	}
	switch kind := patches.Kind(); {
	case patches == nil && known:
		d.fail(doc, problem.New("the config has no patches"))
	case kind != tree.List && kind != tree.Null:
		d.fail(patches, problem.New("patches is %s, and must be a list of entries", kind).Hint("start each entry with a dash"))
		return nil
	}
	d.defaults = d.options(doc)
	var entries []Entry
	for i, item := range patches.All() {
		d.source = d.at(item.Value, fmt.Sprintf("%s, entry %d", d.origin.Name, i+1))
		if entry, ok := d.entry(item.Value); ok {
			entry.Params = params
			entry.At.Index = i
			entry.ConfigName = doc.Get("metadata", "name").Text()
			entries = append(entries, entry)
		}
	}
	return entries
}

// configMap reads the flat form that kpt fn eval sends.
func (d *decoder) configMap(doc *tree.Node) []Entry {
	data := doc.Get("data")
	if !d.mapping(data, "a ConfigMap that is a config", slices.Concat(kube.TargetFields, flatFields)) {
		return nil
	}
	item := tree.NewMapping()
	for _, child := range data.All() {
		if slices.Contains(flatFields, child.Key) {
			item = item.Set(child.Key, child.Value)
		} else {
			item = item.Set("target", item.Get("target").Set(child.Key, child.Value))
		}
	}
	if entry, ok := d.entry(item); ok {
		return []Entry{entry}
	}
	return nil
}

func (d *decoder) entry(item *tree.Node) (Entry, bool) {
	before := len(d.problems)
	d.name = ""
	if name := item.Get("name"); name.Kind() != tree.Null && name.Text() != "" {
		d.name = " (" + name.Text() + ")"
	}
	if !d.mapping(item, "an entry", entryFields) {
		return Entry{}, false
	}
	e := Entry{
		Source: d.source + d.name, Name: d.text(item, "name"), At: Location{Config: d.origin.Name}, Node: item, Pin: d.pin(item),
		Into: d.text(item, "into"), Expect: item.Get("expect"),
		Type: oneOf(d, item, "type", types), Format: oneOf(d, item, "format", embedded.Formats()),
		Base64: oneOf(d, item, "encoding", []string{"base64"}) != "", Template: d.flag(item, "template"),
	}
	if target := item.Get("target"); target != nil && d.mapping(target, "target", kube.TargetFields) {
		e.Target = &kube.Target{}
		for _, field := range kube.TargetFields {
			*e.Target.Field(field) = d.text(target, field)
		}
	}
	own := d.options(item)
	// A merge patch is not strict unless it is told to be, so that RFC 7396 holds for it.
	e.Options = Options{Strict: e.Type != Merge, RestartIfPromised: true}.with(d.defaults).with(own)
	e.OwnOptions = Options{}.with(own)
	if keys := item.Get("mergeKeys"); d.mapping(keys, "mergeKeys", nil) && keys.Len() > 0 {
		e.MergeKeys = keys
	}
	if into := item.Get("into"); into != nil && into.Kind().IsScalar() && e.Into == "" {
		d.fail(into, problem.New("into is empty").Hint("leave it out to patch the whole resource"))
	}
	d.body(item, &e)
	for _, plain := range []*tree.Node{e.Body, e.Expect} {
		if braces := unquotedBraces(plain); braces != nil {
			d.fail(braces, problem.New("a value that starts with {{ needs quotes, or YAML reads it as a mapping"))
		}
	}
	return e, len(d.problems) == before
}

// options returns the field of that name, or nil if it is absent or no mapping of options.
func (d *decoder) options(in *tree.Node) *tree.Node {
	given := in.Get("options")
	if !d.mapping(given, "options", optionFields) {
		return nil
	}
	for _, option := range given.All() {
		d.flag(given, option.Key)
	}
	return given
}

// with returns the options, overridden one by one by those that are given.
func (o Options) with(given *tree.Node) Options {
	for _, option := range given.All() {
		if option.Value.Kind() == tree.Bool {
			*o.byName(option.Key) = strings.EqualFold(option.Value.Text(), "true")
		}
	}
	if given.Get("restart").Kind() == tree.Bool {
		o.RestartIfPromised = false
	}
	return o
}

// pin reads the field of that name, and returns nil if it is absent.
func (d *decoder) pin(item *tree.Node) *Count {
	given := item.Get("pin")
	if given.Kind() == tree.Null || !d.mapping(given, "pin", pinFields) {
		return nil
	}
	count := func(field string) int {
		value := given.Get(field)
		number, err := strconv.Atoi(value.Text())
		if value != nil && (value.Kind() != tree.Number || err != nil || number < 0) {
			d.fail(value, problem.New("pin.%s must be a whole number that is not negative", field).Hint("inlay pin --update writes it"))
		}
		return number
	}
	return &Count{Found: count("found"), Added: count("added")}
}

// body checks that the entry has one body, and reads it.
func (d *decoder) body(item *tree.Node, e *Entry) {
	given := slices.DeleteFunc(slices.Clone(bodyFields), func(field string) bool { return item.Get(field) == nil })
	switch {
	case len(given) == 0 && e.Expect != nil:
		given = []string{string(Expect)}
	case len(given) == 0:
		d.fail(item, problem.New("the entry needs one of patch, path, set, replace and expect"))
		return
	case len(given) > 1:
		d.fail(item, problem.New("the entry has %s, and may have only one of them", strings.Join(given, " and ")).
			Hint("give each an entry of its own"))
		return
	}
	e.Action = Action(given[0])
	if e.Action != Expect {
		e.Body = item.Get(given[0])
	}
	if given[0] == "path" {
		path, text, err := d.origin.readPatch(d.text(item, "path"))
		if err != nil {
			d.fail(item.Get("path"), err)
		}
		e.Action = Patch
		e.Body = tree.NewString(text)
		e.File = path
	}
	switch {
	case e.Action != Patch && (e.Type != "" || e.MergeKeys != nil):
		d.fail(item, problem.New("type and mergeKeys are for a patch, and have no effect on %s", e.Action))
	case e.Type == Type(Diff):
		e.Action = Diff
	}
}

// unquotedBraces finds what {{ name }} reads as: a mapping whose one key is a
// mapping, and has no value.
func unquotedBraces(node *tree.Node) *tree.Node {
	for _, child := range node.All() {
		if node.Len() == 1 && strings.HasPrefix(child.Key, "{") && child.Value.Kind() == tree.Null && child.Value.Text() == "" {
			return node
		}
		if found := unquotedBraces(child.Value); found != nil {
			return found
		}
	}
	return nil
}
