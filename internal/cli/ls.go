package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/view"
)

// listed is one embedded document, as -o json prints it.
type listed struct {
	File          string          `json:"file"`
	APIVersion    string          `json:"apiVersion"`
	Kind          string          `json:"kind"`
	Namespace     string          `json:"namespace,omitempty"`
	Name          string          `json:"name"`
	Selector      string          `json:"selector"`
	Format        embedded.Format `json:"format"`
	Size          int             `json:"size"`
	Base64        bool            `json:"base64,omitempty"`
	DataURL       bool            `json:"dataURL,omitempty"`
	Gzip          bool            `json:"gzip,omitempty"`
	NeedsFormat   bool            `json:"needsFormat,omitempty"`
	NeedsEncoding bool            `json:"needsEncoding,omitempty"`
	Invalid       embedded.Format `json:"invalid,omitempty"`
}

func lsCommand() *cobra.Command {
	var output string
	var build kustomizeFlags
	cmd := &cobra.Command{
		Use:   "ls [FILE...]",
		Short: "List the documents embedded in manifests",
		Long: `List the documents embedded in manifests, and those within them.

RESOURCE is ready for --target, and SELECTOR for into and for inlay get. SIZE
counts decoded bytes. NOTE names any field that an entry needs beside into.`,
		Example: `  inlay ls manifests/
  helm template demo ./chart | inlay ls
  inlay ls -k overlays/prod
  inlay ls -o json app.yaml | jq -r '.[].selector'`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output != "table" && output != "json" {
				return cmdutil.Usagef("there is no output %s; it can be: table, json", output)
			}
			resources, err := readResources(cmd, &build, paths, "")
			if err != nil {
				return err
			}
			rows := list(resources)
			switch {
			case output == "json":
				return printText(cmd, preview.IndentedJSON(rows))
			case len(rows) == 0:
				cmd.PrintErrln("the input holds no embedded documents")
				return nil
			}
			return printText(cmd, asTable(rows))
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "table", "the `style` of the list: table or json")
	cmdutil.CompleteFlag(cmd, "output", "table", "json")
	build.addSwitch(cmd)
	return cmd
}

func list(resources []resource) []listed {
	rows := make([][]listed, len(resources))
	parallel.For(len(resources), func(i int) { rows[i] = documentsOf(resources[i]) })
	return append([]listed{}, slices.Concat(rows...)...)
}

// documentsOf lists the documents and the text files in a resource, each before those within it.
func documentsOf(r resource) []listed {
	var rows []listed
	id := kube.Shown(r.ID, r.Root)
	for n := range view.Of(r.Root).All() {
		c := n.Content()
		if c.Document == nil && !n.IsTextFile() {
			continue
		}
		row := listed{
			File: r.file, APIVersion: id.APIVersion, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name,
			Selector: n.Path().String(), Format: embedded.Text, Size: len(c.Text), Invalid: c.Invalid,
			Base64: n.IsBase64() && c.Encoded || c.Needs.Base64, DataURL: c.URL, Gzip: c.Gzip,
			NeedsFormat: c.Document == nil || c.Needs.Format != "", NeedsEncoding: c.Needs.Base64,
		}
		if c.Document != nil {
			row.Format = c.Document.Format()
		}
		rows = append(rows, row)
	}
	return rows
}

// asTable leaves out the columns that would be empty.
func asTable(rows []listed) string {
	table := [][]string{{"NAMESPACE", "RESOURCE", "SELECTOR", "FORMAT", "SIZE", "NOTE"}}
	for _, r := range rows {
		table = append(table, []string{r.Namespace, strings.TrimSuffix(r.Kind+"/"+r.Name, "/"), r.Selector, string(r.Format), size(r.Size), r.note()})
	}
	used := make([]bool, len(table[0]))
	for column := range used {
		used[column] = slices.ContainsFunc(table[1:], func(row []string) bool { return row[column] != "" })
	}
	var padded bytes.Buffer
	columns := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, row := range table {
		for column, cell := range row {
			if used[column] {
				fmt.Fprint(columns, strings.ReplaceAll(problem.Printable(cell), "\t", `\t`), "\t")
			}
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // A buffer takes all writes.
	var out strings.Builder
	for line := range strings.Lines(padded.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}

func (r listed) note() string {
	var notes []string
	if r.Invalid != "" {
		notes = append(notes, "not valid "+string(r.Invalid))
	}
	if r.DataURL {
		notes = append(notes, "data URL")
	}
	if r.Gzip {
		notes = append(notes, "gzip")
	}
	if r.NeedsFormat {
		notes = append(notes, "needs format: "+string(r.Format))
	}
	if r.NeedsEncoding {
		notes = append(notes, "needs encoding: base64")
	}
	return strings.Join(notes, ", ")
}

func size(n int) string {
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}
