package mend

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/pin"
)

// thing is a resource, a file, a section, a list, an item or a value of a made-up render.
type thing struct {
	name string
	// value is empty for all but a value.
	value    string
	isList   bool
	children []*thing
}

// maker makes up renders. Names never repeat, and values often do, so that there are lookalikes.
type maker struct {
	*rand.Rand
	count int
}

func (m *maker) word() string {
	m.count++
	var word strings.Builder
	for range 3 {
		word.WriteString([]string{"ba", "ke", "li", "mo", "nu", "ra", "te", "vi", "zo"}[m.IntN(9)])
	}
	return fmt.Sprintf("%c%s%d", 'a'+m.IntN(26), word.String(), m.count)
}

func (m *maker) value() *thing {
	values := []string{"true", "30s", "1", "info", "http://" + m.word() + ":8080", "/var/" + m.word()}
	return &thing{name: m.word() + "_" + m.word(), value: values[m.IntN(len(values))]}
}

// section has values, and may have further sections and lists. The items of a list have the same keys.
func (m *maker) section(depth int) *thing {
	section := &thing{name: m.word()}
	for range 2 + m.IntN(3) {
		section.children = append(section.children, m.value())
	}
	if depth == 0 {
		return section
	}
	list := &thing{name: m.word(), isList: true}
	model := m.section(0)
	for range 2 + m.IntN(3) {
		list.children = append(list.children, m.like(model))
	}
	section.children = append(section.children, m.section(depth-1), m.section(0), list)
	return section
}

// like returns another thing of the same sort: it has the keys and the everyday values of the model, and rare ones of its own.
func (m *maker) like(model *thing) *thing {
	other := &thing{name: m.word(), value: model.value, isList: model.isList}
	if strings.Contains(model.value, "/") {
		other.value = "/srv/" + m.word()
	}
	for _, child := range model.children {
		made := m.like(child)
		if !model.isList {
			made.name = child.name
		}
		other.children = append(other.children, made)
	}
	return other
}

// render has two resources of two files each.
func (m *maker) render() *thing {
	resource := &thing{name: m.word(), children: []*thing{m.section(2), m.section(1)}}
	return &thing{children: []*thing{resource, m.like(resource)}}
}

