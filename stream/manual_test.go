package stream_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualShowsTheExampleThatIsRun(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	example := words(string(must(os.ReadFile("example_test.go"))))
	blocks := regexp.MustCompile("(?s)```go(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../docs/multiplayer.md"))), -1)
	for _, block := range blocks {
		if !strings.Contains(example, words(block[1])) {
			t.Errorf("example_test.go does not hold:%s", block[1])
		}
	}
	if len(blocks) == 0 {
		t.Error("the page has no code")
	}
}
