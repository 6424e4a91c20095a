// Package optional reads the settings that are pointers because zero is a legal
// value but not the default. For the other settings there is cmp.Or.
package optional

// Or returns the value if it was given, and otherwise the fallback.
func Or[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
