// Package spelling finds what a misspelt name was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the end of a message that offers the nearest of the names, if one is near.
func Suggest(typed string, names []string) string {
	const longestName = 200
	if len(typed) > longestName {
		return ""
	}
	nearest, least := "", min(len(typed), max(2, len(typed)/3)+1)
	for _, name := range names {
		distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name))
		if distance < least || distance == least && name < nearest {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return "; did you mean " + nearest + "?"
}
