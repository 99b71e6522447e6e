package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

const (
	exampleImage   = "localhost/inlay:dev"
	containerBuild = "kustomize build --enable-alpha-plugins ."
)

func checkContainerExample(t *testing.T, s *shell) {
	t.Helper()
	got := s.run(s.documented(containerBuild))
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

func TestContainerExample(t *testing.T) {
	docker := hosttest.Require(t, "docker")
	// A test has no business with an engine on another machine.
	engine := cmp.Or(os.Getenv("DOCKER_HOST"), "unix:///var/run/docker.sock")
	socket, isLocal := strings.CutPrefix(engine, "unix://")
	if _, err := os.Stat(socket); !isLocal || err != nil || exec.Command(docker, "--host", engine, "info").Run() != nil {
		t.Skip("skipped: no container engine answers on this machine")
	}
	s := newShell(t, "kustomize", "docker").in("examples/container").with("DOCKER_HOST=" + engine)
	image := "localhost/inlay:test-" + strconv.Itoa(os.Getpid())
	build := exec.Command(hosttest.Require(t, "make"), "image", "IMAGE="+image, "VERSION=v1.2.3")
	build.Dir, build.Env = hosttest.Root(t), append(os.Environ(), "DOCKER_HOST="+engine, "DOCKER_CONTEXT=", "DOCKER_CONFIG="+s.root+"/home/.docker")
	if r := execute(t, build); r.code != 0 {
		t.Fatal(r.stdout, r.stderr)
	}
	t.Cleanup(func() { s.run("docker image rm " + image) })

	equal(t, s.run("docker run --rm "+image+" version"), "inlay v1.2.3\n")
	contains(t, s.run("docker run --rm --entrypoint kubectl-inlay "+image+" --help"), "enforce")
	equal(t, s.run(`docker image inspect --format '{{.Config.User}} {{index .Config.Labels "org.opencontainers.image.version"}}' `+image),
		"65534:65534 v1.2.3\n")
	s.write("inlay.yaml", edited(t, s.read("inlay.yaml"), exampleImage, image))
	checkContainerExample(t, s)
}
