package manifest

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/internal/lazy"
)

// jsonSpelling matches an escape of JSON, or a character that YAML refuses or folds.
var jsonSpelling = lazy.Regexp(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u[dD][89a-fA-F]..|\\.|[\x7F-\x{9F}\x{2028}\x{2029}\x{FEFF}\x{FFFE}\x{FFFF}]`)

// JSONForYAML returns JSON spelled so that a reader of YAML 1.1 gets the same data.
// kubectl and Argo CD use such a reader after a ---. It lacks the escape \/ and
// surrogate pairs. A text that is not JSON is returned as it is.
func JSONForYAML(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	return jsonSpelling().ReplaceAllStringFunc(text, func(spelling string) string {
		if spelling[0] != '\\' {
			character, _ := utf8.DecodeRuneInString(spelling)
			return fmt.Sprintf(`\u%04x`, character)
		}
		if len(spelling) == 2 && spelling != `\/` {
			return spelling
		}
		var plain string
		_ = json.Unmarshal([]byte(`"`+spelling+`"`), &plain) // It is part of a valid string.
		return plain
	})
}
