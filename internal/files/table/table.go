// Package table reads CSV files as spreadsheets and scripts save them.
//
// The header is the first line that names every wanted column, in any order and
// case, and it shows what separates the cells: commas, semicolons, tabs, bars or
// spaces. Lines above it, other columns, blank rows and lines that start with #
// are passed over. A table of points needs no header. Numbers have a decimal point or a decimal comma, the same
// throughout the file. Every error names the file and, if it has one, the line.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/foreign"
)

// The header must be within this many lines of the top.
const maxTitleLines = 100

// Row is the row in hand. Its cells are numbered as the columns were asked for.
type Row struct {
	columns []string
	header
	cells []string
	line  int

	// pointLine and commaLine are the first lines with each decimal mark, or 0.
	pointLine, commaLine int
	// doubtful is the first cell whose comma may group thousands. It stands unless
	// some other cell shows that commas are decimal.
	doubtful        error
	commasAreProven bool
}

// ReadFile calls visit for each row of a file that has the named columns. An
// error from visit is returned with the file and the line in front.
func ReadFile(path string, columns []string, visit func(*Row) error) error {
	data, err := textfile.ReadRaw(path)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		err = foreign.Explain(err, path, data)
	} else {
		err = Parse(text, columns, visit)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Parse is ReadFile for text in UTF-8.
func Parse(text []byte, columns []string, visit func(*Row) error) error {
	head, body, err := findHeader(withNewlines(text), columns)
	if err != nil {
		return err
	}
	return head.readRows(body, columns, visit)
}

func withNewlines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func (h header) readRows(body []byte, columns []string, visit func(*Row) error) (err error) {
	if h.isNumeric && bytes.IndexByte(body, '#') >= 0 {
		body = remark.ReplaceAllFunc(body, func(text []byte) []byte {
			isCell := text[0] != '#' && h.separator != ' ' && bytes.ContainsRune(text[1:], h.separator) && !bytes.HasPrefix(text[1:], []byte("# "))
			if isCell || spreadsheetError.Match(text) {
				return text
			}
			return nil
		})
	}
	row, reader := &Row{columns: columns, header: h}, newReader(body, h.separator)
	for {
		if row.cells, err = reader.Read(); errors.Is(err, io.EOF) {
			break
		} else if failure, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", h.line+failure.StartLine, failure.Err)
		}
		line, _ := reader.FieldPos(0)
		if h.separator == '\t' && len(row.cells) == 1 {
			row.cells = strings.Fields(row.cells[0]) // An editor has turned the tabs into spaces.
		}
		if row.line = h.line + line; row.isIdle() {
			continue
		}
		if err = row.checkWidth(); err == nil {
			err = visit(row)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", row.line, err)
		}
	}
	if !row.commasAreProven {
		return row.doubtful
	}
	return nil
}

// In a table of numbers, # starts a remark even after a row, but for a cell such as #DIV/0! or #N/A.
var (
	remark           = regexp.MustCompile(`(?m)^#.*|[ \t]#.*`)
	spreadsheetError = regexp.MustCompile(`^[ \t]?#([A-Z][A-Z/0]+[!?]|N/A)`)
)

func cellsOf(line []byte, separator rune) []string {
	cells, _ := newReader(line, separator).Read()
	return cells
}

func newReader(text []byte, separator rune) *csv.Reader {
	if separator == ' ' && bytes.IndexByte(text, '\t') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

type header struct {
	line      int
	separator rune
	names     []string
	places    []int // of the wanted columns
	isRemark  bool
	// isNumeric says that no wanted cell is text. isInferred says that the names are just the cells of the first row.
	isNumeric, isInferred bool
	// hasCounts says that each run of rows follows a line with its length, as in a PTS file.
	hasCounts bool
}

// remarkLead is what scripts put before a header, as in "# x y z", "//X,Y,Z" and "# columns: x y z".
var remarkLead = regexp.MustCompile(`^ *[#/%]+([\w ]+:)?`)

// findHeader returns the header and the text below it.
func findHeader(text []byte, columns []string) (header, []byte, error) {
	var nearest header
	lacking := columns
	for number := 1; number <= maxTitleLines && len(text) > 0; number++ {
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		lead := remarkLead.Find(line)
		for _, separator := range ",;\t| " {
			names := cellsOf(bytes.TrimLeft(line[len(lead):], " "), separator)
			head := header{line: number, separator: separator, names: names, isRemark: lead != nil}
			var missing []string
			for _, column := range columns {
				place := slices.IndexFunc(names, named(column))
				if head.places = append(head.places, place); place < 0 {
					missing = append(missing, column)
				}
			}
			if missing == nil {
				return head, text, head.checkRepeats(columns)
			}
			if len(missing) < len(lacking) {
				nearest, lacking = head, missing
			}
		}
	}
	if 2*len(lacking) <= len(columns) {
		return nearest, nil, fmt.Errorf("line %d: the header has no column %s", nearest.line, strings.Join(lacking, ", "))
	}
	return nearest, nil, fmt.Errorf("there is no header: the first row must name the columns %s", strings.Join(columns, ","))
}

func named(column string) func(string) bool {
	return func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), column) }
}