func (t *thing) json(isItem bool) string {
	if t.value != "" {
		return fmt.Sprintf("%q", t.value)
	}
	var parts []string
	if isItem {
		parts = append(parts, fmt.Sprintf(`"name": %q`, t.name))
	}
	for _, child := range t.children {
		if t.isList {
			parts = append(parts, child.json(true))
		} else {
			parts = append(parts, fmt.Sprintf("%q: %s", child.name, child.json(false)))
		}
	}
	if t.isList {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (t *thing) manifests() string {
	var text strings.Builder
	for _, resource := range t.children {
		fmt.Fprintf(&text, "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata:\n", resource.name)
		for _, file := range resource.children {
			fmt.Fprintf(&text, "  %s.json: %s\n", file.name, must(json.Marshal(file.json(false))))
		}
	}
	return text.String()
}

// wayTo returns the things from the root down to one, or nil if that is gone.
func (t *thing) wayTo(end *thing) []*thing {
	if t == end {
		return []*thing{t}
	}
	for _, child := range t.children {
		if way := child.wayTo(end); way != nil {
			return append([]*thing{t}, way...)
		}
	}
	return nil
}

func (t *thing) remove(child *thing) {
	t.children = slices.DeleteFunc(t.children, func(one *thing) bool { return one == child })
}

var styles = []string{"set", "into", "strategic", "removal", "json6902", "replace"}

// entryFor writes an entry of one style about the value at the end of a way.
func entryFor(style string, way []*thing) string {
	var steps, pointer, mergeKeys []string
	for i := 3; i < len(way); i++ {
		step, token := way[i].name, way[i].name
		if way[i-1].isList {
			mergeKeys = append(mergeKeys, fmt.Sprintf("%q: name", strings.Join(steps, ".")))
			step = "[name=" + step + "]"
			token = fmt.Sprint(slices.Index(way[i-1].children, way[i]))
		}
		steps = append(steps, step)
		pointer = append(pointer, token)
	}
	patch := map[bool]string{true: "null", false: "mine"}[style == "removal"]
	for i := len(way) - 1; i >= 3; i-- {
		if way[i-1].isList {
			patch = fmt.Sprintf("[{name: %s, %s]", way[i].name, patch[1:])
		} else {
			patch = fmt.Sprintf("{%s: %s}", way[i].name, patch)
		}
	}
	file, last := "data.["+way[2].name+".json]", len(steps)-1
	entry := fmt.Sprintf("- target: {kind: ConfigMap, name: %s}\n  ", way[1].name)
	switch style {
	case "set":
		return entry + fmt.Sprintf("set:\n    %s.%s: mine\n", file, strings.Join(steps, "."))
	case "into":
		return entry + fmt.Sprintf("into: %s\n  set: {%s: mine}\n", strings.Join(append([]string{file}, steps[:last]...), "."), steps[last])
	case "json6902":
		return entry + fmt.Sprintf("into: %s\n  patch: [{op: add, path: /%s, value: mine}]\n", file, strings.Join(pointer, "/"))
	case "replace":
		return entry + fmt.Sprintf("into: %s.%s\n  replace: {regex: .+, with: mine}\n", file, strings.Join(steps, "."))
	}
	return entry + fmt.Sprintf("into: %s\n  mergeKeys: {%s}\n  patch: |\n    %s\n", file, strings.Join(mergeKeys, ", "), patch)
}

// upgrade renames, moves or removes one thing on a way, and says which it did.
func (m *maker) upgrade(way []*thing) string {
	depth := 1 + m.IntN(len(way)-1)
	one, parent := way[depth], way[depth-1]
	switch choice := m.IntN(5); {
	case choice == 0:
		one.name += "-new"
		return "rename"
	case choice == 1:
		one.name = m.word()
		return "rename freely"
	case choice == 2 && depth > 2 && !parent.isList:
		parent.remove(one)
		way[2].children = append(way[2].children, &thing{name: m.word(), children: []*thing{one}})
		return "move"
	case choice == 3:
		parent.children[slices.Index(parent.children, one)] = m.like(one)
		return "replace by a lookalike"
	}
	parent.remove(one)
	return "remove"
}

// changeElsewhere changes a value beside a way, adds one, and appends an item to each list on it.
func (m *maker) changeElsewhere(way []*thing) {
	for i := 2; i < len(way)-1; i++ {
		at := way[i]
		if at.isList {
			at.children = append(at.children, m.like(way[i+1]))
			continue
		}
		if first := at.children[0]; first != way[i+1] {
			first.name = m.word()
		}
		at.children = append(at.children, m.value())
	}
}

// build returns the render patched by a config, or the error that stops it.
func build(configText, render string) (string, error) {
	e, err := engine.Compile(config.Parse(configText, config.Origin{Name: "c.yaml"}))
	if err != nil {
		panic(err)
	}
	report, err := e.PatchFiles(filesOf(render), engine.Options{})
	if err != nil {
		return "", err
	}
	return report.Files[0].Text(), nil
}

// pinned writes an entry into c.yaml, pins it, and returns the text.
func pinned(t *testing.T, entry, render string) string {
	t.Helper()
	write(t, "c.yaml", head+entry)
	entries := must(config.Load("c.yaml"))
	files := must(configfile.Open(entries))
	must(pin.Pin(files, []pin.Run{{Entries: entries, Input: filesOf(render)}}, pin.Options{}))
	if err := files.Write(); err != nil {
		t.Fatal(err)
	}
	return read("c.yaml")
}

// start makes up a render, and pins an entry about one of its values.
func start(t *testing.T, seed uint64) (m *maker, way []*thing, style, configText string) {
	t.Helper()
	m = &maker{Rand: rand.New(rand.NewPCG(seed, 0))}
	way = []*thing{m.render()}
	for at := way[0]; at.value == ""; way = append(way, at) {
		// Sections and lists come last, and are picked more often than the many values.
		at = at.children[max(m.IntN(len(at.children)), m.IntN(len(at.children)))]
	}
	style = styles[m.IntN(len(styles))]
	return m, way, style, pinned(t, entryFor(style, way), way[0].manifests())
}

func TestUpgradeOnTheWayStopsAndIsNeverMendedWrongly(t *testing.T) {
	t.Chdir(t.TempDir())
	tried, mends := map[string]int{}, map[string]int{}
	for seed := range uint64(*rounds) {
		m, way, style, configText := start(t, seed)
		old := way[0].manifests()
		change := m.upgrade(way)
		now := way[0].manifests()
		fail := func(format string, args ...any) {
			t.Fatalf("seed %d, %s: %s\n%s\n%s\n%s", seed, change, fmt.Sprintf(format, args...), configText, old, now)
		}
		if _, err := build(configText, now); err == nil {
			fail("the build does not stop")
		}
		result := mended(old, now)
		if err := result.Write(); err != nil {
			t.Fatal(err)
		}
		tried[change]++
		if result.Unmended > 0 {
			if read("c.yaml") != configText || len(result.Left) == 0 {
				fail("the entry is left, but is changed or has no reason:\n%s", read("c.yaml"))
			}
			continue
		}
		mends[change]++
		newWay := way[0].wayTo(way[len(way)-1])
		if newWay == nil {
			fail("the place is gone, and mend has found one:\n%s%s", read("c.yaml"), result.says())
		}
		got, err := build(read("c.yaml"), now)
		if err != nil || got != must(build(head+entryFor(style, newWay), now)) || len(result.Changes) == 0 {
			fail("the mend is wrong, or has no evidence: %v\n%s", err, read("c.yaml"))
		}
	}
	t.Logf("mended %v of %v", mends, tried)
	for _, change := range []string{"rename", "move"} {
		if 10*mends[change] < 8*tried[change] || tried[change] == 0 {
			t.Errorf("after a %s, only %d of %d entries are mended", change, mends[change], tried[change])
		}
	}
}

func TestUpgradeElsewherePassesAndNeedsNoMend(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed := range uint64(*rounds / 4) {
		m, way, _, configText := start(t, seed)
		old := way[0].manifests()
		m.changeElsewhere(way)
		now := way[0].manifests()
		_, err := build(configText, now)
		if result := mended(old, now); err != nil || result.Mended+result.Unmended > 0 {
			t.Fatalf("seed %d: %v\n%s\n%s\n%s\n%s", seed, err, result.says(), configText, old, now)
		}
	}
}
