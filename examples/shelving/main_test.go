package main

import "testing"

func TestTheBlockEndsOnTheShelf(t *testing.T) {
	c, err := newCell(t.Context(), 0)
	if err == nil {
		err = shelve(t.Context(), c)
	}
	if err != nil {
		t.Fatal(err)
	}
	if end := c.block.Pose(); end.Position.Dist(place) > 0.003 || c.block.Velocity().Len() > 1e-3 {
		t.Errorf("the block ends at %v", end)
	}
}
