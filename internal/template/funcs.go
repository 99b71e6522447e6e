package template

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/big"
	"net/url"
	"strconv"
	"strings"
	"text/template"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
	"github.com/inlay-krm/inlay/internal/problem"
)

// funcs are Sprig's functions of these names, and the library's own where they
// would print a missing value or refuse to compare two numbers. None reads
// anything but its arguments and the resources.
func (r *Renderer) funcs() template.FuncMap {
	return template.FuncMap{
		printFunc: r.print, rangeFunc: r.checkRange, stepFunc: r.count,
		"field": r.field, "lookup": r.lookup,
		"default": orDefault, "required": r.required, "int": r.integer, "trunc": r.trunc,
		"replace": r.replace, "splitList": r.splitList, "join": r.join, "b64dec": r.b64dec,
		"toJson": r.serialize(embedded.JSON), "toYaml": r.serialize(embedded.YAML),
		"quote": r.unary(func(s string) string { return s }),
		"lower": r.unary(strings.ToLower), "upper": r.unary(strings.ToUpper), "trim": r.unary(strings.TrimSpace),
		"b64enc":     r.unary(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }),
		"sha256sum":  r.unary(func(s string) string { sum := sha256.Sum256([]byte(s)); return hex.EncodeToString(sum[:]) }),
		"trimPrefix": binary(r, strings.TrimPrefix), "trimSuffix": binary(r, strings.TrimSuffix),
		"contains": binary(r, strings.Contains), "hasPrefix": binary(r, strings.HasPrefix), "hasSuffix": binary(r, strings.HasSuffix),
		"urlquery": r.unary(url.QueryEscape), "html": r.unary(template.HTMLEscapeString), "js": r.unary(template.JSEscapeString),
		"print": r.formatter(fmt.Sprint), "println": r.formatter(fmt.Sprintln), "printf": r.printf,
		"eq": r.equal, "ne": func(a, b value) (bool, error) { equal, err := r.equal(a, b); return !equal, err },
		"lt": r.ordering(-1, -1), "le": r.ordering(-1, 0), "gt": r.ordering(1, 1), "ge": r.ordering(0, 1),
	}
}

func errEndless() error {
	return problem.New("the template does not end within the limit of 1,000,000 steps").WithClass(problem.Limit)
}

func (r *Renderer) step(steps int) error {
	r.steps += steps
	if r.steps > problem.MaxNodes {
		return errEndless()
	}
	return nil
}

// spend accounts for text that a function reads or makes.
func (r *Renderer) spend(size int) error {
	r.bytes += size
	if size > problem.MaxString || r.bytes > problem.MaxInput {
		return problem.TooLarge("the text that the template makes")
	}
	return nil
}

func (r *Renderer) count(steps string) (string, error) {
	n, _ := strconv.Atoi(steps) // Parse wrote it.
	return "", r.step(n)
}

func (r *Renderer) checkRange(v value) (value, error) {
	switch v.(type) {
	case nil:
		return null(nil), nil
	case null, int, []value, map[string]value:
		return v, nil
	}
	return nil, problem.New("the template ranges over something that is not a list, a mapping or a whole number")
}

