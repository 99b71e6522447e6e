package xml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Predict returns the marks that the reader will give a new attribute or element.
func (*Document) Predict(key string, value *tree.Node) (tree.Spec, bool) {
	isText := value.Kind() == tree.String && strings.TrimSpace(value.Text()) != ""
	switch {
	case key == textKey:
		return tree.Spec{}, false
	case strings.HasPrefix(key, "@"):
		return tree.Spec{}, isText
	case isText:
		return tree.Spec{Repeatable: true, TextKey: textKey}, true
	}
	return tree.Spec{Repeatable: true}, value.Kind() == tree.Mapping && value.Len() > 0
}