func (h *header) checkRepeats(columns []string) error {
	for i, column := range columns {
		if slices.ContainsFunc(h.names[h.places[i]+1:], named(column)) {
			return fmt.Errorf("line %d: the header has two columns called %s", h.line, column)
		}
	}
	return nil
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

// isIdle reports a blank row, a comment, or the header again, as in files joined end to end.
func (r *Row) isIdle() bool {
	if !slices.ContainsFunc(r.cells, isFilled) {
		return true
	}
	if r.hasCounts && isCount(r.cells[0]) && len(trimmed(r.cells)) == 1 {
		return true
	}
	// A row that is whole may have a name that starts with #, unless a space follows.
	first := strings.TrimSpace(r.cells[0]) + " "
	if first[0] == '#' && (first[1] == ' ' || len(r.cells) <= slices.Max(r.places) || !slices.ContainsFunc(r.cells[1:], isFilled)) {
		return true
	}
	for i, place := range r.places {
		if place >= len(r.cells) || !named(r.columns[i])(r.cells[place]) {
			return false
		}
	}
	return true
}

func (r *Row) checkWidth() error {
	if width := len(trimmed(r.cells)); r.isInferred && width != len(r.names) {
		return fmt.Errorf("this row has %d cells, and the first has %d", width, len(r.names))
	}
	if len(r.cells) > slices.Max(r.places) && !slices.ContainsFunc(r.cells[min(len(r.names), len(r.cells)):], isFilled) {
		return nil
	}
	hint := ""
	if r.separator == ',' && len(r.cells) > len(r.names) {
		hint = "; if numbers have decimal commas, separate the cells with semicolons"
	}
	return fmt.Errorf("the header has %d cells and this row %d%s", len(r.names), len(r.cells), hint)
}

// Text returns a cell without the spaces round it.
func (r *Row) Text(column int) string { return strings.TrimSpace(r.cells[r.places[column]]) }

// Numbers reads consecutive columns, from first on, as finite numbers.
func (r *Row) Numbers(first int, numbers ...*float64) (err error) {
	for i, number := range numbers {
		if *number, err = r.number(first + i); err != nil {
			return err
		}
	}
	return nil
}

var mayBeGrouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

func (r *Row) number(column int) (float64, error) {
	cell, name := r.Text(column), r.columns[column]
	plain := strings.Replace(cell, "\u2212", "-", 2) // the minus sign of print
	hasPoint, hasComma := strings.Contains(plain, "."), strings.Contains(plain, ",")
	number, err := strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
	switch {
	case cell == "":
		return 0, fmt.Errorf("column %s is empty", name)
	case err != nil && (hasPoint && hasComma || strings.Count(plain, ",") > 1):
		return 0, fmt.Errorf("column %s is %.40q: write numbers without thousands separators", name, cell)
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0) || strings.ContainsAny(plain, "_xX"):
		return 0, fmt.Errorf("column %s is %.40q, which is not a finite number", name, cell)
	case hasPoint && r.commaLine > 0:
		return 0, fmt.Errorf("column %s is %.40q, but line %d has a decimal comma: use one decimal mark, and no thousands separators", name, cell, r.commaLine)
	case hasComma && r.pointLine > 0:
		return 0, fmt.Errorf("column %s is %.40q, but line %d has a decimal point: use one decimal mark, and no thousands separators", name, cell, r.pointLine)
	case hasPoint && r.pointLine == 0:
		r.pointLine = r.line
	case hasComma && !r.commasAreProven:
		r.commasAreProven = r.separator == ';' || !mayBeGrouped.MatchString(plain)
		if r.commaLine == 0 {
			r.commaLine = r.line
			r.doubtful = fmt.Errorf("line %d: column %s is %.40q, where the comma may be decimal or may mark thousands: use a decimal point, and no thousands separators", r.line, name, cell)
		}
	}
	return number, nil
}
