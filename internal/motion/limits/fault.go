package limits

import "fmt"

// A Fault is an option that was refused. Its name lets the reader of a file point at the field.
type Fault struct{ Name, Cause string }

func (f *Fault) Error() string { return f.Name + " " + f.Cause }

// A PartFault is an error in one part of the options, such as an axis or a wheel.
type PartFault struct {
	Name string
	// Number is the part's place in its list, or -1 if it is in none.
	Number int
	Err    error
}

func (f *PartFault) Error() string {
	if f.Number < 0 {
		return fmt.Sprintf("%s: %v", f.Name, f.Err)
	}
	return fmt.Sprintf("%s %d: %v", f.Name, f.Number, f.Err)
}

func (f *PartFault) Unwrap() error { return f.Err }
