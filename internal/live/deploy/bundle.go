package deploy

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

const mountPath = "/etc/inlay"

// Bundle is what the pod needs of the files and flags that it was made from.
type Bundle struct {
	// Name is the metadata.name of the first config, if it has one.
	Name string
	data map[string]string
	// files are mounted, and variables are the keys of --param, which reach the
	// arguments through the environment so that no value is in the pod's spec.
	files     []corev1.KeyToPath
	variables []string
	args      []string
}

// NewBundle reads the configs, with their patch files, and the files of parameters.
func NewBundle(configs, paramFiles, params []string) (*Bundle, error) {
	b := &Bundle{data: map[string]string{}}
	for i, name := range configs {
		if err := b.addConfig(name, "config-"+strconv.Itoa(i+1)); err != nil {
			return nil, err
		}
	}
	for i, name := range paramFiles {
		place := path.Join("params-"+strconv.Itoa(i+1), safeName(name))
		if _, err := b.addFile(name, place); err != nil {
			return nil, err
		}
		b.args = append(b.args, "--params="+path.Join(mountPath, place))
	}
	for i, param := range params {
		key := "PARAM_" + strconv.Itoa(i+1)
		b.data[key] = param
		b.variables = append(b.variables, key)
		b.args = append(b.args, "--param=$("+key+")")
	}
	size := 0
	for _, text := range b.data {
		size += len(text)
	}
	if size > corev1.MaxSecretSize {
		return nil, problem.New("the configs and their files have %d bytes, and a ConfigMap or Secret holds only 1 MiB", size)
	}
	return b, nil
}

// addConfig gives a config a folder of its own, where its paths lead as they do here.
func (b *Bundle) addConfig(name, folder string) error {
	place := path.Join(folder, safeName(name))
	text, err := b.addFile(name, place)
	if err != nil {
		return err
	}
	b.args = append(b.args, "--config="+path.Join(mountPath, place))
	entries, err := config.Parse(text, config.Origin{Name: name, Dir: filepath.Dir(name)})
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.File == "" {
			continue
		}
		relative, err := filepath.Rel(filepath.Dir(name), entry.File)
		if err == nil {
			_, err = b.addFile(entry.File, path.Join(folder, filepath.ToSlash(relative)))
		}
		if err != nil {
			return err
		}
	}
	docs, err := resources(manifest.File{Name: name, Text: text})
	if b.Name == "" && len(docs) > 0 {
		b.Name = docs[0].Get("metadata", "name").Text()
	}
	return err
}

func (b *Bundle) addFile(name, place string) (string, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return "", problem.New("manifests reads it twice, so it must be a plain file").In(name)
	}
	file, err := manifest.ReadFile(name)
	if err != nil || slices.ContainsFunc(b.files, func(f corev1.KeyToPath) bool { return f.Path == place }) {
		return file.Text, err
	}
	key := safeName(place)
	for n := 2; slices.ContainsFunc(b.files, func(f corev1.KeyToPath) bool { return f.Key == key }); n++ {
		key = strconv.Itoa(n) + "-" + safeName(place)
	}
	b.data[key] = file.Text
	b.files = append(b.files, corev1.KeyToPath{Key: key, Path: place})
	return file.Text, nil
}

var unsafeInKey = regexp.MustCompile(`[^\w.-]|^\.|^PARAM_`)

// safeName returns a file's name as a ConfigMap's key and a pod's argument can hold it.
func safeName(name string) string { return unsafeInKey.ReplaceAllString(filepath.Base(name), "_") }

func (b *Bundle) checksum() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", b.data)))
}
