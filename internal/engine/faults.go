package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
)

// faultsOf returns all that is wrong with an entry, given the error of compile. That stops at
// the first fault, and leaves an entry with templates for later. Here each part that holds
// no template is checked by itself.
func faultsOf(raw config.Entry, compileErr error) problem.List {
	if compileErr == nil && !raw.Template {
		return nil
	}
	errs := []error{compileErr}
	if raw.Target != nil && !raw.Template {
		_, err := kube.Compile(*raw.Target)
		errs = append(errs, err)
	}
	isLiteral := func(node *tree.Node) bool { return !raw.Template || !template.HoldsAction(node) }
	checkSelector := func(field, text string) {
		if isLiteral(tree.NewString(text)) {
			_, err := selector.Parse(text)
			errs = append(errs, within(field, err))
		}
	}
	checkKeys := func(field string, body *tree.Node) {
		docs, _ := documents(body) // A text with a template need not parse before it is rendered.
		if len(docs) == 1 && docs[0].Kind() == tree.Mapping && (docs[0] == body || isLiteral(body)) {
			for _, key := range docs[0].Keys() {
				checkSelector(field, key)
			}
		}
	}
	if raw.Into != "" {
		checkSelector("into", raw.Into)
	}
	if isLiteral(raw.Body) {
		_, err := actions[raw.Action](source{Entry: raw})
		errs = append(errs, err)
	}
	if raw.Action == config.Set {
		checkKeys("set", raw.Body)
	}
	checkKeys("expect", raw.Expect)

	var faults problem.List
	for _, err := range slices.DeleteFunc(errs, func(err error) bool { return err == nil }) {
		fault := problem.About(err, problem.Resource{}, problem.SecretIf(raw.MayTouchSecret())).In(raw.Source)
		if !slices.ContainsFunc(faults, func(known *problem.Error) bool { return known.Error() == fault.Error() }) {
			faults = append(faults, fault)
		}
	}
	return faults
}
