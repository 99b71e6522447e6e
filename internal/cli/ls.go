package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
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
	Gzip          bool            `json:"gzip,omitempty"`
	NeedsFormat   bool            `json:"needsFormat,omitempty"`
	NeedsEncoding bool            `json:"needsEncoding,omitempty"`
	Invalid       embedded.Format `json:"invalid,omitempty"`
}

func lsCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "ls [FILE...]",
		Short: "List the documents embedded in manifests",
		Long: `List the documents embedded in manifests, and those within them.

RESOURCE is ready for --target, and SELECTOR for into and for inlay get. SIZE
counts decoded bytes. NOTE names any field that an entry needs beside into.`,
		Example: `  inlay ls manifests/
  helm template demo ./chart | inlay ls
  inlay ls -o json app.yaml | jq -r '.[].selector'`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output != "table" && output != "json" {
				return cmdutil.Usagef("there is no output %s; it can be: table, json", output)
			}
			resources, err := readResources(cmd, paths, "")
			if err != nil {
				return err
			}
			rows := list(resources)
			switch {
			case output == "json":
				return printText(cmd, asJSON(rows))
			case len(rows) == 0:
				cmd.PrintErrln("the input holds no embedded documents")
				return nil
			}
			return printText(cmd, asTable(rows))
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "table", "the `style` of the list: table or json")
	cmdutil.CompleteFlag(cmd, "output", "table", "json")
	return cmd
}

func list(resources []resource) []listed {
	rows := []listed{}
	for _, r := range resources {
		for _, d := range preview.Documents(r.Root) {
			rows = append(rows, listed{
				File: r.file, APIVersion: r.ID.APIVersion, Kind: r.ID.Kind, Namespace: r.ID.Namespace, Name: r.ID.Name,
				Selector: d.Selector, Format: d.Format, Size: d.Size, Base64: d.Base64, Gzip: d.Gzip,
				NeedsFormat: d.NeedsFormat, NeedsEncoding: d.NeedsEncoding, Invalid: d.Invalid,
			})
		}
	}
	return rows
}

func asJSON(rows []listed) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(rows) // Strings and numbers always encode.
	return out.String()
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
