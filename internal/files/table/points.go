package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
)

var pointColumns = []string{"x", "y", "z"}

// ParsePoints calls visit for each point of a table in UTF-8: the columns that its header calls x, y and z, or with
// no header the first three. A row of NaN, which is how a scanner writes a ray that met nothing, is passed over,
// and so is a spreadsheet's row of totals.
func ParsePoints(text []byte, visit func(geom.Vec3) error) error {
	text = withNewlines(text)
	head, body, err := findHeader(text, pointColumns)
	if head.places == nil || slices.Min(head.places) < 0 {
		head, body, err = inferHeader(text, err)
	} else if head.isRemark {
		// A remark may be prose that mentions x, y and z, or be split otherwise than the rows.
		if first, _, failure := inferHeader(body, errors.ErrUnsupported); failure == nil && len(first.names) == len(trimmed(head.names)) {
			head.separator = first.separator
		} else if failure == nil {
			head, body, err = inferHeader(text, nil)
		}
	}
	if err != nil {
		return err
	}
	head.isNumeric = true
	return head.readRows(body, pointColumns, func(row *Row) error {
		if isNaN(row.Text(0)) && isNaN(row.Text(1)) && isNaN(row.Text(2)) || strings.EqualFold(strings.TrimSpace(row.cells[0]), "total") {
			return nil
		}
		var p geom.Vec3
		if err := row.Numbers(0, &p.X, &p.Y, &p.Z); err != nil {
			return err
		}
		return visit(p)
	})
}

func isNaN(cell string) bool { return strings.EqualFold(strings.TrimPrefix(cell, "-"), "nan") }

func isNumber(cell string) bool {
	cell = strings.NewReplacer(",", ".", "\u2212", "-").Replace(strings.TrimSpace(cell))
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil || errors.Is(err, strconv.ErrRange) || isNaN(cell)
}

func isCount(cell string) bool {
	_, err := strconv.ParseUint(strings.TrimSpace(cell), 10, 64)
	return err == nil
}

// inferHeader makes a header from the first row that starts with three numbers, and returns the text from that row on.
// If there is none, it returns missing.
func inferHeader(text []byte, missing error) (header, []byte, error) {
	var title []byte
	titleLine := 0
	head := header{places: []int{0, 1, 2}, isInferred: true}
	for ; head.line < maxTitleLines && len(text) > 0; head.line++ {
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		if at := bytes.IndexByte(line, '#'); at >= 0 && !spreadsheetError.Match(line[at:]) {
			line = line[:at]
		}
		// A comma comes late, as it may be decimal. A tab is just a blank unless a cell needs it to be more.
		for _, head.separator = range ";|, \t" {
			head.names = trimmed(cellsOf(line, head.separator))
			if len(head.names) < 3 || slices.ContainsFunc(head.names[:3], func(cell string) bool { return !isNumber(cell) }) {
				continue
			}
			if head.separator == ' ' && bytes.Contains(line, []byte("\t")) && slices.ContainsFunc(head.names, func(cell string) bool { return !isNumber(cell) }) {
				continue
			}
			return head, text, head.checkTitle(title, titleLine)
		}
		words := strings.FieldsFunc(string(line), func(r rune) bool { return strings.ContainsRune(",;|\t \"", r) })
		switch {
		case len(words) == 1 && isCount(words[0]):
			head.hasCounts = true
		case len(words) > 0 && isNumber(words[0]) && (len(words) == 1 || isNumber(words[1])):
			return head, nil, notAPoint(line, head.line+1)
		case len(words) > 0:
			title, titleLine = line, head.line+1
		}
		text = rest
	}
	return head, nil, missing
}

func notAPoint(line []byte, number int) error {
	return fmt.Errorf("line %d: %.40q is not a point: it needs three numbers, x, y and z", number, line)
}

// checkTitle refuses to pass over a line above the first row that is a damaged row, or a header that leaves the columns in doubt.
func (h *header) checkTitle(title []byte, line int) error {
	cells := trimmed(cellsOf(title, h.separator))
	switch numbers := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !isNumber(cell) }); {
	case len(cells) != len(h.names):
	case len(numbers) >= len(cells)-1:
		return notAPoint(title, line)
	case len(cells) > 3:
		return fmt.Errorf("line %d: the header names %d columns, and not x, y and z: rename those that hold the position", line, len(cells))
	}
	return nil
}

// trimmed drops the blank cells that end a row.
func trimmed(cells []string) []string {
	for len(cells) > 0 && !isFilled(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}
