package meshio

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/gltf"
)

// foreignFormats are files that people will try, by how they start.
var foreignFormats = []struct{ start, name string }{
	{"Kaydara FBX", "an FBX file"},
	{"; FBX", "an FBX file"},
	{"BLENDER", "a Blender file"},
	{"ISO-10303", "a STEP file"},
	{"PXR-USDC", "a USD file"},
	{"#usda", "a USD file"},
	{"#VRML", "a VRML file"},
	{"PK\x03\x04", "a zip archive (such as 3MF or USDZ)"},
	{"\x1f\x8b", "compressed with gzip"},
	{"\x89PNG", "an image"},
	{"\xff\xd8\xff", "an image"},
	{"<", "XML or HTML (such as COLLADA, URDF or a saved web page)"},
	{"version https://git-lfs", "a Git LFS pointer whose file has not been fetched"},
}

var (
	plyStart    = regexp.MustCompile(`^(?i)\x{feff}?\s*ply[ \t]*[\r\n]`)
	offStart    = regexp.MustCompile(`^(?i)(ST)?C?N?4?n?OFF(\d|#|$)`)
	pointsStart = regexp.MustCompile(`^(?i)("?[-+.\d]|(//)?"?x"?([,;]|$))`)
)

// parse chooses a reader by the content. The extension counts only where the content has no mark of its own.
func parse(data []byte, extension string, open gltf.Opener) (model, error) {
	isWide := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case gltf.IsGLB(data) && len(data) > 7 && data[7] == 0 && data[4] != 0:
		return parseGLTF(data, open)
	case plyStart.Match(data):
		return parsePLY(data)
	case isWholeBinarySTL(data):
		return parseBinarySTL(data)
	}
	for _, foreign := range foreignFormats {
		if bytes.HasPrefix(data, []byte(foreign.start)) {
			return nil, fmt.Errorf("this is %s, and not OBJ, STL, PLY, OFF or glTF", foreign.name)
		}
	}
	text, err := textfile.Decode(data)
	switch {
	case gltf.IsGLB(data):
		return parseGLTF(data, open)
	case !isWide && (extension == ".stl" || extension == "") && (err != nil || hasBinarySTLCount(data)):
		// Its first word proves nothing: binary files start with "solid" too.
		return parseBinarySTL(data)
	case err != nil:
		return nil, err
	}
	return parseText(text, extension, open)
}

func parseText(text []byte, extension string, open gltf.Opener) (model, error) {
	s := scanner{data: text}
	if !s.nextStatement() {
		return nil, errNoGeometry
	}
	first := s.word()
	switch {
	case first[0] == '{':
		return parseGLTF(text, open)
	case plyStart.Match(text):
		return parsePLY(text)
	case hasPrefixFold(first, "solid") || is(first, "facet"):
		return parseTextSTL(text)
	case offStart.Match(first) || extension == ".off" && pointsStart.Match(first):
		return parseOFF(text)
	case objStatements[string(bytes.ToLower(first))] || extension == ".obj":
		return parseOBJ(text, open)
	case slices.Contains([]string{".xyz", ".csv", ".tsv", ".txt", ".pts", ".asc"}, extension),
		pointsStart.Match(first) && !slices.Contains([]string{".ply", ".stl", ".gltf", ".glb"}, extension):
		return parsePoints(text)
	}
	s.fail("%s does not start an OBJ, STL, PLY, OFF or glTF file, or a list of points", quote(first))
	return nil, s.err
}
