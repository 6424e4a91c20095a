package shape_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/shape"
)

func shapeOf(s ft.Specimen) *shape.Shape { return (*shape.Shape)(form.Seal(s.Form)) }

func box(x, y, z float64) *shape.Shape { return shape.Must(shape.Box(ft.Vec(x, y, z))) }

func sphere(radius float64) *shape.Shape { return shape.Must(shape.Sphere(radius)) }

// checkMass compares to within a tolerance that is relative to each quantity's own scale.
func checkMass(t *testing.T, name string, got, want geom.MassProperties, tolerance float64) {
	t.Helper()
	off := got.Inertia.Sub(want.Inertia)
	if !(math.Abs(got.Mass-want.Mass) <= tolerance*want.Mass && got.Center.Dist(want.Center) <= tolerance*math.Cbrt(got.Volume) &&
		max(off.X.Len(), off.Y.Len(), off.Z.Len()) <= tolerance*want.Inertia.Trace()) {
		t.Errorf("%s has %+v, want %+v", name, got, want)
	}
}

func TestMassPropertiesMatchClosedForms(t *testing.T) {
	cubes := shape.Must(shape.Compound([]shape.Child{{Shape: box(0.5, 0.5, 0.5), Pose: ft.At(1, 2, 3)}, {Shape: box(0.5, 0.5, 0.5), Pose: ft.At(-1, -2, -3)}}))
	twoCubes := geom.MassProperties{Mass: 2000, Inertia: geom.Mat3{X: ft.Vec(79000.0/3, -4000, -6000), Y: ft.Vec(-4000, 61000.0/3, -12000), Z: ft.Vec(-6000, -12000, 31000.0/3)}}
	column := func(mass, y, across, along float64) geom.MassProperties {
		return geom.MassProperties{Mass: mass, Center: ft.Vec(0, y, 0), Inertia: geom.DiagonalMat3(ft.Vec(across, along, across))}
	}
	for _, c := range []struct {
		shape     *shape.Shape
		want      geom.MassProperties
		tolerance float64
	}{
		{cubes, twoCubes, 1e-12},
		{shape.Must(shape.Mesh(ft.Must(cubes.Tessellate(0)), nil)), twoCubes, 1e-12},
		{shape.Must(shape.Mesh(ft.Must(cubes.Tessellate(0)).Flipped(), nil)), twoCubes, 1e-12},
		{shape.Must(shape.Cone(1, 2)), column(4000*math.Pi/3, -1, 1000*math.Pi, 400*math.Pi), 1e-12},
		{shape.Must(shape.Capsule(0.5, 1)), column(2094.40, 0, 1394.08, 248.71), 3e-6},
		{shape.Must(shape.Cylinder(1, 1)), column(2000*math.Pi, 0, 3500*math.Pi/3, 1000*math.Pi), 1e-12},
		{sphere(3), column(36000*math.Pi, 0, 129600*math.Pi, 129600*math.Pi), 1e-12},
		{shape.Must(box(0.5, 1, 1.5).Moved(ft.At(1e6, 1e6, 1e6))), geom.MassProperties{Mass: 6000, Center: ft.Vec(1e6, 1e6, 1e6), Inertia: geom.DiagonalMat3(ft.Vec(6500, 5000, 2500))}, 1e-9},
	} {
		checkMass(t, "a "+c.shape.String(), c.shape.MassProperties(1000), c.want, c.tolerance)
	}
}

func TestMassAndBoundsMatchAFineMesh(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	shapes := map[string]*shape.Shape{}
	for _, s := range ft.All {
		shapes[s.Name] = shapeOf(s)
	}
	for _, name := range []string{"polygon", "hull", "cylinder"} {
		shapes["rounded "+name] = shape.Must(shape.Sum(shapes[name], sphere(0.2)))
	}
	for name, s := range shapes {
		if testing.Short() && len(name) > 6 {
			continue
		}
		stretch, pose := ft.Vec(-1.3, 0.8, 1.1), geom.Pose{Position: ft.Vec(1, 2, 3), Rotation: geom.QuatFromRotationVector(ft.Vec(1, -1, 0.5))}
		m, changed := ft.Must(s.Tessellate(4e-4)), shape.Must(shape.Must(s.Scaled(stretch)).Moved(pose))
		image := m.Transformed(pose.Affine().Mul(geom.Affine{Linear: geom.DiagonalMat3(stretch)}))
		if len(m.Triangles) > 0 && m.Closed() {
			checkMass(t, "a "+name, s.MassProperties(7), m.MassProperties(7), 6e-3)
			checkMass(t, "a stretched and moved "+name, changed.MassProperties(7), image.MassProperties(7), 6e-3)
		} else if mass := changed.MassProperties(7); mass.Mass != 0 || !mass.Center.IsFinite() {
			t.Errorf("a %s has %+v, want no mass", name, mass)
		}
		place := ft.RandomPose(r, 1)
		got, want := changed.Bounds(place), image.Transformed(place.Affine()).Bounds()
		if !got.Grown(1e-9).ContainsBox(want) || s.Convex() && !want.Grown(1e-3).ContainsBox(got) {
			t.Errorf("a %s has bounds %v, want %v", name, got, want)
		}
	}
}

type egg struct{ radii geom.Vec3 }

func (e egg) Support(dir geom.Vec3) geom.Vec3 { return dir.Mul(e.radii).Unit().Mul(e.radii) }

func TestASampledShapeWeighsWhatItsFormulaSays(t *testing.T) {
	for _, radii := range []geom.Vec3{ft.Vec(1, 1, 1), ft.Vec(1, 2, 3), ft.Vec(1e-3, 1e-3, 2e-2)} {
		checkMass(t, "a custom ellipsoid", shape.Must(shape.Custom(egg{radii}, "")).MassProperties(1), shape.Must(shape.Ellipsoid(radii)).MassProperties(1), 5e-4)
	}
}

func TestASumHasTheVolumeOfSteinersFormula(t *testing.T) {
	turned := shape.Must(box(1, 2, 3).Moved(geom.Pose{Rotation: geom.QuatFromRotationVector(ft.Vec(1, 2, 3))}))
	for _, core := range []*shape.Shape{box(1, 2, 3), turned} {
		want := 48 + 88*0.5 + 12*math.Pi*0.25 + math.Pi/6
		if got := shape.Must(shape.Sum(sphere(0.2), core, sphere(0.3))).MassProperties(1).Volume; math.Abs(got-want) > 1e-9 {
			t.Errorf("a rounded %s has volume %v, want %v", core, got, want)
		}
	}
}
