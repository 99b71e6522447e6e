package mend

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/upgrade"
	"github.com/inlay-krm/inlay/internal/view"
)

// search looks for successors among what is new. It keeps what it has learned, for the next place.
type search struct {
	*upgrade.Renders
	siblings map[collections]*siblings
	families map[string]*siblings
	scopes   map[[2]*view.Node]*scope
	censuses map[*view.Node]census
	// oldNames and newNames are those of all resources. They are nil until a resource is looked for.
	oldNames, newNames *vocabulary
	// resources has the resource of each root that a search has come by.
	resources map[*view.Node]*upgrade.Resource
}

func newSearch(renders *upgrade.Renders) *search {
	return &search{
		Renders: renders, siblings: map[collections]*siblings{}, families: map[string]*siblings{},
		scopes: map[[2]*view.Node]*scope{}, censuses: map[*view.Node]census{}, resources: map[*view.Node]*upgrade.Resource{},
	}
}

// trail is what became of the way to one place.
type trail struct {
	*upgrade.Place
	// versions has the new version of each value of the old way, or nil where a move has passed it by.
	versions []*view.Node
	// leaps are the steps at which the way was lost, and found again.
	leaps []leap
	// isCheck means that the entry only looks at the place.
	isCheck bool
}

// leap leads from a value that is gone to its successor.
type leap struct {
	gone, came *view.Node
	evidence   string
	// isMove means that the two are not in versions of one collection.
	isMove bool
}

// loss is a value that is gone and has no clear successor.
type loss struct {
	gone       *view.Node
	candidates []leap
	// before is the trail as far as it could be followed.
	before trail
}

// end returns the successor of the last value on the old way.
func (t *trail) end() *view.Node { return t.versions[len(t.versions)-1] }

// versionOf returns the successor of a value on the old way, or nil.
func (t *trail) versionOf(node *view.Node) *view.Node {
	if at := slices.Index(t.Way, node); at >= 0 {
		return t.versions[at]
	}
	return nil
}

// versionOfStop is versionOf for a stop, which may be the only item of a value on the way.
func (t *trail) versionOfStop(at stop) *view.Node {
	version := t.versionOf(at.node)
	if !at.isItem() || at.node == nil || at.node.IsDocumentRoot() {
		return version
	}
	if version == nil && at.isOptional {
		version = t.versionOf(at.node.Parent())
	}
	// A name that stands once has no item on a way.
	if version != nil && standsOnce(version) {
		return version.Item(0)
	}
	return version
}

// isLeap reports whether a new value is the successor of one that is gone.
func (t *trail) isLeap(node *view.Node) bool {
	return slices.ContainsFunc(t.leaps, func(l leap) bool { return l.came == node })
}

// follow returns the trail of a place, or else where it was lost.
func (s *search) follow(place *upgrade.Place) (*trail, *loss) {
	s.resources[place.Way[0]] = place.Resource
	t := trail{Place: place}
	if other := place.Resource.Other; other != nil {
		s.resources[other.Root()] = other
		return s.goOn(t.to(0, other.Root()), 0)
	}
	return s.findAgain(t, -1)
}

// to returns the trail with the version of the value at a depth of the old way.
func (t trail) to(depth int, version *view.Node) trail {
	t.versions = slices.Concat(t.versions, make([]*view.Node, depth-len(t.versions)), []*view.Node{version})
	return t
}

func (t trail) over(depth int, l leap) trail {
	t.leaps = append(slices.Clip(t.leaps), l)
	return t.to(depth, l.came)
}

// goOn follows the rest of the way. Anchor is the depth of the resource, or of the last leap.
func (s *search) goOn(t trail, anchor int) (*trail, *loss) {
	for len(t.versions) < len(t.Way) {
		node := t.Way[len(t.versions)]
		version := s.child(node, t.end(), t.NameOf(node))
		if version == nil {
			return s.findAgain(t, anchor)
		}
		t.versions = append(slices.Clip(t.versions), version)
	}
	return &t, nil
}

