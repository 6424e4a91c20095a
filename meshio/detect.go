package meshio

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/collada"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/foreign"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/threemf"
)

var (
	plyStart    = regexp.MustCompile(`^(?i)\x{feff}?\s*ply[ \t]*[\r\n]`)
	offStart    = regexp.MustCompile(`^(?i)(ST)?C?N?4?n?OFF(\d|#|$)`)
	pointsStart = regexp.MustCompile(`^(?i)("?[-+.\d]|(//)?"?x"?([,;]|$))`)
)

// parse chooses a reader by the content. The name counts only where the content has no mark of its own.
func parse(data []byte, name string, folder *companion.Folder) (content, error) {
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case gltf.IsGLB(data) && len(data) > 7 && data[7] == 0 && data[4] != 0:
		return parseGLTF(data, folder)
	case plyStart.Match(data):
		return parsePLY(data)
	case isWholeBinarySTL(data):
		return parseBinarySTL(data)
	}
	if err := foreign.ByContent(data); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return parseArchive(data, name)
	}
	parsed, err := parseUnmarked(data, strings.ToLower(filepath.Ext(name)), folder)
	if err != nil {
		return nil, foreign.Explain(err, name, data)
	}
	return parsed, nil
}

func parseUnmarked(data []byte, extension string, folder *companion.Folder) (content, error) {
	isWide := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	text, err := textfile.Decode(data)
	switch {
	case gltf.IsGLB(data):
		return parseGLTF(data, folder)
	case !isWide && (extension == ".stl" || extension == "") && (err != nil || hasBinarySTLCount(data) && data[0] != '<'):
		// Its first word proves nothing: binary files start with "solid" too.
		return parseBinarySTL(data)
	case err != nil:
		return nil, errors.New("this is no kind of file that is known, or it is text in another encoding than UTF-8 or marked UTF-16: " + known)
	}
	if err := foreign.ByContent(text); err != nil {
		return nil, err
	}
	return parseText(text, extension, folder)
}

const known = "OBJ, STL, PLY, OFF, glTF, COLLADA, 3MF and tables of points are read"

// parseArchive reads a zip file that is 3MF, or that holds a COLLADA document and its images, as ZAE and KMZ do.
func parseArchive(data []byte, name string) (content, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the archive is cut short or damaged: %w", err)
	}
	// The zip reader holds each file to the size that it declares.
	room := min(uint64(textfile.MaxSize), maxInflation*uint64(len(data)))
	for _, f := range archive.File {
		if f.UncompressedSize64 > room {
			return nil, fmt.Errorf("the archive unpacks to over 2 GiB or %d times its size, which is the limit", maxInflation)
		}
		room -= f.UncompressedSize64
	}
	if threemf.Holds(archive) {
		return fromTree(threemf.Read(archive))
	}
	documents := slices.DeleteFunc(slices.Clone(archive.File), func(f *zip.File) bool {
		return !strings.EqualFold(path.Ext(f.Name), ".dae") || strings.HasPrefix(f.Name, "__MACOSX/")
	})
	if len(documents) != 1 {
		return nil, foreign.Explain(nil, name, data)
	}
	document := documents[0].Name
	text, err := companion.ReadFS(archive, document)
	if err == nil {
		text, err = textfile.Decode(text)
	}
	var parsed content
	if err == nil {
		parsed, err = fromTree(collada.Read(text, companion.InArchive(archive, document)))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", document, err)
	}
	return parsed, nil
}

// maxInflation is about the most that deflate can do, which only entries that share their bytes pass.
const maxInflation = 1100

func parseText(text []byte, extension string, folder *companion.Folder) (content, error) {
	s := scanner{data: text}
	if !s.nextStatement() {
		return nil, errNoGeometry
	}
	first := s.word()
	switch {
	case first[0] == '{':
		return parseGLTF(text, folder)
	case first[0] == '<':
		return fromTree(collada.Read(text, folder))
	case plyStart.Match(text):
		return parsePLY(text)
	case hasPrefixFold(first, "solid") || is(first, "facet"):
		return parseTextSTL(text)
	case offStart.Match(first) || extension == ".off" && pointsStart.Match(first):
		return parseOFF(text)
	case objStatements[string(bytes.ToLower(first))] || extension == ".obj":
		return parseOBJ(text, folder)
	case slices.Contains([]string{".xyz", ".csv", ".tsv", ".txt", ".pts", ".asc"}, extension),
		pointsStart.Match(first) && !slices.Contains([]string{".ply", ".stl", ".gltf", ".glb"}, extension):
		return parsePoints(text)
	}
	s.fail("%s starts no kind of file that is known: %s", quote(first), known)
	return nil, s.err
}
