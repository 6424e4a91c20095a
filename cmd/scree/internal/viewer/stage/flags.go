package stage

import (
	"slices"
	"strconv"
	"strings"
)

// Flags are the words of a command line. Its methods add a flag unless the command would take that value unasked.
type Flags []string

// Word adds a flag with some text.
func (f Flags) Word(name, value, unasked string) Flags {
	if value == unasked {
		return f
	}
	return append(slices.Clip(f), "--"+name, value)
}

// Number adds a flag with a number.
func (f Flags) Number(name string, value, unasked float64) Flags {
	return f.Word(name, strconv.FormatFloat(value, 'g', -1, 64), strconv.FormatFloat(unasked, 'g', -1, 64))
}

// Toggle adds a flag with no value.
func (f Flags) Toggle(name string, on bool) Flags {
	if on {
		return append(slices.Clip(f), "--"+name)
	}
	return f
}

// String quotes the words for a shell.
func (f Flags) String() string {
	words := slices.Clone(f)
	for i, word := range words {
		if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789+-_./=,") != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
