package yaml

// habits are the document's most common offsets, in columns.
type habits struct {
	mapping int // from a key to the keys below it
	list    int // from a key to the dashes below it
	dash    int // from a dash to its item
}

// offsets counts how often a document has each of those offsets.
type offsets struct{ mappings, lists, dashes tally }

func (o *offsets) habits() *habits {
	h := &habits{mapping: o.mappings.most(max(2, o.lists.most(2))), list: o.lists.most(0), dash: o.dashes.most(2)}
	if o.lists == (tally{}) && h.mapping > 2 {
		h.list = h.mapping
	}
	return h
}

// tally counts small numbers. A larger offset is nothing to imitate.
type tally [32]int32

func (t *tally) add(number int) {
	if number < len(t) {
		t[number]++
	}
}

// most returns the most common number, and of equals the least.
func (t *tally) most(otherwise int) int {
	best, count := otherwise, int32(0)
	for number, times := range t {
		if times > count {
			best, count = number, times
		}
	}
	return best
}
