package upgrade

import (
	"fmt"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Place is a place of the engine's report, found again in the unpatched render.
type Place struct {
	engine.Place
	Resource *Resource
	// Way leads as far to the place as the render has it. Rest are the steps of Path that
	// are left, which lead through what this entry or an earlier one has made.
	Way  Way
	Rest selector.Path
	// nodes has the value that each step of Path before Rest leads to.
	nodes []*view.Node
	// selector is how the entry spells the way to an item that it picks by its position.
	selector string
}

// positions has, for each list as it was parsed, the index of each item.
type positions map[*tree.Node]map[*tree.Node]int

// locate fills in Way and Rest.
func (p *Place) locate(known positions) {
	p.nameFlag()
	at := p.Resource.Root()
	var reading selector.Reading
	for i, step := range p.Path {
		at = inside(at, step, reading)
		var next *view.Node
		switch {
		case !step.IsItem:
			next = find(at, step)
		case p.Inserts() && i == len(p.Path)-1 && step.Index == 0:
			// To put an item first is about no other item.
		default:
			next = known.item(at, step, p.Place.Way[i])
		}
		if next == nil {
			p.Rest = p.Path[i:]
			break
		}
		p.nodes = append(p.nodes, next)
		at = next
		reading = step.Opens
	}
	p.Way = WayTo(at)
}

// nameFlag names the item that a patch merges by its flag, which the engine knows only by its index.
func (p *Place) nameFlag() {
	last := len(p.Path) - 1
	isMerged := len(p.Part.Path) > 0 && p.Part.Path[len(p.Part.Path)-1].IsItem
	if !isMerged || last < 0 || !p.Path[last].IsItem || len(p.Path[last].Match) > 0 {
		return
	}
	if flag := view.FlagOf(p.After.Text()); flag != "" {
		p.Path = p.Path[:last].Append(selector.ItemStep(p.Path[last].Index, selector.Field{Value: flag, IsFlag: true}))
	}
}

// Inserts reports whether the place is a new item. If Way leads to an item, the new one goes before that.
func (p *Place) Inserts() bool {
	return p.Before == nil && len(p.Path) > 0 && p.Path[len(p.Path)-1].IsItem
}

// inside returns the node in which a step is taken. For a string that is the root of its document.
func inside(node *view.Node, step selector.Step, reading selector.Reading) *view.Node {
	if node.Kind() != tree.String || step.IsItem && node.Item(0) != nil || !step.IsItem && node.Stored().AsMapping().Kind() == tree.Mapping {
		return node
	}
	if root, opens := node.DocumentAs(reading); opens {
		return root
	}
	return node
}

func find(in *view.Node, step selector.Step) *view.Node {
	if next, rest := in.Find(selector.Path{step}); len(rest) == 0 {
		return next
	}
	return nil
}

// item returns the item of an unpatched list that a step leads to in the patched one, or nil if an
// entry has made it. Earlier entries may have shifted the items, but each remembers where it was parsed.
func (p positions) item(list *view.Node, step selector.Step, patched *tree.Node) *view.Node {
	items := patched.AsList()
	switch {
	case patched == nil && len(step.Match) == 0:
		return list.Item(step.Index)
	case items.Kind() != tree.List || step.Index < 0 || step.Index >= items.Len():
	case list.Item(items.Origin().Len()-1) == nil || list.Item(items.Origin().Len()) != nil:
		// An earlier entry has written the list anew.
		for _, item := range list.Items() {
			if tree.Equal(item.Stored(), items.Child(step.Index).Origin()) {
				return item
			}
		}
	default:
		if index, isOld := p.indexOf(items.Origin(), items.Child(step.Index).Origin(), step.Index); isOld {
			return list.Item(index)
		}
	}
	if len(step.Match) == 0 {
		return nil
	}
	return find(list, step)
}

func (p positions) indexOf(list, item *tree.Node, likely int) (int, bool) {
	if likely < list.Len() && list.Child(likely).Origin() == item {
		return likely, true
	}
	if p[list] == nil {
		p[list] = make(map[*tree.Node]int, list.Len())
		for i, child := range list.All() {
			p[list][child.Origin()] = i
		}
	}
	index, isOld := p[list][item]
	return index, isOld
}

// NameOf returns the fields by which the entry has picked an item on the way. There are none for any other node.
func (p *Place) NameOf(node *view.Node) []selector.Field {
	if i := slices.Index(p.nodes, node); i >= 0 {
		return p.Path[i].Match
	}
	return nil
}

// NodeAfter returns the value that the first steps of Path lead to, or the last one that is there.
func (p *Place) NodeAfter(steps int) *view.Node {
	switch {
	case steps == 0:
		return p.Way[0]
	case steps > len(p.nodes):
		return p.Way.End()
	}
	return p.nodes[steps-1]
}

// Value returns what the render has at the place, or nil.
func (p *Place) Value() *view.Node {
	if len(p.Rest) > 0 || p.Inserts() {
		return nil
	}
	return p.Way.End()
}

// Spot identifies a place within one render, whether or not a value is there.
type Spot struct {
	// Node is the last value on the way that the render has.
	Node *view.Node
	// Missing spells the steps that lead on from it. It is empty if the place is Node itself.
	Missing string
}

// SpotOf returns the spot that some steps lead to from a node. An item without a name is taken to be new.
func SpotOf(node *view.Node, steps selector.Path) Spot {
	var reading selector.Reading
	for i, step := range steps {
		node = inside(node, step, reading)
		var next *view.Node
		if !step.IsItem || len(step.Match) > 0 {
			next = find(node, step)
		}
		if next == nil {
			return Spot{plain(node), spellMissing(steps[i:])}
		}
		node = next
		reading = step.Opens
	}
	return Spot{Node: plain(node)}
}

func spellMissing(steps selector.Path) string {
	text := ""
	for _, step := range steps {
		text += fmt.Sprintf("%t %q %v ", step.IsItem, step.Key, step.Match)
	}
	return text
}

// Spot returns the place's spot in its own render.
func (p *Place) Spot() Spot { return SpotOf(p.Way.End(), p.Rest) }

// spots adds the other spots that mean the same, where a name may stand once in one render and several times in the other.
func (p *Place) spots() []Spot {
	own := p.Spot()
	switch node := own.Node; {
	case node.IsItem() && node.Parent().Stored().Repeatable():
		return []Spot{own, {node.Parent(), own.Missing}}
	case node.Kind() == tree.List && node.Stored().Kind() != tree.List:
		return []Spot{own, {node.Item(0), own.Missing}}
	}
	return []Spot{own}
}

// SpotIn returns the place's spot in the other render, given what [Renders.Follow] has found of
// its way there. If that is not all, it is the spot at which the entry would make the place anew.
func (p *Place) SpotIn(versions Way) Spot {
	if len(versions) == 0 {
		return Spot{}
	}
	return SpotOf(versions.End(), p.CutAt(len(versions)).Rest)
}

// CutAt returns the place as it would be if the render had only the first values of its way.
func (p *Place) CutAt(length int) *Place {
	kept := len(p.nodes)
	for kept > 0 && slices.Contains(p.Way[length:], p.nodes[kept-1]) {
		kept--
	}
	cut := *p
	cut.Way = p.Way[:length]
	cut.nodes = p.nodes[:kept]
	cut.Rest = p.Path[kept:]
	return &cut
}
