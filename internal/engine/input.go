package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// Item is one document of the input, which is read only if the run needs it.
type Item struct {
	// Texts are what the prefilter searches: the item's source, or each of its scalars.
	Texts []string
	// Part returns the item's source. It is called from several goroutines, and perhaps more than once.
	Part func() (manifest.Part, error)
}

func itemOf(part *manifest.Part) Item {
	return Item{
		Texts: []string{part.Text},
		Part:  func() (manifest.Part, error) { return *part, nil },
	}
}

// input is one document: an item, or else resources that are parsed already.
type input struct {
	Item
	resources []*tree.Node
}

func (in input) isParsed() bool { return in.Part == nil }

// isLarge reports whether parsing the input can take a good part of the memory.
func (in input) isLarge() bool {
	const large = 4 << 20
	size := 0
	for _, text := range in.Texts {
		size += len(text)
	}
	return size > large
}

// open returns the input's resources, and their document if it has one. Only the
// top-level keys within reach need to be there.
func (in input) open(within reach) ([]*tree.Node, *manifest.Document, error) {
	if in.isParsed() {
		return in.resources, nil, nil
	}
	part, err := in.Part()
	if err != nil {
		return nil, nil, err
	}
	var doc *manifest.Document
	if !within.all {
		doc, err = part.OpenOnly(within.keysToParse())
	}
	// The error for a key that is missing lists all the keys that are there.
	lacks := func(key string) bool { return doc.Root().Get(key) == nil }
	if within.all || err == nil && doc.IsPartial() && slices.ContainsFunc(within.keys, lacks) {
		doc, err = part.Open()
	}
	if err != nil {
		return nil, nil, err
	}
	return doc.Resources, doc, nil
}

// Apply patches resources that are parsed already. The error is a problem.List.
func (e *Engine) Apply(resources []*tree.Node, options Options) (*Report, error) {
	inputs := make([]input, len(resources))
	for i := range resources {
		inputs[i].resources = resources[i : i+1]
	}
	report, results, err := e.execute(inputs, options)
	if report == nil {
		return nil, err
	}
	report.Resources = make([]*tree.Node, len(resources))
	for i, result := range results {
		report.Resources[i] = result.resources[0]
	}
	return report, err
}

// PatchItems patches documents that become text only on demand. The error is a problem.List.
func (e *Engine) PatchItems(items []Item, options Options) (*Report, error) {
	inputs := make([]input, len(items))
	for i, item := range items {
		inputs[i].Item = item
	}
	report, results, err := e.execute(inputs, options)
	if err != nil {
		return report, err
	}
	report.Texts = map[int]string{}
	for i, result := range results {
		if result.isChanged {
			report.Texts[i] = result.text
		}
	}
	return report, nil
}

// PatchFiles patches files, and changes nothing else in them.
func (e *Engine) PatchFiles(files []manifest.File, options Options) (*Report, error) {
	outputs := make([]manifest.Output, len(files))
	var inputs []input
	var texts []*string // where the new text of each input goes
	for i, file := range files {
		parts, err := manifest.Split(file)
		if err != nil {
			return nil, err
		}
		outputs[i] = manifest.Output{File: file, Parts: parts, Texts: make([]string, len(parts))}
		inputs = slices.Grow(inputs, len(parts))
		texts = slices.Grow(texts, len(parts))
		isPatch := file.Name != manifest.Stdin && e.IsPatchFile(file.Name)
		for j := range parts {
			outputs[i].Texts[j] = parts[j].Text
			if !isPatch {
				inputs = append(inputs, input{Item: itemOf(&parts[j])})
				texts = append(texts, &outputs[i].Texts[j])
			}
		}
	}
	report, results, err := e.execute(inputs, options)
	if err != nil {
		return report, err
	}
	for i, result := range results {
		if result.isChanged {
			*texts[i] = result.text
		}
	}
	report.Files = outputs
	return report, nil
}
