package form

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// moments are the integrals of 1, x and x xᵀ over a solid, about some origin.
type moments struct {
	volume float64
	first  geom.Vec3
	second geom.Mat3
}

// add counts in a solid given by its own moments about the point at.
func (m *moments) add(part moments, at geom.Vec3) {
	m.volume += part.volume
	m.first = m.first.Add(part.first).AddScaled(at, part.volume)
	m.second = m.second.Add(part.second).Add(at.Outer(part.first)).Add(part.first.Outer(at)).Add(square(at, part.volume))
}

func square(v geom.Vec3, scale float64) geom.Mat3 { return v.Outer(v).Scale(scale) }

// properties turns moments about origin into mass properties at density 1.
func (m *moments) properties(origin geom.Vec3) geom.MassProperties {
	if !(m.volume > 0) {
		return geom.MassProperties{Center: origin}
	}
	arm := m.first.Scale(1 / m.volume)
	spread := m.second.Sub(square(arm, m.volume))
	return geom.MassProperties{
		Volume: m.volume, Mass: m.volume, Center: origin.Add(arm),
		Inertia: geom.IdentityMat3().Scale(spread.Trace()).Sub(spread),
	}
}

// aligned returns the moments of a solid from its mean x², y² and z².
func aligned(volume float64, meanSquares geom.Vec3) moments {
	return moments{volume: float64(volume), second: geom.DiagonalMat3(meanSquares.Scale(volume))}
}

func (f *Form) convexMass() geom.MassProperties {
	half := f.HalfExtents
	block, squares := half.X*half.Y*half.Z, half.Mul(half)
	var m moments
	switch f.Kind {
	case Sphere, Capsule:
		m = capsuleMoments(f.Corners[1].Sub(f.Middle), f.Radius)
	case Box:
		m = roundedBoxMoments(half, f.Radius)
	case Hull:
		m = f.Polytope.moments(f.Middle, f.Radius)
	case Cylinder:
		m = aligned(2*math.Pi*block, squares.Mul(geom.Vec3{X: 0.25, Y: 1.0 / 3, Z: 0.25}))
	case Cone:
		m = aligned(2*math.Pi/3*block, squares.Scale(0.15))
	case Ellipsoid:
		m = aligned(4*math.Pi/3*block, squares.Scale(0.2))
	}
	return m.properties(f.Middle)
}

func capsuleMoments(reach geom.Vec3, radius float64) moments {
	h, axis := reach.Len(), reach.Unit()
	disc := float64(math.Pi * radius * radius)
	rod, ball := float64(2*h*disc), float64(4.0/3*radius*disc)
	across := float64(radius * radius * (float64(rod*0.25) + float64(ball*0.2)))
	along := float64(rod*h*h*(1.0/3)) + float64(ball*(float64(h*h)+float64(0.75*h*radius)+float64(0.2*radius*radius)))
	return moments{volume: rod + ball, second: geom.IdentityMat3().Scale(across).Add(square(axis, along-across))}
}

// roundedBoxMoments slices the solid across each axis: a prism of rounded
// rectangles, then at each end a slab, half-cylinders and a half-ball.
func roundedBoxMoments(half geom.Vec3, r float64) moments {
	var volume float64
	var second geom.Vec3
	for axis := range 3 {
		h, b, c := half.At(axis), half.At((axis+1)%3), half.At((axis+2)%3)
		face, rim, disc := float64(4*b*c), float64(4*(b+c)*r), float64(math.Pi*r*r)
		prism := float64(2 * h * (face + rim + disc))
		sections := geom.Vec3{X: face, Y: rim, Z: disc}
		cap0 := float64(r * sections.Dot(geom.Vec3{X: 1, Y: math.Pi / 4, Z: 2.0 / 3}))
		cap1 := float64(r * r * sections.Dot(geom.Vec3{X: 0.5, Y: 1.0 / 3, Z: 0.25}))
		cap2 := float64(r * r * r * sections.Dot(geom.Vec3{X: 1.0 / 3, Y: math.Pi / 16, Z: 2.0 / 15}))
		end := float64(cap0*h*h) + float64(2*h*cap1) + cap2
		volume, second = prism+cap0+cap0, second.With(axis, float64(prism*h*h*(1.0/3))+end+end)
	}
	return moments{volume: volume, second: geom.DiagonalMat3(second)}
}

