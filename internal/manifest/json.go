package manifest

// IsJSON reports whether the document was read as JSON.
func (d *Document) IsJSON() bool { return d.isJSON }
