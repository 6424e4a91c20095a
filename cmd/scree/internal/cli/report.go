package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jsonobject"
)

// A report is a command's result: named values in order, printed as a table or as one JSON object.
//
// A value is a bool, integer, float64, string, geom.Vec3, geom.Quat, geom.Mat3, geom.Box,
// another report, or a slice of any of these.
type report struct {
	fields []field
}

type field struct {
	key   string // empty in a row that only the table has
	label string // empty in a field that only JSON has
	value any
	unit  string
}

// add adds a value to both forms. The table spells the key "centerOfMass" as "center of mass".
func (r *report) add(key string, value any) { r.addUnit(key, value, "") }

// addUnit is add, with a unit for the table.
func (r *report) addUnit(key string, value any, unit string) {
	r.fields = append(r.fields, field{key, spell(key), value, unit})
}

// addJSON adds a value that is too long for the table, or that addText puts better.
func (r *report) addJSON(key string, value any) {
	r.fields = append(r.fields, field{key: key, value: value})
}

// addText adds a row to the table alone. Pass numbers and vectors through readable.
func (r *report) addText(label, format string, args ...any) {
	r.fields = append(r.fields, field{label: label + " ", value: fmt.Sprintf(format, args...)})
}

// print writes the report to standard output. A number that is not finite is an error, and nothing is printed.
func (a *app) print(r report) error {
	value, err := forJSON(r, "result")
	if err != nil {
		return err
	}
	if a.json {
		return json.NewEncoder(a.stdout).Encode(value)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, f := range r.fields {
		if f.label != "" {
			text := strings.TrimSpace(readable(f.value) + " " + f.unit)
			fmt.Fprintf(table, "%s\t%s\n", strings.TrimSpace(f.label), strings.ReplaceAll(text, "\n", "\n\t"))
		}
	}
	return table.Flush()
}

func spell(key string) string {
	var words strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}

// plain turns geom's types into slices and reports, laid out as the file formats have them.
func plain(value any) any {
	switch v := value.(type) {
	case geom.Vec3:
		return []float64{v.X, v.Y, v.Z}
	case geom.Quat:
		if v == (geom.Quat{}) {
			v.W = 1
		}
		return []float64{v.X, v.Y, v.Z, v.W}
	case geom.Mat3:
		return []geom.Vec3{v.X, v.Y, v.Z}
	case geom.Box:
		var box report
		box.add("min", v.Min)
		box.add("max", v.Max)
		return box
	}
	return value
}

// forJSON returns a report's value in a form that encoding/json writes as it should be. Errors name it by path.
func forJSON(value any, path string) (_ any, err error) {
	value = plain(value)
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("%s came out as %v: the input is out of range", path, v)
		}
		if v == 0 {
			return 0, nil // and not -0
		}
	case report:
		var keys []string
		var values []any
		for _, f := range v.fields {
			if f.key == "" {
				continue
			}
			member, err := forJSON(f.value, path+"."+f.key)
			if err != nil {
				return nil, err
			}
			keys, values = append(keys, f.key), append(values, member)
		}
		return jsonobject.New(keys, values), nil
	}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		items := make([]any, list.Len())
		for i := range items {
			if items[i], err = forJSON(list.Index(i).Interface(), path); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return value, nil
}

// readable formats a report's value for people, with numbers to six digits.
func readable(value any) string {
	switch v := value.(type) {
	case bool:
		if v {
			return "yes"
		}
		return "no"
	case float64:
		if v == 0 {
			return "0"
		}
		return strconv.FormatFloat(v, 'g', 6, 64)
	case geom.Box:
		return readable(v.Min) + " to " + readable(v.Max)
	case geom.Mat3:
		return readable(v.X) + "\n" + readable(v.Y) + "\n" + readable(v.Z)
	case report:
		var items []string
		for _, f := range v.fields {
			if f.label != "" {
				items = append(items, strings.TrimSpace(strings.TrimSpace(f.label)+" "+readable(f.value)+" "+f.unit))
			}
		}
		return strings.Join(items, ", ")
	}
	list := reflect.ValueOf(plain(value))
	if list.Kind() != reflect.Slice {
		return fmt.Sprint(value)
	}
	items := make([]string, list.Len())
	for i := range items {
		items[i] = readable(list.Index(i).Interface())
	}
	if _, ok := value.([]report); ok {
		return strings.Join(items, "\n")
	}
	return "(" + strings.Join(items, ", ") + ")"
}
