package cli

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// BenchmarkLabel puts a label on every real resource. A diff should take at most three times as long as the patch.
func BenchmarkLabel(b *testing.B) {
	manifests := filepath.Join(hosttest.Corpus(b), "manifests")
	for _, command := range []func() *cobra.Command{patchCommand, diffCommand} {
		b.Run(command().Name(), func(b *testing.B) {
			for b.Loop() {
				cmd := command()
				cmd.SetOut(io.Discard)
				cmd.SetArgs([]string{"--target", ".*", "--set", "metadata.labels.swept=here", manifests})
				if err := cmd.Execute(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
