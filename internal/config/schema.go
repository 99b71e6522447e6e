package config

import (
	_ "embed" // for schema.json
	"strings"

	"github.com/inlay-krm/inlay/embedded"
)

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of a config, with the names of the formats filled in.
func Schema() string {
	return strings.Replace(schema, "FORMATS", strings.Join(FormatNames(), `", "`), 1)
}

// FormatNames returns the values that the field format takes.
func FormatNames() []string {
	var names []string
	for _, format := range embedded.Formats() {
		names = append(names, string(format))
	}
	return names
}
