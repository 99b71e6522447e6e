package problem

import "github.com/inlay-krm/inlay/embedded/tree"

// The limits on input, which keep a hostile or broken file from exhausting
// memory or the stack.
const (
	MaxInput   = 256 << 20 // bytes of all input
	MaxString  = 16 << 20  // bytes of one opened string or rendered template
	MaxDepth   = 1000      // levels of nesting
	MaxStrings = 16        // strings within strings
	MaxNodes   = 1_000_000 // nodes produced by aliases, copy or a template
	// MaxGrowth bounds the nodes that a document gains in all, since a wildcard multiplies them.
	MaxGrowth = 10 * MaxNodes
	// MaxOpenNodes bounds the nodes in all the strings of one resource that are parsed at once.
	MaxOpenNodes = 10 * MaxNodes
	// MaxOutputGrowth bounds the bytes that all documents gain together.
	MaxOutputGrowth = 2 * MaxInput
)

// InputTooLarge reports input past MaxInput.
func InputTooLarge() *Error {
	return New("the input is larger than the limit of 256 MiB").WithClass(Limit)
}

// OutputTooLarge reports output that has grown past MaxOutputGrowth.
func OutputTooLarge() *Error {
	return New("the output would grow by more than the limit of 512 MiB").WithClass(Limit)
}

// TooLarge reports that what, such as "the string", is past MaxString.
func TooLarge(what string) *Error {
	return New("%s is larger than the limit of 16 MiB", what).WithClass(Limit)
}

// TooDeep reports nesting past MaxDepth.
func TooDeep() *Error {
	return New("the nesting is deeper than the limit of 1,000 levels").WithClass(Limit)
}

// TooManyStrings reports strings within strings past MaxStrings.
func TooManyStrings() *Error {
	return New("strings within strings go deeper than the limit of 16").WithClass(Limit)
}

// TooManyOpenNodes reports that the strings of one resource hold more than MaxOpenNodes.
func TooManyOpenNodes() *Error {
	return New("the strings that are open in this resource hold more than the limit of 10,000,000 nodes").WithClass(Limit)
}

// TooManyNodes reports that what, such as "aliases", went past MaxNodes.
func TooManyNodes(what string) *Error {
	return New("%s would produce more than the limit of 1,000,000 nodes", what).WithClass(Limit)
}

// CheckGrowth returns an error if a document is too deep, or has grown past MaxGrowth.
func CheckGrowth(before, after *tree.Node) error {
	switch {
	case after.Depth() > MaxDepth:
		return TooDeep()
	case after.Size()-before.Size() > MaxGrowth:
		return New("the document would grow by more than the limit of 10,000,000 nodes").WithClass(Limit)
	}
	return nil
}
