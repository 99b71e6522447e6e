package delta

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/manifest"
)

// sideOf makes a side of resources that are given as "apiVersion kind name".
func sideOf(t *testing.T, name string, resources ...string) *Side {
	t.Helper()
	var text strings.Builder
	for _, resource := range resources {
		fields := strings.Fields(resource)
		fmt.Fprintf(&text, "---\napiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n", fields[0], fields[1], fields[2])
	}
	side, err := NewSide([]manifest.File{{Name: name, Text: text.String()}})
	if err != nil {
		t.Fatal(err)
	}
	return side
}

func describe(before, after *Side) string {
	pairs, err := Resources(before, after)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, pair := range pairs {
		names := []string{"none", "none"}
		for i, r := range []*Resource{pair.Old, pair.New} {
			if r != nil {
				names[i] = r.ID.APIVersion + " " + r.ID.Name
			}
		}
		lines = append(lines, fmt.Sprint(names[0], " > ", names[1], " ", pair.SameText()))
	}
	return strings.Join(lines, "\n")
}

func TestResources(t *testing.T) {
	for _, test := range []struct {
		name          string
		before, after []string
		want          string
	}{
		{"order", []string{"v1 Pod a", "v1 Pod b"}, []string{"v1 Pod c", "v1 Pod b"}, "v1 a > none false\nv1 b > v1 b true\nnone > v1 c false"},
		{"hash", []string{"v1 Secret a-5g8h2k4m7t"}, []string{"v1 Secret a"}, "v1 a-5g8h2k4m7t > v1 a false"},
		{"no hash", []string{"v1 Secret a-production"}, []string{"v1 Secret a"}, "v1 a-production > none false\nnone > v1 a false"},
		{"new group", []string{"x/v1 Ingress a"}, []string{"y/v1 Ingress a"}, "x/v1 a > y/v1 a false"},
		{"two groups", []string{"v1 Service a", "k/v1 Service a"}, []string{"k/v2 Service a"}, "v1 a > none false\nk/v1 a > k/v2 a false"},
		{"tooling", []string{"inlay.fn/v1 Inlay a"}, nil, ""},
		{"twice", []string{"v1 Pod a", "v1 Pod a"}, nil, "old:6: Pod a\n  the resource is also at old:1, so it cannot be paired\n  give one render on each side, with each resource once"},
	} {
		if got := describe(sideOf(t, "old", test.before...), sideOf(t, "new", test.after...)); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}

func TestListsAreLookedInto(t *testing.T) {
	list := "kind: List\napiVersion: v1\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n- {apiVersion: v1, kind: Pod, metadata: {name: b}}\n"
	before, err := NewSide([]manifest.File{{Name: "old", Text: list}})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := describe(before, sideOf(t, "new", "v1 Pod b")), "v1 a > none false\nv1 b > v1 b false"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	root, err := before.Resources[1].Open()
	if name := root.Get("metadata", "name").Text(); err != nil || name != "b" {
		t.Errorf("opened %q, %v", name, err)
	}
}
