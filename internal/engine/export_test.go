package engine

// WithoutShortCuts makes a run parse all of every document, and write each string after each entry.
var WithoutShortCuts = Options{noShortCuts: true}
