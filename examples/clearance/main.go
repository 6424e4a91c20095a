// Clearance proves that a robot keeps its distance from a work cell all along a path, and not only at the waypoints.
//
//	go run ./examples/clearance -scale 0.001 -margin 0.02 examples/robots/arm.urdf cell.stl path.csv
//
// The cell is a mesh in the URDF's own axes. The path has a row for each waypoint, under a header that names joints. Those
// that it leaves out stay as near to zero as they can.
package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/shape"
)

// precision is how much nearer than is reported, in metres, the robot may come.
const precision = 0.0005

var errTooClose = errors.New("the path is not clear")

func main() {
	log.SetFlags(0)
	scale := flag.Float64("scale", 1, "metres in one unit of the cell")
	margin := flag.Float64("margin", 0.02, "the least clearance allowed, in metres")
	flag.Parse()
	if flag.NArg() != 3 {
		log.Fatal("usage: clearance [-scale S] [-margin M] ROBOT.urdf CELL PATH.csv")
	}
	if err := run(os.Stdout, flag.Arg(0), flag.Arg(1), flag.Arg(2), *scale, *margin); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, robotFile, cellFile, pathFile string, scale, margin float64) error {
	model, err := robot.ReadModel(robotFile, nil)
	if err != nil {
		return err
	}
	triangles, err := meshio.ReadFile(cellFile)
	if err != nil {
		return err
	}
	cell, err := shape.Mesh(triangles.Transformed(geom.ScalingAffine(scale)), nil)
	if err != nil {
		return fmt.Errorf("%s: %w", cellFile, err)
	}
	checker, err := plan.NewChecker(model, &plan.Options{Obstacles: []plan.Obstacle{{Name: "the cell", Shape: cell}}, NoSelfCollision: true})
	if err != nil {
		return err
	}
	path, err := readPath(pathFile, model)
	if err != nil {
		return fmt.Errorf("%s: %w", pathFile, err)
	}
	var verdict error
	for i := 1; i < len(path); i++ {
		least, err := checker.LeastClearance(path[i-1], path[i], precision)
		if err != nil {
			return fmt.Errorf("%s: move %d: %w", pathFile, i, err)
		}
		if least.Distance-precision < margin {
			verdict = errTooClose
		}
		if _, err := fmt.Fprintf(out, "move %d: %.3f m between %s and %s, %.0f%% of the way\n", i, least.Distance, least.A, least.B, 100*least.Time); err != nil {
			return err
		}
	}
	return verdict
}

func readPath(file string, model *robot.Model) (path plan.Path, err error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reader := csv.NewReader(f)
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 3 {
		return nil, errors.New("a path needs a header and at least two rows")
	}
	for i, row := range rows[1:] {
		q := model.Neutral()
		for column, cell := range row {
			joint, err := model.Coordinate(rows[0][column])
			if err == nil {
				q[joint], err = strconv.ParseFloat(cell, 64)
			}
			if err != nil {
				return nil, fmt.Errorf("row %d: %w", i+1, err)
			}
		}
		path = append(path, q)
	}
	return path, nil
}
