package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/template"
)

// Reach is an entry's target, as it must be known before resources can be fetched.
type Reach struct {
	Target
	// APIVersion is that of a patch which names its resource itself.
	APIVersion string
	// Secret means that the target may hold what lookup read from a Secret.
	Secret bool
}

// Reaches is Targets with the dynamic ones rendered too, through options.Find.
func (e *Engine) Reaches(options Options) ([]Reach, error) {
	var reaches []Reach
	var problems problem.List
	for i, target := range e.Targets() {
		one, reach := e.entries[i], Reach{Target: target}
		if one.named {
			id, _ := kube.Identify(one.action.bodies[0].tree)
			reach.APIVersion = id.APIVersion
		}
		if target.Dynamic {
			o := e.newOrdered(nil, options)
			matcher, err := one.renderTarget(template.Sources{Lookup: o.lookup})
			if reach.Secret = o.secret; err != nil {
				failure := problem.About(err, problem.Resource{}, problem.SecretIf(o.secret)).In(one.Source)
				problems = append(problems, failure)
				continue
			}
			reach.Target.Target = matcher.Target
		}
		reaches = append(reaches, reach)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return reaches, nil
}

// current returns what Find found, as the entries so far have left it if it is in the input too.
func (o *ordered) current(found []*tree.Node) []*resource {
	resources := o.newOrdered(found, Options{}).resources
	for i, r := range resources {
		if at := slices.IndexFunc(o.resources, func(in *resource) bool { return in.ID == r.ID }); at >= 0 {
			resources[i] = o.resources[at]
		}
	}
	return resources
}

// First returns an engine of only the first entries.
func (e *Engine) First(count int) *Engine {
	other := *e
	other.entries = e.entries[:count]
	return &other
}
