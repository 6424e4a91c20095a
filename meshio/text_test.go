package meshio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/meshio"
)

const (
	objCorners  = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 2 3 0\nv 0 0 4\nv 2 0 4\nv 0 3 4\nv 2 3 4\n"
	objFaces    = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
	objBox      = objCorners + objFaces
	objTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
)

func inUTF16(text string, bigEndian bool) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestTextFormatsReadAlikeHoweverTheyAreSaved(t *testing.T) {
	for _, format := range []meshio.Format{meshio.OBJ, meshio.OFF, meshio.TextPLY, meshio.TextSTL} {
		text := strings.TrimPrefix(encoded(t, format, sampleBox()), "# Written by scree\n")
		t.Run(string(format), func(t *testing.T) {
			expectSampleBoxes(t, "box", map[string]string{
				"byte-order mark":  "\ufeff" + text,
				"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
				"CR":               strings.ReplaceAll(text, "\n", "\r"),
				"tabs":             strings.ReplaceAll(text, " ", "\t"),
				"padded":           strings.ReplaceAll(text, "\n", " \n\n  "),
				"no last line end": strings.TrimSpace(text),
				"capitals":         strings.ToUpper(text),
				"UTF-16":           inUTF16(text, false),
				"UTF-16 BE":        inUTF16(text, true),
				"DOS end mark":     text + "\x1a",
			})
		})
	}
}

func TestOBJQuirks(t *testing.T) {
	expectSampleBoxes(t, "box.obj", map[string]string{
		"long line":            "# " + strings.Repeat("x", 100_000) + "\n" + strings.Replace(objBox, "f 1", "f"+strings.Repeat(" ", 100_000)+"1", 1),
		"continued face":       strings.Replace(objBox, "f 1 3 4 2", "f 1 3 \\\n 4\\\r\n2", 1),
		"backslash in comment": "# C:\\models\\\n" + objBox,
		"backslash in name":    "o parts\\\n" + objBox,
		"accents":              "# größe 尺寸\n# caf\xe9\n" + objBox,
		"weights and colours":  strings.Replace(strings.Replace(objBox, "v 2 0 0", "v 2 0 0 1", 1), "v 2 3 0", "v +2.0 3e0 .0 1 0 0", 1),
		"faces first":          objFaces + objCorners,
		"lines and points":     objBox + "v 9 9 9\nl 1 9\np 9\ns off\n",
	})
}

func TestOFFQuirks(t *testing.T) {
	text := encoded(t, meshio.OFF, sampleBox())
	header, body, _ := strings.Cut(text, "12 0\n")
	expectSampleBoxes(t, "box.off", map[string]string{
		"counts on the keyword": strings.Replace(text, "OFF\n", "OFF", 1),
		"no keyword":            strings.TrimPrefix(text, "OFF\n"),
		"comments":              "# box\n" + strings.ReplaceAll(text, "\n", " # note\n\n# note\n"),
		"colours":               "C" + header + "12 0\n" + strings.ReplaceAll(body, "\n", " 255 0 0 255\n"),
	})
}

func TestNegativeIndicesCountBackFromTheirLine(t *testing.T) {
	for _, corners := range [][]string{{"%d"}, {"%d/-1", "%d//-1", "%d/1/1"}} {
		var text strings.Builder
		for _, x := range []int{0, 5} {
			fmt.Fprintf(&text, "v %d 0 0\nv %d 0 0\nv %[1]d 3 0\nv %[1]d 0 3\nvt 0 0\nvn 0 0 1\n", x, x+3)
			for _, face := range [][3]int{{-4, -2, -3}, {-4, -3, -1}, {-4, -1, -2}, {-3, -2, -1}} {
				text.WriteString("f")
				for k, index := range face {
					fmt.Fprintf(&text, " "+corners[k%len(corners)], index)
				}
				text.WriteString("\n")
			}
		}
		m := mustRead(t, "pair.obj", text.String())
		if expectSolid(t, m, 8, 9); len(m.Components()) != 2 {
			t.Errorf("%d components", len(m.Components()))
		}
	}
}

func TestNumbersAreRoundedAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var want []geom.Vec3
	for i := range 20000 {
		word := strconv.FormatFloat(math.Ldexp(random.NormFloat64(), random.IntN(80)-40), "feE"[i%3], random.IntN(24)-1, 64)
		x, _ := strconv.ParseFloat(word, 64)
		fmt.Fprintf(&text, "v %s %d 0\n", word, i)
		want = append(want, xyz(x, float64(i), 0))
	}
	for i, got := range mustRead(t, "points.obj", text.String()).Vertices {
		if got != want[i] {
			t.Fatalf("read %v, want %v", got, want[i])
		}
	}
}

