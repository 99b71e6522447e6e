package export

import (
	"encoding/json"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// prove reads the text of a JSON 6902 patch, applies that and some last steps to before
// with the library that kustomize uses, and fails unless that gives after.
func prove(first string, last []step, before, after *tree.Node) error {
	// The libraries' messages are left out, since they may quote a Secret.
	failure := func() error {
		return problem.New("stock kustomize would not get Inlay's result from a patch of this change")
	}
	e := encoder{}
	var operations jsonpatch.Patch
	for _, text := range []string{first, patchText("", last)} {
		doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML, Manifest: true})
		if err != nil {
			return failure()
		}
		more, err := jsonpatch.DecodePatch(e.appendPatch(nil, doc.Root()))
		if err != nil {
			return failure()
		}
		operations = append(operations, more...)
	}
	got, err := operations.Apply(e.appendValue(nil, before))
	if err != nil {
		return failure()
	}
	// The texts differ only if the keys stand in another order.
	if want := e.appendValue(nil, after); string(got) != string(want) && !jsonpatch.Equal(got, want) {
		return failure()
	}
	return nil
}

// encoder writes JSON in which each string value is a short token, the same for
// equal strings. A patch never looks inside a string, and the library would scan
// a file of the resource a dozen times.
type encoder map[string]int

func (e encoder) appendPatch(out []byte, operations *tree.Node) []byte {
	return appendCollection(out, operations, func(out []byte, operation tree.Child) []byte {
		return appendCollection(out, operation.Value, func(out []byte, field tree.Child) []byte {
			if field.Key == "value" {
				return e.appendValue(out, field.Value)
			}
			return appendString(out, field.Value.Text())
		})
	})
}

// appendValue takes a tree whose scalars are spelled as in JSON.
func (e encoder) appendValue(out []byte, node *tree.Node) []byte {
	switch node.Kind() {
	case tree.Mapping, tree.List:
		return appendCollection(out, node, func(out []byte, child tree.Child) []byte { return e.appendValue(out, child.Value) })
	case tree.String:
		token, isKnown := e[node.Text()]
		if !isKnown {
			token = len(e)
			e[node.Text()] = token
		}
		return strconv.AppendQuote(out, strconv.Itoa(token))
	}
	return append(out, node.Text()...)
}

func appendCollection(out []byte, node *tree.Node, appendChild func([]byte, tree.Child) []byte) []byte {
	brackets := "[]"
	if node.Kind() == tree.Mapping {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range node.All() {
		if i > 0 {
			out = append(out, ',')
		}
		if node.Kind() == tree.Mapping {
			out = append(appendString(out, child.Key), ':')
		}
		out = appendChild(out, child)
	}
	return append(out, brackets[1])
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return append(out, quoted...)
}
