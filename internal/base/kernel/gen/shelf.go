package gen

import "reflect"

// A Shelf is a slice of batches, from which a kernel picks whole ones by number.
// That costs no transpose, so it is several times as fast as a gather.
type Shelf[T any] struct {
	kernel *Kernel
	param  *parameter
}

// Picked declares a parameter of type []T, where T is a batch. The kernel must have a loop.
func Picked[T any](k *Kernel, name string) *Shelf[T] {
	return &Shelf[T]{k, k.declare(name, batchShelf, reflect.TypeFor[T]())}
}

// At returns the batch whose number is a field of the loop's current batch, or comes from [List.Each]. The
// assembly does not check the number; the twin does. A batch that is stored to
// must not be picked twice in one turn.
func (s *Shelf[T]) At(number Int) *T {
	if number.field.param.kind == listTurn {
		return bindFields[T](s.kernel, s.kernel.pickNow(&parameter{element: s.param.element, shelf: s.param, number: number.field}))
	}
	if number.field.param.kind != batchSlice {
		panic("gen: " + s.kernel.name + " picks by a number that is in neither a slice of batches nor a list")
	}
	p := &parameter{
		name: sprintf("%s%d", s.param.name, len(s.kernel.picks)), kind: batchPointer, element: s.param.element,
		shelf: s.param, number: number.field,
	}
	s.kernel.picks = append(s.kernel.picks, p)
	return bindFields[T](s.kernel, p)
}

// Prefetch starts to bring a batch into the cache, for a number from [List.Each].
func (s *Shelf[T]) Prefetch(number Int) {
	s.kernel.add(&node{op: opPrefetch, param: s.param, field: number.field})
}
