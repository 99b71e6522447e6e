package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
)

// world is one test's namespace of the shared server. Its user goes through a
// proxy that records each request, and its own methods act as the objects' owner.
type world struct {
	*user
	server    *server
	namespace string
	client    dynamic.Interface
	kinds     cluster.Kinds

	mutex    sync.Mutex
	requests []string
	// beforePatch run, one each, between the user's reads and its next writes.
	beforePatch []func()
	// expiries is how many more continue tokens the proxy answers as expired.
	expiries atomic.Int32
	// hidesDefinitions makes the proxy find no CustomResourceDefinition, as for the kinds of an aggregated API.
	hidesDefinitions atomic.Bool
}

// expired is what the server answers to a continue token once etcd has been compacted.
const expired = `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Expired", "code": 410,
	"message": "The provided continue parameter is too old to display a consistent list result."}`

func newWorld(t *testing.T, namespace string) *world {
	t.Helper()
	w := &world{server: sharedServer(t, namespace), namespace: namespace}
	transport, err := rest.TransportFor(w.server.admin)
	must(t, err)
	address, err := url.Parse(w.server.admin.Host)
	must(t, err)
	forward := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(address) }, Transport: transport, FlushInterval: -1,
		ErrorHandler: func(out http.ResponseWriter, _ *http.Request, _ error) { out.WriteHeader(http.StatusBadGateway) },
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.record(r)
		if r.URL.Query().Has("continue") && w.expiries.Add(-1) >= 0 {
			out.Header().Set("Content-Type", "application/json")
			out.WriteHeader(http.StatusGone)
			_, _ = io.WriteString(out, expired)
			return
		}
		if w.hidesDefinitions.Load() && strings.Contains(r.URL.Path, "/customresourcedefinitions/") {
			http.NotFound(out, r)
			return
		}
		forward.ServeHTTP(out, r)
	}))
	t.Cleanup(proxy.Close)
	w.user = newUser(t, proxy.URL, "", "", namespace)
	w.client, err = dynamic.NewForConfig(w.server.admin)
	must(t, err)
	w.create("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
	return w
}

// as returns a user who talks to the server itself, with a token.
func (w *world) as(token string) *user {
	w.t.Helper()
	return newUser(w.t, w.server.admin.Host, w.server.admin.CAFile, token, w.namespace)
}

func (w *world) record(r *http.Request) {
	if r.URL.Path == "/api" || r.URL.Path == "/apis" {
		return
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var compact bytes.Buffer
	_ = json.Compact(&compact, body)
	address, _ := url.QueryUnescape(r.URL.String())
	w.mutex.Lock()
	w.requests = append(w.requests, strings.TrimSpace(r.Method+" "+address+" "+compact.String()))
	var before func()
	if r.Method == http.MethodPatch && !r.URL.Query().Has("dryRun") && len(w.beforePatch) > 0 {
		before, w.beforePatch = w.beforePatch[0], w.beforePatch[1:]
	}
	w.mutex.Unlock()
	if before != nil {
		before()
	}
}

func (w *world) onNextPatch(do func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.beforePatch = append(w.beforePatch, do)
}

// sent returns the user's requests so far.
func (w *world) sent() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Clone(w.requests)
}

// writes returns the requests that can change something.
func (w *world) writes() []string {
	return slices.DeleteFunc(w.sent(), func(request string) bool {
		return strings.HasPrefix(request, "GET ") || strings.Contains(request, "dryRun=All")
	})
}

// resource finds a kind, and waits for one whose definition is new.
func (w *world) resource(kind, group, namespace string) dynamic.ResourceInterface {
	w.t.Helper()
	fits := func(k cluster.Kind) bool { return k.Name == kind && (group == "" || k.Group == group) }
	eventually(w.t, "whether the server has the kind "+kind, func() bool {
		if !slices.ContainsFunc(w.kinds.All, fits) {
			client, err := cluster.Connect(w.server.admin)
			must(w.t, err)
			w.kinds, err = client.Kinds(w.t.Context())
			must(w.t, err)
		}
		return slices.ContainsFunc(w.kinds.All, fits)
	}, true)
	k := w.kinds.All[slices.IndexFunc(w.kinds.All, fits)]
	all := w.client.Resource(schema.GroupVersionResource{Group: k.Group, Version: k.Version, Resource: k.Resource})
	switch {
	case !k.Namespaced:
		return all
	case namespace == "":
		return all.Namespace(w.namespace)
	}
	return all.Namespace(namespace)
}

// create creates the objects of a YAML stream as the field manager "owner", or merges them into those that are there.
func (w *world) create(stream string) {
	w.t.Helper()
	for _, text := range embedded.Split(stream) {
		var object unstructured.Unstructured
		must(w.t, yaml.Unmarshal([]byte(text), &object))
		group, _ := kube.ID{APIVersion: object.GetAPIVersion()}.GroupVersion()
		resource := w.resource(object.GetKind(), group, object.GetNamespace())
		_, err := resource.Create(w.t.Context(), &object, metav1.CreateOptions{FieldManager: "owner"})
		if apierrors.IsAlreadyExists(err) {
			var patch []byte
			patch, err = object.MarshalJSON()
			must(w.t, err)
			_, err = resource.Patch(w.t.Context(), object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "owner"})
		}
		must(w.t, err)
	}
}

// configMap creates or resets a ConfigMap, whose data is given as the inside of a flow mapping.
func (w *world) configMap(name, data string) {
	w.t.Helper()
	w.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {" + data + "}}")
}

// define creates a custom kind that takes any fields.
func (w *world) define(kind, plural, group, scope string) {
	w.t.Helper()
	w.create(definition(kind, plural, group, scope))
	w.resource(kind, group, "")
}

func definition(kind, plural, group, scope string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ` + plural + "." + group + `}
spec:
  group: ` + group + `
  scope: ` + scope + `
  names: {kind: ` + kind + `, plural: ` + plural + `}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
}

// locate takes Kind/name or Kind/namespace/name.
func (w *world) locate(object string) (dynamic.ResourceInterface, string) {
	w.t.Helper()
	parts := strings.Split(object, "/")
	return w.resource(parts[0], "", strings.Join(parts[1:len(parts)-1], "")), parts[len(parts)-1]
}

func (w *world) get(object string) *unstructured.Unstructured {
	w.t.Helper()
	resource, name := w.locate(object)
	got, err := resource.Get(w.t.Context(), name, metav1.GetOptions{})
	must(w.t, err)
	return got
}

// field returns a string as it is, and anything else as JSON.
func (w *world) field(object string, keys ...string) string {
	w.t.Helper()
	value, _, err := unstructured.NestedFieldNoCopy(w.get(object).Object, keys...)
	must(w.t, err)
	if text, ok := value.(string); ok {
		return text
	}
	text, err := json.Marshal(value)
	must(w.t, err)
	return string(text)
}

func (w *world) merge(object, patch string) {
	w.t.Helper()
	resource, name := w.locate(object)
	_, err := resource.Patch(w.t.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: "other"})
	must(w.t, err)
}

func (w *world) remove(object string) {
	w.t.Helper()
	resource, name := w.locate(object)
	must(w.t, resource.Delete(w.t.Context(), name, metav1.DeleteOptions{}))
}

// awaitData waits until a ConfigMap's data is the JSON.
func (w *world) awaitData(name, want string) {
	w.t.Helper()
	eventually(w.t, "the data of "+name, func() string { return w.field("ConfigMap/"+name, "data") }, want)
}
