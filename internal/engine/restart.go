package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// patchedConfig is a ConfigMap or a Secret in which an entry with restart has found its place.
type patchedConfig struct {
	id kube.ID
	// names holds all its names. kustomize mends the references to a renamed resource only later.
	names  []string
	digest string
	// changedBy is the first entry with restart that changed its content, or nil.
	changedBy *entry
}

func (out *result) noteForRestart(r *resource) {
	if len(r.changedBy) > 0 && kube.PodTemplate(r.ID, r.Root) != nil {
		out.hasWorkload = true
	}
	if !r.isWatched || r.Root == nil || len(r.ID.Layout().Stores) == 0 || kube.GetsHash(r.original) {
		return
	}
	config := patchedConfig{id: r.ID, names: r.names(), digest: kube.ContentDigest(r.ID, r.Root)}
	first := slices.IndexFunc(r.changedBy, func(e *entry) bool { return e.Options.Restart })
	if first >= 0 && config.digest != kube.ContentDigest(r.ID, r.unpatched) {
		config.changedBy = r.changedBy[first]
	}
	out.configs = append(out.configs, config)
}

// restartWorkloads gives a checksum to each workload that uses a ConfigMap or a
// Secret which an entry with restart has changed. Their content is known only
// after the run, so the documents that may hold such a workload are patched anew.
func (r *run) restartWorkloads(results []result) problem.List {
	configs := map[kube.Reference][]patchedConfig{}
	var filter prefilter
	isNeeded := false
	for _, one := range results {
		for _, config := range one.configs {
			for _, name := range config.names {
				reference := kube.Reference{Kind: config.id.Kind, Name: name}
				configs[reference] = append(configs[reference], config)
				if config.changedBy != nil {
					filter.add(name, everything)
					isNeeded = true
				}
			}
		}
	}
	if !isNeeded {
		return nil
	}
	// The first pass has reported on these steps.
	quiet := &run{Engine: r.Engine, options: r.options, inputs: r.inputs, bindings: r.bindings, others: r.others}
	quiet.options.AfterStep = nil
	warnings := make([]problem.List, len(results))
	parallel.For(len(results), func(i int) {
		_, mentions := filter.needs(r.inputs[i])
		if !results[i].hasWorkload && (!mentions || !hasPods(r.inputs[i])) {
			return
		}
		results[i] = quiet.patchInput(i, everything, func(at position, node *tree.Node) *resource {
			patched, _ := quiet.patchResource(at, node)
			warnings[i] = append(warnings[i], annotate(patched, configs)...)
			return patched
		})
	})
	return slices.Concat(warnings...)
}

// hasPods reports whether an input may hold a pod template.
func hasPods(in input) bool {
	var filter prefilter
	filter.add("containers", everything)
	_, passes := filter.needs(in)
	return passes
}

// annotate gives a workload the checksum of the configs that it uses, if one of them has changed.
func annotate(workload *resource, configs map[kube.Reference][]patchedConfig) (warnings problem.List) {
	path := kube.PodTemplate(workload.ID, workload.Root)
	if path == nil || !workload.targetable {
		return nil
	}
	var digests []string
	var cause *entry
	for _, reference := range kube.References(workload.Root.Get(path...)) {
		candidates := configs[reference]
		used := slices.DeleteFunc(slices.Clone(candidates), func(c patchedConfig) bool { return !kube.SameNamespace(c.id, workload.ID) })
		for _, config := range used {
			digests = append(digests, config.digest)
			if cause == nil {
				cause = config.changedBy
			}
		}
		if len(used) == 0 {
			warnings = append(warnings, unsureNamespace(workload, candidates)...)
		}
	}
	if cause == nil {
		return warnings
	}
	slices.Sort(digests)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(digests), "\n")))
	workload.Root = setAt(workload.Root, append(path, "metadata", "annotations", kube.ChecksumAnnotation), tree.NewString(hex.EncodeToString(sum[:])))
	workload.changedBy = append(workload.changedBy, cause)
	return warnings
}

// unsureNamespace warns where only one of a workload and a config has a namespace.
// Whether they end up in the same one is decided when they are applied.
func unsureNamespace(workload *resource, configs []patchedConfig) problem.List {
	for _, config := range configs {
		if config.changedBy != nil && (config.id.Namespace == "" || workload.ID.Namespace == "") {
			err := problem.New("it is not restarted: it may use %s, but only one of the two has a namespace", config.id).
				Hint("give the other one its metadata.namespace in an entry")
			subject := workload.subject()
			return problem.List{subject.about(err).In(config.changedBy.Source)}
		}
	}
	return nil
}

// setAt sets the value that keys lead to, and makes the mappings on the way.
func setAt(node *tree.Node, keys []string, value *tree.Node) *tree.Node {
	if len(keys) == 0 {
		return value
	}
	return node.Set(keys[0], setAt(node.Get(keys[0]), keys[1:], value))
}
