package character

import (
	"github.com/scree3d/scree/geom"
)

// maxTurns is how many surfaces can turn one move aside. What is left of it then is dropped.
const maxTurns = 6

// stepAcross makes a level move. It rises with ground that can be walked, takes
// all else for an upright wall, and reports whether it met one. It leaves those in m.walls.
func (m *mover) stepAcross(from, move geom.Vec3) (to geom.Vec3, blocked bool) {
	var walls [maxTurns]geom.Vec3
	floor := m.up
	m.walls = m.walls[:0]
	for range maxTurns {
		// A level move along the floor keeps clear of a surface if it keeps clear of this wall.
		for i := range m.walls {
			normal := m.walls[i].normal
			walls[i] = normal.AddScaled(floor, -normal.Dot(m.up)/floor.Dot(m.up)).Unit()
		}
		path := m.level(nearestAllowed(move, walls[:len(m.walls)]))
		if path.Len() <= 1e-4*m.graze() {
			break
		}
		path = path.AddScaled(m.up, -path.Dot(floor)/floor.Dot(m.up))
		share, c, stopped := m.sweepTo(m.capsule(), from, path, anything)
		from, move = from.AddScaled(path, share), move.Scale(1-share)
		switch {
		case !stopped:
			return from, len(m.walls) > 0
		case m.walkable(c.normal):
			floor = c.normal
		default:
			m.walls = append(m.walls, c)
		}
	}
	return from, len(m.walls) > 0
}

// slide makes a move in any direction, along whatever it meets.
func (m *mover) slide(from, move geom.Vec3, among class) geom.Vec3 {
	m.normals = m.normals[:0]
	for range maxTurns {
		path := nearestAllowed(move, m.normals)
		if path == (geom.Vec3{}) {
			break
		}
		share, normal, stopped := m.sweep(m.capsule(), from, path, among)
		from, move = from.AddScaled(path, share), move.Scale(1-share)
		if !stopped {
			break
		}
		m.normals = append(m.normals, normal)
	}
	return from
}

// walk makes a short level move over the ground, and returns the footing after it.
func (m *mover) walk(move geom.Vec3) (ground contact, ok bool) {
	start, distance := m.feet, move.Len()
	across, blocked := m.stepAcross(start, move)
	m.passed = append(m.passed[:0], m.walls...)
	depth := m.skin()
	if distance > 0 {
		depth += m.StepHeight + float64(distance*m.steepest)
	}

	if blocked && m.StepHeight > 0 { // try again from a step higher
		share, _, _ := m.sweep(m.capsule(), start, m.up.Scale(m.StepHeight), anything)
		rise := float64(share * m.StepHeight)
		over, _ := m.stepAcross(start.AddScaled(m.up, rise), move)
		gains := func(feet geom.Vec3) bool { return feet.Sub(across).Dot(move) > 0.01*distance*distance }
		if gains(over) {
			feet, ground, ok := m.setDown(over, start, rise+depth)
			if ok && gains(feet) && ground.point.Sub(start).Dot(m.up) <= m.StepHeight+m.touch() {
				m.feet = feet
				m.meetWalls(m.walls)
				return ground, true
			}
		}
	}
	m.meetWalls(m.passed)
	m.feet, ground, ok = m.setDown(across, across, depth)
	return ground, ok
}

// separate takes the capsule out of what it overlaps, and reports whether it
// moved. What moves may shove it along what is still, but never through.
func (m *mover) separate(among class) (moved bool) {
	const mostShoves = 8
	for range mostShoves {
		var worst geom.Vec3
		var by class
		for _, c := range m.contactsAt(m.capsule(), m.feet, 0, among) {
			depth, way := -c.gap, c.normal
			switch {
			case m.walkable(c.normal): // straight up, or it would creep down a slope
				depth, way = depth/c.normal.Dot(m.up), m.up
			case c.body.IsDynamic(): // which rests against the body, within the skin
				depth -= float64(2 * m.skin())
			}
			if depth > 4*m.graze() && (by == 0 || c.class == still && by != still || (c.class == still) == (by == still) && depth*depth > worst.LenSq()) {
				worst, by = way.Scale(depth), c.class
			}
		}
		to := m.feet.Add(worst)
		if by != still {
			to = m.slide(m.feet, worst, still)
		}
		if to == m.feet {
			break
		}
		m.feet, moved = to, true
		m.gather(m.Radius)
	}
	return moved
}
