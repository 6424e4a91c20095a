package bind

import (
	"go/types"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// key names a type or a function as Go does: "physics.World".
func key(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

func title(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// camel spells a Go name as JavaScript would: ID as id, UVs as uvs, RMSError as rmsError.
func camel(name string) string {
	capitals := strings.IndexFunc(name+"a", func(r rune) bool { return !unicode.IsUpper(r) })
	if rest := name[capitals:]; capitals > 1 && rest != "" && rest != "s" {
		capitals--
	}
	return strings.ToLower(name[:capitals]) + name[capitals:]
}

var reserved = strings.Fields("arguments await catch class delete do enum eval export extends finally function in instanceof let new null static super this throw try typeof void while with yield")

// variable returns a name that a JavaScript parameter may have.
func variable(name string) string {
	if slices.Contains(reserved, name) {
		return name + "_"
	}
	return name
}

// typeName is a type's name in the one namespace of the module. Those of the smaller
// packages begin with the package's own: character.Options is CharacterOptions.
func typeName(t *types.Named) string {
	name, pkg := t.Obj().Name(), t.Obj().Pkg().Name()
	if pkg == "physics" || pkg == "geom" || pkg == bulk || strings.HasPrefix(name, title(pkg)) {
		return name
	}
	return title(pkg) + name
}

var (
	docLink = regexp.MustCompile(`\[([\w.]+)\]`)
	docNil  = regexp.MustCompile(`\b[Nn]il\b|\b[Tt]he zero (Body|Joint)\b`)
)

// doc returns the comment on a Go name as JSDoc, in which that name is spelt as JavaScript has it.
func (b *binder) doc(key, name, indent string) string {
	text := strings.TrimSpace(b.comments[key])
	if text == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(text, key[strings.LastIndex(key, ".")+1:]+" "); ok {
		text = "`" + name + "` " + rest
	}
	text = docNil.ReplaceAllString(docLink.ReplaceAllString(text, "`$1`"), "`null`")
	text = strings.NewReplacer("*/", "* /", "\n", "\n"+indent+" * ").Replace(text)
	return indent + "/** " + text + " */\n"
}
