package embedded_test

import (
	"bufio"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	burntsushi "github.com/BurntSushi/toml"
	"github.com/joho/godotenv"
	"github.com/magiconair/properties"
	"gopkg.in/ini.v1"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// formatOracle is another parser of a format, with a text on which the two agree.
type formatOracle struct {
	start string
	parse func(text string) (map[string]string, error)
	// without holds the pieces of strings that it reads in a way of its own.
	without []string
}

var formatOracles = map[embedded.Format]formatOracle{
	embedded.TOML: {
		start: "# head\ntitle = 'a' # name\nd.x = 1\nl = [\n  1, # one\n  { k = \"v\", p.q = 2 },\n]\nd.y.z = \"\"\"\nm \\\n n\"\"\"\n\n" +
			"[s.t.u]\n  k = '''x'''\n\n# on a\n[[a]]\nk = 1\n[a.sub]\n[d.w]\n[[a.list]]\n[[a]]\n[s]\ni = {}\n",
		parse: func(text string) (map[string]string, error) {
			var data map[string]any
			_, err := burntsushi.Decode(text, &data)
			leaves := map[string]string{}
			decodedLeaves(leaves, "", reflect.ValueOf(data))
			return leaves, err
		},
	},
	embedded.INI: {
		start: "; head\nmode = dev\n\n[a]\n# on k\nk = 1 ; one\nq = \"x y\"\nlong = a \\\n  b\n\n[b.c]\n  j: 'x'\n  e =\n",
		parse: func(text string) (map[string]string, error) {
			file, err := ini.LoadSources(ini.LoadOptions{SpaceBeforeInlineComment: true}, []byte(text))
			if err != nil {
				return nil, err
			}
			leaves := map[string]string{}
			for i, section := range file.Sections() {
				path := ""
				if i > 0 {
					path = "/" + section.Name()
					leaves[path] = "{}"
				}
				for _, key := range section.Keys() {
					leaves[path+"/"+key.Name()] = key.Value()
				}
			}
			return leaves, nil
		},
		without: []string{" #", " ", "#", ";", "\""}, // It finds comments inside quotes.
	},
	embedded.Properties: {
		start: "! head\na.b=1\nc : x\\ty\nd e\n\n# on f\nf\\ g=one,\\\n  two\\u00e9\nh=\n",
		parse: func(text string) (map[string]string, error) {
			loaded, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(text))
			if err != nil {
				return nil, err
			}
			return rootLeaves(loaded.Map()), nil
		},
		without: []string{"😀"}, // It does not join surrogates.
	},
	embedded.Env: {
		start: "# head\nA=1\nexport B='x y' # why\nC=\"x\\ny\"\nD=\"x\ny\"\nE=\n",
		parse: func(text string) (map[string]string, error) {
			values, err := godotenv.Unmarshal(text)
			return rootLeaves(values), err
		},
		without: []string{"\\", "\"", `"""`}, // It loses them next to a closing quote.
	},
	embedded.Text: {
		start: "a\n\n  b\na\n",
		parse: func(text string) (map[string]string, error) {
			leaves, scanner := map[string]string{}, bufio.NewScanner(strings.NewReader(text))
			for scanner.Scan() {
				leaves[fmt.Sprint("/", len(leaves))] = scanner.Text()
			}
			return leaves, scanner.Err()
		},
	},
}

func rootLeaves(values map[string]string) map[string]string {
	leaves := map[string]string{}
	for key, value := range values {
		leaves["/"+key] = value
	}
	return leaves
}

func decodedLeaves(leaves map[string]string, path string, value reflect.Value) {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	switch value.Kind() {
	case reflect.Map:
		leaves[path] = "{}"
		for key, child := range value.Seq2() {
			decodedLeaves(leaves, path+"/"+key.String(), child)
		}
	case reflect.Slice:
		leaves[path] = "[]"
		for i := range value.Len() {
			decodedLeaves(leaves, fmt.Sprint(path, "/", i), value.Index(i))
		}
	default:
		leaves[path] = fmt.Sprint(value)
	}
}

// leavesOf returns the text of each node by its path.
func leavesOf(root *tree.Node) map[string]string {
	leaves := map[string]string{}
	treeLeaves(leaves, "", root)
	return leaves
}

func treeLeaves(leaves map[string]string, path string, n *tree.Node) {
	leaves[path] = n.Text()
	for i, child := range n.All() {
		if n.Kind() == tree.List {
			child.Key = fmt.Sprint(i)
		}
		treeLeaves(leaves, path+"/"+child.Key, child.Value)
	}
	if !n.Kind().IsScalar() {
		leaves[path] = map[tree.Kind]string{tree.List: "[]", tree.Mapping: "{}"}[n.Kind()]
	}
}

// Each result is the next text, so the writer also meets its own output.
func TestFormatsAgreeWithOtherParsers(t *testing.T) {
	for format, oracle := range formatOracles {
		t.Run(string(format), func(t *testing.T) {
			for seed := range uint64(400) {
				generator := newFormatDice(format, seed)
				generator.pieces = slices.DeleteFunc(generator.pieces, func(piece string) bool { return slices.Contains(oracle.without, piece) })
				text := oracle.start
				if seed%2 == 1 {
					text = strings.TrimSuffix(text, "\n")
				}
				for range 4 {
					text = oracle.check(t, text, generator)
				}
			}
		})
	}
}

func (o formatOracle) check(t *testing.T, text string, generator *formatDice) string {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: generator.format})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	root := generator.edits(doc.Root())
	want := leavesOf(root)
	result, err := doc.Rewrite(root)
	if err != nil {
		t.Fatalf("%q cannot take %q: %v", text, want, err)
	}
	got, err := o.parse(result)
	if err != nil {
		t.Fatalf("%q became %q: %v", text, result, err)
	}
	delete(got, "")
	delete(want, "")
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%q became %q\ngot  %q\nwant %q", text, result, got, want)
	}
	return result
}
