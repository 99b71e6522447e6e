package directive

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var rounds = flag.Int("rounds", 300, "how many random documents of each dialect to edit")

// freshName is a name that no test's text has.
const freshName = "inlaid_here"

// leaf is a directive, and the path to it.
type leaf struct {
	*statement
	// block leads to the block around it.
	block, path []string
}

// leaves lists the directives that a path of [put] can reach.
func leaves(dialect *Dialect, block *statement, path []string) []leaf {
	var all []leaf
	for i, s := range block.body.statements {
		below := append(slices.Clone(path), s.name)
		if members := block.body.members[dialect.key(s.name)]; len(members) > 1 || s.node.Repeatable() {
			below = append(below, strconv.Itoa(slices.Index(members, i)))
		}
		if _, err := strconv.Atoi(s.name); err == nil || s.name == argumentsKey {
			continue
		}
		if s.body == nil {
			all = append(all, leaf{s, path, below})
		} else {
			all = append(all, leaves(dialect, s, below)...)
		}
	}
	return all
}

// laws checks one text that has been read.
type laws struct {
	*testing.T
	text string
	doc  *Document
	// random counts the random edits that were written and refused.
	random *tally
}

type tally struct{ written, refused int }

// refusals are phrases from all the causes for which the writer may refuse an edit, besides a dialect's limits.
var refusals = []string{
	"would not stay in its place", "cannot hold", "cannot be a", "cannot be null", "cannot have the tag", "cannot start or end with white space",
	"one value would replace them all", "only a block has arguments", "would lose its value", "cannot be removed without",
	"outside a section", "starts a section", "has no such section", "section has no arguments", "with the Lua code", "take the comment on this line",
	"only the last line", "is not plain JSON", "are the same name", "is there more than once", "which it needs", "RewriteRule",
}

func isDeclared(err error) bool {
	cause := problem.From(err).Cause.Words(tree.Public)
	for dialect := range editCases {
		if slices.ContainsFunc(dialect.limits, func(l limit) bool { return strings.HasSuffix(cause, l.cause) }) {
			return true
		}
	}
	return slices.ContainsFunc(refusals, func(phrase string) bool { return strings.Contains(cause, phrase) })
}

// wantedLines spells each statement of a tree, in no order. It knows nothing of the writer's plan.
func wantedLines(d *Dialect, block *tree.Node, above string) []string {
	var all []string
	for _, name := range block.All() {
		for _, value := range lines.Items(name.Value) {
			l := lineOf("", d.key(name.Key), value)
			if name.Key != argumentsKey {
				all = append(all, above+l.text())
				all = append(all, wantedLines(d, value, above+l.text())...)
			}
		}
	}
	slices.Sort(all)
	return all
}

// mustWrite returns the result of an edit that cannot be refused.
func (l laws) mustWrite(what string, want *tree.Node) laws {
	l.Helper()
	text, err := rewrite(l.text, l.doc, want)
	if err != nil {
		l.Fatalf("%s in %q: %s", what, l.text, treetest.Unmasked(err))
	}
	doc, _ := Read(text, l.doc.dialect)
	if d := doc.dialect; !d.arrays && !slices.Equal(wantedLines(d, doc.Root(), ""), wantedLines(d, want.AsText(), "")) {
		l.Fatalf("%s in %q gives other statements: %q", what, l.text, text)
	}
	return laws{l.T, text, doc, l.random}
}

// mayWrite returns the result of an edit, or false for a declared refusal.
func (l laws) mayWrite(want *tree.Node) (string, bool) {
	l.Helper()
	if _, err := l.doc.Edits(want); err != nil && isDeclared(err) {
		l.random.refused++
		return "", false
	}
	l.random.written++
	return l.mustWrite("writing "+treetest.JSON(want), want).text, true
}

// replace: a word takes the place of a value and of nothing else, and undoing that gives the same bytes.
func (l laws) replace(at leaf) {
	members := at.parent.body.members[l.doc.dialect.key(at.name)]
	isOverridden := l.doc.dialect.countsOnce(at.name) && at.parent.body.statements[members[len(members)-1]] != at.statement
	if l.doc.dialect.holdsCode(at.name) || isOverridden {
		return
	}
	changed := l.mustWrite("replacing "+at.name, put(l.doc.Root(), at.path, tree.NewString("swept"), false))
	gone, come := treetest.Difference(l.text, changed.text)
	if len(gone) > at.valueEnd-at.valueStart || !treetest.IsWithin(strings.Trim(come, " \t'"), "swept") {
		l.Fatalf("replacing %s in %q turned %q into %q", at.name, l.text, gone, come)
	}
	// A new value is spelled afresh, so it has none of PostgreSQL's needless escapes.
	raw := l.doc.layout.Text[at.valueStart:at.valueEnd]
	isRespelled := l.doc.dialect == PostgreSQL && raw != pgSpell(at.value, raw[0] == '\'')
	gainsBlank := l.doc.dialect == Fluentd && l.doc.layout.Text[at.valueEnd] == '#'
	undone, ok := changed.mayWrite(put(changed.doc.Root(), at.path, tree.NewString(at.value), false))
	if ok && at.value != "" && at.nameEnd < at.valueStart && !isRespelled && !gainsBlank && undone != l.text {
		l.Fatalf("undoing a replacement turned %q into %q", l.text, undone)
	}
}

