// Package cluster reads, patches and watches the objects of an API server as
// trees, and words its refusals.
package cluster

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/version"
)

const fieldManager = "inlay"

// Ref names an object.
type Ref struct {
	Kind            Kind
	Namespace, Name string
}

// ID returns the identity by which the engine and its messages know the object.
func (r Ref) ID() kube.ID {
	return kube.ID{APIVersion: r.Kind.APIVersion(), Kind: r.Kind.Name, Namespace: r.Namespace, Name: r.Name}
}

func (r Ref) String() string { return r.ID().String() }

// Query is what the server can be asked for. An empty field fits everything.
type Query struct {
	Ref
	Labels string
}

// IsOne reports whether the query names one object, so that a get answers it.
func (q Query) IsOne() bool { return q.Name != "" && (q.Namespace != "" || !q.Kind.Namespaced) }

func (q Query) narrow(options metav1.ListOptions) metav1.ListOptions {
	options.LabelSelector = q.Labels
	if q.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", q.Name).String()
	}
	return options
}

// Client talks to one API server. It is safe for concurrent use.
type Client struct {
	host      string
	dynamic   dynamic.Interface
	metadata  metadata.Interface
	discovery *discovery.DiscoveryClient
}

// Connect returns a client. It sends nothing yet.
func Connect(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = "kubectl-inlay/" + version.String()
	config.WarningHandlerWithContext = warningCollector{}
	config.QPS = 50
	config.Burst = 300
	c := &Client{host: config.Host}
	transport, err := rest.HTTPClientFor(config)
	if err == nil {
		c.dynamic, err = dynamic.NewForConfigAndClient(config, transport)
	}
	if err == nil {
		c.metadata, err = metadata.NewForConfigAndClient(config, transport)
	}
	if err == nil {
		c.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(config, transport)
	}
	if err != nil {
		return nil, problem.New("cannot use the kubeconfig: %s", err.Error())
	}
	return c, nil
}

func (c *Client) at(ref Ref) dynamic.ResourceInterface {
	return c.dynamic.Resource(ref.Kind.resource()).Namespace(ref.Namespace)
}

// Get reads an object. Its Node is nil if there is none.
func (c *Client) Get(ctx context.Context, ref Ref) (Object, error) {
	if len(rest.IsValidPathSegmentName(ref.Name)) > 0 || len(rest.IsValidPathSegmentName(ref.Namespace)) > 0 {
		return Object{}, nil
	}
	item, err := c.at(ref).Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Object{}, nil
	}
	if err != nil {
		return Object{}, c.refusal("read", err)
	}
	return toObject(ref.Kind, item)
}

// Patch sends a JSON merge patch, and returns the object as stored, with the server's warnings.
func (c *Client) Patch(ctx context.Context, ref Ref, body []byte, dryRun bool) (Object, []string, error) {
	var warnings []string
	item, err := c.at(ref).Patch(context.WithValue(ctx, warningCollector{}, &warnings), ref.Name, types.MergePatchType, body, patchOptions(dryRun))
	if apierrors.IsConflict(err) {
		return Object{}, nil, ErrConflict
	}
	if err != nil {
		return Object{}, nil, c.refusal("patch", err)
	}
	managedFields := item.GetManagedFields()
	stored, err := toObject(ref.Kind, item)
	stored.managedFields = managedFields // A manager that has lost its last field is no longer listed.
	return stored, warnings, err
}

// Validate sends a JSON merge patch as a dry run, and returns an error only if the
// result is no valid object. Other refusals may not outlast an earlier write: a
// patch of a namespace's labels or of a quota changes what admission allows.
func (c *Client) Validate(ctx context.Context, ref Ref, body []byte) error {
	_, err := c.at(ref).Patch(ctx, ref.Name, types.MergePatchType, body, patchOptions(true))
	if apierrors.IsInvalid(err) && !admissionWords.MatchString(err.Error()) {
		return c.refusal("patch", err)
	}
	return nil
}

func patchOptions(dryRun bool) metav1.PatchOptions {
	// Without strict validation a misspelled field is dropped, and the write succeeds.
	options := metav1.PatchOptions{FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict}
	if dryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	return options
}

// warningCollector hands a request's warnings to its caller, who knows whether they may be shown.
type warningCollector struct{}

func (key warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ok := ctx.Value(key).(*[]string); ok && !slices.Contains(*warnings, text) {
		*warnings = append(*warnings, text)
	}
}
