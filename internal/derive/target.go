package derive

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/pairing"
)

// namesakes holds upstream's resources by their kind and name.
type namesakes map[[2]string][]*pairing.Resource

func namesakesIn(upstream *pairing.Side) namesakes {
	all := namesakes{}
	for _, r := range upstream.Resources {
		id := [2]string{r.ID.Kind, r.Name}
		all[id] = append(all[id], r)
	}
	return all
}

// target spells the shortest target that fits only this resource. A name with a
// generator's hash also fits without it, as kustomize hands it to a transformer.
func (n namesakes) target(r *pairing.Resource) string {
	namespace := func(r *pairing.Resource) string { return cmp.Or(r.ID.Namespace, "default") }
	group := func(r *pairing.Resource) string {
		name, _ := r.ID.GroupVersion()
		return name
	}
	others := n[[2]string{r.ID.Kind, r.Name}]
	var fields []string
	if slices.ContainsFunc(others, func(other *pairing.Resource) bool { return other != r && namespace(other) == namespace(r) }) {
		fields = append(fields, "group: "+inFlow(literally(group(r))))
	}
	name := literally(r.Name)
	if r.Name != r.ID.Name {
		name += "(" + pairing.HashPattern + ")?"
	}
	fields = append(fields, "kind: "+inFlow(literally(r.ID.Kind)), "name: "+inFlow(name))
	if slices.ContainsFunc(others, func(other *pairing.Resource) bool { return namespace(other) != namespace(r) }) {
		fields = append(fields, "namespace: "+inFlow(literally(namespace(r))))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// literally returns the regular expression that fits only the text. An empty one would fit all.
func literally(text string) string { return cmp.Or(regexp.QuoteMeta(text), "^$") }

var plainWord = regexp.MustCompile(`^[A-Za-z][-\w.\\]*$`)

// inFlow spells a string for YAML's flow style.
func inFlow(text string) string {
	switch quoted := strconv.Quote(text); {
	case plainWord.MatchString(text) && !needsQuotes(text):
		return text
	case strings.ReplaceAll(quoted, `\\`, `\`) == `"`+text+`"`:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	default:
		return quoted
	}
}
