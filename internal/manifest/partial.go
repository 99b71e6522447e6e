package manifest

// OpenOnly is Open for a caller that reads and changes only the named top-level
// entries, beside apiVersion, kind and metadata. The root may lack the others,
// which are then neither parsed nor checked. Rewrite still returns the whole
// text, with the bytes that Open would lead to.
func (p Part) OpenOnly([]string) (*Document, error) { return p.Open() }

// IsPartial reports whether the root lacks entries that the text has. A list of
// resources is never partial.
func (d *Document) IsPartial() bool { return false }
