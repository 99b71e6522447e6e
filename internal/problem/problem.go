// Package problem is the one error type: a place, a cause and what would fix
// it. Each layer adds the part of the place that it knows, and the wording
// happens here.
//
// An [Error] is made of [Text], which marks the values in it. A new error shows
// none of them. Only [About], which names the resource and its secrecy, can
// bring them out, so a forgotten call costs a detail and never a password.
package problem

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Resource identifies the resource that a problem is about.
type Resource struct{ APIVersion, Kind, Namespace, Name string }

func (r Resource) String() string {
	if r.Namespace != "" {
		return r.Kind + " " + r.Namespace + "/" + r.Name
	}
	return strings.TrimSpace(r.Kind + " " + r.Name)
}

// Class sorts the problems that callers treat in a way of their own.
type Class uint8

const (
	// Fault is any problem of no other class.
	Fault Class = iota
	// Syntax is text that does not parse in the format it was read as.
	Syntax
	// NoDocument is a string that names no format and fits none.
	NoDocument
	// Limit is input that is too large or too deep.
	Limit
	// Missing is a path that leads nowhere.
	Missing
	// NoTarget is an entry whose target matches no resource.
	NoTarget
)

// Error says what went wrong and where. Its methods return changed copies.
type Error struct {
	Class Class
	// Source is the config entry or the file, such as "inlay.yaml:12".
	Source   string
	Resource Resource
	// Input counts the resource's document among those of the run, from 1. It is 0 if unknown.
	Input int
	// Path is the selector up to where it stopped.
	Path  Text
	Cause Text
	Hints []Text
	// secrecy counts only once About has set judged.
	secrecy tree.Secrecy
	judged  bool
}

// About returns the problem in err, as one about a resource whose data has the
// given secrecy. The resource may be zero. A Secret's values never show, and a
// later call can only hide more.
func About(err error, resource Resource, secrecy tree.Secrecy) *Error {
	e := *From(err)
	if resource != (Resource{}) {
		e.Resource = resource
	}
	if resource.Kind == "Secret" {
		secrecy = max(secrecy, tree.SecretValues)
	}
	e.secrecy = max(e.secrecy, secrecy)
	e.judged = true
	return &e
}

// SecretIf returns the secrecy of data that does or does not stem from a Secret.
func SecretIf(secret bool) tree.Secrecy {
	if secret {
		return tree.SecretValues
	}
	return tree.Public
}

// Words returns a part of the error, such as its Path, with as much as may be shown.
func (e Error) Words(part Text) string {
	if !e.judged {
		return part.Words(tree.SecretValues)
	}
	return part.Words(e.secrecy)
}

// New returns a problem whose cause is formatted by Textf.
func New(format string, args ...any) *Error {
	return &Error{Cause: Textf(format, args...)}
}

// AtLine returns a syntax error at a line of the text being read.
func AtLine(format string, line int, cause Text) *Error {
	return New("not valid %s at line %d: %s", format, line, cause).WithClass(Syntax)
}

// From returns the problem in err, or makes one of an error from elsewhere.
func From(err error) *Error {
	if found, ok := errors.AsType[*Error](err); ok {
		return found
	}
	return New("%s", err.Error())
}

// WithClass sets the class.
func (e Error) WithClass(class Class) *Error {
	e.Class = class
	return &e
}

// Hint adds a line that says what would fix the problem.
func (e Error) Hint(format string, args ...any) *Error {
	if hint := Textf(format, args...); !hint.IsZero() {
		e.Hints = append(e.Hints[:len(e.Hints):len(e.Hints)], hint)
	}
	return &e
}

// Under puts path in front of the path so far.
func (e Error) Under(path Text) *Error {
	e.Path = Join(path, e.Path)
	return &e
}

// In sets the source, unless a more exact one is there.
func (e Error) In(source string) *Error {
	if e.Source == "" {
		e.Source = source
	}
	return &e
}

// Reword passes the path, the cause and the hints through change.
func (e Error) Reword(change func(string) string) *Error {
	reword := func(t Text) Text { return Text{change(t.shown), change(t.masked), change(t.keyless)} }
	hints := make([]Text, len(e.Hints))
	for i, hint := range e.Hints {
		hints[i] = reword(hint)
	}
	e.Path, e.Cause, e.Hints = reword(e.Path), reword(e.Cause), hints
	return &e
}

// Error puts the place on the first line, and the cause and hints below it.
func (e Error) Error() string {
	var place []string
	for _, part := range []string{e.Source, e.Resource.String(), e.Words(e.Path)} {
		if part != "" {
			place = append(place, Printable(part)) // A line break in a name must not start a line of its own.
		}
	}
	lines := []string{e.Words(e.Cause)}
	if len(place) > 0 {
		lines = []string{strings.Join(place, ": "), lines[0]}
	}
	for _, hint := range e.Hints {
		if words := e.Words(hint); words != "" && words != Mask {
			lines = append(lines, words)
		}
	}
	lines = strings.Split(strings.Join(lines, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n  ")
}

// List is several problems, in the order of the config.
type List []*Error

// All returns the problems in err, which may be nil, one problem or a List.
func All(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	return List{From(err)}
}

// Err returns the list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// Warn prints each problem as a warning. A warning that cannot be printed changes no result.
func (l List) Warn(to io.Writer) {
	for _, warning := range l {
		fmt.Fprintln(to, "warning:", warning)
	}
}

func (l List) Error() string {
	messages := make([]string, len(l))
	for i, e := range l {
		messages[i] = e.Error()
	}
	return strings.Join(messages, "\n")
}
