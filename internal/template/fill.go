package template

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// A placeholder is a number between two noncharacters, which mean nothing to
// YAML, JSON, a selector or a regular expression.
const (
	opener = "\uFDD1"
	closer = "\uFDD2"
)

func (r *Renderer) print(action string, v value) (string, error) {
	node, err := r.toNode(v)
	if errors.Is(err, errMissing) {
		return "", r.missing(action, "")
	} else if err != nil {
		return "", err
	}
	r.nodes += node.Size()
	if r.nodes > problem.MaxNodes {
		return "", problem.TooManyNodes("the template")
	}
	// Any value may have been worked out from what was read before it.
	r.printed = append(r.printed, node.WithSecrecy(r.read))
	return opener + strconv.Itoa(len(r.printed)-1) + closer, nil
}

// cut splits text at its first placeholder. The value is nil if it has none.
func (r *Renderer) cut(text string) (before string, printed *tree.Node, after string) {
	before, rest, found := strings.Cut(text, opener)
	if !found {
		return text, nil, ""
	}
	index, after, _ := strings.Cut(rest, closer)
	if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(r.printed) {
		return before, r.printed[i], after
	}
	return text, nil, ""
}

// HoldsAction reports whether a key or a string anywhere in a tree is a template with an action.
func HoldsAction(node *tree.Node) bool {
	for _, child := range node.All() {
		if strings.Contains(child.Key, "{{") || HoldsAction(child.Value) {
			return true
		}
	}
	return strings.Contains(node.Text(), "{{")
}

// HasPlaceholder reports whether rendered text holds a printed value.
func HasPlaceholder(text string) bool { return strings.Contains(text, opener) }

// Outline returns rendered text with {{…}} for each placeholder.
func Outline(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, opener)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		_, text, _ = strings.Cut(rest, closer)
		out.WriteString("{{…}}")
	}
}

// Secrecy returns how much a message about the templates must hide: the values
// if they have read a secret one, and the keys too if they have used it as one.
func (r *Renderer) Secrecy() tree.Secrecy {
	if r.madeSecretKey {
		return tree.SecretKeys
	}
	return r.read
}

// SecrecyOf returns the highest mark of the values that are printed in a text.
func (r *Renderer) SecrecyOf(text string) tree.Secrecy {
	secrecy := tree.Public
	for _, printed, after := r.cut(text); printed != nil; _, printed, after = r.cut(after) {
		secrecy = max(secrecy, printed.Secrecy())
	}
	return secrecy
}

// HasPrinted reports whether a value of a filled tree is one that an action has printed.
func (r *Renderer) HasPrinted(value *tree.Node) bool {
	return slices.ContainsFunc(r.printed, func(printed *tree.Node) bool { return printed.Origin() == value.Origin() })
}

// Err returns the first error that filling has met.
func (r *Renderer) Err() error { return r.err }

func (r *Renderer) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Key fills the placeholders in a key.
func (r *Renderer) Key(text string) string { return r.EscapedKey(text, nil) }

// EscapedKey is Escaped for text that messages show as they show a key.
func (r *Renderer) EscapedKey(text string, escape func(value, before string) string) string {
	r.madeSecretKey = r.madeSecretKey || r.SecrecyOf(text) > tree.Public
	return r.Escaped(text, escape)
}

// Escaped fills the placeholders in text with what escape makes of each value,
// given the text before it.
func (r *Renderer) Escaped(text string, escape func(value, before string) string) string {
	if !HasPlaceholder(text) {
		return text
	}
	var out strings.Builder
	for r.err == nil {
		before, printed, after := r.cut(text)
		out.WriteString(before)
		if printed == nil {
			break
		}
		filled, err := asText(printed)
		if err != nil {
			r.fail(err)
		}
		if escape != nil {
			filled = escape(filled, out.String())
		}
		r.grow(len(filled))
		out.WriteString(filled)
		text = after
	}
	return out.String()
}

