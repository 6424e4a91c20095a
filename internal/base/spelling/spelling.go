// Package spelling answers a name that is not known with the nearest that is.
package spelling

import (
	"fmt"
	"strings"
)

// Unknown reports that name is not among the known names of its kind, and suggests the nearest.
func Unknown(kind, name string, known []string) error {
	const longestCompared, mostListed = 64, 16
	name = name[:min(len(name), 4*longestCompared)]
	nearest, least := "", longestCompared
	for _, candidate := range known {
		if max(len(name), len(candidate)) > longestCompared {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	isClose := nearest != "" && 2*least <= max(len(name), len(nearest))
	switch {
	case isClose || nearest != "" && len(known) > mostListed:
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	case len(known) == 0 || len(known) > mostListed:
		return fmt.Errorf("unknown %s %q", kind, name)
	}
	return fmt.Errorf("unknown %s %q; the choices are %q", kind, name, known)
}

// editDistance counts the insertions, deletions and replacements that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
