package contact

import (
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
)

// A Yielder caps the impulses on bodies that can break. Unlike an Editor it lasts from step to step, and costs nothing
// until a manifold of one of its bodies is found anyway, as that of any fast pair is.
type Yielder struct {
	Bodies table.Set
	// Cap may lower the MaxImpulse of a pair's manifolds. It is called from any thread.
	Cap func(a, b *body.Body, found []Found)
}

func (y *Yielder) apply(a, b *body.Body, found []Found) {
	if y != nil && len(found) > 0 && (y.Bodies.Has(a.Slot()) || y.Bodies.Has(b.Slot())) {
		y.Cap(a, b, found)
	}
}
