package kube_test

import (
	"strconv"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func read(tb testing.TB, text string) *tree.Node {
	tb.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return doc.Root()
}

func compile(tb testing.TB, target kube.Target) *kube.Matcher {
	tb.Helper()
	m, err := kube.Compile(target)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestMismatchNamesTheField(t *testing.T) {
	root := read(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: prod-web, labels: {tier: front}, annotations: {team: shop}}}")
	id, _ := kube.Identify(root)
	earlier := kube.ID{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "base", Name: "web"}
	candidate := &kube.Candidate{ID: id, Earlier: []kube.ID{earlier}, Root: root}
	for target, want := range map[kube.Target]string{
		{Group: "apps", Version: "v1", Kind: "Deployment", Name: "prod-web"}: "",
		{Kind: "Deployment|Job", Name: ".*-web"}:                             "",
		{Name: "web"}:                                                        "",
		{Name: `\Qprod-web`}:                                                 "",
		{Namespace: "default"}:                                               "",
		{Namespace: "base"}:                                                  "",
		{LabelSelector: "tier in (front)", AnnotationSelector: "team"}:       "",
		{Kind: "Deploy", Name: "other"}:                                      "kind",
		{Kind: "Deploy|Job"}:                                                 "kind",
		{Name: "prod", Group: "batch"}:                                       "name",
		{Group: "batch", Version: "v2"}:                                      "group",
		{Group: "apps", Version: "v2"}:                                       "version",
		{Namespace: "other"}:                                                 "namespace",
		{LabelSelector: "tier=back"}:                                         "labelSelector",
		{AnnotationSelector: "!team"}:                                        "annotationSelector",
	} {
		m := compile(t, target)
		if got := m.Mismatch(candidate); got != want || m.Matches(candidate) != (want == "") {
			t.Errorf("%s: the mismatch is %q and Matches is %t, want %q", target, got, m.Matches(candidate), want)
		}
	}
}

func TestBadTargets(t *testing.T) {
	const hint = "\n  any text is .*, as in web-.*"
	for target, want := range map[kube.Target]string{
		{}:               "the target is empty\n  to patch every resource, write kind: .*",
		{Name: "a)(b"}:   "target.name is not a regular expression: unexpected ): `a)(b`" + hint,
		{Namespace: "*"}: "target.namespace is not a regular expression: missing argument to repetition operator: `*`" + hint,
		{Kind: `.\Qa`}:   "a field of the target is not a regular expression: missing closing ): `^(?:\\.\\\\Qa|.\\Qa)$`" + hint,
	} {
		if _, err := kube.Compile(target); err == nil || treetest.Unmasked(err) != want {
			t.Errorf("%s: got %v, want %s", target, err, want)
		}
	}
}

func TestEachTargetFieldIsItsOwn(t *testing.T) {
	var got kube.Target
	for _, name := range kube.TargetFields {
		*got.Field(name) = name
	}
	want := kube.Target{
		Group: "group", Version: "version", Kind: "kind", Name: "name", Namespace: "namespace",
		LabelSelector: "labelSelector", AnnotationSelector: "annotationSelector",
	}
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestLiteralNameAndKind(t *testing.T) {
	for expression, want := range map[string]string{"web": "web", `a\.b`: "a.b", "": "", "a.b": "", "a|b": "", "(?i)web": ""} {
		m := compile(t, kube.Target{Version: "v1", Kind: expression, Name: expression})
		name, hasName := m.LiteralName()
		kind, hasKind := m.LiteralKind()
		if name != want || kind != want || hasName != (want != "") || hasKind != hasName {
			t.Errorf("%q: got the name %q, %t and the kind %q, %t", expression, name, hasName, kind, hasKind)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for name, distinct := range map[string]int{"equal": 1, "distinct": 10_000} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				compile(b, kube.Target{Kind: "ConfigMap", Name: "settings-" + strconv.Itoa(i%distinct)})
			}
		})
	}
}

func BenchmarkMatches(b *testing.B) {
	m := compile(b, kube.Target{Kind: "ConfigMap", Name: "settings-1"})
	for _, name := range []string{"settings-1", "settings-2"} {
		b.Run(name, func(b *testing.B) {
			candidate := &kube.Candidate{ID: kube.ID{APIVersion: "v1", Kind: "ConfigMap", Name: name}}
			for b.Loop() {
				m.Matches(candidate)
			}
		})
	}
}
