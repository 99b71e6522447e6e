package embedded_test

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func TestDataURLsAreEncodedAsTheyWere(t *testing.T) {
	for _, c := range []struct{ url, text, edited, want string }{
		{"data:,", "", "a b\n", "data:,a%20b%0A"},
		{"DATA:text/plain,a/b+c%2c", "a/b+c,", "a/b+c,/:", "DATA:text/plain,a/b+c%2c/%3A"},
		{"data:;base64,YQ==\n", "a", "ab", "data:;base64,YWI=\n"},
		{"data:text/plain; charset=utf-8;base64,YQ", "a", "abc", "data:text/plain; charset=utf-8;base64,YWJj"},
		{"data:;base64,YQ%3D%3D", "a", "b", "data:;base64,Yg%3D%3D"},
		{"data:;base64,YQ", "a", "ab", "data:;base64,YWI"},
		{"data:;name=notbase64,YQ", "YQ", "b", "data:;name=notbase64,b"},
	} {
		encoded, err := embedded.DecodeURL(c.url)
		if !embedded.IsDataURL(c.url) || err != nil || encoded.Text() != c.text {
			t.Fatalf("%q reads as %q, %v", c.url, encoded.Text(), err)
		}
		if same, got := encoded.Encode(c.text), encoded.Encode(c.edited); same != c.url || got != c.want {
			t.Errorf("%q became %q and %q, want %q", c.url, same, got, c.want)
		}
	}
}

func TestDataURLsNameTheirFaults(t *testing.T) {
	for text, want := range map[string]string{
		"data: a,b":       "the value is not a data URL",
		"data:,100%":      "the data URL has a % without two hexadecimal digits after it",
		"data:;base64,a!": "the data URL says base64, and its data is not valid base64",
	} {
		if _, err := embedded.DecodeURL(text); treetest.Unmasked(err) != want {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestADataURLKeepsItsGzip(t *testing.T) {
	const head, emptyGzip = "data:;base64,", "H4sIAAAAAAAA/wMAAAAAAAAAAAA="
	encoded, err := embedded.DecodeURL(head + emptyGzip)
	if err != nil {
		t.Fatal(err)
	}
	again, err := embedded.Decode(strings.TrimPrefix(encoded.Encode("a: 1\n"), head))
	if err != nil || !again.Gzip() || again.Text() != "a: 1\n" {
		t.Errorf("got %q, %v", again.Text(), err)
	}
}

func TestURLParsersReadDataURLs(t *testing.T) {
	for _, value := range awkwardValues(envFile) {
		for _, old := range []string{"data:,a=/b%0A", "data:;base64,YQ=="} {
			encoded, _ := embedded.DecodeURL(old)
			parsed, err := url.Parse(encoded.Encode(value))
			if err != nil {
				t.Fatal(err)
			}
			head, body, _ := strings.Cut(parsed.Opaque, ",")
			got, err := url.PathUnescape(body)
			if head != "" {
				var data []byte
				data, err = base64.StdEncoding.DecodeString(got)
				got = string(data)
			}
			if err != nil || got != value {
				t.Errorf("%q reads back as %q, %v", value, got, err)
			}
		}
	}
}
