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
	for i := range 251 {
		want = want.Set("b"+strconv.Itoa(i), block)
	}
	for _, format := range []embedded.Format{"ini", "toml", "xml", "nginx"} {
		if _, err := embedded.Render(want, format); !strings.Contains(treetest.Unmasked(err), "limit of 250,000 values") {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
