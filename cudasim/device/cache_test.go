package device_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simbench/simbench/cudasim/device"
	"github.com/simbench/simbench/cudasim/internal/simtest"
)

func TestOnlyWholeAndPrivateEntriesOfTheCacheAreRun(t *testing.T) {
	simtest.EachDevice(t, func(t *testing.T, shared *device.Device) {
		cache := filepath.Join(t.TempDir(), "cache")
		expect := func(situation, edit string, wantCompiled bool, wantFault string) {
			t.Helper()
			var fault string
			d, err := device.Open(shared.Info.Name, device.Options{CacheDir: cache, OnCacheFault: func(err error) { fault = err.Error() }})
			simtest.Must(t, err)
			simtest.Close(t, d)
			scope, program := newScope(t, d), sampleProgram(t, d)
			program.Files["args.h"] += edit
			values := device.Alloc[float32](scope, 1)
			call := device.Bind(scope.Load(t.Context(), program), "addSeries", &sampleArgs{values.Pointer(), 1}, 1)
			simtest.Must(t, scope.Err())
			simtest.Must(t, call.Run())
			got, err := values.ReadAll()
			simtest.Must(t, err)
			simtest.Near(t, situation, got, []float32{780}, 0)
			if d.Compiled() != wantCompiled || !strings.Contains(fault, wantFault) || wantFault == "" && fault != "" {
				t.Errorf("%s: compiled is %t, and the cache's fault %q", situation, d.Compiled(), fault)
			}
		}
		entries := func() []string {
			files, _ := filepath.Glob(filepath.Join(cache, "*"))
			return files
		}
		expect("empty", "", true, "")
		if info, err := os.Stat(cache); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("the cache is not private: %v, %v", info, err)
		}
		entry := entries()[0]
		expect("another source", "// changed\n", true, "")
		expect("warm", "", false, "")

		whole, err := os.ReadFile(entry)
		simtest.Must(t, err)
		other, err := os.ReadFile(slices.DeleteFunc(entries(), func(file string) bool { return file == entry })[0])
		simtest.Must(t, err)
		flipped := slices.Clone(whole)
		flipped[len(whole)/2] ^= 1
		for damage, data := range map[string][]byte{"no bytes": nil, "truncated": whole[:len(whole)/2], "one bit": flipped, "another's entry": other} {
			simtest.Must(t, os.WriteFile(entry, data, 0o600))
			expect(damage, "", true, "")
			expect("rebuilt after "+damage, "", false, "")
		}

		simtest.Must(t, os.Chmod(entry, 0o666))
		expect("an entry that all can write", "", true, "")
		expect("that entry replaced", "", false, "")
		simtest.Must(t, os.Chmod(cache, 0o770))
		expect("a folder that a group can write", "", true, "other users can write")
		simtest.Must(t, os.Chmod(cache, 0o700))
		if os.Chown(cache, os.Geteuid()+1, -1) == nil { // only root may
			expect("another user's folder", "", true, "belongs to another user")
		}
	})
}
