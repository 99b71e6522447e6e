package kube_test

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
)

const doorDefinition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: doors.example.com}
spec:
  group: example.com
  names: {kind: Door}
  versions:
  - name: v2
    schema: {openAPIV3Schema: {properties: {spec: {properties: {locks: {x-kubernetes-list-type: set}}}}}}
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              locks: &locks
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [side, height]
                items:
                  properties:
                    height: {default: low}
                    pins: {x-kubernetes-list-type: set}
              rooms: {additionalProperties: {properties: {locks: *locks}}}
              hinges: {x-kubernetes-list-type: atomic}
              porter: {properties: {volumes: {x-kubernetes-list-type: atomic}}}
`

const door = `
spec:
  porter: {containers: [{name: app}]}
  template: {spec: {containers: [{image: app}]}}
  jobs: [{initContainers: [{name: app}]}]
  cargo: {containers: [{weight: 1}]}
`

// describeList says how the list at a path merges. A list's item is "0".
func describeList(schema patch.Schema, value *tree.Node, path string) string {
	for key := range strings.SplitSeq(path, ".") {
		switch {
		case key != "0":
			value = value.Get(key)
		case value.Len() > 0:
			key, value = "", value.Child(0).Value
		default:
			key, value = "", nil
		}
		schema = schema.Below(key, value)
	}
	key, keyed := schema.ListKey()
	switch {
	case schema.Atomic() && !keyed:
		return "atomic"
	case !keyed:
		return "none"
	case len(key.Fields) == 0:
		return "set"
	}
	var fields []string
	for _, field := range key.Fields {
		name := strings.Join(field, ".")
		if value := key.Defaults[name]; value != nil {
			name += "=" + value.Text()
		}
		fields = append(fields, name)
	}
	return strings.Join(fields, " ")
}

func TestInferredKeys(t *testing.T) {
	source := kube.Inferred(read(t, doorDefinition))
	for _, c := range []struct{ version, path, want string }{
		{"v1", "spec.locks", "side height=low"},
		{"v1", "spec.locks.0.pins", "set"},
		{"v1", "spec.rooms.hall.locks", "side height=low"},
		{"v1", "spec.hinges", "atomic"},
		{"v1", "spec.other", "none"},
		{"v2", "spec.locks", "set"},
		{"v3", "spec.locks", "none"},
		{"v1", "spec.porter.volumes", "atomic"},
		{"v1", "spec.porter.containers.0.volumeMounts", "mountPath"},
		{"v1", "spec.template.spec.containers.0.ports", "containerPort"},
		{"v1", "spec.template.spec.tolerations", "none"},
		{"v1", "spec.jobs.0.hostAliases", "ip"},
		{"v1", "spec.cargo.containers", "none"},
	} {
		schema := source.Schema(kube.ID{APIVersion: "example.com/" + c.version, Kind: "Door"})
		if got := describeList(schema, read(t, door), c.path); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.version, c.path, got, c.want)
		}
	}
}

func TestDefines(t *testing.T) {
	definition := read(t, doorDefinition)
	for id, want := range map[kube.ID]bool{
		{APIVersion: "example.com/v1", Kind: "Door"}: true,
		{APIVersion: "example.com/v9", Kind: "Door"}: true,
		{APIVersion: "example.org/v1", Kind: "Door"}: false,
		{APIVersion: "example.com/v1", Kind: "Gate"}: false,
	} {
		if got := kube.Defines(definition, id); got != want || kube.Defines(nil, id) || id.IsBuiltIn() {
			t.Errorf("%s %s: got %t", id.APIVersion, id.Kind, got)
		}
	}
}
