package elastic

// stripWidth is how many of the vertices before it each one in a strip of triangles is joined to: two by edges, and one by a brace.
const stripWidth = 3

// stripPlaces returns a place for each vertex, such that many springs join places no more than stripWidth apart.
// Those stack however irregular the sheet is.
func (s *Structure) stripPlaces() []int32 {
	// Strips keep within a patch, so that the ends of the other springs are near each other in memory.
	const patchVertices = 512
	order, patchOf := make([]int32, 0, len(s.Rest)), make([]int32, len(s.Rest))
	for i := range s.clusters {
		for _, v := range s.clusters[i].vertices {
			patchOf[v], order = int32(len(order)/patchVertices), append(order, v)
		}
	}
	// For each vertex, its springs to those not yet placed, and to the last few that were.
	open, recent := make([]int32, len(s.Rest)), make([]int32, len(s.Rest))
	count := func(counts []int32, v, change int32) {
		for _, spring := range s.springsAt.at(v) {
			counts[s.Springs[spring].other(v)] += change
		}
	}
	places, strip := make([]int32, len(s.Rest)), make([]int32, 0, len(s.Rest))
	for v := range places {
		places[v], open[v] = -1, int32(len(s.springsAt.at(int32(v))))
	}
	for len(strip) < len(places) {
		for places[order[0]] >= 0 {
			order = order[1:]
		}
		// Of equals, the one with the fewest ways left to reach it goes first.
		next := order[0]
		for _, last := range strip[max(0, len(strip)-stripWidth):] {
			for _, spring := range s.springsAt.at(last) {
				v := s.Springs[spring].other(last)
				if places[v] < 0 && patchOf[v] == patchOf[order[0]] && (recent[v] > recent[next] || recent[v] == recent[next] && open[v] < open[next]) {
					next = v
				}
			}
		}
		places[next], strip = int32(len(strip)), append(strip, next)
		count(open, next, -1)
		count(recent, next, 1)
		if len(strip) > stripWidth {
			count(recent, strip[len(strip)-1-stripWidth], -1)
		}
	}
	return places
}
