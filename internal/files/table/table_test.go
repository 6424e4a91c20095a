package table

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

var columns = []string{"name", "x", "y"}

func read(text string) (rows []string, err error) {
	err = Parse([]byte(text), columns, func(row *Row) error {
		var x, y float64
		err := row.Numbers(1, &x, &y)
		if err == nil && (math.IsNaN(x+y) || math.IsInf(x, 0) || math.IsInf(y, 0)) {
			panic("a number that is not finite got through")
		}
		rows = append(rows, fmt.Sprintf("%s %v %v", row.Text(0), x, y))
		return err
	})
	return rows, err
}

var spellings = map[string]string{
	"plain":                 "name,x,y\na,1.5,-2\n#b,3e-2,1234\n",
	"CRLF, no last newline": "name,x,y\r\na,1.5,-2\r\n#b,3e-2,1234",
	"CR":                    "name,x,y\ra,1.5,-2\r#b,3e-2,1234\r",
	"decimal commas":        "sep=;\nname;x;y\na;1,500;-2\n#b;0,03;1234\n",
	"quoted decimal commas": "name,x,y\na,\"1,500\",-2\n#b,\"0,03\",1234\n",
	"tabs and a row number": "\tname\tx\ty\n0\ta\t1.5\t-2\n\t#b\t.03\t+1234\n",
	"spaces":                "# name x y\na   1.5  -2 \n#b 3.0E-02 1234\n",
	"any case or order":     " Y , note, \"NAME\",X\n\u22122, \"two\nlines\", a , 1.5\n1234,,#b,0.03\n",
	"titles and blanks":     "A 6\" run, of x\n\n,,\nname,x,y,,\n,,\na,1.5,-2,,\n\n  \n# a remark, with, commas\n#note\n#b,0.03,1234\n,,\n",
	"files joined":          "name,x,y\na,1.5,-2\nname,x,y\n#b,0.03,1234\n",
}

func TestEverySpellingReadsAlike(t *testing.T) {
	for name, text := range spellings {
		if rows, err := read(text); err != nil || strings.Join(rows, "|") != "a 1.5 -2|#b 0.03 1234" {
			t.Errorf("%s: %q (%v)", name, rows, err)
		}
	}
}

var faults = map[string]string{
	"":                                        "there is no header",
	"a,1,2\n":                                 "must name the columns name,x,y",
	"title\nname,x,z\n":                       "line 2: the header has no column y",
	"name,x,y,X\n":                            "line 1: the header has two columns called x",
	"t\r\nname,x,y\r\n\r\na,1,2\r\na,1\r\n":   "line 5: the header has 3 cells and this row 2",
	"name,x,y\na,1,5,2\n":                     "line 2: the header has 3 cells and this row 4; if numbers have decimal commas",
	"name,x,y,note\na,1,5,2,5\n":              "line 2: the header has 4 cells and this row 5",
	"name,x,y\n\"a\nb\",1,2\na,,2\n":          "line 4: column x is empty",
	"name,x,y\na,1,nan\n":                     `line 2: column y is "nan", which is not a finite number`,
	"name,x,y\na,1e999,0\n":                   "not a finite number",
	"name,x,y\na,0x10p0,0\n":                  "not a finite number",
	"name,x,y\na,1,2\n\"a,1,2\n":              "line 3: extraneous or missing \"",
	"name;x;y\na;1.234,5;0\n":                 "without thousands separators",
	"name;x;y\na;0,5;0\na;1.234;0\n":          "line 3: column x is \"1.234\", but line 2 has a decimal comma",
	"name,x,y\na,0.5,0\na,\"1,234\",0\n":      "line 2 has a decimal point",
	"name,x,y\na,1,0\na,\"1,234\",0\na,1,0\n": "line 3: column x is \"1,234\", where the comma may be decimal or may mark thousands",
}

func TestABadRowIsNamedByItsLine(t *testing.T) {
	for text, want := range faults {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v, want one with %q", text, err, want)
		}
	}
}

// FuzzParse requires finite numbers or a placed error, whatever the line endings.
func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := read(text)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") && !strings.HasPrefix(err.Error(), "there is no header") {
			t.Errorf("the error has no place: %v", err)
		}
		if strings.Contains(text, "\r") {
			return
		}
		if again, errAgain := read(strings.ReplaceAll(text, "\n", "\r\n")); fmt.Sprint(again, errAgain) != fmt.Sprint(rows, err) {
			t.Errorf("with CRLF: %q (%v), want %q (%v)", again, errAgain, rows, err)
		}
	})
}
