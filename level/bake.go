package level

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
)

var bakedFormat = wire.Format{Name: "baked level", Version: 1, MaxSize: 1 << 30}

// IsBaked reports whether data starts as a baked level does. Its first 32 bytes are enough.
func IsBaked(data []byte) bool { return bakedFormat.Marks(data) }

// MarshalBinary bakes the level: its bodies, joints and shapes, without looks. The bytes are the same on
// every machine, and hold each shape with the same digest once. A level with a custom shape cannot be read back.
func (l *Level) MarshalBinary() ([]byte, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	records := recordWriter{names: map[string]int{}, shapes: map[*form.Form]int{}}
	if records.value(reflect.ValueOf(l).Elem()); records.Err() != nil {
		return nil, records.Err()
	}
	data, err := form.AppendBaked(bakedFormat.Begin(), records.forms)
	if err != nil {
		return nil, err
	}
	w := wire.Writer{Data: data}
	w.Uint(uint64(len(records.nameList)))
	for _, name := range records.nameList {
		w.Text(name)
	}
	return bakedFormat.End(append(w.Data, records.Data...))
}

// Unmarshal loads a baked level, and refuses anything else. In a world it gives the same bits as the level that was baked.
// It does not keep data.
func Unmarshal(data []byte) (*Level, error) {
	body, err := bakedFormat.Open(data)
	if err != nil {
		return nil, err
	}
	var records recordReader
	if records.forms, records.Data, err = form.DecodeBaked(body, nil); err != nil {
		return nil, err
	}
	for range records.Count(2) {
		records.names = append(records.names, records.Text())
	}
	l := new(Level)
	if records.value(reflect.ValueOf(l).Elem()); records.Err() != nil {
		return nil, fmt.Errorf("its bodies and joints: %w", records.Err())
	}
	if len(records.Data) > 0 {
		return nil, errors.New("something follows its bodies and joints")
	}
	if err := l.check(); err != nil {
		return nil, err
	}
	return l, nil
}
