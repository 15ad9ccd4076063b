package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// shape FILE prints a JSON file's keys, names and units in order, without what changes between
// runs and machines: other values, and simbench's own keys.
func shape(ts *testscript.TestScript, _ bool, args []string) {
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(args[0])))
	var describe func(key, indent string) string
	describe = func(key, indent string) string {
		token, err := decoder.Token()
		ts.Check(err)
		switch token := token.(type) {
		case json.Delim:
			var members []string
			for decoder.More() {
				name := key
				if token == '{' {
					keyToken, err := decoder.Token()
					ts.Check(err)
					name = keyToken.(string)
				}
				member := describe(name, indent+"  ")
				if token == '{' {
					member = strings.TrimSuffix(name+"="+member, "=")
				}
				if !strings.Contains(strings.SplitN(member, "\n", 2)[0], "simbench.") {
					members = append(members, member)
				}
			}
			_, err = decoder.Token()
			ts.Check(err)
			if line := strings.Join(members, ", "); len(line) < 150 && !strings.Contains(line, "\n") {
				return "(" + line + ")"
			}
			return "\n" + indent + strings.Join(members, "\n"+indent)
		case string:
			if slices.Contains([]string{"name", "unit", "type", "phase", "phase_name", "workflow_name", "schema_version", "status", "measurement_mode"}, key) {
				return token
			}
		case nil:
			return "null"
		}
		return ""
	}
	_, err := fmt.Fprintln(ts.Stdout(), strings.TrimSpace(describe("", "")))
	ts.Check(err)
}
