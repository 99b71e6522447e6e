package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// restartCauses are the first entries that have changed the files of a resource and ask for
// a restart: of all its users, or of those whose chart has promised one. Either may be nil.
type restartCauses struct{ all, promised *entry }

// noteRestart notes that the step has turned the resource's root into another, if it has changed a file.
func (s *step) noteRestart(before, after *tree.Node) {
	isChanged := func(store string) bool { return before.Get(store) != after.Get(store) }
	if !s.changed || s.run.options.NoRestart || !slices.ContainsFunc(stores, isChanged) {
		return
	}
	causes := &s.resource.restart
	if s.Options.Restart && causes.all == nil {
		causes.all = s.entry
	}
	if causes.promised == nil && (s.Options.Restart || s.Options.RestartIfPromised && s.mayBePromised()) {
		causes.promised = s.entry
	}
}

// mayBePromised reports whether any workload may have a checksum from its chart. Searching
// the input for one is quicker than hashing the files of many targets, but not those of one.
func (s *step) mayBePromised() bool { return s.hasOneName || s.run.hasChecksums() }

const checksumWord = "checksum"

func (r *run) searchChecksums() bool {
	return slices.ContainsFunc(r.inputs, func(in input) bool { return in.mayHold(checksumWord) })
}

// changedFiles is a ConfigMap or a Secret whose files have changed, so that its users may have to restart.
type changedFiles struct {
	kube.Object
	restartCauses
	at          position
	digest      string
	isImmutable bool
}

func (out *result) noteForRestart(r *resource) {
	if len(r.changedBy) > 0 && kube.PodTemplate(r.ID, r.Root) != nil {
		out.hasWorkload = true
	}
	if r.restart.promised == nil || r.Root == nil || len(r.ID.Layout().Stores) == 0 || kube.GetsHash(r.original) {
		return
	}
	if files := kube.Files(r.ID, r.Root); !maps.Equal(files, kube.Files(r.ID, r.unpatched)) {
		isImmutable := strings.EqualFold(r.Root.Get("immutable").Text(), "true")
		out.files = append(out.files, &changedFiles{r.object(), r.restart, r.at, kube.Digest(r.ID.Kind, files), isImmutable})
	}
}

// restarter gives a checksum to each workload that uses changed files.
type restarter struct {
	changed map[position]*changedFiles
	// objects holds all ConfigMaps and Secrets that go by the name of a changed one, changed or not.
	objects func() (*kube.Objects[position], error)
}

// restartWorkloads marks the workloads that must restart. The content of their files is
// known only after the run, so the documents that may hold one are patched anew.
func (r *run) restartWorkloads(results []*result) (warnings problem.List, err error) {
	s := restarter{changed: map[position]*changedFiles{}}
	var named prefilter
	marksAll := false
	for _, one := range results {
		for _, files := range one.files {
			s.changed[files.at] = files
			marksAll = marksAll || files.all != nil
			for _, name := range files.Names {
				named.add(name, everything)
			}
		}
	}
	if len(s.changed) == 0 {
		return nil, nil
	}
	s.objects = sync.OnceValues(func() (*kube.Objects[position], error) { return r.objectsNamed(&named, s.changed) })
	// If the first pass has searched for these very names, what it passed over has none of them.
	wasSearched := r.prefilter().hasWordsOf(&named)
	mayUse := func(i int) bool {
		in := r.inputs[i]
		if wasSearched && !results[i].isRead || !marksAll && !in.mayHold(checksumWord) {
			return false
		}
		_, mentions := named.needs(in)
		return mentions && in.mayHold("containers")
	}

	// The first pass has reported on these steps.
	quiet := r.again()
	quiet.replay = r.replay
	warned := make([]problem.List, len(results))
	failed := make([]problem.List, len(results))
	parallel.For(len(results), func(i int) {
		if !results[i].hasWorkload && !mayUse(i) {
			return
		}
		results[i] = quiet.patchInput(i, everything, func(at position, node *tree.Node) *resource {
			patched, _ := quiet.patchResource(at, node)
			more, err := s.annotate(patched)
			warned[i] = append(warned[i], more...)
			failed[i] = append(failed[i], problem.All(err)...)
			return patched
		})
	})
	return firstFew(slices.Concat(warned...)), firstFew(slices.Concat(failed...)).Err()
}

// firstFew returns the first few problems that differ.
func firstFew(all problem.List) problem.List {
	var few problem.List
	for _, one := range all {
		isSame := func(other *problem.Error) bool { return other.Error() == one.Error() }
		if len(few) < mostAlike && !slices.ContainsFunc(few, isSame) {
			few = append(few, one)
		}
	}
	return few
}

// objectsNamed indexes the changed objects, and the unchanged ones that a workload could mean instead.
func (r *run) objectsNamed(named *prefilter, changed map[position]*changedFiles) (*kube.Objects[position], error) {
	objects := &kube.Objects[position]{}
	for _, at := range slices.SortedFunc(maps.Keys(changed), position.compare) {
		objects.Add(changed[at].Object, at)
	}
	resources, err := r.replay.identities(func(i int) bool {
		_, mentions := named.needs(r.inputs[i])
		return mentions && (r.inputs[i].mayHold("ConfigMap") || r.inputs[i].mayHold("Secret"))
	})
	for _, one := range slices.Concat(resources...) {
		if changed[one.at] == nil && len(one.ID.Layout().Stores) > 0 {
			objects.Add(one.object(), one.at)
		}
	}
	return objects, err
}

// annotate gives a workload the checksum of the changed files that it uses.
func (s *restarter) annotate(workload *resource) (warnings problem.List, err error) {
	path := kube.PodTemplate(workload.ID, workload.Root)
	if path == nil || !workload.targetable {
		return nil, nil
	}
	template := workload.Root.Get(path...)
	objects, err := s.objects()
	if err != nil {
		return nil, err
	}
	user := workload.object()
	isPromised := kube.PromisesRestart(workload.unpatched.Get(path...))
	var digests []string
	var cause *entry
	for _, reference := range kube.References(template) {
		for _, at := range objects.MeantBy(user, reference) {
			files := s.changed[at]
			if files == nil || files.all == nil && !isPromised {
				continue
			}
			digests = append(digests, files.digest)
			if cause == nil {
				cause = files.promised
			}
			if files.isImmutable {
				warnings = append(warnings, files.immutableWarning())
			}
		}
	}
	if cause == nil {
		return nil, nil
	}
	root, err := kube.WithChecksum(workload.Root, path, checksum(kube.Checksum(template), digests))
	if err == nil && changesSOPS(workload.Root, root) {
		err = errSOPS()
	}
	if err != nil {
		subject := workload.subject()
		return nil, subject.about(within("restart", err)).In(cause.Source)
	}
	workload.Root = root
	workload.changedBy = append(workload.changedBy, cause)
	return warnings, nil
}

// checksum sums up the digests, and with them the checksum that an earlier config has
// left, if any. So an overlay never cancels the restart that its base has asked for.
func checksum(earlier string, digests []string) string {
	slices.Sort(digests)
	digests = slices.Compact(digests)
	if earlier != "" {
		digests = append(digests, earlier)
	}
	sum := sha256.Sum256([]byte(strings.Join(digests, "\n")))
	return hex.EncodeToString(sum[:])
}

func (f *changedFiles) immutableWarning() *problem.Error {
	err := problem.New("it is immutable, so a cluster that has it refuses the change, and its users restart with the old content").
		Hint("give it a new name, or delete it before you apply this")
	return problem.About(err, problem.Resource(f.ID), tree.Public).In(f.promised.Source)
}
