package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func benchmark(b *testing.B, name string, command func() *cobra.Command, args ...string) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if _, err := execute(command(), args...); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkLabel puts a label on every real resource. A diff should take at most three times as long as the patch.
func BenchmarkLabel(b *testing.B) {
	args := []string{"--target", ".*", "--set", "metadata.labels.swept=here", filepath.Join(hosttest.Corpus(b), "manifests")}
	benchmark(b, "patch", patchCommand, args...)
	benchmark(b, "diff", diffCommand, args...)
}

// BenchmarkReading runs the commands that read renders beside a patch of the same input. Each should take
// at most three times as long for each render that it reads, and ten times the input at most twenty times as long.
func BenchmarkReading(b *testing.B) {
	file := func(kind, store, name, text string) string {
		return fmt.Sprintf("---\napiVersion: v1\nkind: %s\nmetadata:\n  name: %s\n%s:\n  c.yaml: |\n    port: 1\n    jobs:\n%s", kind, name, store, text)
	}
	const job = "    - name: job-#\n      every: 1m\n"
	for _, input := range []struct {
		name, set string
		text      func(size int) string
	}{
		{"resources", "data.[c.yaml].port=2", func(size int) string {
			return treetest.Repeated(size, file("ConfigMap", "data", "r#", treetest.Repeated(12, job)))
		}},
		{"items", "data.[c.yaml].jobs.*.every=5m", func(size int) string { return file("ConfigMap", "data", "a", treetest.Repeated(10*size, job)) }},
		{"item", "data.[c.yaml].port=2", func(size int) string { return file("ConfigMap", "data", "a", treetest.Repeated(10*size, job)) }},
		{"secret", "data.[c.yaml].port=2", func(size int) string { return file("Secret", "stringData", "a", treetest.Repeated(10*size, job)) }},
		{"keys", "data.[c.properties].[key.1]=2", func(size int) string {
			return resourceText("Secret", "data:\n  c.properties: "+inBase64(treetest.Repeated(10*size, "key.#=value#\n")))
		}},
		{"nested", "data.[c.yaml].jobs.*.rule.a=x", func(size int) string {
			return file("ConfigMap", "data", "a", treetest.Repeated(3*size, "    - kind: a\n      w#: x\n      rule: '{\"a\": #}'\n"))
		}},
	} {
		for _, size := range []int{300, 3000} {
			b.Run(fmt.Sprintf("%s-%d", input.name, size), func(b *testing.B) {
				old, patched := filepath.Join(b.TempDir(), "old.yaml"), filepath.Join(b.TempDir(), "new.yaml")
				args := []string{"--target", ".*", "--set", input.set, old}
				err := os.WriteFile(old, []byte(input.text(size)), 0o644)
				text, patchErr := execute(patchCommand(), args...)
				if err := errors.Join(err, patchErr, os.WriteFile(patched, []byte(text), 0o644)); err != nil {
					b.Fatal(err)
				}
				benchmark(b, "patch", patchCommand, args...)
				benchmark(b, "ls", lsCommand, old)
				benchmark(b, "diff", diffCommand, args...)
				benchmark(b, "diff-json", diffCommand, append(args, "-o", "json")...)
				benchmark(b, "compare", compareCommand, old, patched)
				benchmark(b, "compare-json", compareCommand, old, patched, "-o", "json")
			})
		}
	}
}
