package profiles

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
)

// makeRevision is set by the Makefile, to COMMIT or COMMIT-dirty, since Go stamps nothing in a linked git worktree.
var makeRevision string

// Build identifies this binary. Unknown strings are empty.
type Build struct {
	Version, Revision, CommitTime, GoVersion string
	Dirty                                    bool
}

// ThisBuild reads what was stamped into the binary.
func ThisBuild() Build {
	info, found := debug.ReadBuildInfo()
	if !found {
		info = &debug.BuildInfo{}
	}
	return buildOf(info, makeRevision)
}

func buildOf(info *debug.BuildInfo, fromMake string) Build {
	b := Build{Version: cmp.Or(info.Main.Version, "unknown"), GoVersion: runtime.Version()}
	if b.Revision, b.Dirty = strings.CutSuffix(fromMake, "-dirty"); b.Revision == "" {
		// go install MODULE@COMMIT leaves only this.
		b.Revision, _ = module.PseudoVersionRev(b.Version)
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.Revision = setting.Value
		case "vcs.time":
			b.CommitTime = setting.Value
		case "vcs.modified":
			b.Dirty = setting.Value == "true"
		}
	}
	return b
}

// Label is the version, and the revision unless that is part of it.
func (b Build) Label() string {
	if b.Revision == "" || module.IsPseudoVersion(b.Version) {
		return b.Version
	}
	return fmt.Sprintf("%s, revision %.12s%s", b.Version, b.Revision, map[bool]string{true: "+dirty"}[b.Dirty])
}
