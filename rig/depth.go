package rig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// maxPixels is 4096 by 4096, which is many times what a depth camera has.
const maxPixels = 1 << 24

// A Camera is a pinhole depth camera with no lens distortion.
//
// Each pixel of its images holds the distance along the line of sight of the
// camera, not along the pixel's own ray, in whole units. Zero means no reading.
type Camera struct {
	_ [0]func()
	// Pose places the camera, which looks along its own -Z with +Y up and +X to the right, as in glTF.
	Pose geom.Pose
	// FocalX and FocalY are in pixels. FocalY is FocalX if zero.
	FocalX, FocalY float64
	// Center is where the line of sight meets the image, with the middle of the
	// top left pixel at (0, 0) and Y running down. It is the image's middle if nil.
	Center *geom.Vec2
	// Unit is the metres that a step of depth stands for, and 0.001 if zero.
	Unit float64
}

// LookAt returns the pose of an upright camera at one point that looks at another.
// Looking straight up or down, it has +X to its right.
func LookAt(from, to geom.Vec3) geom.Pose {
	back := cmp.Or(from.Sub(to).Unit(), front)
	right := cmp.Or(up.Cross(back).Unit(), geom.Vec3{X: 1})
	return geom.Pose{Position: from, Rotation: geom.QuatFromMat3(geom.Mat3{X: right, Y: back.Cross(right), Z: back}.Transpose())}
}

// filled returns the camera with its defaults, for an image of a size.
func (c *Camera) filled(size image.Point) (Camera, error) {
	f := *c
	f.FocalY, f.Unit = cmp.Or(c.FocalY, c.FocalX), cmp.Or(c.Unit, 0.001)
	f.Center = cmp.Or(c.Center, &geom.Vec2{X: float64(size.X-1) / 2, Y: float64(size.Y-1) / 2})
	f.Pose.Rotation = c.Pose.Rotation.Unit()
	return f, within("camera", cmp.Or(
		limits.CheckPose(c.Pose),
		limits.CheckNumber("the focal length in X", f.FocalX, 1e-3, 1e9), limits.CheckNumber("the focal length in Y", f.FocalY, 1e-3, 1e9),
		limits.CheckNumber("the centre's X", f.Center.X, -1e9, 1e9), limits.CheckNumber("the centre's Y", f.Center.Y, -1e9, 1e9),
		limits.CheckNumber("the unit of depth", f.Unit, 1e-9, 1e3),
	))
}

// sight returns the way through a pixel, at a depth of one.
func (c *Camera) sight(column, row int) geom.Vec3 {
	return c.Pose.Rotation.Rotate(geom.Vec3{X: (float64(column) - c.Center.X) / c.FocalX, Y: (c.Center.Y - float64(row)) / c.FocalY, Z: -1})
}

// AppendPoints appends the point in the world of each pixel that has a reading, row by row.
// Pixels count from the corner of the image's bounds.
func (c *Camera) AppendPoints(dst []geom.Vec3, depth *image.Gray16) ([]geom.Vec3, error) {
	if depth == nil {
		return dst, errors.New("the depth image is nil")
	}
	size, corner := depth.Rect.Size(), depth.Rect.Min
	lens, err := c.filled(size)
	if err != nil {
		return dst, err
	}
	for row := range size.Y {
		for column := range size.X {
			if steps := depth.Gray16At(corner.X+column, corner.Y+row).Y; steps > 0 {
				dst = append(dst, lens.Pose.Position.AddScaled(lens.sight(column, row), float64(steps)*lens.Unit))
			}
		}
	}
	return dst, nil
}

// Render returns the depth image of the rigid bodies that a filter sees, by casting a ray through
// each pixel. What is over 65,535 units away gives no reading. [png.Encode] saves it with all 16 bits.
func (c *Camera) Render(w *physics.World, width, height int, filter *physics.Filter) (*image.Gray16, error) {
	lens, err := c.filled(image.Pt(width, height))
	if err = cmp.Or(checkImageSize(width, height), err); err != nil {
		return nil, err
	}
	depth := image.NewGray16(image.Rect(0, 0, width, height))
	for row := range height {
		for column := range width {
			if hit, ok := w.Raycast(geom.Ray{Origin: lens.Pose.Position, Direction: lens.sight(column, row)}, math.MaxUint16*lens.Unit, filter); ok {
				depth.SetGray16(column, row, color.Gray16{Y: uint16(min(math.Round(hit.T/lens.Unit), math.MaxUint16))})
			}
		}
	}
	return depth, nil
}

func checkImageSize(width, height int) error {
	if width < 1 || height < 1 || width > maxPixels/height {
		return fmt.Errorf("the image is %d by %d, and must have from 1 to %d pixels", width, height, maxPixels)
	}
	return nil
}

// ReadDepth reads a PNG of one 16-bit grey channel. Any other kind is refused, since
// a depth image that was saved in 8 bits or in colour no longer holds distances.
func ReadDepth(r io.Reader) (*image.Gray16, error) {
	data, err := textfile.ReadAll(r)
	if err != nil {
		return nil, err
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the PNG's header cannot be read: %w", err)
	}
	if config.ColorModel != color.Gray16Model {
		return nil, errors.New("the PNG is not 16-bit greyscale, so it holds no distances: save the camera's raw depth, not a picture of it")
	}
	if err := checkImageSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the PNG is damaged or cut short: %w", err)
	}
	if depth, ok := decoded.(*image.Gray16); ok {
		return depth, nil
	}
	// One of its greys is marked as transparent, which is how some tools flag no reading.
	depth := image.NewGray16(decoded.Bounds())
	for row := range config.Height {
		for column := range config.Width {
			depth.Set(column, row, decoded.At(column, row))
		}
	}
	return depth, nil
}