// child is [upgrade.Renders.Child], but asks more of an item without a name that has both
// changed and shifted. To follow that rewrites an index, so mere likeness of position will not do.
func (s *search) child(node, parent *view.Node, name []selector.Field) *view.Node {
	version := s.Child(node, parent, name)
	if version == nil || !node.IsItem() || !version.IsItem() {
		return version
	}
	isNamed := len(name) > 0 || view.FlagOf(node.Value().Text()) != "" || s.NameField(node) != nil
	// Where the list has another length, a collection at the old index may as well be a newcomer.
	isInPlace := node.Index() == version.Index() && (node.Kind().IsScalar() || node.Parent().Stored().Len() == parent.Stored().Len())
	if isNamed || isInPlace || tree.Equal(node.Value(), version.Value()) {
		return version
	}
	if isSingle(node) {
		// It may be the value of the flag before it, or a directive that keeps its first word, as in timeout server 1s.
		followsFlag := upgrade.FlagBefore(node) != ""
		word, _, hasWords := strings.Cut(node.Value().Text(), " ")
		if followsFlag || hasWords && node.Parent().Stored().Repeatable() && strings.HasPrefix(version.Value().Text(), word+" ") {
			return version
		}
		return nil
	}
	if s.newSiblings().compare(s.memberOf(node, nil, 0), s.memberOf(version, nil, 0)).likeness < clearLikeness {
		return nil
	}
	return version
}

// findAgain takes up a trail whose next value is gone. It first looks for that value under
// another name, and then for it or for a value further down the way in another place.
func (s *search) findAgain(t trail, anchor int) (*trail, *loss) {
	depth := len(t.versions)
	lost := &loss{gone: t.Way[depth], before: t}
	if below, twin := t.dottedTwin(); twin != nil {
		if found, _ := s.goOn(t.over(below, *twin), below); found != nil {
			return found, nil
		}
	}
	var around *siblings
	if depth == 0 {
		around = s.family(t.Resource.ID)
	} else {
		around = s.children(lost.gone.Parent(), t.end(), t.NameOf(lost.gone))
	}
	renamed, candidates := around.successor(lost.gone)
	for _, m := range candidates {
		lost.candidates = append(lost.candidates, leap{gone: lost.gone, came: m.came.node, evidence: m.evidence()})
	}
	var further *loss
	if renamed != nil {
		var found *trail
		if found, further = s.goOn(t.over(depth, leap{gone: lost.gone, came: renamed.came.node, evidence: renamed.evidence()}), depth); found != nil {
			return found, nil
		}
	}
	var homes []leap
	for below := max(depth, 1); below < len(t.Way); below++ {
		moved, candidates := s.moved(t, anchor, below)
		if moved != nil {
			if found, _ := s.goOn(t.over(below, *moved), below); found != nil {
				return found, nil
			}
		}
		if len(homes) == 0 {
			homes = candidates
		}
	}
	lost.candidates = append(homes, lost.candidates...)
	if further != nil {
		return nil, further
	}
	return nil, lost
}

// families are the kinds that upstream may put in each other's place.
var families = map[string]string{
	"Deployment": "workload", "StatefulSet": "workload", "DaemonSet": "workload", "ReplicaSet": "workload", "ReplicationController": "workload",
	"ConfigMap": "files", "Secret": "files",
}

func familyOf(id kube.ID) string {
	if family := families[id.Kind]; family != "" {
		return family
	}
	return id.Kind
}

// identity leads to the fields that name a resource.
var identity = [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}}

func namesIn(render *upgrade.Render) *vocabulary {
	names := &vocabulary{}
	for _, r := range render.All {
		names.add(r.Name)
	}
	return names
}

