package isosurface

import (
	"context"
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/mesh"
)

// FromFunc returns the surface on which field has the chosen level, and an empty
// mesh if there is none. It calls field once for each point of the grid, from
// several goroutines at once unless [Options.Threads] is 1.
func FromFunc(ctx context.Context, field func(geom.Vec3) float64, grid Grid, options *Options) (*mesh.Mesh, error) {
	return march(ctx, grid, options, func(row []float64, j, k int) {
		p := grid.Point(0, j, k)
		for i := range row {
			p.X = grid.Origin.X + float64(grid.Spacing.X*float64(i))
			row[i] = field(p)
		}
	})
}

// FromSamples is [FromFunc] for a field that has been sampled already, in the order that [Grid] gives.
func FromSamples[S Sample](ctx context.Context, samples []S, grid Grid, options *Options) (*mesh.Mesh, error) {
	if err := checkSampleCount(len(samples), grid.Counts[:]); err != nil {
		return nil, err
	}
	return march(ctx, grid, options, func(row []float64, j, k int) {
		convertRow(row, samples[grid.Counts[0]*(j+grid.Counts[1]*k):])
	})
}

// A cornerPattern is what follows from knowing which corners of a cell are inside.
// Bits 0, 1 and 2 of a corner are its x, y and z; face 2*axis+side is square to that axis.
type cornerPattern struct {
	firstCase uint16 // its cases follow, numbered by a bit for each ambiguous face whose inside corners are joined
	ambiguous uint8  // a bit for each such face
}

// A cellCase lists the corners of a cell's triangles, as letters. From 'a' they
// are the cell's edges: four along x, four along y, four along z, each in order of corners.
// Triangles that use centerVertex come first, and start with it.
type cellCase string

const centerVertex = 'm'

func (c cellCase) hasCenter() bool { return c[0] == centerVertex }

// A slice is the field at one k, padding included.
type slice struct {
	values []float64 // negative inside
	inside []uint64  // a bit for each value; each row starts a word, and has a spare one
}

// A sweep goes through the grid a slice at a time, and keeps only a brief record of what the surface cuts.
// Threads share each slice by bands of rows.
type sweep struct {
	options   Options
	x, y, z   ruler
	sampleRow func(row []float64, j, k int)

	rowWords, bandRows int
	k                  int // of lower
	lower, upper       slice
	bands              []layer
}

// samplesPerBand is enough work to be worth handing to another thread, when the field is cheap.
const samplesPerBand = 2048

