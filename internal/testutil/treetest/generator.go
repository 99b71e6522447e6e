// Package treetest makes random data, documents and edits for property and
// fuzz tests. The same seed always gives the same ones.
package treetest

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
)

// Generator is a seeded source of test data.
type Generator struct{ *rand.Rand }

// New returns the generator for a seed.
func New(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 1))} }

// Pick returns one of the choices.
func Pick[T any](d Generator, choices ...T) T { return choices[d.IntN(len(choices))] }

// OneIn is true once in n times.
func (d Generator) OneIn(n int) bool { return d.IntN(n) == 0 }

var awkward = []string{
	"no", "1.10", "12:30", "null", "~", "true", "0644", "2020-01-02", "<<", "=", "", " ", "  ", "\n", "\n\n", "\t", "\r\n",
	": ", " #", "#", "-", "- ", "?", "---", "...", ",", "[", "]", "{", "}", "'", `"`, `\`, "&a", "*a", "!t", "|", ">", "%", "@",
	"é", "名", "🚀", "\uFEFF", "\u0085", "\u2028", "\x00", "\x7F", "/*", "//", "<b>",
}

// Word returns a short text that is safe anywhere.
func (d Generator) Word() string {
	return Pick(d, "al", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ida", "jo")
}

// Text returns a word, or a mix of what formats treat specially.
func (d Generator) Text() string {
	if d.OneIn(2) {
		return d.Word()
	}
	var text strings.Builder
	for range 1 + d.IntN(4) {
		text.WriteString(Pick(d, Pick(d, awkward...), Pick(d, awkward...), d.Word(), d.Word()+"\n"))
	}
	return text.String()
}

// Value returns data that nests at most depth levels.
func (d Generator) Value(depth int) *tree.Node {
	scalar := func(kind tree.Kind, spellings ...string) *tree.Node {
		return tree.New(tree.Spec{Kind: kind, Text: Pick(d, spellings...)})
	}
	switch n := d.IntN(10); {
	case n < 2 && depth > 0:
		list := tree.NewList()
		for i := range d.IntN(4) {
			list = list.Insert(i, tree.Child{Value: d.Value(depth - 1)})
		}
		return list
	case n < 5 && depth > 0:
		mapping := tree.NewMapping()
		for range d.IntN(4) {
			mapping = mapping.Set(d.Text(), d.Value(depth-1))
		}
		return mapping
	case n == 5:
		return scalar(tree.Number, "0", "7", "-3", "1.50", "65536")
	case n == 6:
		return Pick(d, tree.NewNull(), scalar(tree.Bool, "true", "false"))
	}
	return tree.NewString(d.Text())
}

// Edit returns root with one random change at a random place.
func (d Generator) Edit(root *tree.Node) *tree.Node {
	if root.Len() > 0 && d.OneIn(8) {
		var moved *tree.Node
		root = d.at(root, func(n *tree.Node) *tree.Node {
			if n.Len() == 0 {
				return n
			}
			i := d.IntN(n.Len())
			if moved = n.Child(i).Value; d.OneIn(3) {
				moved = moved.AsCopy()
				return n
			}
			return n.Remove(i)
		})
		if moved != nil {
			return d.at(root, func(n *tree.Node) *tree.Node { return d.add(n, moved) })
		}
	}
	return d.at(root, d.change)
}

func (d Generator) at(n *tree.Node, change func(*tree.Node) *tree.Node) *tree.Node {
	if n.Len() == 0 || d.OneIn(3) {
		return change(n)
	}
	i := d.IntN(n.Len())
	return n.Replace(i, d.at(n.Child(i).Value, change))
}

func (d Generator) add(n, value *tree.Node) *tree.Node {
	switch n.Kind() {
	case tree.List:
		return n.Insert(d.IntN(n.Len()+1), tree.Child{Value: value})
	case tree.Mapping:
		return n.Set(d.Text(), value)
	default:
		return value
	}
}

func (d Generator) change(n *tree.Node) *tree.Node {
	value := d.Value(2)
	if d.OneIn(8) {
		value = value.WithComments(tree.Comments{Above: []string{"# above"}[:d.IntN(2)], Beside: Pick(d, "", " # beside")})
	}
	switch {
	case n.Kind() == tree.String && !d.OneIn(3):
		text := []rune(n.Text())
		for range 1 + d.IntN(2) {
			start := d.IntN(len(text) + 1)
			end := min(len(text), start+d.IntN(4))
			text = []rune(string(text[:start]) + Pick(d, "", d.Text()) + string(text[end:]))
		}
		return tree.NewString(string(text))
	case n.Kind().IsScalar() || d.OneIn(8):
		return value
	case n.Len() > 0 && d.OneIn(2):
		return n.Remove(d.IntN(n.Len()))
	case n.Kind() == tree.List && d.OneIn(4):
		return d.restate(n)
	}
	return d.add(n, value)
}

// restate returns a list that shares no node with the old one, but most values.
func (d Generator) restate(list *tree.Node) *tree.Node {
	var items []*tree.Node
	for _, i := range d.Perm(list.Len()) {
		items = append(items, Pick(d, Clone(list.Child(i).Value), Clone(list.Child(i).Value), d.Value(1)))
	}
	return tree.NewList(items...)
}

// Clone returns equal data that remembers nothing of where it came from.
func Clone(n *tree.Node) *tree.Node {
	var children []tree.Child
	for _, child := range n.All() {
		children = append(children, tree.Child{Key: child.Key, BareKey: child.BareKey, Value: Clone(child.Value)})
	}
	return tree.New(tree.Spec{Kind: n.Kind(), Text: n.Text(), Bare: n.Bare(), Tag: n.Tag(), Children: children})
}

// JSON spells data as compact JSON, without any of the project's writers.
func JSON(n *tree.Node) string {
	quote := func(text string) string {
		quoted, _ := json.Marshal(text) // A string always encodes.
		return string(quoted)
	}
	var parts []string
	for _, child := range n.All() {
		if n.Kind() == tree.Mapping {
			parts = append(parts, quote(child.Key)+":"+JSON(child.Value))
		} else {
			parts = append(parts, JSON(child.Value))
		}
	}
	switch n.Kind() {
	case tree.Mapping:
		return "{" + strings.Join(parts, ",") + "}"
	case tree.List:
		return "[" + strings.Join(parts, ",") + "]"
	case tree.String:
		return quote(n.Text())
	case tree.Number:
		decimal, _ := number.Decimal(n.Text())
		return decimal
	case tree.Bool:
		return strings.ToLower(n.Text())
	default:
		return "null"
	}
}

// Path returns the keys and indexes that lead to a random place below root, or
// to root itself if it is empty.
func (d Generator) Path(root *tree.Node) []string {
	var path []string
	for n := root; n.Len() > 0 && (path == nil || !d.OneIn(3)); {
		i := d.IntN(n.Len())
		if n.Kind() == tree.List {
			path = append(path, strconv.Itoa(i))
		} else {
			path = append(path, n.Child(i).Key)
		}
		n = n.Child(i).Value
	}
	return path
}
