package export

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// annotationLimit is what the annotations of one object may hold. A client-side apply copies the whole object into one.
const annotationLimit = 256 << 10

// sizeWarning warns if a resource that holds the value is too large for a client-side apply.
func sizeWarning(value *tree.Node) problem.List {
	size := jsonSize(value)
	if size <= annotationLimit {
		return nil
	}
	return problem.List{problem.New("a resource that holds these patches takes %d KiB, and a client-side apply refuses more than %d", size>>10, annotationLimit>>10).
		Hint("apply it server-side, or keep the patches in a kustomization.yaml")}
}

// jsonSize returns about how long the value is in JSON.
func jsonSize(value *tree.Node) int {
	text := value.Text()
	size := len(`""`) + len(text)
	for _, escaped := range []string{"\n", "\t", `"`, `\`} {
		size += strings.Count(text, escaped)
	}
	for _, escaped := range []string{"<", ">", "&"} {
		size += len("u003c") * strings.Count(text, escaped)
	}
	for _, child := range value.All() {
		size += len(child.Key) + len(`"":,`) + jsonSize(child.Value)
	}
	return size
}
