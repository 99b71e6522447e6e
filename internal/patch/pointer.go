package patch

import (
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// pointer is a JSON Pointer (RFC 6901) as its unescaped tokens.
type pointer []string

func parsePointer(text string) (pointer, error) {
	if text == "" {
		return nil, nil
	}
	if text[0] != '/' {
		return nil, problem.New("the path %s does not start with a slash", problem.Shorten(text)).
			Hint("write /%s", problem.Shorten(text))
	}
	tokens := strings.Split(text[1:], "/")
	if len(tokens) > problem.MaxDepth {
		return nil, problem.TooDeep()
	}
	for i, token := range tokens {
		if strings.Count(token, "~") != strings.Count(token, "~0")+strings.Count(token, "~1") {
			return nil, problem.New("the path %s has a ~ that is not ~0 or ~1", problem.Shorten(text)).
				Hint("write ~0 for a tilde and ~1 for a slash")
		}
		tokens[i] = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
	}
	return tokens, nil
}

// EscapeToken spells a key as one token of a JSON Pointer.
func EscapeToken(token string) string {
	return strings.ReplaceAll(strings.ReplaceAll(token, "~", "~0"), "/", "~1")
}

func (p pointer) String() string {
	if len(p) == 0 {
		return `""`
	}
	var text strings.Builder
	for _, token := range p {
		text.WriteString("/" + EscapeToken(token))
	}
	return text.String()
}

// view returns node as the token at i sees it. An index takes a name that stands
// once for a list of one, and a key takes text that can gain keys for a mapping.
func (p pointer) view(node *tree.Node, i int) *tree.Node {
	if _, isIndex := indexIn(node, p[i]); isIndex && node.Get(p[i]) == nil {
		return node.AsList()
	}
	return node.AsMapping()
}

// indexIn reads a token as an index of a list, where - is its end.
func indexIn(list *tree.Node, token string) (int, bool) {
	if token == "-" {
		return list.Len(), true
	}
	at, err := strconv.Atoi(token)
	return at, err == nil && at >= 0 && strconv.Itoa(at) == token
}

// leadsNowhere reports whether the path is merely missing in node. That is known
// sooner than an error can be worded, which lists what is there.
func (p pointer) leadsNowhere(node *tree.Node) bool {
	for i, token := range p {
		node = p.view(node, i)
		if node.Kind() == tree.Mapping && node.Get(token) == nil {
			return true
		}
		at, failure := p.find(node, i, false)
		if failure != nil {
			return failure.Class == problem.Missing
		}
		node = node.Child(at).Value
	}
	return false
}

// find returns the index of the child that the token at i names in node. For
// an insertion, the end of a list counts too.
func (p pointer) find(node *tree.Node, i int, insert bool) (int, *problem.Error) {
	token := p[i]
	switch node.Kind() {
	case tree.Mapping:
		at, repeated := node.Find(token)
		switch {
		case repeated:
			return 0, problem.RepeatedKey(node, token)
		case at < 0:
			return 0, p.noKey(node, i).WithClass(problem.Missing)
		}
		return at, nil
	case tree.List:
		at, isIndex := indexIn(node, token)
		if !isIndex {
			return 0, problem.New("this is a list, and %s is no index", problem.Shorten(strconv.Quote(token))).
				Hint("an index counts from 0, and - is the end; into can pick an item with a filter such as [name=web]")
		}
		if at > node.Len() || at == node.Len() && !insert {
			return 0, problem.New("this is a list of %s, so it has no index %s", problem.Count(node.Len(), "item"), token).WithClass(problem.Missing)
		}
		return at, nil
	case tree.String:
		return 0, problem.New("this is a string, and a path does not lead into one").
			Hint("to patch the document in it, name the string in into and give the path %s", p[i:])
	default:
		return 0, problem.New("this is %s, so it has no %s", node.Kind(), problem.Shorten(EscapeToken(token))).WithClass(problem.Missing)
	}
}

func (p pointer) noKey(node *tree.Node, i int) *problem.Error {
	err := problem.NoKey(p[i], EscapeToken, node)
	for end := i + 2; end <= len(p); end++ {
		// Either that key is there, or it starts like one with a domain as its prefix.
		if key := strings.Join(p[i:end], "/"); node.Get(key) != nil || end == i+2 && end == len(p) && strings.Contains(p[i], ".") {
			right := append(append(p[:i:i], key), p[end:]...)
			return err.Hint("a slash within a key is written ~1, as in %s", right)
		}
	}
	return err
}

// under puts the place of the token at i in front of the error's path.
func (p pointer) under(err error, i int) *problem.Error { return problem.UnderKey(err, p[i]) }

// get returns the value that the tokens from i on name in node.
func (p pointer) get(node *tree.Node, i int) (*tree.Node, error) {
	if i == len(p) {
		return node, nil
	}
	node = p.view(node, i)
	at, failure := p.find(node, i, false)
	if failure != nil {
		return nil, failure
	}
	value, err := p.get(node.Child(at).Value, i+1)
	if err != nil {
		return nil, p.under(err, i)
	}
	return value, nil
}
