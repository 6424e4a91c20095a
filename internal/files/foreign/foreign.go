// Package foreign knows the kinds of file that people will try and that are not read, and how to convert each.
package foreign

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An Error says what a file is, and what to do with it.
type Error struct{ Kind, Advice string }

func (e *Error) Error() string { return "this is " + e.Kind + ": " + e.Advice }

const (
	byAssimp  = "convert it with `assimp export FILE out.glb`, or export glTF from Blender"
	byBlender = "open it in Blender, and export it as glTF"
	byCAD     = "open it in FreeCAD or your CAD program, and export it as STL, 3MF or glTF"
	byCloud   = "open it in CloudCompare, and save it as PLY"
)

// kinds are known by a pattern in their first bytes. Those with a weak mark, or none, are known by their extensions.
var kinds = []struct {
	Error
	start      *regexp.Regexp
	extensions string
}{
	{Error{"a Git LFS pointer", "fetch the file itself with `git lfs pull`"}, starting(`version https://git-lfs`), ""},
	{Error{"a web page (HTML)", "download the raw file in its place"}, starting(`(?i)\s*<(!doctype )?html`), ""},
	{Error{"an FBX file", byAssimp}, starting(`Kaydara FBX|; FBX|FBXHeaderExtension`), ".fbx"},
	{Error{"a 3DS file", byAssimp}, starting(`(?s)MM....(\x02\x00\x0a\x00|==)`), ".3ds"},
	{Error{"a Blender file", byBlender}, starting(`BLENDER`), ".blend"},
	{Error{"a USD file", byBlender}, starting(`PXR-USDC|#usda|(?s)PK\x03\x04.{26}[^\x00]{1,200}\.usd`), ".usd .usda .usdc .usdz"},
	{Error{"a STEP file", byCAD}, starting(`\s*ISO-10303`), ".step .stp"},
	{Error{"an IGES file", byCAD}, starting(`.{72}S[ 0]{6}1\s`), ".iges .igs"},
	{Error{"a CAD program's own file", byCAD}, nil, ".sldprt .sldasm .f3d .ipt .catpart .3dm .fcstd .skp .dwg .dxf .x_t .brep"},
	{Error{"a Draco file", "convert it with `draco_decoder -i FILE -o out.ply`"}, starting(`DRACO`), ".drc"},
	{Error{"a VRML file", "open it in MeshLab, and export it as OBJ"}, starting(`#VRML`), ".wrl .vrml"},
	{Error{"an X3D file", byAssimp}, xmlRoot(`X3D`), ".x3d"},
	{Error{"an AMF file", byAssimp}, xmlRoot(`amf`), ".amf"},
	{Error{"a VTK file", "open it in ParaView, and save its surface as PLY"}, starting(`# vtk DataFile`), ".vtk .vtu .vtp"},
	{Error{"an Ogre mesh", byAssimp}, starting(`(?s)..\[MeshSerializer`), ".mesh"},
	{Error{"a LAS, E57 or PCD point cloud", byCloud}, starting(`LASF|ASTM-E57|# \.PCD`), ".las .laz .e57 .pcd"},
	{Error{"a MuJoCo model (MJCF), which is written but not read", "name the mesh files in its <asset>, or the URDF that it was made from"}, xmlRoot(`mujoco`), ".mjcf"},
	{Error{"a Gazebo model (SDF)", "name the mesh files that it refers to, or the URDF that it was made from"}, xmlRoot(`sdf`), ".sdf"},
	{Error{"a URDF robot, or its SRDF", "name one of its meshes, or give the URDF to `scree inspect`, `simulate`, `plan` or `collider` under a name that ends in .urdf"}, xmlRoot(`robot`), ""},
	{Error{"a spreadsheet", "save it as CSV"}, nil, ".xlsx .xls .ods .numbers"},
	{Error{"a baked level", "give it to `scree simulate` or `view`, or make glTF of it with `scree bake FILE -o out.glb`"}, starting(`scree baked level\x00`), ""},
	{Error{"a snapshot of a world", "give it to `scree simulate SCENE --resume FILE`"}, starting(`scree snapshot`), ""},
}

func starting(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

func xmlRoot(name string) *regexp.Regexp {
	return starting(`(?:\s|<\?[^>]*>|<!--(?:[^-]|-[^-]|--+[^->])*--+>|<!(?i:doctype)[^>]*>)*<` + name + `[\s/>]`)
}

// wrappers may hold anything, so they count only when nothing better is known.
var wrappers = []struct {
	Error
	start string
}{
	{Error{"a zip archive", "unpack it, and name the file inside"}, "PK\x03\x04"},
	{Error{"compressed with gzip", "unpack it with `gunzip`"}, "\x1f\x8b"},
	{Error{"an image", "name the model or the table itself"}, "\x89PNG"},
	{Error{"an image", "name the model or the table itself"}, "\xff\xd8\xff"},
}

// ByContent returns an [Error] if data starts as a file of a known other kind does.
func ByContent(data []byte) error {
	const enough = 8 << 10 // for a licence in a comment
	head := bytes.TrimPrefix(data[:min(len(data), enough)], []byte("\ufeff"))
	for _, kind := range kinds {
		if kind.start != nil && kind.start.Match(head) {
			return &kind.Error
		}
	}
	return nil
}

// ByName returns an [Error] if a file's extension is that of a known other kind.
func ByName(name string) error {
	extension := strings.ToLower(filepath.Ext(name))
	for _, kind := range kinds {
		if slices.Contains(strings.Fields(kind.extensions), extension) {
			return &kind.Error
		}
	}
	return nil
}

// Explain returns what a file is in place of the failure to read it, if that is known.
func Explain(failure error, name string, data []byte) error {
	if err := ByContent(data); err != nil {
		return err
	}
	if err := ByName(name); err != nil {
		return err
	}
	for _, wrapper := range wrappers {
		if bytes.HasPrefix(data, []byte(wrapper.start)) {
			return &wrapper.Error
		}
	}
	return failure
}
