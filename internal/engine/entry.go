package engine

import (
	"cmp"
	"regexp"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/template"
)

// entry is a compiled entry of the config, or one document of a patch that has no target.
type entry struct {
	config.Entry
	// index is its place among Engine.entries, and config that among Engine.configs.
	index, config int
	// matcher is nil if the target calls lookup, and so is rendered in each run.
	matcher *kube.Matcher
	// hasOneName means that the target fits only one name.
	hasOneName bool
	// ownID is the resource that a patch without a target names itself, and else nil.
	ownID *kube.ID
	// Either the task is the same for all targets, or templates make it for each.
	task      *task
	templates templates
	lookups   []template.Lookup
	reach     reach
}

func compile(e entry) ([]entry, error) {
	var err error
	switch {
	case e.Template && e.Target == nil:
		return nil, problem.New("an entry with template: true needs a target")
	case e.Template:
		err = e.compileTemplates()
	case e.Target == nil:
		return e.splitByName()
	default:
		if e.matcher, err = kube.Compile(*e.Target); err == nil {
			err = e.compileTask()
		}
	}
	if err != nil {
		return nil, err
	}
	return []entry{e}, nil
}

func (e *entry) compileTask() error {
	t, err := newTask(source{Entry: e.Entry})
	if err == nil {
		e.setTask(t)
	}
	return err
}

func (e *entry) setTask(t *task) {
	e.task = t
	// After a change of name or kind, other entries may match than the prefilter has seen.
	if e.Options.AllowNameChange || e.Options.AllowKindChange {
		return
	}
	e.reach = t.reach()
}

// splitByName makes an entry of each document of a patch that has no target.
func (e *entry) splitByName() ([]entry, error) {
	needsTarget := problem.New("the entry needs a target").
		Hint("only a strategic patch of a whole resource can do without, by giving its own kind and metadata.name")
	if e.Action != config.Patch || e.Into != "" {
		return nil, needsTarget
	}
	whole, err := newTask(source{Entry: e.Entry})
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, part := range whole.action.(*patchAction).split() {
		id, _ := kube.Identify(part.bodies[0].tree)
		if part.bodies[0].kind != config.Strategic || id.Kind == "" || id.Name == "" {
			return nil, needsTarget
		}
		one := *e
		one.ownID = &id
		one.setTask(&task{action: part, expect: whole.expect})
		target := kube.Target{Kind: regexp.QuoteMeta(id.Kind), Name: regexp.QuoteMeta(id.Name), Namespace: regexp.QuoteMeta(id.Namespace)}
		if one.matcher, err = kube.Compile(target); err != nil {
			return nil, err
		}
		entries = append(entries, one)
	}
	return entries, nil
}

func (e *entry) literalTarget() literalTarget {
	var target literalTarget
	if e.matcher != nil {
		target.name, _ = e.matcher.LiteralName()
		target.namespace, _ = e.matcher.LiteralNamespace()
	}
	return target
}

func (e *entry) infersKeys() bool { return e.Options.InferKeys && e.Action == config.Patch }

// idempotenceHint says how an entry that changes its own result could stop doing so.
func (e *entry) idempotenceHint() problem.Text {
	if e.Action == config.Replace {
		return problem.Fixed("make what it looks for unable to match what it writes")
	}
	return problem.Fixed("to add an item only once, use a strategic patch with mergeKeys")
}

// needs returns a text that the source of each of the entry's targets holds, or "".
func (e *entry) needs() string {
	if e.matcher == nil {
		return ""
	}
	return e.matcher.Needs()
}

// wantedTexts has a text for each resource that the entry may read other than as
// a target. The resource's source holds that text, which may be empty.
func (e *entry) wantedTexts() []string {
	var texts []string
	for _, lookup := range e.lookups {
		_, name := splitName(lookup.Name)
		texts = append(texts, cmp.Or(name, lookup.Kind))
	}
	if e.ownID != nil {
		texts = append(texts, e.ownID.Name)
	}
	if e.infersKeys() {
		texts = append(texts, definitionKind)
	}
	return texts
}
