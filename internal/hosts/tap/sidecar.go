package tap

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

const sidecarVariable = "INLAY_SIDECAR"

// Sidecar is what Argo CD's sidecar tells the configs of its build. The zero value changes nothing.
type Sidecar struct {
	// The build runs in Copy, which is a copy of Original. It must hold each file of
	// parameters that a config's arguments name.
	Original, Copy hosts.Repository
	// Params are the Application's, as key=value. They win over those of the arguments.
	Params []string
}

// Variable returns the settings as a variable of the environment, in the form key=value.
func (s Sidecar) Variable() string {
	text, _ := json.Marshal(s) // Strings always encode.
	return sidecarVariable + "=" + string(text)
}

func sidecarFromEnvironment() (Sidecar, error) {
	var s Sidecar
	if json.Unmarshal([]byte(cmp.Or(os.Getenv(sidecarVariable), "{}")), &s) != nil {
		return s, problem.New("the variable %s is Inlay's own, and must not be set", sidecarVariable)
	}
	return s, nil
}

// params checks the parameters of a config's arguments, and adds the Application's.
func (s Sidecar) params(own config.Overrides) (config.Overrides, error) {
	for _, file := range own.Files {
		if !s.Copy.Holds(file) {
			return own, hosts.Outside(file)
		}
	}
	own.Pairs = slices.Concat(own.Pairs, s.Params)
	return own, nil
}

// originalDir returns the folder that the current one is a copy of, or else the current one.
func (s Sidecar) originalDir() string {
	if inside, ok := s.Copy.Relative(manifest.RealPath(".")); ok {
		return filepath.Join(string(s.Original), inside)
	}
	return "."
}