// add: a sibling only adds bytes, and removing it only takes some away.
func (l laws) add(at leaf) {
	parent := at.block
	if len(parent) == 0 && l.doc.dialect.needsSection != nil {
		return
	}
	path := append(slices.Clone(parent), freshName)
	added := l.mustWrite("adding beside "+at.name, put(l.doc.Root(), path, tree.NewString("swept"), false))
	withoutBlanks := strings.NewReplacer(" ", "", "\t", "").Replace
	if !treetest.IsWithin(withoutBlanks(l.text), added.text) {
		l.Fatalf("adding to %q lost text: %q", l.text, added.text)
	}
	undone := added.mustWrite("undoing", put(added.doc.Root(), path, nil, false))
	siblings := at.parent.body.statements
	last := siblings[len(siblings)-1]
	// The new name comes to own comments that no statement owned.
	ownsComments := strings.Contains(l.text, "#") && (len(parent) == 0 || last.within != nil || !last.row.Starts)
	// In the middle of a line, a Corefile needs a line break.
	needsBreak := l.doc.dialect == Corefile && !last.row.Ends
	if !ownsComments && !needsBreak && undone.text != l.text {
		l.Fatalf("adding and removing turned %q into %q", l.text, undone.text)
	}
}

// remove: only bytes go.
func (l laws) remove(at leaf) {
	if guards := l.doc.dialect.guards; at.isPinned || guards != nil && strings.EqualFold(at.name, guards.guarded) {
		return
	}
	removed := l.mustWrite("removing "+at.name, put(l.doc.Root(), at.path, nil, false))
	if !treetest.IsWithin(strings.TrimPrefix(removed.text, splice.BOM), l.text) {
		l.Fatalf("removing %s from %q added text: %q", at.name, l.text, removed.text)
	}
}

