// Package configfile edits configs and their patch files, as YAML documents with
// embedded ones, so that only the bytes change that must.
//
// [Open] reads the [Files] that some entries come from. Each [Entry] collects its
// edits. [Files.Entries] gives the edited entries back, to be run before anything
// is written, [Files.Diff] shows the edits, and [Files.Write] writes all files or none.
package configfile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

const bom = "\uFEFF"

// Files are some configs and their patch files, with the edits made so far.
type Files struct {
	// given are the entries in the order in which they run. A config may be among them twice.
	given   []config.Entry
	entries map[config.Location]*Entry
	configs []*configText
}

// Inline is a config that a kustomization holds as a string.
type Inline struct {
	// Name is what the config's entries have in At.Config.
	Name string
	// File is the kustomization, and Text the string.
	File, Text string
}

// configText is the text of one config.
type configText struct {
	origin config.Origin
	text   string
	docs   []*manifest.Document
	// entries are in the order of the text.
	entries []*Entry
	// holder is the kustomization if the config is inline, and else nil.
	holder *manifest.File
}

// Open reads the files of the entries, which must be all the entries of their configs.
// A caller that will write takes [manifest.Lock] before it loads them.
func Open(entries []config.Entry, inline ...Inline) (*Files, error) {
	f := &Files{given: entries, entries: map[config.Location]*Entry{}}
	configs := map[string]*configText{}
	for _, loaded := range entries {
		if f.entries[loaded.At] != nil {
			continue
		}
		name := loaded.At.Config
		if configs[name] == nil {
			opened, err := openConfig(name, inline)
			if err != nil {
				return nil, err
			}
			configs[name] = opened
			f.configs = append(f.configs, opened)
		}
		entry, err := configs[name].add(loaded)
		if err != nil {
			return nil, err
		}
		f.entries[loaded.At] = entry
	}
	return f, nil
}

func openConfig(name string, inline []Inline) (*configText, error) {
	c := &configText{origin: config.Origin{Name: name, Dir: filepath.Dir(name), AmongOthers: true}}
	held := slices.IndexFunc(inline, func(one Inline) bool { return one.Name == name })
	path := name
	if held >= 0 {
		path = inline[held].File
	}
	file, err := manifest.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c.text = file.Text
	if held >= 0 {
		c.holder = &file
		c.text = inline[held].Text
	}
	c.docs, err = manifest.Documents(manifest.File{Name: name, Text: c.text})
	return c, err
}

// add finds a loaded entry in the text.
func (c *configText) add(loaded config.Entry) (*Entry, error) {
	var root *tree.Node
	if loaded.At.Document < len(c.docs) {
		root = c.docs[loaded.At.Document].Root()
	}
	if root.Get("kind").Text() == "ConfigMap" {
		return nil, problem.New("a ConfigMap that is a config cannot be edited").Hint("write it as a config of the kind Inlay").In(loaded.Source)
	}
	patches := root.Get("patches")
	if loaded.At.Index >= patches.Len() || !tree.Equal(patches.Child(loaded.At.Index).Value, loaded.Node) {
		return nil, problem.New("a second reading of the config gives another text").
			Hint("to be edited, it must be a file that nothing else is changing, and no pipe").In(c.origin.Name)
	}
	entry := &Entry{loaded: loaded, written: patches.Child(loaded.At.Index).Value}
	entry.Reset()
	c.entries = append(c.entries, entry)
	if loaded.File != "" {
		// Under kustomize a path need not start at the config's own folder.
		c.origin.Dir = filepath.Clean(strings.TrimSuffix(loaded.File, filepath.Clean(loaded.Node.Get("path").Text())))
	}
	return entry, nil
}

// Entry returns the entry at a location, which is that of one of the entries given to [Open].
func (f *Files) Entry(at config.Location) *Entry { return f.entries[at] }

// edited returns the config's text with the edits of its entries.
func (c *configText) edited() (string, error) {
	var text strings.Builder
	for i, doc := range c.docs {
		entries := slices.DeleteFunc(slices.Clone(c.entries), func(e *Entry) bool { return e.loaded.At.Document != i })
		part, err := rewrite(doc, entries)
		if err != nil {
			// The writer may quote any line, and any line may hold a value for a Secret.
			return "", problem.About(err, problem.Resource{}, tree.SecretValues)
		}
		text.WriteString(part)
	}
	return text.String(), nil
}

// rewrite returns the text of one document with the edits of its entries.
//
// The writer spells a new mapping as a block, and keeps the style of one that is
// there. So a new pin is first written empty, which is {}, and then filled in.
func rewrite(doc *manifest.Document, entries []*Entry) (string, error) {
	patches := doc.Root().Get("patches")
	var items []tree.Child
	pins := map[int]*tree.Node{}
	isEdited := false
	for _, entry := range entries {
		isEdited = isEdited || entry.node != entry.written || len(entry.before) > 0
		for _, inserted := range entry.before {
			items = append(items, tree.Child{Value: inserted})
		}
		node := entry.node
		if pin := node.Get("pin"); pin.Len() > 0 && entry.written.Get("pin").Kind() == tree.Null {
			pins[len(items)] = pin
			node = node.Set("pin", tree.NewMapping())
		}
		items = append(items, patches.Child(entry.loaded.At.Index).With(node))
	}
	if !isEdited {
		return doc.Text, nil
	}
	if len(entries) != patches.Len() {
		return "", problem.New("a config can be edited only if all its entries load").In(doc.File)
	}
	text, err := doc.Rewrite(doc.Root().Set("patches", patches.WithChildren(items)))
	if err != nil || len(pins) == 0 {
		return text, err
	}
	doc, err = manifest.Part{Text: text, File: doc.File, LinesBefore: doc.LinesBefore}.Open()
	if err != nil {
		return "", err
	}
	patches = doc.Root().Get("patches")
	for i, pin := range pins {
		item := patches.Child(i).Value
		pins[i] = item.Set("pin", item.Get("pin").WithChildren(pin.Children()))
	}
	return doc.Rewrite(doc.Root().Set("patches", patches.Edit(pins, nil)))
}

