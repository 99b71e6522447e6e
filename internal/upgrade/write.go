package upgrade

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

// sections are those of the text, in order. JSON has its findings in the same order.
var sections = []struct {
	title    string
	findings []string
}{
	{"Entries that no longer fit:", []string{misfit}},
	{"Places that an entry no longer reaches:", []string{lost, shifted}},
	{"Overridden values that upstream has changed:", []string{overridden}},
	{"Entries that have become needless:", []string{needless}},
}

func write(rows []preview.Row, style preview.Style) preview.Output {
	var sorted []preview.Row
	var texts []string
	for _, section := range sections {
		var text strings.Builder
		for _, row := range rows {
			if slices.Contains(section.findings, row.Finding) {
				sorted = append(sorted, row)
				text.WriteString(spell(row) + "\n")
			}
		}
		if text.Len() > 0 {
			texts = append(texts, section.title+"\n\n"+text.String())
		}
	}
	if style != preview.Unified {
		return preview.WriteRows(sorted, style)
	}
	return preview.Output{Text: strings.Join(texts, "\n"), Differs: len(rows) > 0}
}

// spell words a finding as an error is worded: its place, and below that what there is to say.
func spell(row preview.Row) string {
	if row.Finding == misfit {
		return row.Message
	}
	place := row.Entry
	if row.Resource != (kube.ID{}) {
		place += ": " + row.Resource.String()
	}
	if len(row.Path) > 0 {
		place += ": " + row.Path.String()
	}
	lines := []string{place}
	if row.Message != "" {
		lines = append(lines, row.Message)
	}
	if row.Old != nil || row.New != nil {
		old, now := preview.Excerpts(oneLine(row.Old), oneLine(row.New))
		lines = append(lines, "old:   "+old, "new:   "+now)
	}
	if row.Finding == overridden {
		lines = append(lines, "entry: "+problem.Shorten(oneLine(row.Patched)))
	}
	for i, line := range lines {
		lines[i] = problem.Printable(line)
	}
	return strings.Join(lines, "\n  ")
}

// oneLine writes a value as JSON, so that "80" and 80 differ.
func oneLine(value *tree.Node) string {
	switch {
	case value == nil:
		return "(absent)"
	case value.Text() == problem.Mask:
		return problem.Mask
	}
	return string(preview.AppendJSON(nil, value))
}
