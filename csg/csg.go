package csg

import (
	"context"
	"errors"
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/mesh"
)

// InteriorMaterial names the material of cut faces. If an operand has a material of
// that name, it is used.
const InteriorMaterial = "interior"

// Options are the settings of an operation. Nil or zero means the default.
type Options struct {
	_ [0]func()
	// Threads is the most to use; the default is every core. It never changes the result.
	Threads int
}

func (o *Options) threads() int {
	if o == nil {
		return 0
	}
	return o.Threads
}

// OpenError reports an operand that does not enclose a solid.
type OpenError struct {
	_ [0]func()
	// Operand is 0 for the first or only one, and 1 for the second.
	Operand int
	// Edges is how many are not run equally often both ways.
	Edges int
	// At is the middle of one of them.
	At geom.Vec3

	name string
}

func (e *OpenError) Error() string {
	return fmt.Sprintf("%s is open along %d edges, one at (%.6g, %.6g, %.6g); close it with `scree repair`",
		e.name, e.Edges, e.At.X, e.At.Y, e.At.Z)
}

// Union returns what is in a or in b. Where their faces coincide, those of a are kept.
func Union(ctx context.Context, a, b *mesh.Mesh, options *Options) (*mesh.Mesh, error) {
	return combine(ctx, a, b, options, arrange.Union, arrange.AsGiven)
}

// Intersect returns what is in both a and b, which may be a mesh with no triangles.
func Intersect(ctx context.Context, a, b *mesh.Mesh, options *Options) (*mesh.Mesh, error) {
	return combine(ctx, a, b, options, arrange.Intersection, arrange.AsGiven)
}

// Subtract returns what is in a but not in b, which may be a mesh with no triangles.
// The faces that b leaves keep its materials, and are interior where it has none.
func Subtract(ctx context.Context, a, b *mesh.Mesh, options *Options) (*mesh.Mesh, error) {
	return combine(ctx, a, b, options, arrange.Difference, arrange.Cut)
}

// SelfUnion returns the solid that m encloses, as a surface that does not cross
// itself: overlapping shells become one, and walls inside it go.
func SelfUnion(ctx context.Context, m *mesh.Mesh, _ *Options) (*mesh.Mesh, error) {
	operand, err := prepare(ctx, m, 0, "the mesh")
	if err != nil {
		return nil, err
	}
	return arrange.Combine(ctx, operand, arrange.Empty(), arrange.Union, arrange.AsGiven)
}

// Pieces returns the connected solids of m, each with its cavities. Shells that
// overlap or share a face are one piece; those that touch only along an edge or at a
// point are not.
func Pieces(ctx context.Context, m *mesh.Mesh, options *Options) ([]*mesh.Mesh, error) {
	solid, err := SelfUnion(ctx, m, options)
	if err != nil {
		return nil, err
	}
	return arrange.Pieces(solid), nil
}

func combine(ctx context.Context, a, b *mesh.Mesh, options *Options, op arrange.Operation, style arrange.Style) (*mesh.Mesh, error) {
	meshes, names := [2]*mesh.Mesh{a, b}, [2]string{"the first operand", "the second operand"}
	var operands [2]*arrange.Operand
	var errs [2]error
	jobs.For(options.threads(), 2, func(_, i int) { operands[i], errs[i] = prepare(ctx, meshes[i], i, names[i]) })
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return arrange.Combine(ctx, operands[0], operands[1], op, style)
}

func prepare(ctx context.Context, m *mesh.Mesh, number int, name string) (*arrange.Operand, error) {
	operand, err := arrange.Prepare(ctx, m)
	if open, ok := errors.AsType[*arrange.OpenError](err); ok {
		return nil, &OpenError{Operand: number, Edges: open.Edges, At: open.At, name: name}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return operand, nil
}
