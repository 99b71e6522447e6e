package manifest

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
)

// Output is a file after patching.
type Output struct {
	File File
	// Parts are as they were read, and Texts what has become of each.
	Parts []Part
	Texts []string
}

// Changed reports whether any byte differs.
func (o Output) Changed() bool {
	for i, text := range o.Texts {
		if text != o.Parts[i].Text {
			return true
		}
	}
	return false
}

// pieces returns the new text. A byte order mark outlives the first document.
func (o Output) pieces() []string {
	if len(o.Texts) > 0 && o.Texts[0] == "" && strings.HasPrefix(o.File.Text, bom) {
		return append([]string{bom}, o.Texts...)
	}
	return o.Texts
}

// Text returns the whole new text.
func (o Output) Text() string { return strings.Join(o.pieces(), "") }

// Print writes the files as one stream, with --- between them where needed.
func Print(to io.Writer, outputs []Output) error {
	out := bufio.NewWriterSize(to, 64<<10)
	// The last piece waits, since its end may have to change if another file follows.
	last := ""
	for _, output := range outputs {
		first := true
		for _, piece := range output.pieces() {
			if first && last != "" {
				piece = strings.TrimPrefix(piece, bom)
			}
			if piece == "" {
				continue
			}
			// With --- between its files the stream is YAML, and so must their JSON be.
			isJoinedJSON := len(outputs) > 1 && json.Valid([]byte(piece))
			if isJoinedJSON {
				piece = JSONForYAML(piece)
			}
			switch {
			case last != "" && (first || isJoinedJSON):
				last = endLine(last)
				piece = separator(piece) + piece
			case isJoinedJSON:
				// Up to 1.32, kubectl takes a stream that starts with { for JSON to its end.
				piece = separator(piece) + piece
			}
			_, _ = out.WriteString(last) // Flush reports the error.
			last = piece
			first = false
		}
	}
	_, _ = out.WriteString(last)
	if err := out.Flush(); err != nil {
		return Failure("stdout", "write", err)
	}
	return nil
}

// endLine adds a missing last newline. A block string at the very end would
// take it in, so there | becomes |-.
func endLine(text string) string {
	if strings.HasSuffix(text, "\n") {
		return text
	}
	if old, err := (Part{Text: text}).Open(); err == nil {
		if ended, err := (Part{Text: text + "\n"}).Open(); err == nil {
			if kept, err := ended.Rewrite(old.Root()); err == nil {
				return kept
			}
		}
	}
	return text + "\n"
}

// separator returns the marker that a file needs before it in a stream.
func separator(text string) string {
	switch line, _, _ := strings.Cut(text, "\n"); {
	case strings.HasPrefix(line, "%"):
		return "...\n"
	case strings.TrimSpace(line) == "---" || strings.HasPrefix(line, "--- "):
		return ""
	}
	return "---\n"
}
