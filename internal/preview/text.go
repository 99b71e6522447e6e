package preview

// TextDiff returns the diff of two versions of a file. It masks nothing.
func TextDiff(name, before, after string, options Options) string {
	out := printer{color: options.Color}
	out.file(file{before: side{name: name, text: before}, after: side{name: name, text: after}})
	return out.String()
}
