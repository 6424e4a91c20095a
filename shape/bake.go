package shape

import (
	"errors"
	"fmt"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
)

var bakedFormat = wire.Format{Name: "set of baked shapes", Version: 1, MaxSize: 1 << 30}

// Bake returns shapes as bytes that [Unbake] loads with no hulls to find, no trees to build and no edges to
// join. They are the same on every machine, and hold each shape with the same [Digest] once.
// A [Custom] shape is stored as its key. Of an appearance's materials, only names and colours are kept.
func Bake(shapes ...*Shape) ([]byte, error) {
	forms := make([]*form.Form, len(shapes))
	for i, s := range shapes {
		if forms[i] = s.open(); s == nil {
			return nil, fmt.Errorf("shape %d is nil", i)
		}
	}
	data, err := form.AppendBaked(bakedFormat.Begin(), forms)
	if err != nil {
		return nil, err
	}
	return bakedFormat.End(data)
}

// Unbake returns the shapes that [Bake] was given, in order. They answer every query with the same bits.
// Custom, which may be nil, gives the support function of each [Custom] shape by its key.
func Unbake(data []byte, custom map[string]Supporter) ([]*Shape, error) {
	body, err := bakedFormat.Open(data)
	if err != nil {
		return nil, err
	}
	forms, rest, err := form.DecodeBaked(body, func(key string) (form.Supporter, bool) { return custom[key], custom[key] != nil })
	if err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, errors.New("something follows the last shape")
	}
	shapes := make([]*Shape, len(forms))
	for i, f := range forms {
		shapes[i] = seal(f)
	}
	return shapes, nil
}
