package rig_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/shape"
)

func encoded(picture image.Image) []byte {
	var file bytes.Buffer
	check(png.Encode(&file, picture))
	return file.Bytes()
}

func pngChunk(kind string, data []byte) []byte {
	chunk := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind...), data...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// headerEnd is where a PNG's first chunk ends.
const headerEnd = 33

func TestPixelsBecomePointsByThePinholeModel(t *testing.T) {
	depth := image.NewGray16(image.Rect(10, 20, 14, 23))
	depth.SetGray16(13, 20, color.Gray16{Y: 2000})
	depth.SetGray16(10, 22, color.Gray16{Y: 65535})
	for _, c := range []struct {
		camera rig.Camera
		want   []geom.Vec3
	}{
		{rig.Camera{FocalX: 10}, []geom.Vec3{{X: 0.3, Y: 0.2, Z: -2}, {X: -9.83025, Y: -6.5535, Z: -65.535}}},
		{
			rig.Camera{Pose: rig.LookAt(geom.Vec3{Y: 1}, geom.Vec3{X: 5, Y: 1}), FocalX: 10, FocalY: 20, Center: &geom.Vec2{Y: 2}, Unit: 0.01},
			[]geom.Vec3{{X: 20, Y: 3, Z: 6}, {X: 655.35, Y: 1}},
		},
	} {
		got := must(c.camera.AppendPoints(nil, depth))
		if !slices.EqualFunc(got, c.want, func(a, b geom.Vec3) bool { return a.Dist(b) < 1e-9 }) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestARenderedImageReadsBackOntoTheSurfaces(t *testing.T) {
	w, center := physics.NewWorld(nil), geom.Vec3{X: 0.3, Y: 1}
	floor := testworlds.Floor(w)
	must(w.Add(shape.Must(shape.Sphere(0.5)), &physics.BodyOptions{Position: center}))
	camera := rig.Camera{Pose: rig.LookAt(geom.Vec3{X: 1, Y: 2, Z: 3}, center), FocalX: 60, FocalY: 50, Unit: 1e-4}
	onBall := 0
	points := must(camera.AppendPoints(nil, must(rig.ReadDepth(bytes.NewReader(encoded(must(camera.Render(w, 64, 48, nil))))))))
	for _, p := range points {
		if near(p.Dist(center), 0.5, 1e-4) {
			onBall++
		} else if !near(p.Y, 0, 1e-4) {
			t.Fatalf("%v is on nothing", p)
		}
	}
	// The ball's outline is an ellipse, and the floor runs out of range.
	area := math.Pi * 60 * 50 * 0.25 / (center.DistSq(camera.Pose.Position) - 0.25)
	alone := must(camera.AppendPoints(nil, must(camera.Render(w, 64, 48, &physics.Filter{Ignore: []physics.Body{floor}}))))
	if !near(float64(onBall), area, 8) || len(alone) != onBall || len(points) == onBall || len(points) == 64*48 {
		t.Errorf("%d points, of which %d are on the ball, not %.0f; %d without the floor", len(points), onBall, area, len(alone))
	}
}

func TestLookingStraightDownKeepsXToTheRight(t *testing.T) {
	turn := rig.LookAt(geom.Vec3{Y: 2}, geom.Vec3{}).Rotation
	if turn.Rotate(geom.Vec3{Z: -1}).Dist(geom.Vec3{Y: -1}) > 1e-15 || turn.Rotate(geom.Vec3{X: 1}).Dist(geom.Vec3{X: 1}) > 1e-15 {
		t.Errorf("the turn is %v", turn)
	}
}

func TestATransparentGreyIsNoReading(t *testing.T) {
	depth := image.NewGray16(image.Rect(0, 0, 2, 1))
	copy(depth.Pix, []byte{0x12, 0x34, 0xff, 0xff})
	file := slices.Insert(encoded(depth), headerEnd, pngChunk("tRNS", []byte{0xff, 0xff})...)
	if got := must(rig.ReadDepth(bytes.NewReader(file))); !bytes.Equal(got.Pix, []byte{0x12, 0x34, 0, 0}) {
		t.Errorf("the pixels are %x", got.Pix)
	}
}

func TestBadImagesAndCamerasAreRefused(t *testing.T) {
	square := image.Rect(0, 0, 8, 8)
	good := encoded(image.NewGray16(square))
	huge := slices.Concat(good[:8], pngChunk("IHDR", []byte{0, 1, 0, 0, 0, 1, 0, 0, 16, 0, 0, 0, 0}), good[headerEnd:])
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "header"}, {[]byte("1,2,3\n4,5,6\n"), "header"}, {good[:len(good)-20], "cut short"}, {huge, "pixels"},
		{encoded(image.NewGray(square)), "16-bit"}, {encoded(image.NewRGBA64(square)), "16-bit"},
	} {
		_, err := rig.ReadDepth(bytes.NewReader(c.file))
		checkRefusal(t, err, c.want)
	}
	for _, camera := range []rig.Camera{{}, {FocalX: math.NaN()}, {FocalX: 1, Unit: -1}, {FocalX: 1, Pose: geom.Pose{Position: geom.Vec3{X: math.Inf(1)}}}} {
		_, err := camera.AppendPoints(nil, image.NewGray16(square))
		checkRefusal(t, err, "camera")
		_, err = camera.Render(weightless(), 4, 4, nil)
		checkRefusal(t, err, "camera")
	}
	_, err := (&rig.Camera{FocalX: 1}).Render(weightless(), 4, 0, nil)
	checkRefusal(t, err, "4 by 0")
}

func FuzzReadDepth(f *testing.F) {
	f.Add(encoded(image.NewGray16(image.Rect(0, 0, 3, 2))))
	f.Fuzz(func(t *testing.T, file []byte) {
		depth, err := rig.ReadDepth(bytes.NewReader(file))
		if err != nil {
			return
		}
		for _, p := range must((&rig.Camera{FocalX: 100}).AppendPoints(nil, depth)) {
			if !p.IsFinite() || p.Z >= 0 {
				t.Fatalf("a point is at %v", p)
			}
		}
	})
}
