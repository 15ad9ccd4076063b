package profiles

import (
	"runtime/debug"
	"testing"
)

func TestEachWayOfBuildingGivesTheRevision(t *testing.T) {
	const commit, pseudo = "0123456789abcdef0123456789abcdef01234567", "v0.0.0-20260102030405-0123456789ab"
	stamp := []debug.BuildSetting{{Key: "vcs.revision", Value: commit}}
	for name, c := range map[string]struct {
		version, fromMake string
		settings          []debug.BuildSetting
		revision, label   string
	}{
		"clone":      {pseudo, "", stamp, commit, pseudo},
		"tag":        {"v1.2.3", commit, stamp, commit, "v1.2.3, revision 0123456789ab"},
		"go install": {pseudo, "", nil, "0123456789ab", pseudo},
		"worktree":   {"(devel)", commit + "-dirty", nil, commit, "(devel), revision 0123456789ab+dirty"},
		"no git":     {"(devel)", "", nil, "", "(devel)"},
	} {
		b := buildOf(&debug.BuildInfo{Main: debug.Module{Version: c.version}, Settings: c.settings}, c.fromMake)
		if b.Revision != c.revision || b.Label() != c.label {
			t.Errorf("%s: revision %q, label %q", name, b.Revision, b.Label())
		}
	}
}
