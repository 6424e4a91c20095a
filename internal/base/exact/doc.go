// Package exact decides the signs of geometric determinants without error.
//
// Each predicate first evaluates its determinant in floating point, beside a bound on the rounding
// error. Only when the bound hides the sign, which means the input is degenerate or very nearly so,
// does it repeat the sum in [Expansion] arithmetic. The method is that of Shewchuk, "Adaptive
// Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997).
//
// The answers are right for all finite input. Expansions cannot hold a product that overflows or
// underflows, so a degenerate case with a coordinate beyond 2^±200 goes to math/big, which
// allocates. A NaN or infinite coordinate has no meaningful answer, but does not panic.
package exact
