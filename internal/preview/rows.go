package preview

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Row is one change at one place, or one finding about a config. All of it may be shown as it is.
type Row struct {
	// Resource is zero for a finding that is about no resource.
	Resource kube.ID
	File     string
	Path     selector.Path
	// Selector spells the place where there is no Path, as in an error.
	Selector string
	// Change is one of the constants below. A finding has none.
	Change string
	// Old and New are nil where the value is absent. They come from [Options.Value].
	Old, New *tree.Node

	// Entry is the place of an entry in its config, and EntryName its name.
	Entry, EntryName string
	// Finding is a word for what an upgrade means for that entry, and Message says more.
	Finding, Message string
	// Patched is what the entry leaves at the place.
	Patched *tree.Node
}

// The words for a change.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
	// Reordered is a list whose items have moved.
	Reordered = "reordered"
	// Respelled is a document of which only comments or layout differ.
	Respelled = "respelled"
)

// WriteRows prints rows as JSON, or else as a summary.
func WriteRows(rows []Row, style Style) Output {
	write := summary
	if style == JSON {
		write = asJSON
	}
	return Output{Text: write(rows), Differs: len(rows) > 0}
}

// summary has a line for each resource, or for each entry whose findings are about none.
func summary(rows []Row) string {
	type subject struct {
		resource kube.ID
		entry    string
	}
	var subjects []subject
	rowsOf := map[subject][]Row{}
	for _, row := range rows {
		s := subject{resource: row.Resource}
		if row.Resource == (kube.ID{}) {
			s.entry = row.Entry
		}
		if rowsOf[s] == nil {
			subjects = append(subjects, s)
		}
		rowsOf[s] = append(rowsOf[s], row)
	}
	var out strings.Builder
	for _, s := range subjects {
		out.WriteString(problem.Printable(cmp.Or(s.entry, s.resource.String())+": "+counts(rowsOf[s])) + "\n")
	}
	return out.String()
}

// counts returns a text such as "2 changed, 1 added". A resource that comes or goes as a whole has no number.
func counts(rows []Row) string {
	var words []string
	count := map[string]int{}
	for _, row := range rows {
		word := cmp.Or(row.Change, row.Finding)
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
		if len(row.Path) > 0 || row.Finding != "" {
			count[word]++
		}
	}
	for i, word := range words {
		if count[word] > 0 {
			words[i] = fmt.Sprintf("%d %s", count[word], word)
		}
	}
	return strings.Join(words, ", ")
}

type jsonRow struct {
	File       string          `json:"file,omitempty"`
	APIVersion string          `json:"apiVersion,omitempty"`
	Kind       string          `json:"kind"`
	Namespace  string          `json:"namespace,omitempty"`
	Name       string          `json:"name"`
	Selector   string          `json:"selector"`
	Change     string          `json:"change,omitempty"`
	Old        json.RawMessage `json:"old,omitempty"`
	New        json.RawMessage `json:"new,omitempty"`
	Entry      string          `json:"entry,omitempty"`
	EntryName  string          `json:"entryName,omitempty"`
	Finding    string          `json:"finding,omitempty"`
	Message    string          `json:"message,omitempty"`
	Patched    json.RawMessage `json:"patched,omitempty"`
}

func asJSON(rows []Row) string {
	all := make([]jsonRow, len(rows))
	for i, r := range rows {
		all[i] = jsonRow{
			File: r.File, APIVersion: r.Resource.APIVersion, Kind: r.Resource.Kind, Namespace: r.Resource.Namespace, Name: r.Resource.Name,
			Selector: cmp.Or(r.Selector, r.Path.String()), Change: r.Change, Old: AppendJSON(nil, r.Old), New: AppendJSON(nil, r.New),
			Entry: r.Entry, EntryName: r.EntryName, Finding: r.Finding, Message: r.Message, Patched: AppendJSON(nil, r.Patched),
		}
	}
	return IndentedJSON(all)
}

// IndentedJSON prints a value of strings, numbers and valid JSON, for scripts and for people.
func IndentedJSON[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Such a value always encodes.
	return out.String()
}

// AppendJSON appends a value as JSON on one line, and nothing for nil. Unlike the writer of
// documents it takes any value: one that JSON lacks, such as .inf or a placeholder, is a string.
func AppendJSON(out []byte, value *tree.Node) []byte {
	switch kind := value.Kind(); {
	case value == nil:
		return out
	case kind == tree.Null:
		return append(out, "null"...)
	case kind == tree.String:
		return appendString(out, value.Text())
	case kind.IsScalar():
		return appendWord(out, value)
	}
	brackets := "[]"
	if value.Kind() == tree.Mapping {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range value.All() {
		if i > 0 {
			out = append(out, ',')
		}
		if value.Kind() == tree.Mapping {
			out = append(appendString(out, child.Key), ':')
		}
		out = AppendJSON(out, child.Value)
	}
	return append(out, brackets[1])
}

func appendString(out []byte, text string) []byte {
	return append(out, strings.TrimSuffix(IndentedJSON(text), "\n")...)
}

// appendWord appends a number or a boolean. The JSON writer knows other formats' spellings, such as 0x1F and True.
func appendWord(out []byte, value *tree.Node) []byte {
	word := []byte(value.Text())
	if !json.Valid(word) {
		list, _ := embedded.Render(tree.NewList(value), embedded.JSON) // After an error it is empty, and so not valid.
		word = bytes.Trim([]byte(list), "[] \n")
	}
	if !json.Valid(word) {
		return appendString(out, value.Text())
	}
	return append(out, word...)
}
