package yaml

import (
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// standIn replaces a U+FEFF inside the text, which can derail the parser. It
// is a noncharacter of the same length.
const standIn = "\uFDD0"

// parse runs the real parser on one document that has content.
func parse(text string) (*goyaml.Node, error) {
	if at := strings.Index(text[:ContentStart(text)], "%YAML 1.2"); at >= 0 {
		text = text[:at] + "%YAML 1.1" + text[at+len("%YAML 1.1"):] // It knows no other version.
	}
	masked := strings.Contains(text, splice.BOM) && !canSpell(text, standIn)
	if masked {
		text = strings.ReplaceAll(text, splice.BOM, standIn)
	}
	decoder := goyaml.NewDecoder(strings.NewReader(text))
	var doc, extra goyaml.Node
	if err := decoder.Decode(&doc); err != nil {
		return nil, err
	}
	if err := decoder.Decode(&extra); err == nil {
		return nil, errors.New("a document marker follows a line break that is not a line feed")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if masked {
		restoreBOM(&doc)
	}
	return doc.Content[0], nil
}

func restoreBOM(n *goyaml.Node) {
	n.Value = strings.ReplaceAll(n.Value, standIn, splice.BOM)
	for _, child := range n.Content {
		restoreBOM(child)
	}
}

// syntaxError words the parser's error for a document that starts after
// linesBefore lines of the stream. Masked is the text that the parser was given.
func syntaxError(text, masked string, linesBefore int, err error) error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, cause, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		message = cause
	}
	if strings.HasPrefix(message, "exceeded max depth") {
		return problem.TooDeep()
	}
	ends := []int{0} // ends[i] is the offset after line i.
	for line := range strings.Lines(strings.TrimSuffix(text, "\n")) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	lines := len(ends) - 1
	// The parser names the line where the enclosing collection starts, or one
	// less. The fault is on the first line that draws the same error.
	if len(text) < 1<<20 {
		line = 1 + sort.Search(lines-1, func(i int) bool {
			_, again := parse(masked[:ends[i+1]])
			return again != nil && again.Error() == err.Error()
		})
	}
	line = max(1, min(line, lines))
	source := strings.TrimRight(text[ends[line-1]:ends[line]], "\r\n")
	cause := problem.Plain(message)
	if strings.Contains(splice.Indentation(source, 0), "\t") {
		cause = problem.Plain("the line is indented with a tab, and YAML allows only spaces")
	} else if strings.HasPrefix(message, "unknown anchor") {
		cause = problem.Either(message, "an alias of an unknown anchor")
	}
	excerpt := problem.Either("the line reads: "+problem.Shorten(strings.TrimSpace(source)), "")
	return problem.AtLine("YAML", linesBefore+line, cause).Hint("%s", excerpt)
}
