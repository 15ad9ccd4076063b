package presets

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/simbench/simbench/profiles/disk"
)

//go:embed builtin
var builtin embed.FS

// Last is the preset in which the console remembers its latest set-up.
const Last = "last"

const (
	extension      = ".toml"
	maxPresetBytes = 1 << 20
)

var validName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_. +-]{0,59}$`)

// Path returns the file of a user's preset. A name with a slash, or ending in .toml, is a file already.
func Path(name string) (string, error) {
	if strings.Contains(name, "/") || strings.EqualFold(filepath.Ext(name), extension) {
		return name, nil
	}
	if !validName.MatchString(name) {
		return "", fmt.Errorf("a preset's name is up to 60 letters, digits, spaces and _.+-, not %q", name)
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "simbench", "presets", name+extension), err
}

// Names lists the user's presets, and the built-in ones that those do not hide.
func Names() (saved, builtIn []string) {
	names := func(entries []fs.DirEntry, _ error) (found []string) {
		for _, entry := range entries {
			if name, is := strings.CutSuffix(entry.Name(), extension); is && validName.MatchString(name) {
				found = append(found, name)
			}
		}
		return found
	}
	if last, err := Path(Last); err == nil {
		saved = names(os.ReadDir(filepath.Dir(last)))
	}
	return saved, slices.DeleteFunc(names(builtin.ReadDir("builtin")), func(name string) bool { return slices.Contains(saved, name) })
}

// Load reads a preset by its name or its file.
func Load(name string) (Spec, error) {
	saved, builtIn := Names()
	if slices.Contains(builtIn, name) {
		text, _ := builtin.ReadFile("builtin/" + name + extension) // it was just listed
		return Decode(name, text)
	}
	path, err := Path(name)
	if err != nil {
		return Spec{}, err
	}
	text, err := disk.Read(path, "a preset", maxPresetBytes)
	if errors.Is(err, fs.ErrNotExist) && path != name {
		return Spec{}, fmt.Errorf("there is no preset %q; there are %s", name, strings.Join(slices.Concat(saved, builtIn), ", "))
	}
	if err != nil {
		return Spec{}, err
	}
	return Decode(path, text)
}

// Save replaces a preset atomically.
func (s *Spec) Save(name string) error {
	path, err := Path(name)
	if err != nil {
		return err
	}
	anchored := s.Anchored()
	text, err := anchored.Encode()
	if err = errors.Join(err, disk.Prepare(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return disk.Write(0o666, disk.File{Path: path, Data: text})
}
