package embedded_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// Every string of several lines in $INLAY_CORPUS/manifests is read as text, and
// as the format that its name stands for. Each of its lines, or some of a long
// one's, and each of its keys then takes a replacement, an addition and a removal.
func TestFormatsEditTheCorpus(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(hosttest.Corpus(t), "manifests", "*.yaml"))
	counts := map[embedded.Format]int{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		manifest, err := embedded.Open(string(data), embedded.Options{Format: embedded.YAML})
		if err != nil {
			t.Fatal(err)
		}
		eachEmbeddedFile(manifest.Root(), "", func(name, text string) {
			for _, format := range []embedded.Format{embedded.Text, corpusFormat(name)} {
				if format == "" {
					continue
				}
				doc, err := embedded.Open(text, embedded.Options{Format: format, Name: name})
				if err != nil {
					t.Fatalf("%s: %s: %v", path, name, err)
				}
				counts[format]++
				corpusFile{t, filepath.Base(path) + ": " + name, text, doc}.edit(doc.Root(), func(n *tree.Node) *tree.Node { return n })
			}
		})
	}
	t.Log(counts)
	if len(counts) < len(formatOracles) {
		t.Errorf("the corpus lacks a format: %v", counts)
	}
}

func eachEmbeddedFile(n *tree.Node, name string, visit func(name, text string)) {
	if n.Kind() == tree.String && strings.Contains(n.Text(), "\n") && name != "description" {
		visit(name, n.Text())
	}
	for _, child := range n.All() {
		if child.Key == "content" {
			child.Key = filepath.Base(n.Get("path").Text())
		}
		eachEmbeddedFile(child.Value, child.Key, visit)
	}
}

func corpusFormat(name string) embedded.Format {
	switch format := embedded.FormatOf(name); {
	case name == "telegraf.conf" || name == "influxdb.conf" || name == "oauth2_proxy.cfg":
		return embedded.TOML
	case formatOracles[format].parse != nil:
		return format
	}
	return ""
}

type corpusFile struct {
	*testing.T
	name, text string
	doc        *embedded.Document
}

// change returns the lines that differ once the document holds root.
func (f corpusFile) change(root *tree.Node) (removed, added []string) {
	result, err := f.doc.Rewrite(root)
	if err != nil {
		f.Fatalf("%s: %v", f.name, err)
	}
	if strings.HasSuffix(result, "\n") != strings.HasSuffix(f.text, "\n") && result != "" && f.doc.Format() != embedded.Text {
		f.Errorf("%s: the last line break changed", f.name)
	}
	removed, added = strings.Split(f.text, "\n"), strings.Split(result, "\n")
	for len(removed) > 0 && len(added) > 0 && removed[0] == added[0] {
		removed, added = removed[1:], added[1:]
	}
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	return removed, added
}

// edit tries the scalars below n. Put returns the root with another node for n.
func (f corpusFile) edit(n *tree.Node, put func(*tree.Node) *tree.Node) {
	const word = "inlaid"
	grown := n.Insert(n.Len(), tree.Child{Value: tree.NewString(word)})
	if n.Kind() == tree.Mapping {
		grown = n.Set(word, tree.NewString(word))
	}
	if n == f.doc.Root() && f.doc.Format() == embedded.INI && strings.HasSuffix(f.name, ".cnf") {
		grown = n.Set(word, tree.NewMapping()) // MySQL takes no key above its sections.
	}
	// A TOML table that had no header gets one, and a gap.
	if removed, added := f.change(put(grown)); len(removed) > 0 || len(added) > 3 || !strings.Contains(strings.Join(added, ""), word) {
		f.Errorf("%s: an addition turned %q into %q", f.name, removed, added)
	}
	step := 1
	if n.Len() > 50 && f.doc.Format() == embedded.Text {
		step = n.Len() / 3
	}
	for i := 0; i < n.Len(); i += step {
		child := n.Child(i)
		if child.Value.Kind() == tree.Mapping {
			f.edit(child.Value, func(value *tree.Node) *tree.Node { return put(n.Replace(i, value)) })
			continue
		}
		if child.Value.Kind() == tree.List {
			for j, item := range child.Value.All() {
				if item.Value.Kind() == tree.Mapping {
					f.edit(item.Value, func(value *tree.Node) *tree.Node { return put(n.Replace(i, child.Value.Replace(j, value))) })
				}
			}
			continue
		}
		line := strings.Split(f.text, "\n")[child.Value.Line()-1]
		removed, added := f.change(put(n.Replace(i, tree.NewString(word))))
		if len(removed) != 1 || len(added) != 1 || removed[0] != line || !f.replacesValue(line, added[0], child.Value, word) {
			f.Errorf("%s: a replacement turned %q into %q", f.name, removed, added)
		}
		removed, added = f.change(put(n.Remove(i)))
		if n.Len() > 1 && (len(added) > 0 || len(removed) == 0 || !onlyCommentsAbove(removed, line)) {
			f.Errorf("%s: a removal turned %q into %q", f.name, removed, added)
		}
	}
}

// replacesValue reports whether two lines differ in nothing but the value.
func (f corpusFile) replacesValue(before, after string, old *tree.Node, word string) bool {
	if old.Kind() != tree.String {
		word = `"` + word + `"`
	}
	if old.Text() == "" && !strings.ContainsAny(before, `"'`) {
		return strings.HasPrefix(after, before) && strings.HasSuffix(after, word) || after == word
	}
	return strings.Replace(after, word, old.Text(), 1) == before
}

func onlyCommentsAbove(lines []string, last string) bool {
	for _, line := range lines[:len(lines)-1] {
		if strings.IndexAny(strings.TrimSpace(line), "#;!") != 0 {
			return false
		}
	}
	return lines[len(lines)-1] == last
}
