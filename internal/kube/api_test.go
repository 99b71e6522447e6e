package kube_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/inlay-krm/inlay/transformer"
)

// The tests that compare Inlay with Kubernetes' own code learn the API from its
// Go types, and never from the generated table.

type apiKind struct {
	apiVersion string
	typ        reflect.Type
}

var apiKinds = []apiKind{
	{"v1", reflect.TypeFor[corev1.ConfigMap]()},
	{"v1", reflect.TypeFor[corev1.LimitRange]()},
	{"v1", reflect.TypeFor[corev1.Node]()},
	{"v1", reflect.TypeFor[corev1.PersistentVolume]()},
	{"v1", reflect.TypeFor[corev1.PersistentVolumeClaim]()},
	{"v1", reflect.TypeFor[corev1.Pod]()},
	{"v1", reflect.TypeFor[corev1.Service]()},
	{"v1", reflect.TypeFor[corev1.ServiceAccount]()},
	{"admissionregistration.k8s.io/v1", reflect.TypeFor[admissionv1.MutatingWebhookConfiguration]()},
	{"admissionregistration.k8s.io/v1", reflect.TypeFor[admissionv1.ValidatingAdmissionPolicy]()},
	{"apps/v1", reflect.TypeFor[appsv1.DaemonSet]()},
	{"apps/v1", reflect.TypeFor[appsv1.Deployment]()},
	{"apps/v1", reflect.TypeFor[appsv1.StatefulSet]()},
	{"autoscaling/v2", reflect.TypeFor[autoscalingv2.HorizontalPodAutoscaler]()},
	{"batch/v1", reflect.TypeFor[batchv1.CronJob]()},
	{"certificates.k8s.io/v1", reflect.TypeFor[certificatesv1.CertificateSigningRequest]()},
	{"discovery.k8s.io/v1", reflect.TypeFor[discoveryv1.EndpointSlice]()},
	{"networking.k8s.io/v1", reflect.TypeFor[networkingv1.Ingress]()},
	{"networking.k8s.io/v1", reflect.TypeFor[networkingv1.NetworkPolicy]()},
	{"policy/v1", reflect.TypeFor[policyv1.PodDisruptionBudget]()},
	{"rbac.authorization.k8s.io/v1", reflect.TypeFor[rbacv1.ClusterRole]()},
	{"storage.k8s.io/v1", reflect.TypeFor[storagev1.StorageClass]()},
}

// object is a JSON object, as encoding/json has it.
type object = map[string]any

// resource makes a resource of the kind out of its other fields.
func (k apiKind) resource(fields object) object {
	metadata, ok := fields["metadata"].(object)
	if !ok {
		metadata = object{}
	}
	metadata["name"] = "a"
	fields["metadata"] = metadata
	fields["apiVersion"] = k.apiVersion
	fields["kind"] = k.typ.Name()
	return fields
}

type apiField struct {
	name string
	typ  reflect.Type
	tag  reflect.StructTag
}

// fieldsOf returns a struct's fields as JSON has them, but those that identify a resource.
func fieldsOf(typ reflect.Type) []apiField {
	var fields []apiField
	for f := range typ.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Name == "TypeMeta", typ.Name() == "ObjectMeta" && (name == "name" || name == "namespace" || name == "managedFields"):
		case name == "":
			fields = append(fields, fieldsOf(f.Type)...)
		case f.Type.Kind() == reflect.Pointer:
			fields = append(fields, apiField{name, f.Type.Elem(), f.Tag})
		default:
			fields = append(fields, apiField{name, f.Type, f.Tag})
		}
	}
	return fields
}

// isScalar reports whether JSON has the type as a string, a number or a boolean.
func isScalar(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Struct:
		return reflect.PointerTo(typ).Implements(reflect.TypeFor[json.Unmarshaler]())
	case reflect.Slice:
		return typ.Elem().Kind() == reflect.Uint8
	default:
		return typ.Kind() != reflect.Map
	}
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// patched applies one entry, given without its target, to the resources named a.
func patched(input, entry string) (string, error) {
	config := "apiVersion: inlay.fn/v1\nkind: Inlay\noptions: {strict: false}\npatches:\n- target: {name: a}\n  " + strings.ReplaceAll(entry, "\n", "\n  ") + "\n"
	compiled, err := transformer.New([]byte(config))
	if err != nil {
		return "", err
	}
	output, err := compiled.Patch([]byte(input))
	return string(output), err
}
