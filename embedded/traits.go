package embedded

// Traits are the facts of a format that matter outside its reader and writer.
// Code asks for a trait and never tests a format's name, so a new format needs
// only its row in the table.
type Traits struct {
	// AnyData means that the format holds every tree, and reads it back in the
	// same shape. Only such a document can be a manifest.
	AnyData bool
	// Stream means that one text may hold several documents, which read as a list.
	Stream bool
	// OnlyText means that every scalar reads as a string, so a number that is
	// written comes back as its spelling.
	OnlyText bool
	// Pieces means that the document is a flat list of the pieces of its text,
	// such as its lines. Every text opens as one.
	Pieces bool
	// Expressions means that a string without quotes is source code.
	Expressions bool
	// UnescapedActions means that a text often runs as a template before it is
	// parsed, so a new {{ … }} must not get escapes.
	UnescapedActions bool
	// TypedWords means that quotes change the type of some words, as of no or 22:22.
	TypedWords bool
	// WordKeys means that the first word of a statement is its key, with no
	// separator after it. A stray piece of a value then reads as a key.
	WordKeys bool
	// AnyLines means that almost any lines parse, so a text that opens need not
	// have been meant as the format.
	AnyLines bool
	// AddressKeys means that the keys at the root are addresses, and not names.
	AddressKeys bool
}

// Traits returns the facts of the format. An unknown one has none.
func (f Format) Traits() Traits { return syntaxOf(f).traits }
