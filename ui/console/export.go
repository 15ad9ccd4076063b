package console

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/simbench/simbench/presets"
)

// export asks for a file, whose ending chooses between "markdown" and "csv".
func (a *app) export(suggestion string, render func(format string) (string, error)) {
	a.ask("Export to (.md or .csv)", suggestion, func(path string) error {
		path = presets.ExpandHome(path)
		format, known := map[string]string{".md": "markdown", ".csv": "csv"}[strings.ToLower(filepath.Ext(path))]
		if !known {
			return errors.New("the name must end in .md or .csv")
		}
		text, err := render(format)
		if err != nil {
			return err
		}
		return a.unlessItExists(path, func() error {
			err := writeInto(path, []byte(text))
			if err == nil {
				a.say("Wrote " + path)
			}
			return err
		})
	})
}
