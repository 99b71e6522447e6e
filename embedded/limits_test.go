package embedded_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// The values are null, which the writers refuse, so the limit must come before any writing.
func TestAnEditPastTheLimitIsRefusedAtOnce(t *testing.T) {
	children := make([]tree.Child, 1000)
	for i := range children {
		children[i] = tree.Child{Key: "k" + strconv.Itoa(i), Value: tree.NewNull()}
	}
	block := tree.NewMapping(children...)
	want := tree.NewMapping()
	for i := range 501 {
		want = want.Set("b"+strconv.Itoa(i), block)
	}
	for format, limit := range map[embedded.Format]string{"ini": "500,000", "toml": "500,000", "xml": "500,000", "nginx": "250,000"} {
		if _, err := embedded.Render(want, format); !strings.Contains(treetest.Unmasked(err), "limit of "+limit+" values") {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
