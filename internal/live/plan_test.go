package live

import (
	"encoding/json"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/live/cluster"
)

func TestWhatIsSent(t *testing.T) {
	const stored = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "namespace": "ns", "uid": "1", "creationTimestamp": "then"},
		"spec": {"type": "ClusterIP", "selector": {"app": "web"}, "ports": [{"port": 80}]}, "more": {"id": 9007199254740992, "ratio": 1.1, "none": null}, "status": {"loadBalancer": {}}}`
	doc, err := embedded.Open(stored, embedded.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for entry, want := range map[string]string{
		`patch: {spec: {selector: {tier: "<a>"}}}`:                            `{"spec":{"selector":{"tier":"\u003ca\u003e"}}}`,
		`patch: {spec: {selector: null, ports: [{port: 0x51, $patch: add}]}}`: `{"spec":{"ports":[{"port":80},{"port":81}],"selector":null}}`,
		`set: {spec.ports.0.port: 80.0}`:                                      `{}`,
		`set: {more.ratio: 1.10, more.none: null, spec.type: NodePort}`:       `{"spec":{"type":"NodePort"}}`,
		`set: {more: {id: 9007199254740993, ratio: 11e-1, none: null}}`:       `{"more":{"id":9007199254740993}}`,
		`set: {more.list: [null, 18446744073709551617, {a: null}]}`:           `{"more":{"list":[null,18446744073709551617,{"a":null}]}}`,
		`set: {spec.type: null, spec.clusterIP: null}`:                        `{"spec":{"type":null}}`,
		`patch: {metadata: {labels: {gone: null}, finalizers: []}}`:           `{}`,
		`patch: {metadata: {creationTimestamp: null}, status: {}}`:            `{}`,
		`patch: {spec: {sessionAffinityConfig: {}}}`:                          `{"spec":{"sessionAffinityConfig":{}}}`,
		`patch: {$patch: replace, metadata: {}, spec: {type: ClusterIP}}`:     `{"more":null,"spec":{"ports":null,"selector":null}}`,
		`patch: {status: null}`:                                               "test:1: Service ns/web: status\n  the patch changes the status, which only the object's controller writes",
	} {
		text := "{apiVersion: inlay.fn/v1, kind: Inlay, patches: [{target: {kind: Service}, " + entry + "}]}"
		e, err := engine.Compile(config.Parse(text, config.Origin{Name: "test"}))
		if err != nil {
			t.Fatal(err)
		}
		kinds := cluster.Kinds{All: []cluster.Kind{{Version: "v1", Name: "Service", Namespaced: true}}}
		b, err := Config{Engine: e, Namespace: "ns"}.bind(kinds, nil)
		if err != nil {
			t.Fatal(err)
		}
		plan, err := b.newFinder(nil).planOne(cluster.Object{Ref: cluster.Ref{Kind: kinds.All[0], Namespace: "ns", Name: "web"}, Node: doc.Root()})
		var patch *tree.Node
		if err == nil {
			patch, err = mergePatch(plan.Changes[0].Before, plan.Changes[0].After)
		}
		var rendered string
		if err == nil {
			rendered, err = embedded.Render(patch, embedded.JSON)
		}
		var body []byte
		if err == nil {
			body, err = json.Marshal(json.RawMessage(rendered)) // On one line, without spaces.
		}
		got := string(body)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gives:\n%s\nwant:\n%s", entry, got, want)
		}
	}
}
