package embedded_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

var plainName = regexp.MustCompile(`^[\w.]+$`)

// formatDice makes edits that a format must be able to hold.
type formatDice struct {
	*rand.Rand
	format embedded.Format
	// pieces make up strings.
	pieces []string
	// repeats lets an INI key have a list, and moves lets a value change its key.
	repeats, moves bool
	// avoid is a text that no new key may stand in.
	avoid string
	added int
}

func newFormatDice(format embedded.Format, seed uint64) *formatDice {
	pieces := []string{"a", "b c", "1", " ", "\t", "#", " #", ";", "=", ":", "!", "[", "]", "\\", "\"", "'", "$", "${A}", "é", "😀"}
	if format != embedded.INI && format != embedded.Text {
		pieces = append(pieces, "\n", "\r", "\nk=1", `"""`, "'''", "`", "\x01", "\f")
	}
	return &formatDice{Rand: rand.New(rand.NewPCG(seed, 1)), format: format, pieces: pieces}
}

func (d *formatDice) text() string {
	var text strings.Builder
	for range d.IntN(4) {
		text.WriteString(d.pieces[d.IntN(len(d.pieces))])
	}
	return text.String()
}

// word returns a name that is new, and that every format writes as it is.
func (d *formatDice) word() string {
	for {
		d.added++
		if word := fmt.Sprint("n", d.added); !strings.Contains(d.avoid, word) {
			return word
		}
	}
}

func (d *formatDice) key(in *tree.Node) string {
	key := d.word()
	if (d.format == embedded.TOML || d.format == embedded.Properties) && d.IntN(3) == 0 {
		key = d.text() + key
	}
	if in.Get(key) != nil {
		return d.key(in)
	}
	return key
}

// value returns a value for a place that is depth levels below the root.
func (d *formatDice) value(depth int) *tree.Node {
	nests := d.format == embedded.TOML && depth < 5
	switch roll := d.IntN(8); {
	case roll < 2 && (nests || d.format == embedded.INI && depth == 1):
		return d.mapping(depth)
	case roll < 4 && nests:
		items := make([]*tree.Node, d.IntN(3))
		for i := range items {
			items[i] = d.mapping(depth + 1)
			if roll == 3 {
				items[i] = d.value(depth + 1)
			}
		}
		return tree.NewList(items...)
	case roll == 2 && d.repeats:
		return d.strings()
	case roll == 4:
		return tree.New(tree.Spec{Kind: tree.Number, Text: fmt.Sprint(d.IntN(100))})
	}
	return tree.NewString(d.text())
}

func (d *formatDice) strings() *tree.Node {
	items := make([]*tree.Node, d.IntN(4))
	for i := range items {
		items[i] = tree.NewString(d.text())
	}
	return tree.NewList(items...)
}

// valueIn returns a value for a child of n, which is depth levels below the root.
func (d *formatDice) valueIn(n *tree.Node, depth int) *tree.Node {
	if d.repeats && n.Kind() == tree.List {
		return tree.NewString(d.text())
	}
	return d.value(depth + 1)
}

// canWrite reports whether the format takes all of a value as new. It can read more than that.
func (d *formatDice) canWrite(n *tree.Node) bool {
	text := n.Text()
	switch d.format {
	case embedded.Env:
		return !strings.Contains(text, "\x00")
	case embedded.INI:
		return n.Kind().IsScalar() && !strings.ContainsAny(text, "\x00\r\n`")
	default:
		return true
	}
}

func (d *formatDice) mapping(depth int) *tree.Node {
	n := tree.NewMapping()
	for range d.IntN(3) {
		n = n.Set(d.key(n), d.value(depth+1))
	}
	return n
}

// edit changes one place in a list or a mapping. Like a patch, it can only remove a repeated key.
func (d *formatDice) edit(n *tree.Node, depth int) *tree.Node {
	roll := d.IntN(10)
	if n.Len() == 0 || roll < 2 {
		child := tree.Child{Value: d.valueIn(n, depth)}
		if n.Kind() == tree.Mapping {
			return n.Set(d.key(n), child.Value)
		}
		if n.Depth() > 1 && roll == 0 {
			child.Value = d.mapping(depth + 1)
		}
		return n.Insert(d.IntN(n.Len()+1), child)
	}
	i := d.IntN(n.Len())
	child := n.Child(i)
	switch _, repeated := n.Find(child.Key); {
	case repeated:
		return withoutKey(n, child.Key)
	case roll > 4 && !child.Value.Kind().IsScalar():
		return n.Replace(i, d.edit(child.Value, depth+1))
	case roll == 2 && n.Kind() == tree.List && d.canWrite(child.Value):
		return n.Remove(i).Insert(d.IntN(n.Len()), child)
	case roll == 2 && d.moves && d.canWrite(child.Value):
		return n.Remove(i).Set(d.key(n), child.Value)
	case roll < 4:
		return n.Remove(i)
	case roll > 7 && child.Value.Kind() == tree.String && d.canWrite(child.Value):
		return n.Replace(i, tree.NewString(child.Value.Text()+d.text()))
	case d.repeats && child.Value.Kind() == tree.List:
		return n.Replace(i, d.strings())
	}
	value := d.valueIn(n, depth)
	// An INI key that becomes a section, or the reverse, is written anew, and not every old name can be.
	if d.format == embedded.INI && (value.Kind() == tree.Mapping) != (child.Value.Kind() == tree.Mapping) && !plainName.MatchString(child.Key) {
		return n
	}
	return n.Replace(i, value)
}

func (d *formatDice) edits(root *tree.Node) *tree.Node {
	for range 1 + d.IntN(5) {
		root = d.edit(root, 0)
	}
	return root
}