// hostile holds what ends a place in some dialect.
var hostile = []string{
	";", "{", "}", " {", " }", "#", " # ", `"`, "'", `\`, "\n", "\r", " ", "\t", "<", ">", "</", "[", "]", "@", ",", "$", "${", "{{", "}}",
	"#{", "=", ".", "\u00A0", "\uFEFF", "global", "backend", ".if", "@SET", "a_by_lua_block", "{ a }", `"a b"`, "[1]", "al", "bo",
}

// orderedNames have a place of their own in some dialect.
var orderedNames = []string{"backend", "defaults", "acl", "allow", "deny", "log_format", "load_module", "filter", "match", "RewriteCond", "RewriteRule"}

func hostileText(g treetest.Generator) string {
	if !g.OneIn(3) {
		return g.Word()
	}
	var text strings.Builder
	for range g.IntN(4) {
		text.WriteString(treetest.Pick(g, hostile...))
	}
	return text.String()
}

// shaped returns a value, a list or a block, mostly of the shape that the dialects have.
func shaped(g treetest.Generator, depth int) *tree.Node {
	switch n := g.IntN(6); {
	case depth > 0 && n < 2:
		block := tree.NewMapping()
		for range g.IntN(3) {
			block = block.Set(treetest.Pick(g, argumentsKey, hostileText(g), hostileText(g)), shaped(g, depth-1))
		}
		return block
	case depth > 0 && n == 2:
		return tree.NewList([]*tree.Node{shaped(g, depth-1), shaped(g, depth-1)}[:g.IntN(3)]...)
	}
	return tree.NewString(hostileText(g))
}

// disturb changes one random place in a block. Other is a node to move or copy there.
func disturb(g treetest.Generator, block, other *tree.Node) *tree.Node {
	value := treetest.Pick(g, shaped(g, 2), shaped(g, 0), other)
	if block.Len() == 0 || g.OneIn(5) {
		return block.Set(treetest.Pick(g, hostileText(g), hostileText(g), treetest.Pick(g, orderedNames...), argumentsKey), value)
	}
	at := g.IntN(block.Len())
	list := block.Child(at).Value.AsList()
	if list.Kind() != tree.List || list.Len() == 0 || g.OneIn(8) {
		return block.Set(block.Child(at).Key, treetest.Pick(g, value, nil))
	}
	i := g.IntN(list.Len())
	old := list.Child(i).Value
	switch n := g.IntN(8); {
	case n == 0:
		list = list.Remove(i)
	case n == 1:
		list = list.Insert(g.IntN(list.Len()+1), tree.Child{Value: value})
	case n == 2:
		list = list.Remove(i).Insert(g.IntN(list.Len()), tree.Child{Value: old})
	case n > 3 && old.Kind() == tree.Mapping:
		list = list.Replace(i, disturb(g, old, other))
	default:
		list = list.Replace(i, value)
	}
	return block.Replace(at, list)
}

// checkLaws edits a text in random ways. It reports whether the text could be read.
func checkLaws(t *testing.T, dialect *Dialect, text string, seed uint64, random *tally) bool {
	t.Helper()
	doc, err := Read(text, dialect)
	if err != nil {
		if class := problem.From(err).Class; class != problem.Syntax && class != problem.Limit {
			t.Fatalf("%q: %v", text, err)
		}
		return false
	}
	g := treetest.New(seed)
	l := laws{t, text, doc, random}
	// Rewrite would not ask the writer about equal data.
	edits, err := doc.Edits(treetest.Clone(doc.Root()))
	if restated, _ := splice.Apply(text, edits); err != nil || restated != text {
		t.Fatalf("restating %q gives %q, %v", text, restated, err)
	}
	if all := leaves(dialect, doc.root, nil); len(all) > 0 && !strings.Contains(text, freshName) {
		l.replace(treetest.Pick(g, all...))
		l.add(treetest.Pick(g, all...))
		l.remove(treetest.Pick(g, all...))
	}
	for range 4 {
		want := doc.Root()
		for range 1 + g.IntN(3) {
			other := doc.Root()
			for other.Len() > 0 && (other == doc.Root() || g.OneIn(2)) {
				other = other.Child(g.IntN(other.Len())).Value
			}
			want = disturb(g, want, other)
		}
		l.mayWrite(want)
	}
	l.mayWrite(g.Edit(doc.Root()))
	return true
}

// TestLaws edits the tables' texts, and texts that are made of their lines and damaged at random.
func TestLaws(t *testing.T) {
	for dialect, cases := range editCases {
		t.Run(dialect.name, func(t *testing.T) {
			var texts []string
			for _, c := range slices.Concat(cases, factCases[dialect]) {
				if _, err := Read(c.text, dialect); err == nil && c.text != "" {
					texts = append(texts, c.text)
				}
			}
			read := 0
			var random tally
			for seed := range uint64(*rounds) {
				g := treetest.New(seed)
				all := slices.Collect(strings.Lines(treetest.Pick(g, texts...) + treetest.Pick(g, texts...)))
				for range g.IntN(3) {
					other := slices.Collect(strings.Lines(treetest.Pick(g, texts...)))
					extra := treetest.Pick(g, "\n", "# c\n", "      # d\n", treetest.Pick(g, other...), hostileText(g))
					all = slices.Insert(all, g.IntN(len(all)+1), extra)
				}
				runes := []rune(strings.Join(all, ""))
				for range g.IntN(2) * g.IntN(4) {
					at := g.IntN(len(runes))
					runes = slices.Replace(runes, at, at+g.IntN(2), []rune(treetest.Pick(g, "", treetest.Pick(g, hostile...)))...)
					runes = append(runes, '\n')
				}
				text := string(runes)
				text = treetest.Pick(g, text, text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n"))
				if checkLaws(t, dialect, text, seed, &random) {
					read++
				}
			}
			if read < *rounds/3 {
				t.Errorf("only %d of %d texts could be read", read, *rounds)
			}
			// The edits are hostile, and a dialect without blocks refuses every mapping.
			if random.written*2 < random.refused {
				t.Errorf("only %d random edits were written, and %d refused", random.written, random.refused)
			}
		})
	}
}

func fuzz(f *testing.F, dialect *Dialect) {
	f.Helper()
	for i, c := range editCases[dialect] {
		f.Add(c.text, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		// Open refuses other text before a dialect sees it.
		if utf8.ValidString(text) {
			checkLaws(t, dialect, text, seed, &tally{})
		}
	})
}

func FuzzNginx(f *testing.F)      { fuzz(f, Nginx) }
func FuzzCorefile(f *testing.F)   { fuzz(f, Corefile) }
func FuzzHAProxy(f *testing.F)    { fuzz(f, HAProxy) }
func FuzzFluentBit(f *testing.F)  { fuzz(f, FluentBit) }
func FuzzFluentd(f *testing.F)    { fuzz(f, Fluentd) }
func FuzzApache(f *testing.F)     { fuzz(f, Apache) }
func FuzzConf(f *testing.F)       { fuzz(f, Conf) }
func FuzzPostgreSQL(f *testing.F) { fuzz(f, PostgreSQL) }
