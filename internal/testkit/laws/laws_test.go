package laws

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"text/tabwriter"
)

// A law bounds one measure of a run.
type law struct {
	name  string
	limit float64
	// excused is the share of scenes that may break it. The limit is then one of quality, which a hard scene may miss.
	excused float64
	measure func(*record) float64
}

var laws = []law{
	{"energy", 0.02, 0, func(r *record) float64 { return r.gain }},
	{"momentum", 0.001, 0, func(r *record) float64 { return r.drift }},
	{"spin", 0.02, 0.005, func(r *record) float64 { return r.twist }},
	{"torn", 0.2, 0, func(r *record) float64 { return r.gap }},
	{"gap", 0.02, 0.005, func(r *record) float64 { return r.gap }},
	{"through", 0, 0, func(r *record) float64 { return r.under }},
	{"sunk", 0.02, 0.005, func(r *record) float64 { return r.sunk }},
	{"frozen", 0.25, 0, func(r *record) float64 { return r.frozen }},
	{"rest", 0, 0.005, func(r *record) float64 { return r.awake }},
}

func (l *law) brokenBy(r *record) bool { return !(l.measure(r) <= l.limit) }

// seeds returns the range that SCREE_LAWS asks for, as a count or as count@first.
func seeds(t *testing.T) (first, count uint64) {
	asked := os.Getenv("SCREE_LAWS")
	if asked == "" {
		if testing.Short() {
			return 0, uint64(3 * len(families))
		}
		return 0, uint64(20 * len(families))
	}
	number, from, hasFirst := strings.Cut(asked, "@")
	count, err := strconv.ParseUint(number, 10, 24)
	if hasFirst && err == nil {
		first, err = strconv.ParseUint(from, 10, 63)
	}
	if err != nil || count == 0 {
		t.Fatalf("SCREE_LAWS is %q: want a count of scenes, such as 5000, or a count and a first seed, such as 1@4217", asked)
	}
	return first, count
}

func TestPassiveScenesKeepTheLaws(t *testing.T) {
	first, count := seeds(t)
	records := make([]record, count)
	var next atomic.Uint64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < count; i = next.Add(1) - 1 {
				trial := generate(first + i)
				var err error
				if records[i], err = run(trial, nil); err != nil {
					t.Errorf("%v: %v", trial, err)
				}
			}
		})
	}
	workers.Wait()
	t.Log("scenes that break each law:\n" + table(first, records))

	for _, l := range laws {
		var broken []uint64
		for i := range records {
			if l.brokenBy(&records[i]) {
				broken = append(broken, first+uint64(i))
			}
		}
		if float64(len(broken)) > l.excused*float64(count) {
			const mostListed = 20
			t.Errorf("%s: %d of %d scenes break it, from the seeds %v", l.name, len(broken), count, broken[:min(len(broken), mostListed)])
			explain(t, &l, generate(broken[0]), &records[broken[0]-first])
		}
	}
}

// explain shrinks a trial that breaks a law, and writes what is left.
func explain(t *testing.T, l *law, whole *trial, found *record) {
	least := shrink(whole, func(candidate *trial) bool {
		r, err := run(candidate, nil)
		return err == nil && l.brokenBy(&r)
	})
	folder := os.Getenv("SCREE_LAWS_OUT")
	if folder == "" {
		var err error
		if folder, err = os.MkdirTemp("", "scree-laws-"); err != nil { //nolint:usetesting // the file must outlive the test
			t.Fatal(err)
		}
	}
	path, err := least.write(filepath.Join(folder, fmt.Sprintf("%s-%d", l.name, whole.seed)))
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%v measures %.3g, for a limit of %g. %d of its %d bodies are enough: %s", whole, l.measure(found), l.limit, len(least.Bodies), len(whole.Bodies), path)
}

func table(first uint64, records []record) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(columns, "family\tscenes\t")
	for _, l := range laws {
		fmt.Fprint(columns, l.name, "\t")
	}
	for number, family := range families {
		scenes, counts := 0, make([]int, len(laws))
		for i := range records {
			if (first+uint64(i))%uint64(len(families)) != uint64(number) {
				continue
			}
			scenes++
			for k := range laws {
				if laws[k].brokenBy(&records[i]) {
					counts[k]++
				}
			}
		}
		fmt.Fprintf(columns, "\n%s\t%d\t", family.name, scenes)
		for _, count := range counts {
			fmt.Fprint(columns, count, "\t")
		}
	}
	fmt.Fprintln(columns)
	columns.Flush()
	return text.String()
}
