package physics

import (
	"cmp"
	"slices"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/shape"
)

// Filter picks the bodies that a query sees. Nil sees all but sensors.
type Filter struct {
	_ [0]func()
	// Mask has a bit for each layer to see, and is all if nil.
	Mask *uint32
	// Sensors lets the query see sensors too.
	Sensors bool
	// Ignore lists bodies to leave out, such as the one that asks.
	Ignore []Body
	// Accept, if not nil, has the last word. It is called in no fixed order, and
	// must not change the world.
	Accept func(Body) bool
}

// A scope is the bodies that a query goes through: a world's own, or with past those of an earlier tick.
type scope struct {
	world *World
	past  *body.Past
}

func (in scope) body(slot int32) *body.Body {
	if in.past != nil {
		return in.past.Body(slot)
	}
	return in.world.core.Body(slot)
}

func (in scope) search(probe *broad.Probe, visit func(slot int32)) {
	if in.past != nil {
		in.past.Search(probe, visit)
	} else {
		in.world.core.Bodies.Search(probe, visit)
	}
}

func (in scope) sees(f *Filter, slot int32) bool {
	own := in.body(slot)
	if f == nil {
		return !own.Sensor
	}
	if own.Sensor && !f.Sensors || f.Mask != nil && *f.Mask&own.Layers == 0 {
		return false
	}
	handle := Body{in.world, own.Ref}
	return !slices.Contains(f.Ignore, handle) && (f.Accept == nil || f.Accept(handle))
}

var slotLists = sync.Pool{New: func() any { return new([]int32) }}

// appendNear appends the bodies near a box that the filter sees and that pass a test.
func (in scope) appendNear(dst []Body, box geom.Box, filter *Filter, test func(slot int32) bool) []Body {
	if box.IsEmpty() {
		return dst
	}
	slots := slotLists.Get().(*[]int32)
	defer slotLists.Put(slots)
	if in.past != nil {
		*slots = in.past.AppendNear((*slots)[:0], box)
	} else {
		*slots = in.world.core.Bodies.AppendNear((*slots)[:0], box)
	}
	for _, slot := range *slots {
		if in.sees(filter, slot) && test(slot) {
			dst = append(dst, Body{in.world, in.body(slot).Ref})
		}
	}
	return dst
}

// AppendInBox appends the bodies whose [Body.Bounds] touch a box, in the order of [World.Bodies].
func (w *World) AppendInBox(dst []Body, box geom.Box, filter *Filter) []Body {
	return scope{world: w}.appendInBox(dst, box, filter)
}

func (in scope) appendInBox(dst []Body, box geom.Box, filter *Filter) []Body {
	return in.appendNear(dst, box, filter, func(slot int32) bool {
		own := in.body(slot)
		return own.Form.Bounds(&own.Frame).Overlaps(box)
	})
}

// RayHit is where a ray meets a body.
type RayHit struct {
	_    [0]func()
	Body Body
	// T places the hit at the ray's origin plus T times its direction.
	T float64
	// Normal has length one and faces the ray.
	Point, Normal geom.Vec3
	// Part is the id of a compound's child, or a triangle of a mesh.
	Part int
	// Back says that the ray was on its way out, or met a triangle from behind.
	Back bool
}

func usable(ray geom.Ray, limit float64) bool {
	return ray.Origin.IsFinite() && ray.Direction.IsFinite() && ray.Direction != geom.Vec3{} && limit >= 0
}

func (in scope) rayHit(own *body.Body, ray geom.Ray, hit *query.Hit) RayHit {
	return RayHit{
		Body: Body{in.world, own.Ref}, T: hit.T, Point: ray.Origin.AddScaled(ray.Direction, hit.T),
		Normal: own.Frame.Rotate(hit.Normal), Part: int(hit.Part), Back: hit.Back,
	}
}

// nearer orders hits, so that the order in which the tree finds them does not show.
func nearer(value float64, own *body.Body, best float64, bestBody Body) bool {
	return bestBody.world == nil || value < best || value == best && own.ID < bestBody.ref.ID
}

// Raycast returns the first hit with T up to limit, which may be infinite. A ray that
// starts inside a body meets it on the way out. One with no direction, or with a
// number that is not finite, meets nothing.
func (w *World) Raycast(ray geom.Ray, limit float64, filter *Filter) (best RayHit, found bool) {
	return scope{world: w}.raycast(ray, limit, filter)
}

func (in scope) raycast(ray geom.Ray, limit float64, filter *Filter) (best RayHit, found bool) {
	if !usable(ray, limit) {
		return best, false
	}
	probe := broad.Probe{Box: geom.BoxOf(ray.Origin), Direction: ray.Direction, Limit: limit}
	in.search(&probe, func(slot int32) {
		if !in.sees(filter, slot) {
			return
		}
		own := in.body(slot)
		hit, ok := query.Ray(own.Form, own.Frame.ApplyInverse(ray.Origin), own.Frame.Unrotate(ray.Direction), probe.Limit)
		if ok && nearer(hit.T, own, best.T, best.Body) {
			best, found, probe.Limit = in.rayHit(own, ray, &hit), true, hit.T
		}
	})
	return best, found
}

// AppendRayHits appends every place where a ray goes into or out of a body, nearest first.
func (w *World) AppendRayHits(dst []RayHit, ray geom.Ray, limit float64, filter *Filter) []RayHit {
	return scope{world: w}.appendRayHits(dst, ray, limit, filter)
}

