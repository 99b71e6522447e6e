package derive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// FromFile derives the config for a fork of one string: the one that into selects in the target.
func FromFile(upstream *delta.Side, target kube.Target, into selector.Selector, fork manifest.File, options Options) (*Result, error) {
	r, err := find(upstream, target)
	if err != nil {
		return nil, err
	}
	j := &job{planner: planner{Options: options}, upstream: r, target: namesakesIn(upstream).target(r)}
	j.openFork = func() (*tree.Node, error) {
		old, err := r.Open()
		if err != nil {
			return nil, err
		}
		want, err := withFile(r.ID, old, into, fork)
		if err != nil {
			return nil, problem.About(err, problem.Resource(r.ID), max(view.Of(old).SecrecyWithin(), problem.SecretIf(view.CarriesSecret(tree.NewString(fork.Text)))))
		}
		return want, nil
	}
	return derive(upstream, []*job{j}, options, nil)
}

// find returns the one resource that a target fits, with or without a generator's hash.
func find(upstream *delta.Side, target kube.Target) (*delta.Resource, error) {
	matcher, err := kube.Compile(target)
	if err != nil {
		return nil, problem.About(err, problem.Resource{}, tree.Public)
	}
	var found []*delta.Resource
	var ofKind []string
	for _, r := range upstream.Resources {
		unhashed := r.ID
		unhashed.Name = r.Name
		switch matcher.Mismatch(&kube.Candidate{ID: r.ID, Earlier: []kube.ID{unhashed}}) {
		case "":
			found = append(found, r)
		case "name":
			ofKind = append(ofKind, r.Name)
		}
	}
	var failure *problem.Error
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		failure = problem.New("no resource of upstream fits the target %s", target)
		if len(ofKind) > 0 {
			failure = failure.Hint("%s", problem.Choices(target.Name, ofKind, "of that kind there are", func(name string) string { return name }))
		}
	default:
		failure = problem.New("the target %s fits %d resources, and must fit one", target, len(found)).
			Hint("the first two are %s at %s and %s at %s", found[0].ID, found[0].Place(), found[1].ID, found[1].Place())
	}
	return nil, problem.About(failure, problem.Resource{}, tree.Public)
}

// withFile returns a resource with a file's text in the string that into selects.
func withFile(id kube.ID, resource *tree.Node, into selector.Selector, file manifest.File) (*tree.Node, error) {
	cache := &selector.Cache{}
	root := selector.Root(resource, id.Layout(), cache)
	places, miss, err := root.Select(into, selector.Options{})
	switch {
	case err != nil:
		return nil, err
	case len(places) == 0:
		return nil, miss.Err()
	case len(places) > 1:
		return nil, problem.New("--into finds %d places, and must find one", len(places))
	}
	old, err := places[0].Value()
	if err != nil {
		return nil, err
	}
	if old.Kind() != tree.String && old.Kind() != tree.Null {
		return nil, problem.New("--into must end at the string that holds the file, and this is %s", old.Kind()).Under(places[0].Path())
	}
	text := file.Text
	if isText(old.Text()) {
		if err := embedded.CheckText(text); err != nil {
			return nil, problem.From(err).In(file.Name)
		}
		text = savedLike(text, old.Text())
		if err := checkSyntax(places[0].Key(), old.Text(), text); err != nil {
			return nil, problem.From(err).In(file.Name)
		}
	}
	if err := places[0].Set(tree.NewString(text)); err != nil {
		return nil, err
	}
	want := root.Result()
	return want, cache.Flush(want, resource)
}

// checkSyntax returns an error if a file does not parse in the format that its key names, and upstream's does.
func checkSyntax(key, upstream, text string) error {
	options := embedded.Options{Format: embedded.FormatOf(key), Name: key}
	if options.Format == "" {
		return nil
	}
	_, err := embedded.Open(text, options)
	if err == nil {
		return nil
	}
	if _, upstreamErr := embedded.Open(upstream, options); upstreamErr != nil {
		return nil //nolint:nilerr // Both are templates or the like, and are compared as text.
	}
	return err
}

// savedLike takes from a file what an editor or a checkout has added, and upstream's text does not have.
func savedLike(text, upstream string) string {
	if !strings.HasPrefix(upstream, "\uFEFF") {
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	if !strings.Contains(upstream, "\r\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}
