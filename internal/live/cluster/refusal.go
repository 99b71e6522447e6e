package cluster

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// ErrConflict means that the object is no longer the one that was read.
var ErrConflict = errors.New("the object has changed")

// The parts of the server's messages that are known to hold no value.
var (
	rbacWords      = regexp.MustCompile(`is forbidden: (User "[^"]*" cannot \w+ resource "[^"]*" in API group "[^"]*"( in the namespace "[^"]*"| at the cluster scope))`)
	admissionWords = regexp.MustCompile(`^(?:\S+ "[^"]*" is forbidden: |Internal error occurred: )?(admission webhook "[^"]*"|failed calling webhook "[^"]*"|ValidatingAdmissionPolicy '[^']*')`)
	unknownField   = regexp.MustCompile(`unknown field "[^"]*"`)
	fieldPath      = regexp.MustCompile(`^[\w./\[\]-]+$`)
)

// refusal words a failed request. Whatever could quote the object has a second
// wording without that, for when a Secret is involved.
func (c *Client) refusal(request string, err error) error {
	refused, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return c.noAnswer(request, err)
	}
	status := refused.Status()
	reason := string(status.Reason)
	if reason == "" {
		reason = "status " + strconv.Itoa(int(status.Code))
	}
	failure := problem.New("the API server refuses the %s (%s)", problem.Fixed(request), problem.Fixed(reason))
	if words := rbacWords.FindStringSubmatch(status.Message); words != nil {
		return failure.Hint("%s", problem.Fixed(words[1]))
	}
	switch {
	case status.Reason == metav1.StatusReasonUnauthorized:
		return failure.Hint("it does not accept the credentials of the kubeconfig")
	case status.Reason == metav1.StatusReasonNotFound && request == "patch":
		return failure.Hint("the object was deleted after it was read, and Inlay creates none")
	case request != "patch":
		return failure.Hint("%s", status.Message)
	}
	if words := admissionWords.FindStringSubmatch(status.Message); words != nil {
		return failure.Hint("%s", problem.Either(status.Message, words[1]+"; "+Withheld))
	}
	if status.Details == nil || len(status.Details.Causes) == 0 {
		return failure.Hint("%s", problem.Either(status.Message, Withheld))
	}
	// The server repeats some causes, and more are alike without their values.
	said := map[string]bool{}
	for _, cause := range status.Details.Causes {
		words := wordCause(cause)
		shown, masked := words.Words(tree.Public), words.Words(tree.SecretValues)
		switch {
		case said[shown]:
		case said[masked]:
			failure = failure.Hint("%s", problem.Either(shown, ""))
		default:
			failure = failure.Hint("%s", words)
		}
		said[shown] = true
		said[masked] = true
	}
	return failure
}

// Withheld stands in for a message of the server's about a Secret.
const Withheld = "its message is left out, since it may quote a Secret"

func wordCause(cause metav1.StatusCause) problem.Text {
	if rest, ok := strings.CutPrefix(cause.Message, "Invalid value: "); ok && cause.Field == "patch" {
		// The value is the whole object, which did not decode.
		if object, err := strconv.QuotedPrefix(rest); err == nil {
			why := strings.TrimPrefix(rest[len(object):], ": ")
			if fields := unknownField.FindAllString(why, -1); fields != nil {
				return problem.Plain(strings.Join(fields, ", "))
			}
			return problem.Either(why, "a field has a value of the wrong type")
		}
	}
	if !fieldPath.MatchString(cause.Field) {
		return problem.Either(cause.Message, Withheld)
	}
	what := strings.ToLower(strings.TrimPrefix(string(cause.Type), "FieldValue"))
	if strings.Contains(cause.Message, "field is immutable") {
		what = "field is immutable"
	}
	return problem.Textf("%s: %s", cause.Field, problem.Either(cause.Message, what))
}

func (c *Client) noAnswer(request string, err error) error {
	transport, ok := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return problem.New("interrupted during the %s", request)
	case ok:
		return problem.New("cannot reach the API server at %s: %s", c.host, transport.Err.Error())
	}
	return problem.New("the %s fails: %s", request, problem.Either(err.Error(), Withheld))
}
