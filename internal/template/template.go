// Package template fills parameters into patches such that a printed value
// cannot change their structure.
//
// Rendering prints a placeholder for each action and keeps its value aside.
// The caller parses that text, whose structure is the author's alone, and only
// then has the placeholders in its scalars filled. html/template escapes in
// much the same way, by adding a function to the end of each pipeline.
package template

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// The functions that Parse adds to a template's pipelines.
const (
	printFunc = "_print"
	rangeFunc = "_range"
	stepFunc  = "_step"
)

// rootName is one that no define can take.
const rootName = opener

// Template is a parsed template. It is safe for concurrent use.
type Template struct {
	source string
	parsed *template.Template
	// Lookups are the calls of lookup, with their arguments where those are literal.
	Lookups []Lookup
	// Selectors are the literal ones among those that field and lookup are given.
	Selectors []string
	oneAction bool
}

// Lookup is the resource that a call of lookup reads. A field is empty if the
// template works it out.
type Lookup struct{ Kind, Name string }

// Parse reads a template.
func Parse(text string) (*Template, error) {
	if strings.ContainsAny(text, opener+closer) {
		return nil, problem.New("a template cannot hold the characters U+FDD1 and U+FDD2")
	}
	parsed, err := template.New(rootName).Funcs((&Renderer{}).funcs()).Parse(text)
	if err != nil {
		return nil, parseError(err, text)
	}
	t := &Template{source: text, parsed: parsed}
	if parsed.Tree != nil && len(parsed.Root.Nodes) == 1 {
		_, t.oneAction = parsed.Root.Nodes[0].(*parse.ActionNode)
	}
	for _, defined := range parsed.Templates() {
		t.rewriteBody(defined.Root)
	}
	return t, nil
}

func command(name string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(name)}, args...)}
}

func literal(text string) *parse.StringNode {
	return &parse.StringNode{NodeType: parse.NodeString, Quoted: strconv.Quote(text), Text: text}
}

// rewriteBody rewrites a list that can run many times, and makes each run count.
func (t *Template) rewriteBody(list *parse.ListNode) {
	steps := 1 + t.rewrite(list)
	pipe := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command(stepFunc, literal(strconv.Itoa(steps)))}}
	list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(&parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipe}))
}

// rewrite sends what each action prints through printFunc, and counts the actions.
func (t *Template) rewrite(list *parse.ListNode) int {
	if list == nil {
		return 0
	}
	steps := 0
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			continue
		case *parse.ActionNode:
			t.inspect(node.Pipe)
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, command(printFunc, literal(node.Pipe.String())))
			}
		case *parse.IfNode:
			t.inspect(node.Pipe)
			steps += t.rewrite(node.List) + t.rewrite(node.ElseList)
		case *parse.WithNode:
			t.inspect(node.Pipe)
			steps += t.rewrite(node.List) + t.rewrite(node.ElseList)
		case *parse.RangeNode:
			t.inspect(node.Pipe)
			node.Pipe.Cmds = append(node.Pipe.Cmds, command(rangeFunc))
			t.rewriteBody(node.List)
			steps += t.rewrite(node.ElseList)
		case *parse.TemplateNode:
			t.inspect(node.Pipe)
		}
		steps++
	}
	return steps
}

// inspect notes the calls of lookup in a pipeline.
func (t *Template) inspect(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	for _, cmd := range pipe.Cmds {
		for i, arg := range cmd.Args {
			if chain, ok := arg.(*parse.ChainNode); ok {
				arg = chain.Node
			}
			switch arg := arg.(type) {
			case *parse.PipeNode:
				t.inspect(arg)
			case *parse.IdentifierNode:
				if arg.Ident == "lookup" {
					t.Lookups = append(t.Lookups, Lookup{literalAt(cmd.Args, i+1), literalAt(cmd.Args, i+2)})
				}
				if at, takesOne := selectorArgument[arg.Ident]; takesOne && literalAt(cmd.Args, i+at) != "" {
					t.Selectors = append(t.Selectors, literalAt(cmd.Args, i+at))
				}
			}
		}
	}
}

