package elastic

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
)

// A source is the two things that a contact keeps apart, from which its plane can be found again in a substep.
// A plane that stood for the whole step would stop what only passes by, and a taut face would rock on a ball.
type source struct {
	piece   *piece
	corners [3]int32
	// distance is how far apart the contact takes the two to be at the start of the step. Shift is how
	// much further than that the present site was from the piece then, along the present normal.
	distance, shift float64
	// seen is how far the site had moved from the piece when the plane was found.
	seen geom.Vec3
	// idle counts the substeps in which a face is still too far from its sphere to touch it.
	idle int
	watch
}

// A watch is kept on a face or an edge near a dynamic piece with corners. As the two turn and slide, a corner that
// the plane knows nothing of may come nearest, so the plane is found again before any could have got through.
type watch struct {
	// spare is how far they may move from where they were, and is zero if there is no watch.
	spare   float64
	offsets [3]geom.Vec3 // of the corners, from the rigid body's centre
	turn    geom.Vec3
	// planeless is set while the nearest point is on the rim, which has a contact of its own.
	planeless bool
}

// spareFor leaves a margin, as the watch is a substep late.
func spareFor(distance, thickness float64) float64 { return max(0.75*distance, thickness/2) }

// strayed reports whether the watch has run out.
func (c *contact) strayed(shift, turn geom.Vec3) bool {
	if c.spare == 0 {
		return false
	}
	var furthest float64
	for k := range c.corners {
		furthest = max(furthest, c.lastOffset(k).Sub(shift).DistSq(c.offsets[k]))
	}
	return sqrt(furthest)+float64(turn.Dist(c.turn)*c.link.Proxy.Form.OuterRadius) > c.spare
}

// lastOffset returns how far a corner had moved by the end of the last substep.
func (c *contact) lastOffset(corner int) geom.Vec3 {
	b := c.a.body
	return wide(b.lanes.before[b.stack.at[c.corners[corner]]].offset)
}

func (p *piece) isBall() bool { return p.convex != nil && p.convex.Kind == form.Sphere }

// touchBall adds the contact of a face with a sphere that it may reach. As it follows
// the nearest point in every substep, the face's edges need none of their own.
func (f *finder) touchBall(s *scratch, out *leafContacts, vertices [3]int32, p *piece) {
	b := f.body
	corners := b.corners(vertices)
	if apart, u, v, ok := p.fromFeature(s, &corners, p.reach); ok {
		out.contacts = append(out.contacts, contact{
			a: blendSite(b, vertices, u, v), link: p.link, arm: apart.point.Sub(p.link.Proxy.center), normal: apart.normal,
			gap: apart.distance - float64(faceShell*b.Thickness), friction: p.friction,
			source: source{piece: p, corners: vertices, distance: apart.distance},
		})
	}
}

// fromFeature measures from the piece to a triangle, a segment or a point, and gives the weights of the last two corners.
func (p *piece) fromFeature(s *scratch, corners *[3]geom.Vec3, cutoff float64) (apart separation, u, v float64, ok bool) {
	switch {
	case *corners == [3]geom.Vec3{corners[0], corners[0], corners[0]}:
		ok = p.fromPoint(&apart, corners[0], cutoff)
	case p.isBall():
		center := p.frame.Apply(p.convex.Corners[0])
		var nearest geom.Vec3
		nearest, u, v = surface.NearestOnTriangle(center, corners[0], corners[1], corners[2])
		ok = apart.fromBall(center, p.convex.Radius, nearest, cutoff)
	default:
		if apart, ok = p.fromTriangle(s, corners, cutoff); ok {
			_, u, v = surface.NearestOnTriangle(apart.point.AddScaled(apart.normal, apart.distance), corners[0], corners[1], corners[2])
		}
	}
	return apart, u, v, ok
}

// outdated reports whether a contact is about to push along a plane that was found somewhere else.
func (c *contact) outdated(now *instant, apart geom.Vec3) bool {
	const trusted = 1 // thicknesses
	limit := trusted * c.a.body.Thickness
	return now.depth(c.gap, apart.Dot(c.normal)+c.shift) > 0 && c.piece.convex != nil && apart.DistSq(c.seen) > limit*limit
}