// family returns the resources that are of one family with the given one.
func (s *search) family(id kube.ID) *siblings {
	name := familyOf(id)
	if s.families[name] != nil {
		return s.families[name]
	}
	family := s.newSiblings()
	if s.oldNames == nil {
		s.oldNames = namesIn(s.Old)
		s.newNames = namesIn(s.New)
	}
	family.areResources = true
	memberOf := func(r *upgrade.Resource) *member {
		s.resources[r.Root()] = r
		return &member{node: r.Root(), name: r.Name, facts: factsOf(r.Root(), identity...)}
	}
	old := slices.DeleteFunc(slices.Clone(s.Old.All), func(r *upgrade.Resource) bool { return familyOf(r.ID) != name })
	for _, r := range old {
		if r.Other == nil {
			family.gone = append(family.gone, memberOf(r))
		}
	}
	for _, i := range nearest(len(old), func(i int) bool { return old[i].Other == nil }) {
		was := memberOf(old[i])
		is := was
		if !old[i].IsUnchanged() {
			is = memberOf(old[i].Other)
		}
		family.stays(was, is)
	}
	for _, r := range s.New.All {
		if familyOf(r.ID) == name && r.Other == nil {
			family.came = append(family.came, memberOf(r))
		}
	}
	family.index()
	s.families[name] = family
	return family
}

// nameOf returns what a key or an item is called, or "". It may be secret.
func (s *search) nameOf(node *view.Node) string {
	if node.IsItem() {
		return s.ItemName(node)
	}
	return node.Key()
}

// memberOf returns a key or an item as a member. The field names an item, or is nil for the usual one.
func (s *search) memberOf(node *view.Node, field []string, gap int) *member {
	m := &member{node: node, name: s.nameOf(node), gap: gap}
	switch {
	case isSingle(node):
	case field != nil:
		m.name = view.NameIn(node.Value(), field)
		m.facts = factsOf(node, field)
	case node.IsItem():
		m.facts = factsOf(node, s.NameField(node))
	default:
		m.facts = factsOf(node)
	}
	return m
}

// collections are two versions of a list or a mapping, with the field that names their items.
type collections struct {
	old, now *view.Node
	field    string
}

// children returns the children of two versions of a collection. Name is what an entry calls one
// of its items. If the list has no usual field for a name, all go by the field that the entry uses.
func (s *search) children(old, now *view.Node, name []selector.Field) *siblings {
	var field []string
	if len(name) > 0 && len(name[0].Keys) > 0 && s.NameField(old.Item(0)) == nil {
		field = name[0].Keys
	}
	key := collections{old, now, strings.Join(field, "\x00")}
	if s.siblings[key] != nil {
		return s.siblings[key]
	}
	all := s.newSiblings()
	all.areKeys = old.Kind() == tree.Mapping
	// A gap is known by the index that the neighbour above it has in the new list.
	gap := -1
	stayed := map[*view.Node]bool{}
	children := slices.Collect(old.Children())
	versions := make([]*view.Node, len(children))
	for i, child := range children {
		name = nil
		if text := view.NameIn(child.Value(), field); field != nil && text != "" {
			name = []selector.Field{{Keys: field, Value: text}}
		}
		version := s.child(child, now, name)
		if version == nil {
			all.gone = append(all.gone, s.memberOf(child, field, gap))
			continue
		}
		stayed[version] = true
		versions[i] = version
		if child.IsItem() {
			gap = version.Index()
		}
	}
	for _, i := range nearest(len(children), func(i int) bool { return versions[i] == nil }) {
		all.stays(s.memberOf(children[i], field, 0), s.memberOf(versions[i], field, 0))
	}
	gap = -1
	for child := range now.Children() {
		switch {
		case child.IsItem() == all.areKeys:
		case !stayed[child]:
			all.came = append(all.came, s.memberOf(child, field, gap))
		case child.IsItem():
			gap = child.Index()
		}
	}
	all.index()
	s.siblings[key] = all
	return all
}

// isWitnessed reports whether a value that was one member's name is the other's now, in the
// document or the resource around them. That is how a reference follows a rename.
func (s *search) isWitnessed(gone, came *member) bool {
	return s.scope(rootOf(gone.node), rootOf(came.node)).replaced[[2]string{gone.name, came.name}]
}

// rootOf returns the root of the document or the resource that a node is in.
func rootOf(node *view.Node) *view.Node {
	for node.Parent() != nil && !node.IsDocumentRoot() {
		node = node.Parent()
	}
	return node
}
