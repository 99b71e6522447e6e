package e2e

import (
	"debug/elf"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// goImage makes a stand-in for the Dockerfile's Go image, so that nothing is
// pulled. It holds only a shell: this machine's Go and its caches are mounted.
const goImage = `
container=$(buildah from scratch)
for name in sh mkdir echo; do buildah copy --quiet "$container" "$BUSYBOX" "/bin/$name"; done
buildah run "$container" -- /bin/mkdir -p /tmp
buildah config --env PATH=/bin:/goroot/bin --env GOMODCACHE=/mod --env GOCACHE=/cache --env GOPROXY=off "$container"
buildah commit --quiet --rm "$container" localhost/go
`

// dockerRun stands in for docker. It hands the user and the image of kustomize's
// `docker run` to buildah, and starts the image's own entry point.
const dockerRun = `#!/bin/sh
set -eu
for word; do
  if [ "${image-}" = --user ]; then user=$word; fi
  image=$word
done
entry=$(buildah inspect --type image --format '{{index .OCIv1.Config.Entrypoint 0}}' "$image")
container=$(buildah from --pull-never "$image")
trap 'buildah rm "$container" >/dev/null' EXIT
buildah run --user "$user" "$container" -- "$entry"
`

// newBuilder returns a shell in which buildah has the Go image. Its storage is
// in the shell's folder, so images and containers go when the test ends.
func newBuilder(t *testing.T, hosts ...string) *shell {
	t.Helper()
	if os.Getenv("INLAY_TEST_IMAGE") != "1" {
		t.Skip("skipped: building the image takes minutes and needs root, so it waits for INLAY_TEST_IMAGE=1")
	}
	s := newShell(t, append(hosts, "buildah", "make")...)
	s.in(".").write("storage.conf", "[storage]\ndriver = 'vfs'\ngraphroot = '"+s.root+"/images'\nrunroot = '"+s.root+"/run'\n")
	s = s.with("CONTAINERS_STORAGE_CONF="+s.root+"/storage.conf", "BUILDAH_ISOLATION=chroot",
		"BUSYBOX="+hosttest.Require(t, "busybox"), "SOURCE="+hosttest.Root(t))
	s.run(goImage)
	return s
}

// buildImage runs `make image` for one processor.
func buildImage(s *shell, arch string) {
	s.t.Helper()
	goCommand := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir = hosttest.Root(s.t)
		r := execute(s.t, cmd)
		if r.code != 0 {
			s.t.Fatal(r.stderr)
		}
		return strings.TrimSpace(r.stdout)
	}
	goCommand("mod", "download") // The build itself is offline.
	flags := "--pull-never --from=localhost/go --platform=linux/" + arch +
		" --build-arg=BUILDPLATFORM=linux/" + runtime.GOARCH + // buildah 1.28 does not set it for a FROM line.
		" --volume=" + goCommand("env", "GOROOT") + ":/goroot:ro" +
		" --volume=" + goCommand("env", "GOMODCACHE") + ":/mod" +
		" --volume=" + goCommand("env", "GOCACHE") + ":/cache"
	s.with("IMAGE_FLAGS=" + flags).run(`make -C "$SOURCE" image ENGINE=buildah VERSION=v1.2.3 REVISION=abc`)
}

func TestImage(t *testing.T) {
	s := newBuilder(t, "kustomize")
	buildImage(s, runtime.GOARCH)
	s.in("bin").write("docker", dockerRun)

	const config = `{{.OCIv1.Config.User}} {{index .OCIv1.Config.Labels "org.opencontainers.image.version"}}`
	equal(t, s.run("buildah inspect --type image --format '"+config+"' "+exampleImage), "65534:65534 v1.2.3")

	inImage := "buildah run --user nobody " + strings.TrimSpace(s.run("buildah from --pull-never "+exampleImage)) + " -- "
	equal(t, s.run(inImage+"inlay version"), "inlay v1.2.3\n")
	equal(t, s.run(inImage+"kubectl-inlay version"), "kubectl-inlay v1.2.3\n")

	example := s.in("examples/container")
	checkContainerExample(t, example)

	// An error in the container stops the build too.
	example.write("inlay.yaml", edited(t, example.read("inlay.yaml"), ".global.", ".globals."))
	contains(t, example.failure(pluginBuild), "  there is no key globals\n  did you mean global? The others are: scrape_configs\n")
}

// The image for the other processor cannot run here, so its files are read.
func TestImageForTheOtherProcessor(t *testing.T) {
	arch, machine := "arm64", elf.EM_AARCH64
	if runtime.GOARCH == arch {
		arch, machine = "amd64", elf.EM_X86_64
	}
	s := newBuilder(t)
	buildImage(s, arch)
	equal(t, s.run("buildah inspect --type image --format '{{.OCIv1.OS}}/{{.OCIv1.Architecture}}' "+exampleImage), "linux/"+arch)

	s.run(`cp -R "$(buildah mount "$(buildah from --pull-never ` + exampleImage + `)")" files`)
	equal(t, s.in("work/files").files(), "etc/passwd\nusr/local/bin/inlay\nusr/local/bin/kubectl-inlay\n")
	for _, name := range []string{"inlay", "kubectl-inlay"} {
		binary, err := elf.NewFile(strings.NewReader(s.read("files/usr/local/bin/" + name)))
		check(t, err)
		equal(t, binary.Machine.String(), machine.String())
		if binary.Section(".interp") != nil {
			t.Errorf("%s is not static", name)
		}
	}
}