// follow finds the plane again if need be, and reports whether the contact is to be solved.
func (c *contact) follow(s *scratch, now *instant) bool {
	b, p := c.a.body, c.link.Proxy
	if c.idle > 0 {
		c.idle--
		return false
	}
	// It takes them as the last substep left them, since in this one the springs may have drawn the face right through.
	shift, turn := p.shift.Scale(now.share-now.stride), p.turn.Scale(now.share-now.stride)
	if p.Dynamic {
		shift, turn = p.linear.offset.Sub(p.linear.stride), p.angular.offset.Sub(p.angular.stride)
	}
	if !c.piece.isBall() && !c.strayed(shift, turn) {
		if c.planeless {
			return false
		}
		offset, _, _ := c.a.motion()
		if otherOffset, _, _ := c.otherSide(now); !c.outdated(now, offset.Sub(otherOffset)) {
			return true
		}
	}
	// The corners are taken to where they would be if the piece had stayed. A sphere is the same however it turns about its own centre.
	rotation := geom.Quat{W: 1}
	if c.piece.isBall() {
		shift = shift.Add(turn.Cross(c.piece.frame.Apply(c.piece.convex.Corners[0]).Sub(p.center)))
	} else {
		rotation = geom.QuatFromRotationVector(turn)
	}
	var corners [3]geom.Vec3
	for k, v := range c.corners {
		c.offsets[k] = c.lastOffset(k).Sub(shift)
		if corners[k] = b.Positions[v].Add(c.offsets[k]); !c.piece.isBall() {
			corners[k] = p.center.Add(rotation.Inverse().Rotate(corners[k].Sub(p.center)))
		}
	}
	apart, u, v, ok := c.piece.fromFeature(s, &corners, math.Inf(1))
	if !ok {
		return true
	}
	if c.piece.isBall() && !c.hard {
		if c.idle = c.substepsToSpare(apart.distance, now); c.idle > 0 {
			c.idle, c.stuck = c.idle-1, false
			return false
		}
	}
	var lag geom.Vec3
	if c.stuck {
		lag = c.lastApart(now).Sub(c.anchor)
	}
	c.a, c.normal, c.arm = blendSite(b, c.corners, u, v), apart.normal, apart.point.Sub(p.center)
	if c.piece.isBall() {
		c.shift = c.a.blend(b.Positions).Sub(apart.point).Dot(c.normal) - c.distance
		if c.stuck {
			c.anchor = c.lastApart(now).Sub(lag)
		}
		return p.Dynamic || c.a.movable()
	}
	c.normal, c.arm = rotation.Rotate(c.normal), rotation.Rotate(c.arm)
	c.seen = c.lastApart(now)
	c.anchor, c.shift = c.seen.Sub(lag), apart.distance-c.distance-c.seen.Dot(c.normal)
	if c.spare > 0 {
		c.spare, c.turn, c.planeless = spareFor(apart.distance, b.Thickness), turn, false
	}
	return p.Dynamic || c.a.movable()
}

// substepsToSpare returns how long a face surely stays clear, at twice the speed of its fastest corner.
func (c *contact) substepsToSpare(distance float64, now *instant) int {
	const most = 6
	b := c.a.body
	clearance := distance - (c.distance - c.gap)
	if clearance < b.Thickness/8 {
		return 0
	}
	_, otherLast, _ := c.otherSide(now)
	var fastest float64
	for _, v := range c.corners {
		at := b.stack.at[v]
		fastest = max(fastest, wide(b.lanes.points[at].offset).Sub(wide(b.lanes.before[at].offset)).DistSq(otherLast))
	}
	if spare := clearance / (float64(2*sqrt(fastest)) + float64(b.Thickness/8)); spare >= 1 {
		return int(min(spare, most))
	}
	return 0
}

func (c *contact) lastApart(now *instant) geom.Vec3 {
	offset, last, _ := c.a.motion()
	otherOffset, otherLast, _ := c.otherSide(now)
	return offset.Sub(last).Sub(otherOffset.Sub(otherLast))
}
