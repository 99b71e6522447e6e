package derive

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
)

// namesakes counts upstream's resources by their kind and name.
type namesakes map[kindAndName]*namesakeGroup

type kindAndName struct{ kind, name string }

type namesakeGroup struct {
	first       kube.ID
	inNamespace map[string]int
}

func namesakesIn(upstream *delta.Side) namesakes {
	all := namesakes{}
	for _, r := range upstream.Resources {
		if all.of(r) == nil {
			all[kindAndName{r.ID.Kind, r.Name}] = &namesakeGroup{first: r.ID, inNamespace: map[string]int{}}
		}
		all.of(r).inNamespace[namespaceOf(r)]++
	}
	return all
}

func (n namesakes) of(r *delta.Resource) *namesakeGroup { return n[kindAndName{r.ID.Kind, r.Name}] }

func namespaceOf(r *delta.Resource) string { return cmp.Or(r.ID.Namespace, "default") }

// target spells the shortest target that fits only this resource. A name with a
// generator's hash also fits without it, as kustomize hands it to a transformer.
func (n namesakes) target(r *delta.Resource) string {
	inNamespace := n.of(r).inNamespace
	var fields []string
	if inNamespace[namespaceOf(r)] > 1 {
		group, _ := r.ID.GroupVersion()
		fields = append(fields, "group: "+inFlow(literally(group)))
	}
	name := literally(r.Name)
	if r.Name != r.ID.Name {
		name += "(" + delta.HashPattern + ")?"
	}
	fields = append(fields, "kind: "+inFlow(literally(r.ID.Kind)), "name: "+inFlow(name))
	if len(inNamespace) > 1 {
		fields = append(fields, "namespace: "+inFlow(literally(namespaceOf(r))))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// literally returns the regular expression that fits only the text. An empty one would fit all.
func literally(text string) string { return cmp.Or(regexp.QuoteMeta(text), "^$") }

var plainWord = regexp.MustCompile(`^[A-Za-z][-\w.\\]*$`)

// inFlow spells a string for YAML's flow style.
func inFlow(text string) string {
	switch quoted := strconv.Quote(text); {
	case plainWord.MatchString(text) && !delta.QuotesMatter(text):
		return text
	case strings.ReplaceAll(quoted, `\\`, `\`) == `"`+text+`"`:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	default:
		return quoted
	}
}
