// Package physics simulates rigid bodies, with contacts, joints and continuous
// collision, to the same bits on every machine and any number of threads.
//
// A [World] owns its bodies and joints, and hands out small handles to them.
// [World.Step] advances it; [World.Events] then says what happened. Units are
// metres, kilograms, seconds and radians, and vectors are in world axes unless a
// comment says otherwise. A body's pose is that of its shape's origin, while its
// velocity is that of its centre of mass.
//
// Options may be nil, and a zero field means the default. Where zero is a useful
// value that is not the default, the field is a pointer: Friction: new(0.0).
//
// A method that changes something returns an error for a bad value, and then
// changes nothing. On a handle whose body or joint is gone it returns [ErrStale];
// methods that only read panic, so ask Valid first where that can happen.
//
// Between steps, any number of goroutines may read and query a world at once.
// Stepping or changing it needs the world to itself. Different worlds are
// independent, and may share shapes.
//
// [World.Save] and [World.Restore] rewind everything, including the characters,
// vehicles, soft bodies and breakable bodies that other packages keep in the world.
// Each of those is an [Extension], as your own code can be.
package physics
