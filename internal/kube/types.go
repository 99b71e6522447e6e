package kube

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Kubernetes reads YAML 1.1 and turns it into JSON before it knows any field's
// type. So a bare 8080 or off is never a string to it, and the key on is "true".
// The functions here make what a patch wrote mean what the field's type needs.

// booleanWord reads the booleans of YAML 1.1 that are strings in YAML 1.2.
func booleanWord(text string) (value, isBoolean bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// mayBeRetyped reports whether some reader might take the bare text for
// something other than a string. It errs towards yes, since the writer has the
// last word on which strings get quotes.
func mayBeRetyped(text string) bool {
	if _, isBoolean := booleanWord(text); isBoolean || text == "" {
		return true
	}
	return strings.IndexByte("0123456789+-.~=", text[0]) >= 0 ||
		strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || strings.EqualFold(text, "null")
}

func isBareString(value *tree.Node) bool {
	return value.Kind() == tree.String && value.Bare() && value.Tag() == ""
}

// asKind returns a scalar of another kind or spelling, with the comments and
// the secrecy of the value. A string that it returns is one to every reader.
func asKind(value *tree.Node, kind tree.Kind, text string) *tree.Node {
	result := tree.New(tree.Spec{Kind: kind, Text: text}).WithSecrecy(value.Secrecy())
	if comments, ok := value.Comments(); ok {
		return result.WithComments(comments)
	}
	return result
}

func (s Schema) wantsString() bool { return s.field.typ == stringType || s.field.typ == bytesType }

// Stringify turns numbers and booleans into strings wherever only strings may stand.
func (s Schema) Stringify(value *tree.Node) *tree.Node {
	result, _ := s.recognise(value).applyToChanges(nil, value, stringify) // The rule never fails.
	return result
}

func stringify(s Schema, _, value *tree.Node) (*tree.Node, error) {
	if kind := value.Kind(); s.wantsString() && (kind == tree.Number || kind == tree.Bool) {
		return asKind(value, tree.String, value.Text()), nil
	}
	return quoteWord(s, value), nil
}

// quoteWord keeps a bare word such as off a string, where a string may stand.
func quoteWord(s Schema, value *tree.Node) *tree.Node {
	if (s.wantsString() || s.field.typ == eitherType) && isBareString(value) && mayBeRetyped(value.Text()) {
		return asKind(value, tree.String, value.Text())
	}
	return value
}

// ForJSON returns the patched resource for a reader that will not see its YAML:
// the API server, kustomize, or a manifest in JSON. Where the patch wrote a bare
// yes or no and a boolean must stand, the result has true or false. In a field
// of unknown type, that is where a boolean stood before.
func ForJSON(id ID, old, patched *tree.Node) *tree.Node {
	result, _ := table{}.Schema(id).applyToChanges(old, patched, spellBoolean) // The rule never fails.
	return result
}

func spellBoolean(s Schema, old, value *tree.Node) (*tree.Node, error) {
	wantsBoolean := s.field.typ == boolType || s.field.typ.isUnknown() && old.Kind() == tree.Bool
	if !wantsBoolean || !isBareString(value) {
		return value, nil
	}
	if meant, isBoolean := booleanWord(value.Text()); isBoolean {
		return asKind(value, tree.Bool, strconv.FormatBool(meant)), nil
	}
	return value, nil
}

// Check is [Schema.Check] for a whole resource.
func Check(id ID, old, patched *tree.Node) (*tree.Node, error) {
	return table{}.Schema(id).Check(old, patched)
}

// Check refuses the changes from old to patched that put something else where
// the API server takes only a string. In the result, a bare word or key such as
// yes gets quotes where it must be a string. Check does not look inside strings.
//
// A string in place of a number, a boolean or a list passes. The server refuses
// it aloud, and it may be a placeholder that a later tool fills in.
func (s Schema) Check(old, patched *tree.Node) (*tree.Node, error) {
	return s.recognise(patched).applyToChanges(old, patched, check)
}

func check(s Schema, old, value *tree.Node) (*tree.Node, error) {
	if err := s.refusal(old, value); err != nil && !s.guessed && !tree.Equal(old, value) {
		return nil, err
	}
	return quoteWord(s, value), nil
}

// refusal returns why the API server would refuse the value here, or nil.
func (s Schema) refusal(old, value *tree.Node) error {
	kind := value.Kind()
	// A struct's field has a name, and the values of maps and lists have none.
	inStruct := s.field.name != ""
	switch {
	case kind == tree.Null && inStruct:
		return nil // It counts as left out.
	case (s.field.typ == mapOf+stringType || s.field.typ == mapOf+bytesType) && kind != tree.Mapping:
		return problem.New("the patch puts %s here, where the API server takes only a mapping of strings", kind)
	case s.field.typ == bytesType && kind == tree.String:
		return notBase64(value, inStruct)
	case !s.wantsString() || kind == tree.String:
		return nil
	}
	err := problem.New("the patch puts %s here, where the API server takes only a string", kind)
	switch {
	case kind == tree.Null && s.inList:
		return err.Hint(`an empty string is ""`)
	case kind == tree.Null:
		return err.Hint("to remove the key, give it null in a strategic or merge patch")
	case !kind.IsScalar() && old.Kind() == tree.String && !s.inList:
		return err.Hint("to patch the document in the string, name the string in into")
	case kind.IsScalar() || inStruct || s.inList:
		return err.Hint("put quotes around the value")
	}
	return err.Hint("a key with dots needs brackets in a selector, as in data.[app.yaml]; into with options.create makes a new document")
}

func notBase64(value *tree.Node, inStruct bool) error {
	if value.IsEditedDocument() {
		return nil // A selector has opened it, and will encode it again.
	}
	if _, err := base64.StdEncoding.DecodeString(value.Text()); err == nil {
		return nil
	}
	err := problem.New("the patch puts a value here that is not base64")
	switch {
	case !inStruct:
		return err.Hint("set, or a patch with into: data, takes plain text and encodes it")
	case strings.ContainsAny(value.Text(), "$<{"):
		return nil // A later tool is to fill in a placeholder such as ${CA_BUNDLE}.
	}
	return err.Hint("encode it, as b64enc does in a template")
}