// addTetrahedron counts in the one with corners a, b, c and the origin.
func (m *moments) addTetrahedron(a, b, c geom.Vec3) {
	volume, sum := float64(a.Dot(b.Cross(c))*(1.0/6)), a.Add(b).Add(c)
	m.volume += volume
	m.first = m.first.AddScaled(sum, volume*0.25)
	m.second.X = m.second.X.AddScaled(a.Scale(a.X).AddScaled(b, b.X).AddScaled(c, c.X).AddScaled(sum, sum.X), volume*0.05)
	m.second.Y = m.second.Y.AddScaled(a.Scale(a.Y).AddScaled(b, b.Y).AddScaled(c, c.Y).AddScaled(sum, sum.Y), volume*0.05)
	m.second.Z = m.second.Z.AddScaled(a.Scale(a.Z).AddScaled(b, b.Z).AddScaled(c, c.Z).AddScaled(sum, sum.Z), volume*0.05)
}

// moments returns those of the polytope grown by radius, about origin. The
// grown part is a slab on each face, a wedge of a cylinder on each edge and a
// sector of a ball on each vertex.
func (p *Polytope) moments(origin geom.Vec3, radius float64) moments {
	var m moments
	exact := &p.Exact
	for face := range int32(len(exact.Faces)) {
		loop, lift := exact.Loop(face), exact.Faces[face].Plane.Normal.Scale(radius)
		a := p.Vertices[loop[0]].Sub(origin)
		for i := 2; i < len(loop); i++ {
			b, c := p.Vertices[loop[i-1]].Sub(origin), p.Vertices[loop[i]].Sub(origin)
			if !p.Flat() {
				m.addTetrahedron(a, b, c)
			}
			if radius > 0 {
				u, v := b.Sub(a), c.Sub(a)
				var slab moments
				slab.addTetrahedron(u, v, v.Add(lift))
				slab.addTetrahedron(u, v.Add(lift), u.Add(lift))
				slab.addTetrahedron(lift, u.Add(lift), v.Add(lift))
				m.add(slab, a)
			}
		}
	}
	if radius > 0 {
		p.addRoundedEdges(&m, origin, radius)
	}
	return m
}

// addRoundedEdges adds the wedges and the sectors. A sector is a polygon on the
// unit sphere whose sides are the arcs of its vertex's edges, and its integrals
// are sums over those sides.
func (p *Polytope) addRoundedEdges(m *moments, origin geom.Vec3, r float64) {
	r2 := float64(r * r)
	r3, r4 := float64(r2*r), float64(r2*r2)
	solidAngles := make([]float64, len(p.Vertices))
	for _, edge := range p.Exact.Edges {
		from, to := p.Vertices[edge.From].Sub(origin), p.Vertices[edge.To].Sub(origin)
		left, right := p.Exact.Faces[edge.Left].Plane.Normal, p.Exact.Faces[edge.Right].Plane.Normal
		length, axis, angle := to.Dist(from), to.Sub(from).Unit(), left.Angle(right)
		// The integrals of n and n nᵀ along the arc from left to right.
		leftTangent, rightTangent := axis.Cross(left), axis.Cross(right)
		arc := leftTangent.Sub(rightTangent)
		ends := left.Outer(leftTangent).Sub(right.Outer(rightTangent))
		spread := geom.IdentityMat3().Sub(axis.Outer(axis)).Scale(angle * 0.5).Add(ends.Add(ends.Transpose()).Scale(0.25))

		volume := float64(length * angle * r2 * 0.5)
		m.add(moments{volume, arc.Scale(length * r3 / 3),
			spread.Scale(length * r4 * 0.25).Add(square(axis, volume*length*length/12))}, from.Lerp(to, 0.5))
		sector := moments{first: axis.Scale(angle * r4 / 8), second: axis.Outer(arc).Add(arc.Outer(axis)).Scale(r4 * r / 30)}
		m.add(sector, to)
		m.add(moments{first: sector.first.Neg(), second: sector.second.Scale(-1)}, from)
	}
	for face := range int32(len(p.Exact.Faces)) {
		loop := p.Exact.Loop(face)
		for i, vertex := range loop {
			at := p.Vertices[vertex]
			solidAngles[vertex] -= p.Vertices[loop[(i+1)%len(loop)]].Sub(at).Angle(p.Vertices[loop[(i+len(loop)-1)%len(loop)]].Sub(at))
		}
	}
	for vertex, angle := range solidAngles {
		m.add(aligned((2*math.Pi+angle)*r3/3, geom.Vec3{X: r2, Y: r2, Z: r2}.Scale(0.2)), p.Vertices[vertex].Sub(origin))
	}
}
