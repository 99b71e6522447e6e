package derive

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/delta"
)

// namesakes holds upstream's resources by their kind and name.
type namesakes map[[2]string][]*delta.Resource

func namesakesIn(upstream *delta.Side) namesakes {
	all := namesakes{}
	for _, r := range upstream.Resources {
		id := [2]string{r.ID.Kind, r.Name}
		all[id] = append(all[id], r)
	}
	return all
}

// target spells the shortest target that fits only this resource. A name with a
// generator's hash also fits without it, as kustomize hands it to a transformer.
func (n namesakes) target(r *delta.Resource) string {
	namespace := func(r *delta.Resource) string { return cmp.Or(r.ID.Namespace, "default") }
	group := func(r *delta.Resource) string {
		name, _ := r.ID.GroupVersion()
		return name
	}
	others := n[[2]string{r.ID.Kind, r.Name}]
	var fields []string
	if slices.ContainsFunc(others, func(other *delta.Resource) bool { return other != r && namespace(other) == namespace(r) }) {
		fields = append(fields, "group: "+inFlow(literally(group(r))))
	}
	name := literally(r.Name)
	if r.Name != r.ID.Name {
		name += "(" + delta.HashPattern + ")?"
	}
	fields = append(fields, "kind: "+inFlow(literally(r.ID.Kind)), "name: "+inFlow(name))
	if slices.ContainsFunc(others, func(other *delta.Resource) bool { return namespace(other) != namespace(r) }) {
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