// selectorArgument says which argument of a function is a selector, counting from 1.
var selectorArgument = map[string]int{"field": 1, "lookup": 3}

func literalAt(args []parse.Node, i int) string {
	if i < len(args) {
		if text, ok := args[i].(*parse.StringNode); ok {
			return text.Text
		}
	}
	return ""
}

// Sources are what a template can read beside its parameters.
type Sources struct {
	Field  func(selector string) (*tree.Node, error)
	Lookup LookupFunc
}

// LookupFunc returns what a selector finds in another resource.
type LookupFunc func(kind, name, selector string) (*tree.Node, error)

// Renderer renders the templates of one entry for one target, and holds the
// values that they printed.
type Renderer struct {
	sources Sources
	source  string // of the template being rendered
	params  *tree.Node
	data    value
	printed []*tree.Node
	// read is the highest mark of what field and lookup have returned.
	read tree.Secrecy
	// madeSecretKey means that such a value may have become a key or a name.
	madeSecretKey bool
	// hasSecretName means that field or lookup may have been given one.
	hasSecretName bool
	ordered       map[uintptr]*tree.Node
	alive         []value // keeps the addresses in ordered from being used again
	// What has been used of the limits.
	steps, bytes, nodes, parsed, filled int
	err                                 error
}

// NewRenderer returns a renderer for the parameters, which may be nil.
func NewRenderer(params *tree.Node, sources Sources) *Renderer {
	r := &Renderer{sources: sources, params: params, ordered: map[uintptr]*tree.Node{}}
	r.data = r.toValue(params)
	return r
}

// Render returns the template's text, with a placeholder for each printed value.
func (r *Renderer) Render(t *Template) (string, error) {
	if t.parsed.Tree == nil {
		return "", nil
	}
	bound, err := t.parsed.Clone()
	if err != nil {
		return "", err
	}
	var out limited
	r.source = t.source
	if err := bound.Funcs(r.funcs()).Execute(&out, r.data); err != nil {
		return "", r.execError(err)
	}
	return out.text.String(), nil
}

// RenderScalar renders a string of plain YAML. If the template is exactly one
// action, the result is bare, so that filling it keeps the value's type.
func (r *Renderer) RenderScalar(t *Template) (*tree.Node, error) {
	text, err := r.Render(t)
	return tree.New(tree.Spec{Kind: tree.String, Text: text, Bare: t.oneAction}), err
}

type limited struct{ text strings.Builder }

func (l *limited) Write(data []byte) (int, error) {
	if l.text.Len()+len(data) > problem.MaxString {
		return 0, problem.TooLarge("the rendered template")
	}
	return l.text.Write(data)
}

// location cuts "template: NAME:LINE:" and what follows it off a library's message.
func location(message string) (line, rest string) {
	line, rest, _ = strings.Cut(strings.TrimPrefix(message, "template: "+rootName+":"), ": ")
	line, _, _ = strings.Cut(line, ":")
	return line, rest
}

// standsAlone reports whether a word starts an action of a template and is given no argument.
func standsAlone(word, text string) bool {
	for _, action := range strings.Split(text, "{{")[1:] {
		rest, starts := strings.CutPrefix(strings.TrimLeft(action, "- "), word)
		if rest = strings.TrimLeft(rest, "- "); starts && (strings.HasPrefix(rest, "}}") || strings.HasPrefix(rest, "|")) {
			return true
		}
	}
	return false
}

