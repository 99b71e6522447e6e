package problem_test

import (
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

func sample() *problem.Error {
	return problem.New("in %s, the key %s is %s and has %d items: %s", problem.Fixed("set"), "password", tree.List, 2, problem.Value("hunter2")).
		Hint("%s", problem.Either("the line reads: hunter2", "")).
		Hint("%s", "did you mean passwd?").
		Hint("put quotes around %s", problem.Quoted("hunter2")).
		Under(problem.Plain("data")).In("inlay.yaml:4")
}

func TestAnErrorShowsOnlyWhatItsResourceAllows(t *testing.T) {
	const (
		shown   = "\n  in set, the key password is a list and has 2 items: hunter2\n  the line reads: hunter2\n  did you mean passwd?\n  put quotes around \"hunter2\""
		masked  = "\n  in set, the key password is a list and has 2 items: ***\n  did you mean passwd?\n  put quotes around ***"
		keyless = "\n  in set, the key *** is a list and has 2 items: ***\n  put quotes around ***"
	)
	configMap, secret := problem.Resource{Kind: "ConfigMap", Name: "a"}, problem.Resource{Kind: "Secret", Namespace: "n", Name: "a"}
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"nobody has judged it":       {sample(), "inlay.yaml:4: data" + masked},
		"public":                     {problem.About(sample(), configMap, tree.Public), "inlay.yaml:4: ConfigMap a: data" + shown},
		"a Secret, whatever is said": {problem.About(sample(), secret, tree.Public), "inlay.yaml:4: Secret n/a: data" + masked},
		"a value from a Secret":      {problem.About(sample(), configMap, tree.SecretValues), "inlay.yaml:4: ConfigMap a: data" + masked},
		"a key from a Secret":        {problem.About(sample(), configMap, tree.SecretKeys), "inlay.yaml:4: ConfigMap a: ***" + keyless},
		"judged secret, then public": {
			problem.About(problem.About(sample(), problem.Resource{}, tree.SecretValues), configMap, tree.Public),
			"inlay.yaml:4: ConfigMap a: data" + masked,
		},
		"in a list":  {problem.List{sample()}, "inlay.yaml:4: data" + masked},
		"reworded":   {sample().Reword(func(text string) string { return text }), "inlay.yaml:4: data" + masked},
		"in another": {problem.New("at first: %s", sample().Cause), "at first: in set, the key password is a list and has 2 items: ***"},
	} {
		if got := c.err.Error(); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestKeysThatMayBeValuesAreMasked(t *testing.T) {
	text := func(key, value string) tree.Child { return tree.Child{Key: key, Value: tree.NewString(value)} }
	for want, mapping := range map[string]*tree.Node{
		"there is no key x\n  the keys with values are: user": tree.NewMapping(text("user", "bob"), text("hunter2", ""), text("aHVudGVyMg", "=")),
		"there is no key x\n  the keys with values are: @":    tree.NewMapping(text("@", "$token $user"), text("hunter2", "bob")),
		"there is no key x\n  the keys are: @, root":          tree.NewMapping(text("@", "/api"), text("root", "/www")),
	} {
		if got := problem.NoKey("x", problem.Key, mapping).Error(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	if got, want := problem.New("there is no key %s", "a\x1b[2Jb").Error(), `there is no key a\x1b[2Jb`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
