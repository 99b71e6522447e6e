package pin

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

const directiveKey = "$patch"

var lenient = engine.Options{Lenient: true, Count: true}

func asItIs(e config.Entry) []config.Entry { return []config.Entry{e} }

// mark adds the marks that strict asks for, and proves that the runs still do the same.
// An entry for which no mark does that gets strict: false, which always does.
func (p *pinner) mark() error {
	before, err := p.runAll(lenient, asItIs)
	if err != nil {
		return err
	}
	uses := usesOf(p.runs, before)
	if err := refuseDoubtful(uses); err != nil {
		return err
	}
	lines := make([][]string, len(uses))
	for i, one := range uses {
		lines[i] = addMarks(p.files.Entry(one.entry.At), one)
	}
	if !slices.ContainsFunc(lines, func(some []string) bool { return len(some) > 0 }) {
		return nil
	}
	after, err := p.rerun()
	if after == nil {
		return err
	}
	isRedone := false
	for i, marked := range usesOf(p.runs, after) {
		if len(lines[i]) > 0 && !doesTheSame(uses[i], marked) {
			lines[i] = turnStrictOff(p.files.Entry(marked.entry.At), uses[i])
			isRedone = true
		}
	}
	if isRedone {
		after, err = p.rerun()
	}
	if err != nil {
		return err
	}
	if !slices.EqualFunc(before, after, haveSameOutput) {
		return problem.New("with its marks the config would give another result").Hint("add them by hand, as the errors of inlay patch say")
	}
	p.Marks = slices.Concat(lines...)
	return nil
}

// refuseDoubtful leaves to a person the entries that could mean two things.
func refuseDoubtful(uses []*use) error {
	var problems problem.List
	for _, one := range uses {
		for _, mark := range marksOf(one) {
			if mark.IsDoubtful {
				problems = append(problems, mark.Allows.Hint("--mark cannot tell what is meant: to change the arguments of that block, use set; to add one, put $patch: add in it"))
			}
		}
	}
	return problems.Err()
}

// rerun gives the runs the entries as they are edited by now, and carries them out.
func (p *pinner) rerun() ([]*engine.Report, error) {
	entries, err := p.files.Entries()
	if err != nil {
		return nil, err
	}
	edited := map[config.Location]config.Entry{}
	for _, e := range entries {
		edited[e.At] = e
	}
	runs := make([]Run, len(p.runs))
	for i, run := range p.runs {
		runs[i].Input = run.Input
		for _, old := range run.Entries {
			e := edited[old.At]
			e.Params = old.Params
			runs[i].Entries = append(runs[i].Entries, e)
		}
	}
	p.runs = runs
	return p.runAll(lenient, asItIs)
}

// doesTheSame reports whether a marked entry needs no more marks, and has the places that it
// had. It can gain some, since create also makes keys in a target that was passed over.
func doesTheSame(before, marked *use) bool {
	return slices.EqualFunc(before.reports, marked.reports, func(a, b *engine.EntryReport) bool {
		return len(b.Marks) == 0 && len(b.Problems) == 0 && a.Count.Total() == b.Count.Total()
	})
}

func haveSameOutput(a, b *engine.Report) bool {
	return slices.EqualFunc(a.Files, b.Files, func(a, b manifest.Output) bool { return slices.Equal(a.Texts, b.Texts) })
}

func marksOf(u *use) []engine.Mark {
	var marks []engine.Mark
	for _, report := range u.reports {
		marks = append(marks, report.Marks...)
	}
	return marks
}

// addMarks adds the marks that an entry needs, and returns a line for each. One that
// finds no place in the patch as it is written is left out, which the next run shows.
func addMarks(entry *configfile.Entry, u *use) []string {
	var lines []string
	for _, mark := range marksOf(u) {
		name := "options." + mark.Option
		if mark.Option != "" {
			setOption(entry, mark.Option, "true")
		} else {
			name = directiveKey + ": " + mark.Directive
			_ = entry.EditDocuments("patch", func(i int, doc *tree.Node) *tree.Node { // A template need not be YAML.
				if i != mark.Part.Index {
					return doc
				}
				marked, _ := withDirective(doc, mark.Part.Path, mark.Directive)
				return marked
			})
		}
		if line := describe(name, mark.Allows); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func turnStrictOff(entry *configfile.Entry, u *use) []string {
	entry.Reset()
	setOption(entry, "strict", "false")
	return []string{describe("no mark fits this entry, so options.strict: false", marksOf(u)[0].Allows)}
}

func setOption(entry *configfile.Entry, name, value string) {
	options := entry.Node().Get("options").Set(name, tree.New(tree.Spec{Kind: tree.Bool, Text: value}))
	entry.SetNode(entry.Node().Set("options", options))
}

// describe says on one line what a mark allows.
func describe(mark string, sign *problem.Error) string {
	where := ""
	if resource := sign.Resource.String(); resource != "" {
		where = " in " + resource
	}
	if path := sign.Words(sign.Path); path != "" {
		where += " at " + path
	}
	return problem.Printable(sign.Source + ": " + mark + " allows this" + where + ": " + sign.Words(sign.Cause))
}

// withDirective puts a directive at a path in a patch, and reports whether there is one now.
// If the part there has no room for $patch: add, the nearest mapping above takes it.
func withDirective(node *tree.Node, path selector.Path, directive string) (*tree.Node, bool) {
	if len(path) > 0 {
		i := path[0].Index
		if !path[0].IsItem {
			i, _ = node.Find(path[0].Key)
		}
		if 0 <= i && i < node.Len() {
			if child, isMarked := withDirective(node.Child(i).Value, path[1:], directive); isMarked {
				return node.Replace(i, child), true
			}
		}
	}
	value := tree.NewString(directive)
	switch {
	case directive == "add" && node.Kind() == tree.Mapping && node.Get(directiveKey) == nil:
		return node.Set(directiveKey, value), true
	case directive == "replace" && node.Kind() == tree.List && len(path) == 0:
		item := tree.NewMapping().Set(directiveKey, value)
		if slices.ContainsFunc(node.Children(), func(old tree.Child) bool { return tree.Equal(old.Value, item) }) {
			return node, true
		}
		return node.Insert(node.Len(), tree.Child{Value: item}), true
	}
	return node, directive == "add" && node.Get(directiveKey).Text() == directive
}