func parseError(err error, text string) error {
	line, cause := location(err.Error())
	cause = strings.ReplaceAll(cause, rootName+":", "line ")
	masked := cause
	if strings.ContainsAny(cause, `"'<`) && !strings.HasPrefix(cause, "undefined variable") {
		masked = "a syntax error" // The library quotes the text.
	}
	failure := problem.New("the template does not parse at its line %s: %s", line, problem.Either(cause, masked))
	if name, ok := strings.CutPrefix(cause, `function "`); ok {
		name, _, _ = strings.Cut(name, `"`)
		known := slices.DeleteFunc(slices.Sorted(maps.Keys((&Renderer{}).funcs())), func(f string) bool {
			return f[0] == '_' || slices.Contains(strings.Fields("eq ne lt le gt ge html js urlquery print printf println"), f)
		})
		failure = problem.New("the template calls %s at its line %s, and there is no such function", name, line)
		if ranked, near := problem.Nearest(name, known); near {
			failure = failure.Hint("did you mean %s?", ranked[0])
		}
		failure = failure.Hint("the functions are Go's own and: %s", strings.Join(known, ", "))
		if standsAlone(name, text) {
			failure = failure.Hint("if it is a parameter, start it with a dot: .%s", name)
		}
		return failure
	}
	if strings.HasPrefix(cause, "undefined variable") {
		return failure.Hint(`to keep braces as text, print them: {{ "{{ $labels.job }}" }}`)
	}
	return failure
}

func (r *Renderer) execError(err error) error {
	line, rest := location(err.Error())
	_, action, _ := strings.Cut(rest, " at <")
	action, cause, _ := strings.Cut(action, ">: ")
	if errors.Is(err, errMissing) {
		// The library names only the function, and the parameter may have been piped in.
		number, _ := strconv.Atoi(line)
		lines := strings.Split(r.source, "\n")
		return r.missing(action, lines[max(0, min(number, len(lines))-1)])
	}
	if own, ok := errors.AsType[*problem.Error](err); ok {
		return own
	}
	// The library's own words name Go types, and may quote a value.
	switch {
	case strings.Contains(cause, "exceeded maximum template depth"):
		return errEndless()
	case strings.Contains(cause, "can't evaluate field"), strings.Contains(cause, "nil pointer evaluating"):
		cause = "it takes a field of something that is not a mapping"
	case strings.HasPrefix(cause, "wrong number of args"), strings.HasSuffix(cause, "not defined"):
	case strings.HasPrefix(cause, "can't give argument"), strings.Contains(cause, "is not a method but has arguments"):
		cause = "it gives arguments to something that is not a function"
	default:
		cause = "it cannot be applied to these values"
	}
	return problem.New("the template fails at {{ %s }}: %s", problem.Value(problem.Shorten(action)), cause)
}

// missing names the parameter that an action lacks, or failing that its line.
func (r *Renderer) missing(action, line string) error {
	for _, word := range strings.FieldsFunc(action+" "+actionsIn(line), func(c rune) bool { return strings.ContainsRune(" ()|$", c) }) {
		if !strings.HasPrefix(word, ".") || word == "." {
			continue
		}
		at := r.params
		for key := range strings.SplitSeq(word[1:], ".") {
			if at.Get(key) == nil {
				failure := problem.New("the template uses the parameter %s, which is not set", word)
				if at.Kind() == tree.Mapping {
					failure = failure.Hint("%s", problem.Choices(key, at.Keys(), "the parameters are", nil))
				}
				return failure.Hint("set it in params or with --param, or give it a default")
			}
			at = at.Get(key)
		}
	}
	return problem.New("the template uses a value that is not set in {{ %s }}", problem.Value(problem.Shorten(action)))
}

// actionsIn returns what stands between braces in a line, less the actions that test for a value.
func actionsIn(line string) string {
	var actions []string
	for _, part := range strings.Split(line, "{{")[1:] {
		action, _, _ := strings.Cut(part, "}}")
		if words := strings.Fields(action); !slices.Contains(words, "default") && !slices.Contains(words, "if") {
			actions = append(actions, action)
		}
	}
	return strings.Join(actions, " ")
}
