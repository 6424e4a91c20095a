package scene

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/base/jsonobject"
)

// encode returns a description as text, with one shape, body or joint to a line. Numbers read back
// bit for bit, and fields at their default are left out. Stored snapshots hold a hash of this text, so its spelling is fixed.
func encode(d *Description) ([]byte, error) {
	versioned := *d
	if versioned.Version == 0 {
		versioned.Version = formatVersion
	}
	value, err := plainValue(reflect.ValueOf(versioned), &field{})
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(value, "", indent)
	return folded(text), err
}

const indent = "  "

// plainValue checks v, which belongs to the field f, and returns it in a form that encoding/json writes as the file has it.
func plainValue(v reflect.Value, f *field) (any, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		return plainValue(v.Elem(), f)
	case kind == reflect.Slice || isTuple(v.Type()):
		return plainList(v, f)
	case kind == reflect.Map:
		return plainTable(v, f)
	case kind == reflect.Struct:
		return plainEntry(v)
	case kind == reflect.String:
		return v.String(), f.checkWord(v.String())
	case v.CanInt():
		return v.Int(), f.checkNumber(float64(v.Int()))
	case v.CanFloat():
		format := byte('f')
		if size := math.Abs(v.Float()); size != 0 && (size < 1e-6 || size >= 1e15) {
			format = 'g'
		}
		return json.Number(strconv.FormatFloat(v.Float(), format, -1, v.Type().Bits())), f.checkNumber(v.Float())
	}
	return v.Interface(), nil
}

func plainList(v reflect.Value, f *field) (list []any, err error) {
	length, element := elements(v)
	list = make([]any, length)
	for i := range list {
		if list[i], err = plainValue(element(i), f); err != nil {
			return nil, at(err, i)
		}
	}
	return list, nil
}

func plainTable(v reflect.Value, f *field) (table map[string]any, err error) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	table = make(map[string]any, len(keys))
	for _, key := range keys {
		if table[key.String()], err = plainValue(v.MapIndex(key), f); err != nil {
			return nil, at(err, key.String())
		}
	}
	return table, nil
}

func plainEntry(v reflect.Value) (any, error) {
	fields, entryType := fieldsOf(v.Type()), typeOf(v)
	present := func(i int) bool { return !v.Field(fields[i].index).IsZero() || fields[i].neededBy(entryType) }
	var names []string
	var values []any
	for i := range fields {
		f, member := &fields[i], v.Field(fields[i].index)
		if !present(i) {
			continue
		}
		if member.IsZero() && (member.Kind() == reflect.Pointer || member.Kind() == reflect.String) {
			return nil, at(errMissing, f.name)
		}
		value, err := plainValue(member, f)
		if err != nil {
			return nil, at(err, f.name)
		}
		names, values = append(names, f.name), append(values, value)
	}
	return jsonobject.New(names, values), checkPresence(v, present)
}

// folded joins lines of indented JSON, and leaves one for each field of the description and for each entry of its lists and tables.
func folded(indented []byte) (text []byte) {
	isList := map[string]bool{}
	for _, f := range fieldsOf(reflect.TypeFor[Description]()) {
		kind := reflect.TypeFor[Description]().Field(f.index).Type.Kind()
		isList[strconv.Quote(f.name)] = kind == reflect.Slice || kind == reflect.Map
	}
	inList := false
	for line := range bytes.SplitSeq(indented, []byte("\n")) {
		content := bytes.TrimLeft(line, " ")
		depth, closes := (len(line)-len(content))/len(indent), bytes.IndexAny(content, "]}") == 0
		if depth == 1 && !closes {
			name, _, _ := bytes.Cut(content, []byte(":"))
			inList = isList[string(name)]
		}
		switch {
		case depth == 0 || depth == 1 && (inList || !closes) || depth == 2 && inList && !closes:
			text = append(append(text, '\n'), line...)
		case bytes.HasSuffix(text, []byte(",")):
			text = append(append(text, ' '), content...)
		default:
			text = append(text, content...)
		}
	}
	return append(text[1:], '\n')
}