func march(ctx context.Context, grid Grid, options *Options, sampleRow func(row []float64, j, k int)) (*mesh.Mesh, error) {
	checked, err := options.checked()
	if err != nil {
		return nil, err
	}
	rulers, err := newRulers(grid.Origin, grid.Spacing, grid.Counts[:], checked.padding())
	if err != nil {
		return nil, err
	}
	s := &sweep{options: checked, x: rulers[0], y: rulers[1], z: rulers[2], sampleRow: sampleRow}
	s.rowWords = s.x.count/64 + 2
	s.bandRows = max(1, min(samplesPerBand/s.x.count, s.y.count/8))
	s.bands = make([]layer, (s.y.count+s.bandRows-1)/s.bandRows)
	s.lower, s.upper = s.newSlice(), s.newSlice()

	var team jobs.Team
	team.Begin(checked.Threads)
	defer team.End()
	sample := func(_, band int) {
		if ctx.Err() == nil {
			s.sampleBand(band)
		}
	}
	scan := func(_, band int) { s.scanBand(band) }
	var record surfaceRecord
	for s.k = -1; s.k < s.z.count; s.k++ {
		s.lower, s.upper = s.upper, s.lower
		if s.k+1 < s.z.count {
			team.Do(len(s.bands), sample)
		} else {
			s.upper = s.lower // nothing is cut beyond the last slice
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.k >= 0 {
			team.Do(len(s.bands), scan)
			if err := record.add(s.bands); err != nil {
				return nil, err
			}
			checked.report(s.k+1, s.z.count)
		}
	}
	return record.mesh(&team, [3]ruler(rulers)), nil
}

func (s *sweep) newSlice() slice {
	return slice{make([]float64, s.x.count*s.y.count), make([]uint64, s.rowWords*s.y.count)}
}

func (s *sweep) rowsOf(band int) (first, end int) {
	return band * s.bandRows, min((band+1)*s.bandRows, s.y.count)
}

// sampleBand fills some rows of the upper slice. Padding keeps the value zero, which is outside.
func (s *sweep) sampleBand(band int) {
	padding := s.x.padding
	for j, end := s.rowsOf(band); j < end; j++ {
		row := s.upper.values[j*s.x.count:][:s.x.count]
		if s.y.isPadding(j) || s.z.isPadding(s.k+1) {
			clear(row)
		} else {
			samples := row[padding : len(row)-padding]
			s.sampleRow(samples, j-padding, s.k+1-padding)
			s.options.normalize(samples)
		}
		for w := 0; 64*w < len(row); w++ {
			s.upper.inside[j*s.rowWords+w] = negatives(row[64*w : min(64*w+64, len(row))])
		}
	}
}

// negatives returns a bit for each of up to 64 values that is below zero.
func negatives(values []float64) (word uint64) {
	const negativeZero, negativeInfinity = 1 << 63, 0xFFF << 52
	for i := len(values) - 1; i >= 0; i-- {
		// The negative numbers are one run of bit patterns, so a borrow finds them without a branch.
		_, below := bits.Sub64(math.Float64bits(values[i])-(negativeZero+1), negativeInfinity-negativeZero, 0)
		word = 2*word + below
	}
	return word
}

// scanBand records what the surface cuts between the two slices, in some rows. It skips 64 uncut cells at a time.
func (s *sweep) scanBand(band int) {
	found := s.bands[band].emptied()
	for j, end := s.rowsOf(band); j < end; j++ {
		near, far := j*s.rowWords, min(j+1, s.y.count-1)*s.rowWords
		rows := [4][]uint64{s.lower.inside[near:], s.lower.inside[far:], s.upper.inside[near:], s.upper.inside[far:]}
		for w := range s.rowWords - 1 {
			var mixed uint64
			first := rows[0][w]
			for _, row := range rows {
				mixed |= (first ^ row[w]) | (first ^ (row[w]>>1 | row[w+1]<<63))
			}
			for ; mixed != 0; mixed &= mixed - 1 {
				s.scanCell(&found, 64*w+bits.TrailingZeros64(mixed), j)
			}
		}
	}
	s.bands[band] = found
}

// scanCell records the cell whose first corner is sample (i, j) of the lower slice, and the three edges from that corner.
// On the far borders there is no cell, and a missing neighbour is taken to equal the sample.
func (s *sweep) scanCell(found *layer, i, j int) {
	at := i + j*s.x.count
	right, back := min(1, s.x.count-1-i), min(1, s.y.count-1-j)*s.x.count
	lower, upper := s.lower.values, s.upper.values
	values := [8]float64{
		lower[at], lower[at+right], lower[at+back], lower[at+right+back],
		upper[at], upper[at+right], upper[at+back], upper[at+right+back],
	}
	inside := uint8(negatives(values[:]))
	if (inside^inside>>1)&1 != 0 {
		found.addCrossing(at, 0, s.x.crossing(i, values[0], values[1]))
	}
	if (inside^inside>>2)&1 != 0 {
		found.addCrossing(at, 1, s.y.crossing(j, values[0], values[2]))
	}
	if (inside^inside>>4)&1 != 0 {
		found.addCrossing(at, 2, s.z.crossing(s.k, values[0], values[4]))
	}
	if right != 0 && back != 0 && s.k+1 < s.z.count {
		found.addCell(at, cornerPatterns[inside].choose(&values))
	}
}

// choose returns the case for a cell with these values.
func (p cornerPattern) choose(values *[8]float64) uint16 {
	chosen, weight := p.firstCase, uint16(1)
	for faces := p.ambiguous; faces != 0; faces &= faces - 1 {
		face := bits.TrailingZeros8(faces)
		axis := face / 2
		base, u, v := face%2<<axis, 1<<((axis+1)%3), 1<<((axis+2)%3)
		if joinsInside(values[base], values[base|u|v], values[base|u], values[base|v]) {
			chosen += weight
		}
		weight *= 2
	}
	return chosen
}
