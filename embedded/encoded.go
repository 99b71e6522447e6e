package embedded

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Encoded is base64 or a data URL that has been decoded, and decompressed if it
// held gzip. Its zero value encodes as plain base64 on one line.
type Encoded struct {
	raw, text string
	gzip      *gzip.Header
	// url is nil for plain base64.
	url *dataURL
}

// Decode reads base64, wrapped or not. The decoded text may have 16 MiB.
func Decode(raw string) (Encoded, error) {
	data, err := base64.StdEncoding.DecodeString(raw)
	if err != nil {
		return Encoded{}, problem.New("the value is not valid base64").WithClass(problem.Syntax)
	}
	return Encoded{raw: raw}.holding(data)
}

// holding returns e with the decoded bytes as its text.
func (e Encoded) holding(data []byte) (Encoded, error) {
	if bytes.HasPrefix(data, []byte{0x1F, 0x8B, 0x08}) {
		unzip, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			header := unzip.Header
			e.gzip = &header
			data, err = io.ReadAll(io.LimitReader(unzip, problem.MaxString+1))
		}
		if err != nil {
			return Encoded{}, problem.New("the value starts like gzip, but is damaged or cut short").WithClass(problem.Syntax)
		}
	}
	if len(data) > problem.MaxString {
		return Encoded{}, problem.TooLarge("the decoded string")
	}
	e.text = string(data)
	return e, nil
}

// Text returns the decoded bytes, which need not be text.
func (e Encoded) Text() string { return e.text }

// Gzip reports whether the bytes were compressed.
func (e Encoded) Gzip() bool { return e.gzip != nil }

// Encode returns text encoded as the old value was: compressed under the same
// header, wrapped at the same width, and in a URL of the same kind. It gives the
// same result on every run.
func (e Encoded) Encode(text string) string {
	if text == e.text {
		return e.raw
	}
	data := []byte(text)
	if e.gzip != nil {
		var zipped bytes.Buffer
		zip := gzip.NewWriter(&zipped)
		zip.Header = *e.gzip
		// The header was read as valid, and a buffer takes all writes.
		_, _ = zip.Write(data)
		_ = zip.Close()
		data = zipped.Bytes()
	}
	if e.url != nil {
		return e.url.encode(data)
	}
	return wrapLike(e.raw, base64.StdEncoding.EncodeToString(data))
}

// wrapLike breaks base64 into lines as wide as those of old, and ends it as old ends.
func wrapLike(old, encoded string) string {
	lines := strings.TrimRight(old, "\r\n")
	var out strings.Builder
	if width := splice.LineEnd(lines, 0); 0 < width && width < len(lines) {
		for ; len(encoded) > width; encoded = encoded[width:] {
			out.WriteString(encoded[:width] + splice.Newline(lines, 0))
		}
	}
	return out.String() + encoded + old[len(lines):]
}