// patchTexts returns the new text of each patch file that is edited, by its real path.
func (f *Files) patchTexts() (map[string]string, error) {
	texts := map[string]string{}
	for _, loaded := range f.given {
		entry := f.entries[loaded.At]
		if entry.patchText == nil {
			continue
		}
		path := manifest.RealPath(loaded.File)
		if other, isShared := texts[path]; isShared && other != *entry.patchText {
			return nil, problem.New("several entries read the file %s, and they need different changes to it", loaded.File).
				Hint("give each a file of its own").In(loaded.Source)
		}
		texts[path] = *entry.patchText
	}
	return texts, nil
}

// Entries returns the entries as they would load once the files are written, with the
// parameters that they had. Each keeps its At and its Source, so that it can be told
// again and a message names a line that the user has. An inserted entry has those
// of the entry that it stands before.
func (f *Files) Entries() ([]config.Entry, error) {
	patchTexts, err := f.patchTexts()
	if err != nil {
		return nil, err
	}
	reloaded := map[config.Location][]config.Entry{}
	for _, c := range f.configs {
		text, err := c.edited()
		if err != nil {
			return nil, err
		}
		parsed, err := config.Parse(text, c.origin)
		if err != nil {
			return nil, err
		}
		for _, entry := range c.entries {
			count := len(entry.before) + 1
			reloaded[entry.loaded.At] = parsed[:count]
			parsed = parsed[count:]
		}
	}
	var all []config.Entry
	for _, loaded := range f.given {
		for _, entry := range reloaded[loaded.At] {
			entry.At = loaded.At
			entry.Source = loaded.Source
			entry.Params = loaded.Params
			if entry.File != "" {
				if text, isEdited := patchTexts[manifest.RealPath(entry.File)]; isEdited {
					entry.Body = tree.NewString(text)
				}
			}
			all = append(all, entry)
		}
	}
	return all, nil
}

// change is a file whose text the edits change.
type change struct {
	manifest.Write
	// entries are those that the file holds, or whose patch it holds.
	entries []*Entry
}

func (f *Files) changes() ([]change, error) {
	var changes []change
	for _, c := range f.configs {
		text, err := c.edited()
		switch {
		case err != nil:
			return nil, err
		case text == c.text:
		case c.holder == nil:
			changes = append(changes, change{manifest.Write{Name: c.origin.Name, Old: c.text, New: text}, c.entries})
		default:
			if changes, err = c.changeHolder(changes, text); err != nil {
				return nil, err
			}
		}
	}
	patches, err := f.patchChanges()
	return append(changes, patches...), err
}

// changeHolder writes an inline config's new text into its kustomization, which may hold others too.
func (c *configText) changeHolder(changes []change, text string) ([]change, error) {
	at := slices.IndexFunc(changes, func(one change) bool { return one.Name == c.holder.Name })
	if at < 0 {
		at = len(changes)
		changes = append(changes, change{Write: manifest.Write{Name: c.holder.Name, Old: c.holder.Text, New: c.holder.Text}})
	}
	doc, err := embedded.Open(changes[at].New, embedded.Options{Format: embedded.YAML, Manifest: true})
	if err != nil {
		return nil, problem.From(err).In(c.holder.Name)
	}
	root := doc.Root()
	for _, field := range doc.Root().All() {
		for i, item := range field.Value.All() {
			if item.Value.Text() == c.text {
				root = root.Set(field.Key, root.Get(field.Key).Replace(i, tree.NewString(text)))
			}
		}
	}
	if root == doc.Root() {
		return nil, problem.New("it no longer holds the config %s", c.origin.Name).In(c.holder.Name)
	}
	if changes[at].New, err = doc.Rewrite(root); err != nil {
		return nil, problem.From(err).In(c.holder.Name)
	}
	changes[at].entries = append(changes[at].entries, c.entries...)
	return changes, nil
}

func (f *Files) patchChanges() ([]change, error) {
	texts, err := f.patchTexts()
	if err != nil {
		return nil, err
	}
	var changes []change
	indexes := map[string]int{}
	for _, loaded := range f.given {
		if loaded.File == "" {
			continue
		}
		path := manifest.RealPath(loaded.File)
		text, isEdited := texts[path]
		if !isEdited {
			continue
		}
		if _, isKnown := indexes[path]; !isKnown {
			file, err := manifest.ReadFile(loaded.File)
			if err != nil {
				return nil, err
			}
			// An entry's body lacks the file's byte order mark.
			mark := strings.TrimSuffix(file.Text, strings.TrimPrefix(file.Text, bom))
			indexes[path] = len(changes)
			changes = append(changes, change{Write: manifest.Write{Name: loaded.File, Old: mark + loaded.Body.Text(), New: mark + text}})
		}
		one := &changes[indexes[path]]
		one.entries = append(one.entries, f.entries[loaded.At])
	}
	return changes, nil
}

// Write writes all the files that are edited, or none.
func (f *Files) Write() error {
	changes, err := f.changes()
	if err != nil {
		return err
	}
	writes := make([]manifest.Write, len(changes))
	for i, one := range changes {
		writes[i] = one.Write
	}
	return manifest.WriteAll(writes)
}