func (in scope) appendRayHits(dst []RayHit, ray geom.Ray, limit float64, filter *Filter) []RayHit {
	if !usable(ray, limit) {
		return dst
	}
	first, probe := len(dst), broad.Probe{Box: geom.BoxOf(ray.Origin), Direction: ray.Direction, Limit: limit}
	in.search(&probe, func(slot int32) {
		if own := in.body(slot); in.sees(filter, slot) {
			query.EachHit(own.Form, own.Frame.ApplyInverse(ray.Origin), own.Frame.Unrotate(ray.Direction), limit, func(hit query.Hit) {
				dst = append(dst, in.rayHit(own, ray, &hit))
			})
		}
	})
	slices.SortStableFunc(dst[first:], func(a, b RayHit) int {
		return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Body.ref.ID, b.Body.ref.ID), cmp.Compare(a.Part, b.Part))
	})
	return dst
}

// ShapeHit is where a shape meets a body, or comes nearest to it.
type ShapeHit struct {
	_    [0]func()
	Body Body
	// T is the share of a sweep that was free.
	T float64
	// Distance is the gap, which is negative in overlap.
	Distance float64
	// Point is on the body, and Normal leads from there towards the shape.
	Point, Normal geom.Vec3
	// Part is that of the body, as in a [RayHit].
	Part int
}

// placed returns a shape's inside and its frame, or false if there is no sense in them.
func placed(s *shape.Shape, pose geom.Pose) (*form.Form, form.Frame, bool) {
	return formOf(s), form.FrameOf(geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()}), s != nil && limits.CheckPose(pose) == nil
}

// Sweep moves a shape from a pose without turning it, and returns the first body that
// it runs into. A shape that starts touching hits at 0 only if it is going in, and is
// free to slide or leave. A number that is not finite meets nothing.
func (w *World) Sweep(s *shape.Shape, pose geom.Pose, displacement geom.Vec3, filter *Filter) (best ShapeHit, found bool) {
	return scope{world: w}.sweep(s, pose, displacement, filter)
}

func (in scope) sweep(s *shape.Shape, pose geom.Pose, displacement geom.Vec3, filter *Filter) (best ShapeHit, found bool) {
	f, frame, ok := placed(s, pose)
	if !ok || !displacement.IsFinite() || displacement == (geom.Vec3{}) {
		return best, false
	}
	probe := broad.Probe{Box: f.Bounds(&frame), Direction: displacement, Limit: 1}
	motion := query.Motion{Pose: geom.Pose{Rotation: pose.Rotation.Unit()}, Displacement: displacement}
	in.search(&probe, func(slot int32) {
		if !in.sees(filter, slot) {
			return
		}
		own := in.body(slot)
		still := query.Motion{Pose: geom.Pose{Position: own.Frame.Position.Sub(pose.Position), Rotation: own.Rotation}}
		var hit query.Impact
		if query.Sweep(own.Form, f, &still, &motion, nil, &hit) && nearer(hit.Time, own, best.T, best.Body) {
			best = ShapeHit{Body: Body{in.world, own.Ref}, T: hit.Time, Distance: hit.Distance, Point: hit.PointA.Add(pose.Position), Normal: hit.Normal, Part: int(hit.PartA)}
			found, probe.Limit = true, hit.Time
		}
	})
	return best, found
}

// Nearest returns the body that is nearest to a shape, or that it is deepest in, if
// one is within limit. For a point, use [shape.Point].
func (w *World) Nearest(s *shape.Shape, pose geom.Pose, limit float64, filter *Filter) (best ShapeHit, found bool) {
	return scope{world: w}.nearest(s, pose, limit, filter)
}

func (in scope) nearest(s *shape.Shape, pose geom.Pose, limit float64, filter *Filter) (best ShapeHit, found bool) {
	f, frame, ok := placed(s, pose)
	if !ok || !(limit >= 0) {
		return best, false
	}
	probe := broad.Probe{Box: f.Bounds(&frame), Limit: limit}
	in.search(&probe, func(slot int32) {
		if !in.sees(filter, slot) {
			return
		}
		own := in.body(slot)
		relative := frame.RelativeTo(&own.Frame)
		var r query.Result
		if query.Distance(own.Form, f, &relative, probe.Limit, &r) && nearer(r.Distance, own, best.Distance, best.Body) {
			best = ShapeHit{Body: Body{in.world, own.Ref}, Distance: r.Distance, Point: own.Frame.Apply(r.PointA), Normal: own.Frame.Rotate(r.Normal), Part: int(r.PartA)}
			// The slack keeps a tie from depending on which body came first.
			found, probe.Limit = true, min(limit, float64(max(r.Distance, 0)*(1+1e-6))+1e-9)
		}
	})
	return best, found
}

// AppendOverlaps appends the bodies that a shape touches or overlaps, in the order of [World.Bodies].
func (w *World) AppendOverlaps(dst []Body, s *shape.Shape, pose geom.Pose, filter *Filter) []Body {
	return scope{world: w}.appendOverlaps(dst, s, pose, filter)
}

func (in scope) appendOverlaps(dst []Body, s *shape.Shape, pose geom.Pose, filter *Filter) []Body {
	f, frame, ok := placed(s, pose)
	if !ok {
		return dst
	}
	return in.appendNear(dst, f.Bounds(&frame), filter, func(slot int32) bool {
		own := in.body(slot)
		relative := frame.RelativeTo(&own.Frame)
		return query.Overlap(own.Form, f, &relative)
	})
}
