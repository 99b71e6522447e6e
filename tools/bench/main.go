// Command bench times an inlay binary beside yq and kustomize, which must be on
// PATH, and prints the ratios. If INLAY_CORPUS names a folder, the real manifests
// in it are one more workload.
package main

import (
	"bytes"
	"cmp"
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

// entrant is a command, and a text that its output must hold at least so many times.
type entrant struct {
	args  []string
	mark  string
	times int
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
	if changed := bytes.Count(out, []byte(e.mark)); err != nil {
		b.err = fmt.Errorf("%s: %w", e.args[0], err)
	} else if changed < e.times {
		b.err = fmt.Errorf("%s made %d changes of %d", e.args[0], changed, e.times)
	}
	return took
}

// race runs two entrants in turns, and prints the second's median time over the first's.
func (b *bench) race(name string, runs int, first, second entrant) {
	var times [2][]time.Duration
	for range runs {
		times[0] = append(times[0], b.once(first))
		times[1] = append(times[1], b.once(second))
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
	b.once(entrant{append([]string{gnuTime, "-o", "peak", "-f", "%M"}, e.args...), e.mark, e.times})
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

func config(entry, function string) string {
	text := "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata:\n  name: bench\n"
	if function != "" {
		text += fmt.Sprintf("  annotations:\n    config.kubernetes.io/function: 'exec: {path: %q}'\n", function)
	}
	return text + "patches:\n" + entry
}

// labels times one more label on every resource of a stream.
func (b *bench) labels(inlay, name, stream string) {
	const label = "audited"
	b.write("labels.yaml", config("- target: {kind: .*}\n  set: {metadata.labels."+label+": today}\n", ""))
	b.write("stream.yaml", stream)
	resources := strings.Count(stream, "\nkind: ")
	command := func(args ...string) entrant { return entrant{append(args, "stream.yaml"), label, resources * 9 / 10} }
	patch := command(inlay, "patch", "-c", "labels.yaml")
	name = fmt.Sprintf("a label on every resource of the %s (%.1f MB)", name, float64(len(stream))/1e6)
	b.race("yq over Inlay, "+name, 5, patch, command("yq", `(select(.kind).metadata.labels.`+label+`) = "today"`))
	b.race("inlay diff over inlay patch, the same", 5, patch, command(inlay, "diff", "-c", "labels.yaml"))
}

// corpus returns the YAML files in a folder's manifests/ as one stream, four times over.
func (b *bench) corpus(dir string) string {
	paths, _ := filepath.Glob(filepath.Join(dir, "manifests", "*.yaml")) // The pattern is well formed.
	if len(paths) == 0 && b.err == nil {
		b.err = fmt.Errorf("INLAY_CORPUS: %s has no manifests/*.yaml", dir)
	}
	var stream strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		b.err = cmp.Or(b.err, err)
		if text = bytes.TrimSpace(text); !bytes.HasPrefix(text, []byte("{")) {
			fmt.Fprintf(&stream, "---\n%s\n", text)
		}
	}
	return strings.Repeat(stream.String(), 4)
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
	b.write("one.yaml", config(workload.Entry("{kind: ConfigMap, name: app-0}"), ""))
	b.write("all.yaml", config(workload.Entry("{kind: ConfigMap}"), ""))
	for folder, function := range map[string]string{"inlay": inlay, "cat": cat} {
		b.write(folder+"/resources.yaml", workload.Stream(300))
		b.write(folder+"/inlay.yaml", config(workload.Entry("{kind: ConfigMap}"), function))
		b.write(folder+"/kustomization.yaml", "resources: [resources.yaml]\ntransformers: [inlay.yaml]\n")
	}

	const port = "port: 9090"
	ours := func(config, file string, ports int) entrant {
		return entrant{[]string{inlay, "patch", "-c", config, file}, port, ports}
	}
	yq := func(condition, file string, ports int) entrant {
		edit := `(select(.kind == "ConfigMap"` + condition + `).data["app.yaml"]) |= (from_yaml | .server.port = 9090 | to_yaml)`
		return entrant{[]string{"yq", edit, file}, port, ports}
	}
	build := func(folder string, ports int) entrant {
		return entrant{strings.Fields("kustomize build --enable-alpha-plugins --enable-exec " + folder), port, ports}
	}
	b.labels(inlay, "made-up charts", workload.Charts(25))
	if corpus := os.Getenv("INLAY_CORPUS"); corpus != "" {
		b.labels(inlay, "real manifests", b.corpus(corpus))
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
