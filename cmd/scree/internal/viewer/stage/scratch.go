package stage

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const scratchPrefix = "scree-view-"

// InScratch gives work an empty folder, and removes it afterwards. The folder means nothing to the user, so errors do not name it.
func InScratch(work func(folder string) error) error {
	folder, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return errors.New("there is no folder for temporary files to write in")
	}
	defer os.RemoveAll(folder)
	if err := work(folder); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), folder+string(filepath.Separator), ""))
	}
	return nil
}

// IsScratch reports whether a path is in such a folder.
func IsScratch(path string) bool {
	return strings.HasPrefix(path, filepath.Join(os.TempDir(), scratchPrefix))
}

// FileName returns a form of a name, which may be any text from a model, that is safe as that of a file.
func FileName(name string) string {
	const longest = 60
	letters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) {
			return r
		}
		return '_'
	}, name))
	return cmp.Or(strings.TrimLeft(string(letters[:min(len(letters), longest)]), ".-"), "model")
}
