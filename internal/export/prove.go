package export

import (
	"strconv"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// prover applies patches with the library that kustomize uses. It is safe for concurrent use.
type prover struct {
	// proven holds each trial that has passed. Resources that differ only in their strings share one.
	proven sync.Map
}

// trial is a patch, a resource, and what the one must make of the other, all in JSON.
type trial struct{ patch, before, after string }

// prove fails unless the guards hold in before, and the edits turn that into after.
func (p *prover) prove(guards guards, edits []step, before, after *tree.Node) error {
	e := encoder{}
	t := trial{string(e.patch(append(guards.tests(), edits...))), string(e.appendValue(nil, before)), string(e.appendValue(nil, after))}
	if _, isProven := p.proven.Load(t); !isProven && !t.passes() {
		return problem.New("stock kustomize would not get Inlay's result from a patch of this change")
	}
	p.proven.Store(t, true)
	return nil
}

// passes drops the library's errors, since they may quote a Secret.
func (t trial) passes() bool {
	operations, err := jsonpatch.DecodePatch([]byte(t.patch))
	if err != nil {
		return false
	}
	got, err := operations.Apply([]byte(t.before))
	// The texts differ only if the keys stand in another order.
	return err == nil && (string(got) == t.after || jsonpatch.Equal(got, []byte(t.after)))
}

// encoder writes JSON in which each string value is a short token, the same for
// equal strings. A patch never looks inside a string, and the library would scan
// a file of the resource a dozen times.
type encoder map[string]int

func (e encoder) patch(steps []step) []byte {
	out := []byte("[")
	for i, s := range steps {
		if i > 0 {
			out = append(out, ',')
		}
		out = gjson.AppendJSONString(append(out, `{"op":"`+s.op+`","path":`...), s.path)
		if s.value != nil {
			out = e.appendValue(append(out, `,"value":`...), s.value)
		}
		out = append(out, '}')
	}
	return append(out, ']')
}

// appendValue takes a tree whose scalars are spelled as in JSON.
func (e encoder) appendValue(out []byte, node *tree.Node) []byte {
	switch node.Kind() {
	case tree.Mapping:
		return append(e.appendChildren(append(out, '{'), node), '}')
	case tree.List:
		return append(e.appendChildren(append(out, '['), node), ']')
	case tree.String:
		token, isKnown := e[node.Text()]
		if !isKnown {
			token = len(e)
			e[node.Text()] = token
		}
		return gjson.AppendJSONString(out, strconv.Itoa(token))
	}
	return append(out, node.Text()...)
}

func (e encoder) appendChildren(out []byte, node *tree.Node) []byte {
	for i, child := range node.All() {
		if i > 0 {
			out = append(out, ',')
		}
		if node.Kind() == tree.Mapping {
			out = append(gjson.AppendJSONString(out, child.Key), ':')
		}
		out = e.appendValue(out, child.Value)
	}
	return out
}
