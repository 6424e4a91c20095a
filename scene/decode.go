package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// decode reads a description from its text. It is stricter than json.Unmarshal:
// names are exact and given once, and a vector has exactly its length.
func (s source) decode() (*Description, error) {
	if len(bytes.TrimSpace(s.text)) == 0 {
		return nil, s.blame(errors.New("the file is empty"))
	}
	if !json.Valid(s.text) {
		if !bytes.ContainsRune(s.text[:min(len(s.text), 4096)], '{') {
			return nil, s.blame(errors.New("this is no scene, which is JSON, nor a glTF or baked level; to simulate a mesh, name it in a scene or use `scree drop`"))
		}
		var syntax *json.SyntaxError
		if errors.As(json.Unmarshal(s.text, new(json.RawMessage)), &syntax) {
			return nil, s.syntaxError(syntax)
		}
	}
	d := decoder{json.NewDecoder(bytes.NewReader(s.text))}
	d.tokens.UseNumber()
	description := new(Description)
	err := d.value(d.next(), reflect.ValueOf(description).Elem(), &field{})
	// A later version's fields would only be reported as unknown.
	if err != nil {
		var head struct{ Version int }
		_ = json.Unmarshal(s.text, &head) // without a readable version, err stands
		description.Version = head.Version
	}
	if description.Version > formatVersion {
		err = at(fmt.Errorf("this release reads version %d, not %d", formatVersion, description.Version), "version")
	}
	if err != nil {
		return nil, s.blame(err)
	}
	return description, nil
}

// A decoder fills the structs of a Description from text that is valid JSON.
type decoder struct{ tokens *json.Decoder }

func (d decoder) next() json.Token {
	token, _ := d.tokens.Token() // the syntax has been checked
	return token
}

// value reads into v the value that starts with token, as part of the field f.
func (d decoder) value(token json.Token, v reflect.Value, f *field) error {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(token, v.Elem(), f)
	case token == json.Delim('[') && isTuple(v.Type()):
		return d.tuple(v, f)
	case token == json.Delim('[') && kind == reflect.Slice:
		return d.list(v, f)
	case token == json.Delim('{') && kind == reflect.Map:
		return d.table(v, f)
	case token == json.Delim('{') && kind == reflect.Struct && !isTuple(v.Type()):
		return d.entry(v)
	}
	switch token := token.(type) {
	case bool:
		if v.Kind() == reflect.Bool {
			v.SetBool(token)
			return nil
		}
	case string:
		if v.Kind() == reflect.String {
			v.SetString(token)
			return f.checkWord(token)
		}
	case json.Number:
		if v.CanFloat() || v.CanInt() || v.CanUint() {
			return setNumber(v, string(token), f)
		}
	}
	return fmt.Errorf("expected %s, found %s", describeType(v.Type()), describeToken(token))
}

func setNumber(v reflect.Value, text string, f *field) error {
	x, _ := strconv.ParseFloat(text, 64) // a number too large is infinite, and refused next
	if err := f.checkNumber(x); err != nil {
		return err
	}
	if v.CanFloat() {
		v.SetFloat(x)
		return nil
	}
	if x != math.Trunc(x) {
		return fmt.Errorf("expected a whole number, found %v", x)
	}
	// 64.0 and 1e3 are whole, but plain digits may hold more than a float64 does.
	if _, err := strconv.ParseUint(text, 10, 64); err != nil {
		text = strconv.FormatFloat(x, 'f', 0, 64)
	}
	if v.CanUint() {
		if n, err := strconv.ParseUint(text, 10, v.Type().Bits()); err == nil {
			v.SetUint(n)
			return nil
		}
	} else if n, err := strconv.ParseInt(text, 10, min(v.Type().Bits(), 32)); err == nil { // int may have 32 bits
		v.SetInt(n)
		return nil
	}
	return fmt.Errorf("%v is out of range", x)
}

func (d decoder) tuple(v reflect.Value, f *field) error {
	length, element := elements(v)
	for i := range length {
		if !d.tokens.More() {
			return fmt.Errorf("expected %s, found %d", describeType(v.Type()), i)
		}
		if err := d.value(d.next(), element(i), f); err != nil {
			return at(err, i)
		}
	}
	if d.next() != json.Delim(']') {
		return fmt.Errorf("expected %s, found more", describeType(v.Type()))
	}
	// The library reads a zero quaternion as no rotation, but in a file it is a slip.
	if v.Type() == quatType && v.IsZero() {
		return errors.New("a quaternion of length 0 is no rotation; the identity is [0, 0, 0, 1]")
	}
	return nil
}

func (d decoder) list(v reflect.Value, f *field) error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	limit := listLimit(v.Type().Elem())
	for i := 0; d.tokens.More(); i++ {
		if i == limit {
			return fmt.Errorf("has more than the limit of %d elements", limit)
		}
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.value(d.next(), v.Index(i), f); err != nil {
			return at(err, i)
		}
	}
	d.next()
	return nil
}

func listLimit(element reflect.Type) int {
	if element.Kind() == reflect.Struct && !isTuple(element) {
		return maxEntries
	}
	return maxValues
}

var errRepeated = errors.New("this name is given twice")

// table reads an object whose keys are the user's own names.
func (d decoder) table(v reflect.Value, f *field) error {
	v.Set(reflect.MakeMap(v.Type()))
	for d.tokens.More() {
		name, _ := d.next().(string)
		key, element := reflect.ValueOf(name), reflect.New(v.Type().Elem()).Elem()
		if v.Len() == maxEntries {
			return fmt.Errorf("has more than the limit of %d entries", maxEntries)
		}
		if v.MapIndex(key).IsValid() {
			return at(errRepeated, name)
		}
		if err := d.value(d.next(), element, f); err != nil {
			return at(err, name)
		}
		v.SetMapIndex(key, element)
	}
	d.next()
	return nil
}

// entry reads an object whose keys are the fields of a struct. A null counts as left out.
func (d decoder) entry(v reflect.Value) error {
	fields := fieldsOf(v.Type())
	present := make([]bool, len(fields))
	for d.tokens.More() {
		name, _ := d.next().(string)
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return at(unknown("field", name, namesIn(fields, typeOf(v))), name)
		}
		if present[i] {
			return at(errRepeated, name)
		}
		if token := d.next(); token != nil {
			present[i] = true
			if err := d.value(token, v.Field(fields[i].index), &fields[i]); err != nil {
				return at(err, name)
			}
		}
	}
	d.next()
	return checkPresence(v, func(i int) bool { return present[i] })
}

func describeType(t reflect.Type) string {
	if isTuple(t) {
		length, element := elements(reflect.Zero(t))
		switch first := element(0).Type(); {
		case isTuple(first):
			return fmt.Sprintf("a list of %d rows", length)
		case first.Kind() == reflect.String:
			return fmt.Sprintf("a list of %d names", length)
		}
		return fmt.Sprintf("a list of %d numbers", length)
	}
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.Map, reflect.Struct:
		return "an object in { }"
	}
	return "a number"
}

func describeToken(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('['):
		return "a list"
	case json.Delim('{'):
		return "an object"
	}
	if text, ok := token.(string); ok {
		return fmt.Sprintf("the string %.40q", text)
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(token))
}
