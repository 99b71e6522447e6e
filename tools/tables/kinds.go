package main

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
)

type kind struct {
	group, name, resource string
	namespaced            bool
}

const kindsHead = `package cluster

// Builtin returns the stable kinds of Kubernetes, without their versions.
func Builtin() Kinds { return Kinds{All: builtin[:]} }

var builtin = [...]Kind{
`

// stableVersion fits AppsV1, and not AppsV1beta1.
var stableVersion = regexp.MustCompile(`V\d+$`)

// kindTable lists the stable kinds that can be read. The API's types do not say
// which have a namespace, but the typed client's methods do: compare
// CoreV1().Pods(namespace) with CoreV1().Nodes().
func kindTable() (string, error) {
	kinds := slices.Clone(extensions)
	for group := range reflect.TypeFor[kubernetes.Interface]().Methods() {
		if !stableVersion.MatchString(group.Name) {
			continue
		}
		for method := range group.Type.Out(0).Methods() {
			get, canGet := method.Type.Out(0).MethodByName("Get")
			if !canGet || method.Name == "RESTClient" {
				continue
			}
			gvks, _, err := scheme.Scheme.ObjectKinds(reflect.New(get.Type.Out(0).Elem()).Interface().(runtime.Object))
			if err != nil {
				return "", err
			}
			kinds = append(kinds, kind{gvks[0].Group, gvks[0].Kind, strings.ToLower(method.Name), method.Type.NumIn() == 1})
		}
	}
	slices.SortFunc(kinds, func(a, b kind) int { return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.name, b.name)) })
	var out strings.Builder
	out.WriteString(kindsHead)
	for _, k := range slices.Compact(kinds) {
		fmt.Fprintf(&out, "{Group: %q, Name: %q, Resource: %q, Namespaced: %t},\n", k.group, k.name, k.resource, k.namespaced)
	}
	return out.String() + "}\n", nil
}
