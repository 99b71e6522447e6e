package embedded

import (
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// dataURL is a URL of RFC 2397, cut into its parts.
type dataURL struct {
	// head runs up to and including the comma.
	head string
	// body is the data as it is written.
	body string
	// tail is the line break after the URL, as a YAML block scalar leaves one.
	tail     string
	isBase64 bool
	// isUnpadded means that the base64 lacks the = that its length asks for.
	isUnpadded bool
}

// dataURLHead allows no blank after the colon, so YAML with a key named data is no URL.
var dataURLHead = lazy.Regexp(`^(?i:data):([-+.\w]+/[-+.\w]+)?(; ?[-+.\w]+(=("[^"\n]*"|[^\s;,"]*))?)*,`)

// IsDataURL reports whether a text starts as a data: URL does.
func IsDataURL(text string) bool {
	const scheme = "data:"
	return len(text) > len(scheme) && strings.EqualFold(text[:len(scheme)], scheme) && dataURLHead().MatchString(text)
}

// DecodeURL reads a data: URL, whose data is in base64 or percent-encoded.
func DecodeURL(raw string) (Encoded, error) {
	head := dataURLHead().FindString(raw)
	if head == "" {
		return Encoded{}, problem.New("the value is not a data URL").WithClass(problem.Syntax)
	}
	u := &dataURL{head: head, body: strings.TrimRight(raw[len(head):], "\r\n")}
	u.tail = raw[len(head)+len(u.body):]
	u.isBase64 = strings.HasSuffix(strings.ReplaceAll(strings.ToLower(head), " ", ""), ";base64,")
	unescaped, err := url.PathUnescape(u.body)
	if err != nil {
		return Encoded{}, problem.New("the data URL has a %% without two hexadecimal digits after it").WithClass(problem.Syntax)
	}
	data := []byte(unescaped)
	if u.isBase64 {
		digits := strings.TrimRight(strings.ReplaceAll(unescaped, " ", ""), "=\r\n")
		u.isUnpadded = !strings.Contains(unescaped, "=") && len(strings.Join(strings.Fields(digits), ""))%4 != 0
		if data, err = base64.RawStdEncoding.DecodeString(digits); err != nil {
			return Encoded{}, problem.New("the data URL says base64, and its data is not valid base64").WithClass(problem.Syntax)
		}
	}
	return Encoded{raw: raw, url: u}.holding(data)
}

func (u *dataURL) encode(data []byte) string {
	if !u.isBase64 {
		return u.head + escapeLike(u.body, data) + u.tail
	}
	digits := base64.StdEncoding.EncodeToString(data)
	if u.isUnpadded {
		digits = strings.TrimRight(digits, "=")
	}
	if strings.Contains(u.body, "%") {
		digits = url.QueryEscape(digits)
	}
	return u.head + wrapLike(u.body, digits) + u.tail
}

// escapeLike percent-encodes data. Encoders differ in what they escape, so each
// byte is spelled as old spells it. One that old lacks is escaped unless no
// encoder would do so.
func escapeLike(old string, data []byte) string {
	var spellings [256]string
	for old != "" {
		b, length := old[0], 1
		if b == '%' {
			value, _ := strconv.ParseUint(old[1:3], 16, 8) // DecodeURL has checked the digits.
			b, length = byte(value), 3
		}
		// If old has a byte both ways, the escape is the one that is always right.
		if length > len(spellings[b]) {
			spellings[b] = old[:length]
		}
		old = old[length:]
	}
	var out strings.Builder
	for _, b := range data {
		if spellings[b] == "" {
			spellings[b] = strings.ReplaceAll(url.QueryEscape(string([]byte{b})), "+", "%20")
		}
		out.WriteString(spellings[b])
	}
	return out.String()
}
