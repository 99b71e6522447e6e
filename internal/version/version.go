// Package version tells which version of Inlay is running.
package version

import "runtime/debug"

// stamped is set by the Makefile, the Dockerfile and GoReleaser, through -ldflags -X.
var stamped string

// String returns the version that the build was given, else the module's, as
// go install records it, else "devel".
func String() string {
	info, _ := debug.ReadBuildInfo()
	return choose(stamped, info)
}

func choose(stamped string, info *debug.BuildInfo) string {
	switch {
	case stamped != "":
		return stamped
	case info == nil || info.Main.Version == "" || info.Main.Version == "(devel)":
		return "devel"
	}
	return info.Main.Version
}