func (r *Renderer) grow(size int) {
	r.filled += size
	if r.filled > problem.MaxString {
		r.fail(problem.TooLarge("the rendered template"))
	}
}

// Tree fills the placeholders in a parsed text. One that is a whole bare
// scalar becomes its value, of whatever type. All others are text. Reserved
// reports the entries that would be instructions, which no value may become.
func (r *Renderer) Tree(node *tree.Node, reserved func(tree.Child) bool) *tree.Node {
	r.parsed++
	if r.parsed > problem.MaxNodes {
		r.fail(problem.TooManyNodes("the template"))
		return node
	}
	filled := node
	if node.Kind() == tree.String && HasPlaceholder(node.Text()) {
		if before, printed, after := r.cut(node.Text()); node.Bare() && node.Tag() == "" && printed != nil && before+after == "" {
			filled = markAll(printed, printed.Secrecy())
			r.admit(printed, reserved)
		} else {
			filled = tree.New(tree.Spec{Kind: tree.String, Text: r.Escaped(node.Text(), nil), Tag: node.Tag()}).WithSecrecy(r.secrecyOfString(node.Text()))
		}
	} else if node.Len() > 0 {
		children := node.Children()
		for i, child := range children {
			children[i] = child.With(r.Tree(child.Value, reserved))
			if HasPlaceholder(child.Key) {
				children[i].Key = r.Key(child.Key)
				children[i].BareKey = false
				r.admitKey(children[i], reserved)
			}
		}
		filled = node.WithChildren(children)
	}
	if comments, ok := node.Comments(); ok {
		secrecy := r.SecrecyOf(strings.Join(comments.Above, "") + comments.Beside)
		return filled.WithComments(r.comments(comments)).WithSecrecy(secrecy)
	}
	return filled
}

// secrecyOfString is SecrecyOf for a string that may hold a document, whose keys a
// diff shows. A value that starts a line or an item, and that text follows, may be such a key.
func (r *Renderer) secrecyOfString(text string) tree.Secrecy {
	for before, printed, after := r.cut(text); printed != nil; before, printed, after = r.cut(after) {
		lead := before[strings.LastIndexAny(before, "\n{,<")+1:]
		if printed.Secrecy() > tree.Public && !strings.ContainsAny(lead, ":=") && strings.ContainsAny(after, ":=>;\n") {
			return tree.SecretKeys
		}
	}
	return r.SecrecyOf(text)
}

// markAll marks a value and all that is in it, since a patch merges its parts one by one.
func markAll(node *tree.Node, secrecy tree.Secrecy) *tree.Node {
	if secrecy == tree.Public || node.Len() == 0 {
		return node.WithSecrecy(secrecy)
	}
	children := node.Children()
	for i, child := range children {
		children[i] = child.With(markAll(child.Value, secrecy))
	}
	return node.WithChildren(children).WithSecrecy(secrecy)
}

func (r *Renderer) admit(printed *tree.Node, reserved func(tree.Child) bool) {
	r.madeSecretKey = r.madeSecretKey || printed.Secrecy() == tree.SecretKeys
	r.grow(len(printed.Text()))
	for _, child := range printed.All() {
		r.admitKey(child, reserved)
		r.admit(child.Value, reserved)
	}
}

func (r *Renderer) admitKey(entry tree.Child, reserved func(tree.Child) bool) {
	if reserved != nil && reserved(entry) {
		r.fail(problem.New("the template prints the key %s, and a printed value cannot be a directive", problem.Value(entry.Key)))
	}
}

func (r *Renderer) comments(c tree.Comments) tree.Comments {
	oneLine := func(value, _ string) string {
		return strings.Map(func(c rune) rune {
			if !unicode.IsPrint(c) {
				return ' '
			}
			return c
		}, value)
	}
	filled := tree.Comments{Beside: r.Escaped(c.Beside, oneLine)}
	for _, line := range c.Above {
		filled.Above = append(filled.Above, r.Escaped(line, oneLine))
	}
	return filled
}
