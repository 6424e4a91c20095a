package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/files/table"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/shape"
)

func init() { register(queryCommand) }

const (
	pairColumns     = "a,b,ax,ay,az,aqx,aqy,aqz,aqw,bx,by,bz,bqx,bqy,bqz,bqw"
	distanceColumns = "distance,nx,ny,nz,pax,pay,paz,pbx,pby,pbz"
	rayColumns      = "ox,oy,oz,dx,dy,dz"
	hitColumns      = "t,triangle"
)

func queryCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "query", Short: "Answer a CSV file of queries about shapes, rays or a robot"}
	cmd.AddCommand(distanceCommand(a), raysCommand(a), posesCommand(a), torquesCommand(a), accelerationsCommand(a), collisionsCommand(a))
	return cmd
}

func distanceCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "distance SCENE PAIRS.csv -o OUT.csv",
		Short: "Find the signed distance between pairs of a scene's shapes",
		Long: `Distance answers each row of PAIRS.csv, which names two of the scene's shapes and
gives each a position and a quaternion:

  ` + pairColumns + `

Each row of the output has the distance (minus the depth in an overlap), the unit
normal from A to B, and a point on each shape, with pb - pa = distance * n:

  ` + distanceColumns,
		Example: "  scree query distance robot.json pairs.csv -o distances.csv",
		Args:    operands("SCENE", "PAIRS.csv"),
	}
	work := addBatchFlags(a, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := work.checkOutput(args); err != nil {
			return err
		}
		s, err := a.readScene(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		pairs, err := readPairs(args[1], s)
		if err != nil {
			return err
		}
		answers := make([]collide.Separation, len(pairs))
		clear(answers) // so that fresh memory's page faults are not timed
		seconds, err := work.run(cmd.Context(), len(pairs), func(from, to int) {
			for i := from; i < to; i++ {
				p := &pairs[i]
				answers[i], _ = collide.Distance(p.a, p.poseA, p.b, p.poseB) // readPairs has refused all that this could
			}
		})
		if err != nil {
			return err
		}
		return work.finish(report{}, seconds, distanceColumns, len(pairs), func(row []byte, i int) []byte {
			s := &answers[i]
			row = appendNumber(row, s.Distance)
			for _, v := range [3]geom.Vec3{s.Normal, s.PointA, s.PointB} {
				for axis := range 3 {
					row = appendNumber(append(row, ','), v.At(axis))
				}
			}
			return row
		})
	}
	return cmd
}

type placedPair struct {
	a, b         *shape.Shape
	poseA, poseB geom.Pose
}

func readPairs(path string, s *scene.Scene) (pairs []placedPair, err error) {
	err = table.ReadFile(path, strings.Split(pairColumns, ","), func(row *table.Row) error {
		var p placedPair
		var errA, errB error
		p.a, errA = s.Shape(row.Text(0))
		p.b, errB = s.Shape(row.Text(1))
		err := cmp.Or(errA, errB, readPose(row, 2, "a", &p.poseA), readPose(row, 9, "b", &p.poseB))
		pairs = append(pairs, p)
		return err
	})
	return pairs, err
}

func readPose(row *table.Row, first int, name string, pose *geom.Pose) error {
	q := &pose.Rotation
	if err := cmp.Or(readVector(row, first, name, &pose.Position), row.Numbers(first+3, &q.X, &q.Y, &q.Z, &q.W)); err != nil {
		return err
	}
	if *q == (geom.Quat{}) {
		return fmt.Errorf("the rotation of %s is 0,0,0,0: for no rotation write 0,0,0,1", name)
	}
	return nil
}

func readVector(row *table.Row, first int, prefix string, v *geom.Vec3) error {
	if err := row.Numbers(first, &v.X, &v.Y, &v.Z); err != nil || form.InRange(*v) {
		return err
	}
	axis := v.Abs().MaxAxis()
	return fmt.Errorf("column %s%c is %g, and the limit is %g", prefix, "xyz"[axis], v.At(axis), form.MaxCoordinate)
}

func raysCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rays MESH RAYS.csv -o OUT.csv",
		Short: "Find where rays first hit a mesh",
		Long: `Rays answers each row of RAYS.csv, an origin and a direction of any length:

  ` + rayColumns + `

Each row of the output has the nearest hit, at o + t*d on either side of a
triangle, and that triangle's number from 0. Both cells are empty for a miss.

  ` + hitColumns,
		Example: "  scree query rays level.glb rays.csv -o hits.csv",
		Args:    operands("MESH", "RAYS.csv"),
	}
	input, work := addMeshFlags(cmd), addBatchFlags(a, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := work.checkOutput(args); err != nil {
			return err
		}
		m, err := input.read(args[0])
		if err != nil {
			return err
		}
		rays, err := readRays(args[1])
		if err != nil {
			return err
		}
		start := time.Now()
		index, err := mesh.NewIndex(m)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		var r report
		r.add("buildSeconds", time.Since(start).Seconds())

		type answer struct {
			t        float64
			triangle int
			found    bool
		}
		answers := make([]answer, len(rays))
		clear(answers)
		seconds, err := work.run(cmd.Context(), len(rays), func(from, to int) {
			for i := from; i < to; i++ {
				hit, found := index.Raycast(rays[i], math.Inf(1))
				answers[i] = answer{hit.T, hit.Triangle, found}
			}
		})
		if err != nil {
			return err
		}
		return work.finish(r, seconds, hitColumns, len(rays), func(row []byte, i int) []byte {
			if !answers[i].found {
				return append(row, ',')
			}
			return strconv.AppendInt(append(appendNumber(row, answers[i].t), ','), int64(answers[i].triangle), 10)
		})
	}
	return cmd
}

func readRays(path string) (rays []geom.Ray, err error) {
	err = table.ReadFile(path, strings.Split(rayColumns, ","), func(row *table.Row) error {
		var ray geom.Ray
		err := cmp.Or(readVector(row, 0, "o", &ray.Origin), readVector(row, 3, "d", &ray.Direction))
		if err == nil && ray.Direction.LenSq() < 1e-200 {
			return errors.New("the ray has no direction: dx, dy and dz are all 0, or nearly")
		}
		rays = append(rays, ray)
		return err
	})
	return rays, err
}

// A batch is what the query commands share: their flags, the timed run and the output.
type batch struct {
	app    *app
	path   string
	repeat *int
}

func addBatchFlags(a *app, cmd *cobra.Command) *batch {
	b := &batch{app: a, repeat: countFlag(cmd, "repeat", 1, 1, "run the whole batch `N` times from cold, for timing")}
	cmd.Flags().StringVarP(&b.path, "output", "o", "", "write the answers to `FILE`, a row for each query")
	return b
}

func (b *batch) checkOutput(operands []string) error {
	if b.path == "" {
		return usagef("-o is missing: name a CSV file for the answers")
	}
	return checkOutput(b.path, operands...)
}

// run answers count queries in blocks, as often as was asked, and returns the time taken.
func (b *batch) run(ctx context.Context, count int, answer func(from, to int)) (seconds float64, err error) {
	bar := b.app.progress("answering")
	defer bar.finish()
	runtime.GC()                      // or the reader's garbage would be collected on the queries' time
	size := min(count/256+1, 256) * 4 // whole vectors, for the queries that use them
	blocks, start := (count+size-1)/size, time.Now()
	for pass := 0; pass < *b.repeat && count > 0 && ctx.Err() == nil; pass++ {
		jobs.For(b.app.threads, blocks, func(worker, block int) {
			if ctx.Err() != nil {
				return
			}
			answer(block*size, min((block+1)*size, count))
			if worker == 0 {
				bar.set((float64(pass) + float64(block)/float64(blocks)) / float64(*b.repeat))
			}
		})
	}
	return time.Since(start).Seconds(), ctx.Err()
}

// finish writes the answers and prints the report, with the fields of more in it.
func (b *batch) finish(more report, seconds float64, header string, count int, appendRow func(row []byte, i int) []byte) error {
	err := atomicfile.Write(b.path, func(w io.Writer) error {
		_, err := io.WriteString(w, header+"\n")
		var row []byte
		for i := 0; i < count && err == nil; i++ {
			row = append(appendRow(row[:0], i), '\n')
			_, err = w.Write(row)
		}
		return err
	})
	if err != nil {
		return err
	}
	var r report
	r.add("queries", count**b.repeat)
	r.fields = append(r.fields, more.fields...)
	r.add("seconds", seconds)
	return b.app.print(r)
}

// appendNumber writes the fewest digits that read back exactly, and no "-0".
func appendNumber(row []byte, x float64) []byte { return strconv.AppendFloat(row, x+0, 'g', -1, 64) }
