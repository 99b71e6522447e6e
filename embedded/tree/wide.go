package tree

import (
	"slices"
	"sync"
)

// A list or mapping with more than wideLen children keeps them in chunks of
// about chunkLen. An edit then copies one chunk and shares the others, so that
// ten thousand edits to one container do not each copy all of it.
const (
	wideLen  = 256
	chunkLen = 64
)

// wide holds the children of a wide list or mapping.
type wide struct {
	// chunks keep their positions through edits, and may become empty.
	chunks []*chunk
	// ends holds, for each chunk, the index after its last child.
	ends []int32
	// indexes is shared by all versions whose chunks have the same positions.
	indexes *indexes
}

type chunk struct {
	children []Child
	totals   totals
}

func newChunk(children []Child) *chunk {
	return &chunk{children: children, totals: totalsOf(children)}
}

func appendChunks(chunks []*chunk, children []Child) []*chunk {
	for part := range slices.Chunk(children, chunkLen) {
		chunks = append(chunks, newChunk(part))
	}
	return chunks
}

func newWide(chunks []*chunk, shared *indexes) *wide {
	w := &wide{chunks: chunks, ends: make([]int32, len(chunks)), indexes: shared}
	end := 0
	for i, c := range chunks {
		end += len(c.children)
		w.ends[i] = int32(end)
	}
	return w
}

func (w *wide) len() int { return int(w.ends[len(w.ends)-1]) }

func (w *wide) start(position int) int {
	return int(w.ends[position]) - len(w.chunks[position].children)
}

// locate returns the position of the chunk that holds child i, and the child's index in it.
func (w *wide) locate(i int) (position, offset int) {
	position, _ = slices.BinarySearch(w.ends, int32(i+1))
	return position, i - w.start(position)
}

func (w *wide) totals() totals {
	var sum totals
	for _, c := range w.chunks {
		sum.add(c.totals)
	}
	return sum
}

func (w *wide) edit(values map[int]*Node, added []Child) *wide {
	chunks := slices.Clone(w.chunks)
	for i := range values {
		if position, _ := w.locate(i); chunks[position] == w.chunks[position] {
			chunks[position] = newChunk(edited(chunks[position].children, w.start(position), values, nil))
		}
	}
	if last := len(chunks) - 1; len(added) > 0 && len(chunks[last].children) < chunkLen {
		added = slices.Concat(chunks[last].children, added)
		chunks = chunks[:last]
	}
	return newWide(appendChunks(chunks, slices.Clone(added)), w.indexes)
}

func (w *wide) insert(i int, child Child) *wide {
	position, offset := w.locate(i)
	children := slices.Insert(slices.Clone(w.chunks[position].children), offset, child)
	if len(children) > wideLen {
		// The split moves the later chunks, so the indexes start afresh.
		return newWide(slices.Concat(w.chunks[:position], appendChunks(nil, children), w.chunks[position+1:]), &indexes{})
	}
	chunks := slices.Clone(w.chunks)
	chunks[position] = newChunk(children)
	return newWide(chunks, w.indexes)
}

// indexes remember which chunks to look in for a text. They only ever grow, and
// a search checks each child that they point to, so an entry that an edit has
// outdated does no harm.
type indexes struct {
	mutex  sync.Mutex
	byName map[string]*index
}

type index struct {
	searches int
	// seen holds the chunk at each position whose texts were last added.
	seen      []*chunk
	positions map[string][]int32
	// updatedFor is the version that was searched last. It spares the next search a pass over all chunks.
	updatedFor *wide
}

// candidates returns the positions of the chunks that may hold a child with the text.
func (w *wide) candidates(by Index, text string) []int32 {
	w.indexes.mutex.Lock()
	defer w.indexes.mutex.Unlock()
	if w.indexes.byName == nil {
		w.indexes.byName = map[string]*index{}
	}
	x := w.indexes.byName[by.Name]
	if x == nil {
		x = &index{positions: map[string][]int32{}}
		w.indexes.byName[by.Name] = x
	}
	// Building the index costs about as much as this many scans.
	const scans = 8
	x.searches++
	if x.searches <= scans {
		all := make([]int32, len(w.chunks))
		for position := range all {
			all[position] = int32(position)
		}
		return all
	}
	if x.updatedFor != w {
		x.update(w.chunks, by)
		x.updatedFor = w
	}
	return slices.DeleteFunc(slices.Clone(x.positions[text]), func(position int32) bool { return int(position) >= len(w.chunks) })
}

func (x *index) update(chunks []*chunk, by Index) {
	x.seen = append(x.seen, make([]*chunk, max(0, len(chunks)-len(x.seen)))...)
	for position, c := range chunks {
		if x.seen[position] == c {
			continue
		}
		note := func(text string) {
			if at, found := slices.BinarySearch(x.positions[text], int32(position)); !found {
				x.positions[text] = slices.Insert(x.positions[text], at, int32(position))
			}
		}
		old := x.seen[position]
		for i, child := range c.children {
			if old == nil || i >= len(old.children) || old.children[i] != child {
				by.Texts(child, note)
			}
		}
		x.seen[position] = c
	}
}
