// Command bench times an inlay binary beside yq and kustomize, which must be on
// PATH, and prints the ratios.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/inlay-krm/inlay/tools/bench/workload"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: bench INLAY")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// entrant is a command, and how many ports it must change.
type entrant struct {
	args  []string
	ports int
}

// bench holds the first error, after which nothing more runs.
type bench struct {
	dir string
	err error
}

func (b *bench) write(name, text string) {
	path := filepath.Join(b.dir, name)
	if b.err == nil {
		b.err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if b.err == nil {
		b.err = os.WriteFile(path, []byte(text), 0o644)
	}
}

func (b *bench) once(e entrant) time.Duration {
	if b.err != nil {
		return 0
	}
	cmd := exec.Command(e.args[0], e.args[1:]...)
	cmd.Dir, cmd.Stderr = b.dir, os.Stderr
	start := time.Now()
	out, err := cmd.Output()
	took := time.Since(start)
	if changed := bytes.Count(out, []byte("port: 9090")); err != nil || changed != e.ports {
		b.err = fmt.Errorf("%s changed %d ports of %d: %w", e.args[0], changed, e.ports, err)
	}
	return took
}

// race runs two entrants in turns, and prints the second's median time over the first's.
func (b *bench) race(name string, runs int, first, second entrant) {
	var times [2][]time.Duration
	for range runs {
		times[0], times[1] = append(times[0], b.once(first)), append(times[1], b.once(second))
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	if under, over := times[0][runs/2], times[1][runs/2]; b.err == nil {
		fmt.Printf("%6.2f  %s (%.3f s over %.3f s)\n", float64(over)/float64(under), name, over.Seconds(), under.Seconds())
	}
}

// peak prints a command's peak memory over size. It asks GNU time, since a
// child of this process would count this one's memory as its own.
func (b *bench) peak(name string, e entrant, size int) {
	const gnuTime = "/usr/bin/time"
	if _, err := os.Stat(gnuTime); err != nil || runtime.GOOS != "linux" {
		fmt.Printf("     -  %s needs GNU time\n", name)
		return
	}
	b.once(entrant{append([]string{gnuTime, "-o", "peak", "-f", "%M"}, e.args...), e.ports})
	var kilobytes float64
	text, err := os.ReadFile(filepath.Join(b.dir, "peak"))
	if err == nil {
		_, err = fmt.Sscan(string(text), &kilobytes)
	}
	if b.err == nil {
		b.err = err
		fmt.Printf("%6.2f  %s (%.0f MB over %d MB)\n", kilobytes*1024/float64(size), name, kilobytes*1024/1e6, size/1e6)
	}
}

func config(target, function string) string {
	text := "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata:\n  name: bench\n"
	if function != "" {
		text += fmt.Sprintf("  annotations:\n    config.kubernetes.io/function: 'exec: {path: %q}'\n", function)
	}
	return text + "patches:\n" + workload.Entry(target)
}

func run(binary string) error {
	inlay, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	cat, err := exec.LookPath("cat")
	if err != nil {
		return err
	}
	b := &bench{}
	if b.dir, err = os.MkdirTemp("", "inlay-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)

	large := workload.Stream(50_000)
	b.write("2.yaml", workload.Stream(2))
	b.write("5000.yaml", workload.Stream(5000))
	b.write("50000.yaml", large)
	b.write("one.yaml", config("{kind: ConfigMap, name: app-0}", ""))
	b.write("all.yaml", config("{kind: ConfigMap}", ""))
	for folder, function := range map[string]string{"inlay": inlay, "cat": cat} {
		b.write(folder+"/resources.yaml", workload.Stream(300))
		b.write(folder+"/inlay.yaml", config("{kind: ConfigMap}", function))
		b.write(folder+"/kustomization.yaml", "resources: [resources.yaml]\ntransformers: [inlay.yaml]\n")
	}

	ours := func(config, file string, ports int) entrant {
		return entrant{[]string{inlay, "patch", "-c", config, file}, ports}
	}
	yq := func(condition, file string, ports int) entrant {
		edit := `(select(.kind == "ConfigMap"` + condition + `).data["app.yaml"]) |= (from_yaml | .server.port = 9090 | to_yaml)`
		return entrant{[]string{"yq", edit, file}, ports}
	}
	build := func(folder string, ports int) entrant {
		return entrant{strings.Fields("kustomize build --enable-alpha-plugins --enable-exec " + folder), ports}
	}
	const named = ` and .metadata.name == "app-0"`
	b.race("yq over Inlay, one ConfigMap of 5,000 resources", 5, ours("one.yaml", "5000.yaml", 1), yq(named, "5000.yaml", 1))
	b.race("yq over Inlay, all 2,500 ConfigMaps", 5, ours("all.yaml", "5000.yaml", 2500), yq("", "5000.yaml", 2500))
	b.race("yq over Inlay, two resources", 51, ours("one.yaml", "2.yaml", 1), yq(named, "2.yaml", 1))
	b.race("50,000 resources over 5,000", 3, ours("all.yaml", "5000.yaml", 2500), ours("all.yaml", "50000.yaml", 25_000))
	b.peak("peak memory over the input's size", ours("all.yaml", "50000.yaml", 25_000), len(large))
	b.race("kustomize build with Inlay over with cat, 300 resources", 5, build("cat", 0), build("inlay", 150))
	return b.err
}