func (r *Renderer) texts(args ...value) ([]string, error) {
	texts := make([]string, len(args))
	for i, arg := range args {
		var err error
		if texts[i], err = r.toText(arg); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func (r *Renderer) unary(f func(string) string) func(value) (string, error) {
	return func(v value) (string, error) {
		text, err := r.toText(v)
		return f(text), err
	}
}

// binary takes its subject last, as pipelines need.
func binary[T any](r *Renderer, f func(subject, part string) T) func(part, subject value) (T, error) {
	return func(part, subject value) (result T, err error) {
		texts, err := r.texts(subject, part)
		if err != nil {
			return result, err
		}
		return f(texts[0], texts[1]), nil
	}
}

func (r *Renderer) field(selector value) (value, error) {
	text, err := r.toText(selector)
	if err != nil {
		return nil, err
	}
	r.noteNames(text)
	return r.take(r.sources.Field(text))
}

func (r *Renderer) lookup(kind, name, selector value) (value, error) {
	texts, err := r.texts(kind, name, selector)
	if err != nil {
		return nil, err
	}
	r.noteNames(texts...)
	return r.take(r.sources.Lookup(texts[0], texts[1], texts[2]))
}

// noteNames is told of the arguments of field and lookup, which their errors show.
// One that the template does not spell out may have been read from a Secret.
func (r *Renderer) noteNames(names ...string) {
	for _, name := range names {
		if r.read > tree.Public && !strings.Contains(r.source, strconv.Quote(name)) {
			r.hasSecretName = true
		}
	}
}

// take hands the template what field or lookup has found.
func (r *Renderer) take(node *tree.Node, err error) (value, error) {
	if err != nil {
		r.madeSecretKey = r.madeSecretKey || r.hasSecretName
		return nil, err
	}
	const costOfReading = 20
	r.read = max(r.read, node.SecrecyWithin())
	return r.toValue(node), r.step(costOfReading + node.Size())
}

func isEmpty(v value) bool {
	if text, ok := v.(spelled); ok {
		return number.Canonical(string(text)) == "0"
	}
	truth, _ := template.IsTrue(v)
	return !truth
}

func orDefault(otherwise value, given ...value) value {
	if len(given) == 0 || isEmpty(given[0]) {
		return otherwise
	}
	return given[0]
}

func (r *Renderer) required(message, v value) (value, error) {
	if _, isNull := v.(null); v != nil && !isNull && v != "" {
		return v, nil
	}
	text, err := r.toText(message)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(r.source, text) { // It was worked out, perhaps from a Secret.
		return nil, problem.New("a required value is not set: %s", problem.Value(text))
	}
	return nil, problem.New("a required value is not set: %s", text)
}

func (r *Renderer) rational(v value) (*big.Rat, error) {
	text, err := r.toText(v)
	if err != nil {
		return nil, err
	}
	// A long exponent would take all memory.
	if decimal, ok := number.Decimal(strings.TrimSpace(text)); ok && len(decimal) < 400 {
		if _, power, _ := strings.Cut(strings.ToLower(decimal), "e"); len(power) < 5 {
			if n, ok := new(big.Rat).SetString(decimal); ok {
				return n, nil
			}
		}
	}
	return nil, problem.New("the template needs a number, and has %s", problem.Quoted(text))
}

// integer differs from Sprig's int in that text which is no number is an error, and not 0.
func (r *Renderer) integer(v value) (int, error) {
	if flag, ok := v.(bool); ok {
		if flag {
			return 1, nil
		}
		return 0, nil
	}
	n, err := r.rational(v)
	if err != nil {
		return 0, err
	}
	whole := new(big.Int).Quo(n.Num(), n.Denom())
	if !whole.IsInt64() {
		return 0, problem.New("the number %s is too large for int", problem.Value(problem.Shorten(whole.String())))
	}
	return int(whole.Int64()), nil
}

// trunc counts characters, so that it never cuts one in two.
func (r *Renderer) trunc(length, subject value) (string, error) {
	n, err := r.integer(length)
	if err != nil {
		return "", err
	}
	text, err := r.toText(subject)
	runes := []rune(text)
	if n < 0 {
		return string(runes[max(0, len(runes)+n):]), err
	}
	return string(runes[:min(n, len(runes))]), err
}

func (r *Renderer) replace(old, with, subject value) (string, error) {
	texts, err := r.texts(subject, old, with)
	if err != nil {
		return "", err
	}
	if err := r.spend(strings.Count(texts[0], texts[1]) * len(texts[2])); err != nil {
		return "", err
	}
	return strings.ReplaceAll(texts[0], texts[1], texts[2]), nil
}

func (r *Renderer) splitList(separator, subject value) ([]value, error) {
	texts, err := r.texts(subject, separator)
	if err != nil {
		return nil, err
	}
	if err := r.step(strings.Count(texts[0], texts[1])); err != nil {
		return nil, err
	}
	var items []value
	for item := range strings.SplitSeq(texts[0], texts[1]) {
		items = append(items, item)
	}
	return items, nil
}

func (r *Renderer) join(separator, list value) (string, error) {
	items, ok := list.([]value)
	if !ok {
		items = []value{list}
	}
	texts, err := r.texts(append([]value{separator}, items...)...)
	if err != nil {
		return "", err
	}
	if err := r.spend(len(items) * (1 + len(texts[0]))); err != nil {
		return "", err
	}
	return strings.Join(texts[1:], texts[0]), nil
}

func (r *Renderer) b64dec(v value) (string, error) {
	text, err := r.toText(v)
	if err != nil {
		return "", err
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", problem.New("b64dec is given text that is not base64")
	}
	return string(data), nil
}

// serialize writes a value into a document that shows the wanted layout.
func (r *Renderer) serialize(format embedded.Format) func(value) (string, error) {
	return func(v value) (string, error) {
		node, err := r.toNode(v)
		if err == nil {
			err = r.step(node.Size())
		}
		if err != nil {
			return "", err
		}
		model, node := "", sortedKeys(node)
		if format == embedded.JSON {
			model = `{"":0}`
		}
		doc, err := embedded.Open(model, embedded.Options{Format: format})
		switch {
		case err != nil:
			return "", err
		case format == embedded.JSON:
			text, err := doc.Rewrite(doc.Root().Set("", node))
			return strings.TrimSuffix(strings.TrimPrefix(text, `{"":`), "}"), err
		case node.Kind() == tree.Null:
			return "null", nil
		}
		text, err := doc.Rewrite(node)
		return strings.TrimSuffix(text, "\n"), err
	}
}

func (r *Renderer) formatter(format func(...value) string) func(...value) (string, error) {
	return func(args ...value) (string, error) {
		if _, err := r.texts(args...); err != nil {
			return "", err
		}
		text := format(args...)
		return text, r.spend(len(text))
	}
}

func (r *Renderer) printf(format value, args ...value) (string, error) {
	texts, err := r.texts(append([]value{format}, args...)...)
	if err != nil {
		return "", err
	}
	if strings.Count(texts[0], "%") > 256 {
		return "", problem.TooLarge("the text that printf would make")
	}
	text := fmt.Sprintf(texts[0], args...)
	if strings.Count(text, "%!") > strings.Count(strings.Join(texts, ""), "%!") {
		return "", problem.New("printf's format %s does not fit its arguments", problem.Quoted(texts[0])).Hint("%%v fits any scalar")
	}
	return text, r.spend(len(text))
}

// equal counts a missing parameter as null, so that if can test one.
func (r *Renderer) equal(first value, others ...value) (bool, error) {
	nodes := make([]*tree.Node, 1+len(others))
	for i, v := range append([]value{first}, others...) {
		if v == nil {
			v = null(nil)
		}
		var err error
		if nodes[i], err = r.toNode(v); err != nil {
			return false, err
		}
		if a, b := nodes[0].Kind(), nodes[i].Kind(); a != b && a != tree.Null && b != tree.Null {
			return false, problem.New("the template compares %s with %s", a, b).
				Hint("--param gives a string; int or quote turns one into the other")
		}
		if i > 0 && tree.Equal(nodes[0], nodes[i]) {
			return true, nil
		}
	}
	return false, nil
}

// ordering returns a comparison that holds if the order lies from least to most.
func (r *Renderer) ordering(least, most int) func(a, b value) (bool, error) {
	return func(a, b value) (bool, error) {
		var order int
		first, aIsText := a.(string)
		if second, bIsText := b.(string); aIsText && bIsText {
			order = strings.Compare(first, second)
		} else {
			x, err := r.rational(a)
			if err != nil {
				return false, err
			}
			y, err := r.rational(b)
			if err != nil {
				return false, err
			}
			order = x.Cmp(y)
		}
		return least <= order && order <= most, nil
	}
}
