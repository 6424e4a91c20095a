package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/scree3d/scree/examples/robots"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"scree": Main})
}

// TestScripts runs testdata/script/*.txtar. Besides testscript's own commands, a script has:
//
//	exits CODE scree ARGS...      run, and require that exit code
//	json PATH VALUE [TOLERANCE]   check a field of the last output, such as bounds.min.0 or 'problems.#' (a length)
//	[data]                        true if $SCREE_DATA names the folder of real models
//
// Each script starts with a copy of testdata/models in the folder "models".
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script"),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": checkExit, "json": checkJSON},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", os.Getenv("GORACE"))
			env.Setenv("SCREE_DATA", os.Getenv("SCREE_DATA"))
			if err := os.CopyFS(filepath.Join(env.WorkDir, "robots"), robots.Files); err != nil {
				return err
			}
			return os.CopyFS(filepath.Join(env.WorkDir, "models"), os.DirFS(filepath.Join("testdata", "models")))
		},
		Condition: func(name string) (bool, error) {
			if name != "data" {
				return false, os.ErrInvalid
			}
			return os.Getenv("SCREE_DATA") != "", nil
		},
	})
}

func checkExit(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
}

func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 && len(args) != 3 {
		ts.Fatalf("usage: json PATH VALUE [TOLERANCE]")
	}
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[0], ".") {
		var found bool
		if value, found = lookUp(value, key); !found {
			ts.Fatalf("the output has no %s", args[0])
		}
	}
	encoded, _ := json.Marshal(value)
	matches := value == args[1] || string(encoded) == args[1]
	if got, ok := value.(float64); ok {
		want, err := strconv.ParseFloat(args[1], 64)
		ts.Check(err)
		tolerance := 1e-9 * math.Abs(want)
		if len(args) == 3 {
			tolerance, err = strconv.ParseFloat(args[2], 64)
			ts.Check(err)
		}
		matches = math.Abs(got-want) <= tolerance
	}
	if matches == negated {
		ts.Fatalf("%s is %s", args[0], encoded)
	}
}

func lookUp(value any, key string) (any, bool) {
	switch value := value.(type) {
	case map[string]any:
		field, ok := value[key]
		return field, ok
	case []any:
		if key == "#" {
			return float64(len(value)), true
		}
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(value) {
			return value[i], true
		}
	}
	return nil, false
}
