package e2e

import (
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

const (
	exampleImage = "localhost/inlay:dev"
)

func checkContainerExample(t *testing.T, s *shell) {
	t.Helper()
	got := s.run(s.documented(pluginBuild))
	editBase(s, "prometheus.yml", ": 1m", ": 30s")
	equal(t, got, s.run("kustomize build ../kustomize/base"))
}

// With a stand-in for the engine, this shows what kustomize asks of the image.
func TestContainerExampleWithoutAnEngine(t *testing.T) {
	s := newShell(t, "kustomize").in("examples/container")
	s.in("bin").write("docker", "#!/bin/sh\necho \"$@\" > \"$HOME/arguments\"\ncd \"$TMPDIR\" && exec inlay\n")
	checkContainerExample(t, s)
	arguments := s.in("home").read("arguments")
	contains(t, arguments, " --network none --user nobody ")
	contains(t, arguments, " "+exampleImage+"\n")
	source := shell{t: t, dir: hosttest.Root(t)}
	contains(t, source.read("Dockerfile"), "'nobody:x:65534:65534:")
	contains(t, source.read("Makefile"), "?= "+exampleImage+"\n")
}
