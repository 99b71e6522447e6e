// Package parsed hands embedded documents from a run of the engine, which has
// parsed them, to the diff of that run, which would else parse each of them again.
package parsed

import (
	"sync"

	"github.com/inlay-krm/inlay/embedded"
)

// mostValues bounds the memory of the documents that are kept, at a few hundred megabytes.
const mostValues = 2_000_000

// shortText is the length below which keeping a document for one more use costs as much as parsing it again.
const shortText = 4 << 10

// Documents holds documents until they are taken. It is safe for concurrent use.
// The zero value is empty, and a nil one keeps nothing.
type Documents struct {
	// Shares means that a document stays for all who ask for it, as several runs on one input do.
	Shares bool

	mutex  sync.Mutex
	kept   map[source][]*embedded.Document
	values int
}

// source is all that decides what a document is.
type source struct {
	text    string
	options embedded.Options
}

// OpenAndKeep is [embedded.Open], and keeps the document if there is room.
func (d *Documents) OpenAndKeep(text string, options embedded.Options) (*embedded.Document, error) {
	if d != nil && d.Shares {
		if doc := d.take(source{text, options}); doc != nil {
			return doc, nil
		}
	}
	doc, err := embedded.Open(text, options)
	if d == nil || err != nil || !d.Shares && len(text) < shortText {
		return doc, err
	}
	size := doc.Root().Size()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.kept == nil {
		d.kept = map[source][]*embedded.Document{}
	}
	if d.values+size <= mostValues {
		d.values += size
		key := source{text, options}
		d.kept[key] = append(d.kept[key], doc)
	}
	return doc, nil
}

// TakeOrOpen is [embedded.Open], and parses nothing if such a document is kept.
// Unless Shares is set it gives each away once, so that its memory is freed when the caller is done.
func (d *Documents) TakeOrOpen(text string, options embedded.Options) (*embedded.Document, error) {
	if doc := d.take(source{text, options}); doc != nil {
		return doc, nil
	}
	return embedded.Open(text, options)
}

func (d *Documents) take(key source) *embedded.Document {
	if d == nil {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	docs := d.kept[key]
	if len(docs) == 0 {
		return nil
	}
	last := len(docs) - 1
	doc := docs[last]
	if !d.Shares {
		docs[last] = nil
		d.kept[key] = docs[:last]
	}
	return doc
}
