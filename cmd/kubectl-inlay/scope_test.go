package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/live/cluster"
)

func TestEachEntryHasItsOwnNamespace(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "here")
	w.configMap("twin", "")
	w.create("{apiVersion: v1, kind: Namespace, metadata: {name: there}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: twin, namespace: there}}")
	w.config(`
- {target: {kind: ConfigMap, name: twin}, patch: {data: {first: x}}}
- {target: {kind: ConfigMap, name: twin, namespace: there}, patch: {data: {second: x}}}`)
	w.run("apply").prints(t, "ConfigMap here/twin patched: data.first\nConfigMap there/twin patched: data.second\n")
	equal(t, "the data here", w.field("ConfigMap/twin", "data"), `{"first":"x"}`)
	equal(t, "the data there", w.field("ConfigMap/there/twin", "data"), `{"second":"x"}`)

	w.run("apply -n there --dry-run=server").prints(t, "ConfigMap there/twin patched: data.first (server dry run)\n")
	w.run("apply -A").prints(t, "ConfigMap here/twin unchanged\nConfigMap there/twin patched: data.first\n")
}

func TestTheServerNarrows(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "narrow")
	w.config(`
- {target: {kind: ConfigMap, name: a.b|c}, patch: {}, options: &any {allowNoTarget: true}}
- {target: {kind: ConfigMap, name: c}, patch: {}, options: *any}
- {target: {kind: Secret, name: s, namespace: team-.*}, patch: {}, options: *any}
- {target: {kind: Deployment, name: web-.*, labelSelector: "tier in (a,b)"}, patch: {}, options: *any}
- {target: {kind: PriorityClass, name: high}, patch: {}, options: *any}
- {target: {kind: HorizontalPodAutoscaler, version: v1, name: h}, patch: {}, options: *any}
- {target: {kind: HorizontalPodAutoscaler, name: h}, patch: {}, options: *any}
- {target: {kind: NotInstalled}, patch: {}, options: *any}`)
	w.run("apply").is(t, 0, "", "warning: inlay.yaml:12\n  the cluster has no kind NotInstalled\n  the entry has allowNoTarget, and is passed over\n")
	equal(t, "the requests", strings.Join(w.sent(), "\n"), `GET /api/v1/namespaces/narrow/configmaps/a.b
GET /api/v1/namespaces/narrow/configmaps/c
GET /api/v1/secrets?fieldSelector=metadata.name=s&limit=500
GET /apis/apps/v1/namespaces/narrow/deployments?labelSelector=tier in (a,b)&limit=500
GET /apis/scheduling.k8s.io/v1/priorityclasses/high
GET /apis/autoscaling/v1/namespaces/narrow/horizontalpodautoscalers/h
GET /apis/autoscaling/v2/namespaces/narrow/horizontalpodautoscalers/h`)
}

func TestListsComeInPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "pages")
	for i := range 502 {
		w.configMap(fmt.Sprintf("c%03d", i), "a: old")
	}
	w.config("\n- {target: {kind: ConfigMap, name: 'c[05]01'}, set: {data.a: new}}")
	w.run("apply").prints(t, "ConfigMap pages/c001 patched: data.a\nConfigMap pages/c501 patched: data.a\n")

	run := w.start("enforce")
	run.await("watching", 1)
	run.terminate().is(t, 0, "", "TIME watching 2 objects\n")
	lists := slices.DeleteFunc(w.sent(), func(request string) bool { return !strings.Contains(request, "limit") })
	const pages = "GET /api/v1/namespaces/pages/configmaps?limit=500\nGET /api/v1/namespaces/pages/configmaps?continue=TOKEN&limit=500"
	equal(t, "the lists", regexp.MustCompile(`continue=[^&]+`).ReplaceAllString(strings.Join(lists, "\n"), "continue=TOKEN"), pages+"\n"+pages)

	// The last object is on the second page, whose token now expires.
	w.configMap("c501", "a: old")
	w.expiries.Store(1)
	w.run("apply").prints(t, "ConfigMap pages/c001 unchanged\nConfigMap pages/c501 patched: data.a\n")
	equal(t, "the expiries left after apply", w.expiries.Load(), 0)

	w.configMap("c501", "a: old")
	w.expiries.Store(1)
	run = w.start("enforce")
	run.await("watching 2 objects", 1)
	run.await("patched", 1)
	run.terminate().is(t, 0, "TIME ConfigMap pages/c501 patched: data.a\n", "TIME watching 2 objects\n")
	equal(t, "the expiries left after enforce", w.expiries.Load(), 0)
}

func TestKindInTwoGroups(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "groups")
	w.define("ServiceAccount", "serviceaccounts", "iam.example.com", "Namespaced")
	w.create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}\n---\n{apiVersion: iam.example.com/v1, kind: ServiceAccount, metadata: {name: app}}")
	w.config("\n- {target: {kind: ServiceAccount, name: app}, set: {metadata.labels.a: b}}")
	w.run("apply").fails(t, `inlay.yaml:5
  the kind ServiceAccount is in 2 groups
  give target.group as one of: ^$, iam.example.com
  ^$ fits the core group, whose name is empty
`)
	w.config(`
- {target: {kind: ServiceAccount, group: ^$, name: app}, set: {metadata.labels.core: b}}
- {target: {kind: ServiceAccount, group: iam.example.com, name: app}, set: {metadata.labels.custom: b}}
- patch: {apiVersion: iam.example.com/v1, kind: ServiceAccount, metadata: {name: app}, named: true}`)
	w.run("apply").prints(t, "ServiceAccount groups/app patched: metadata.labels.core\nServiceAccount groups/app patched: metadata.labels.custom, named\n")
	equal(t, "the core account's labels", w.field("ServiceAccount/app", "metadata", "labels"), `{"core":"b"}`)
}

func TestBuiltinKindsAreTheServers(t *testing.T) {
	t.Parallel()
	served := newWorld(t, "builtin").kinds.All
	for i := range served {
		served[i].Version = ""
	}
	for _, kind := range cluster.Builtin().All {
		sameGroup := func(k cluster.Kind) bool { return k.Group == kind.Group && k.Name == kind.Name }
		// An older server lacks the newest kinds.
		if i := slices.IndexFunc(served, sameGroup); i >= 0 {
			equal(t, kind.Name, kind, served[i])
		} else {
			t.Logf("the server has no %s", kind.Name)
		}
	}
}
