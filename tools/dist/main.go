// Dist writes the release archives and their checksums into dist/. It is a Go
// program so that make dist needs no tar, zip or sha256sum.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version := flag.String("version", "devel", "the version in the archives' names")
	ldflags := flag.String("ldflags", "", "flags for the linker")
	flag.Parse()
	if err := release(*version, *ldflags, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// release fills a new folder and only then lets it replace dist/, so that the
// checksums always cover exactly the archives beside them.
func release(version, ldflags string, platforms []string) error {
	if len(platforms) == 0 {
		return fmt.Errorf("name at least one platform, such as linux/amd64")
	}
	const staging = "bin/dist"
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := os.MkdirAll(staging, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, content, err := build(version, ldflags, platform)
		if err == nil {
			err = os.WriteFile(filepath.Join(staging, name), content, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Println("dist/" + name)
	}
	if err := os.WriteFile(filepath.Join(staging, "checksums.txt"), sums, 0o644); err != nil {
		return err
	}
	if err := os.RemoveAll("dist"); err != nil {
		return err
	}
	fmt.Println("dist/checksums.txt")
	return os.Rename(staging, "dist")
}

// build returns the archive for one platform.
func build(version, ldflags, platform string) (name string, content []byte, err error) {
	system, arch, ok := strings.Cut(platform, "/")
	if !ok {
		return "", nil, fmt.Errorf("a platform is written as in linux/amd64")
	}
	binaries, err := os.MkdirTemp("", "inlay-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(binaries)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", ldflags, "-o", binaries, ".", "./cmd/kubectl-inlay")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", nil, fmt.Errorf("go build: %w", err)
	}
	return pack(fmt.Sprintf("inlay_%s_%s_%s", version, system, arch), system, os.DirFS(binaries), os.DirFS("."))
}

// pack puts the binaries, the licence and the first example into one folder of
// the archive that is usual on the system.
func pack(folder, system string, binaries, source fs.FS) (name string, content []byte, err error) {
	programs, err := collect(folder, 0o755, binaries, ".")
	if err != nil {
		return "", nil, err
	}
	texts, err := collect(folder, 0o644, source, "LICENSE", "examples/kustomize")
	if err != nil {
		return "", nil, err
	}
	if system == "windows" {
		content, err = zipOf(append(programs, texts...))
		return folder + ".zip", content, err
	}
	content, err = tarOf(append(programs, texts...))
	return folder + ".tar.gz", content, err
}