func TestConcaveFacesAreNotCutAsFans(t *testing.T) {
	u := []geom.Vec3{{}, {X: 5}, {X: 5, Y: 4}, {X: 4, Y: 4}, {X: 4, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 4}, {Y: 4}}
	const plyHeader = "ply\nformat ascii 1.0\nelement vertex 8\nproperty double x\nproperty double y\nproperty double z\n" +
		"element face 1\nproperty list uchar int vertex_indices\nend_header\n"
	for _, place := range []geom.Affine{tilt, geom.Pose{Position: xyz(1e7, 1e7, 1e7)}.Affine()} {
		for variant := range 2 * len(u) {
			outline, normal := slices.Concat(u[variant/2:], u[:variant/2]), place.ApplyNormal(xyz(0, 0, 1))
			if variant%2 == 1 {
				slices.Reverse(outline)
				normal = normal.Neg()
			}
			var rows, statements string
			for _, p := range outline {
				p = place.Apply(p)
				rows += fmt.Sprintln(p.X, p.Y, p.Z)
				statements += fmt.Sprintln("v", p.X, p.Y, p.Z)
			}
			rows += "8 0 1 2 3 4 5 6 7\n"
			for name, text := range map[string]string{"u.obj": statements + "f 1 2 3 4 5 6 7 8\n", "u.off": "OFF\n8 1 0\n" + rows, "u.ply": plyHeader + rows} {
				m := mustRead(t, name, text)
				backwards := slices.ContainsFunc(m.Triangles, func(v [3]int32) bool {
					return m.Vertices[v[1]].Sub(m.Vertices[v[0]]).Cross(m.Vertices[v[2]].Sub(m.Vertices[v[0]])).Dot(normal) <= 0
				})
				if len(m.Triangles) != 6 || !near(m.Area(), 11) || backwards {
					t.Errorf("%s, variant %d: area %v in %v", name, variant, m.Area(), m.Triangles)
				}
			}
		}
	}
}

func TestListsOfPoints(t *testing.T) {
	for _, text := range []string{"1 2 3\n4 5 6.5\n", "sep=,\nScan 7,,\n,,\nx,y,z\n1,2,3\n# note\n4,5,6.5\n", "id;Z;Y;X\na;3;2;1\n;;;\nb;6.5;5;4\n", "1\t2\t3\t9\n4\t5\t6.5\t9"} {
		if m := mustRead(t, "scan.csv", text); !slices.Equal(m.Vertices, []geom.Vec3{xyz(1, 2, 3), xyz(4, 5, 6.5)}) {
			t.Errorf("%q gives %v", text, m.Vertices)
		}
	}
}

func TestPointsAreReadAsTheQueryFilesAre(t *testing.T) {
	for _, text := range []string{
		"# id x y z\n7 1 2 3\n8 4 5 6.5\n", "# columns: id x y z\n7,1,2,3\n8,4,5,6.5\n", "# each is x y z in metres\n1 2 3\n4 5 6.5\n",
		"label\tx\ty\tz\ncorner a\t1\t2\t3\ncorner #2\t4\t5\t6,5\nTotal\t5\t7\t9,5\n", "1;2;3\n4;5;6,5\n", "1 2 3\n4\t5  6,5 # last\n",
		"\"a, b\",\"X\",\"Y\",\"Z\"\r\n\"c, d\",1,2,3\r\n,4,5,\"6,5\"\r\n", "//X,Y,Z\n1,2,3\nnan,nan,nan\n4,5,6.5\n", "1\n1 2 3 90\n1\n4 5 6.5 80\n",
		"ply\nformat ascii 1.0\nelement vertex 3\n" + plyVertices + "end_header\n1 2 3\nnan nan nan\n4 5 6.5\n",
	} {
		if m := mustRead(t, "scan.txt", text); !slices.Equal(m.Vertices, []geom.Vec3{xyz(1, 2, 3), xyz(4, 5, 6.5)}) {
			t.Errorf("%q gives %v", text, m.Vertices)
		}
	}
	for text, want := range map[string]string{
		"n/a,2,3\n4,5,6\n": "line 1", "#DIV/0!,2,3\n4,5,6\n": "line 1", "1,2\n4,5,6\n": "line 1", "1,2,3\n4,5,6,7\n": "line 2", "id,east,north,up\n1,2,3,4\n": "x, y and z",
		strings.Replace(plyTriangle, "1 0 0", "nan 0 0", 1) + "3 0 1 2\n": "vertex 1",
	} {
		_, err := readAs("scan.txt", text)
		expectError(t, err, want)
	}
}

// A cone over any loop of distinct points is closed, however the loop is bent.
func TestAFaceThatIsNotFlatKeepsEveryCorner(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		n := 4 + random.IntN(6)
		text, face := "v 2 2 -9\nf 1 2\n", "f"
		for i, cell := range random.Perm(32)[:n] {
			text += fmt.Sprintf("v %d %d %d\nf 1 %d %d\n", cell%4, cell/4%4, cell/16, 2+(i+1)%n, 2+i)
			face += fmt.Sprint(" ", 2+i)
		}
		if m := mustRead(t, "cone.obj", text+face); len(m.Triangles) != 2*n-2 || !m.Closed() {
			t.Fatalf("%s gives %v", text+face, m.Triangles)
		}
	}
}

func TestOBJPartsAreFoundByName(t *testing.T) {
	path := writeFile(t, t.TempDir(), "props.obj", "o big crate\n"+objBox+"o sign\ng front painted\n"+objTriangle+"f -3 -2 -1\n")
	parts, err := meshio.ReadParts(path)
	if err != nil || len(parts) != 2 || parts[0].Name != "big crate" || parts[1].Name != "sign" {
		t.Fatal(parts, err)
	}
	expectSolid(t, parts[0].Mesh, 8, 24)
	if m, err := meshio.ReadNode(path, "painted"); err != nil || m.Area() != 0.5 {
		t.Error(m, err)
	}
	_, err = meshio.ReadNode(path, "barrel")
	expectError(t, err, "props.obj", `"barrel"`, `"big crate", "sign"`)
}
