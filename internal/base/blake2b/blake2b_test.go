package blake2b

import (
	"fmt"
	"testing"
)

// The sums are those of Python's hashlib.blake2b(data, digest_size=16).
func TestSumsMatchTheReference(t *testing.T) {
	for length, want := range map[int]string{
		0:    "cae66941d9efbd404e4d88758ea67670",
		3:    "0670ccd376552c74b1e07587db0a9977",
		128:  "06e5bcee475a6bf6d9b8a07c6f4ae80a",
		129:  "2ec7e7bf8a8265ffd68aadd70ecd2b7e",
		1000: "8095a6f38992fefe1c12ac8ec5e70791",
	} {
		data := make([]byte, length)
		for i := range data {
			data[i] = byte(7 * i)
		}
		if got := fmt.Sprintf("%x", Sum128(data)); got != want {
			t.Errorf("%d bytes give %s, want %s", length, got, want)
		}
	}
}
