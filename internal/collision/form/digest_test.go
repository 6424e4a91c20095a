package form_test

import (
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/collision/form"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
)

func TestDigestsFollowContent(t *testing.T) {
	names := map[form.Digest]string{}
	for _, s := range ft.All {
		decoded, _, err := form.DecodeForms(ft.Must(form.AppendForms(nil, []*form.Form{s.Form})), findCustom)
		if err != nil || decoded[0].Digest() != s.Digest() {
			t.Errorf("a %s changes its name when it is stored (%v)", s.Name, err)
		}
		heavier := s.Mass
		heavier.Mass++
		for _, f := range []*form.Form{s.Form, s.WithMass(heavier)} {
			if other, taken := names[f.Digest()]; taken {
				t.Errorf("a %s has the name of a %s", s.Name, other)
			}
			names[f.Digest()] = s.Name
		}
	}
}

func TestALibraryStandsInForWhatItHolds(t *testing.T) {
	nested := ft.All[2].Form
	var library form.Library
	library.Add(nested)
	mesh := nested.Parts.Children[1].Form
	edited := ft.Must(nested.Edited([]int32{0}, nil))
	data := ft.Must(library.AppendForms(nil, []*form.Form{nested, edited, nested}))
	if whole := ft.Must(form.AppendForms(nil, []*form.Form{edited})); len(data) > len(whole)/2 {
		t.Errorf("by name the forms take %d bytes, and one alone by value %d", len(data), len(whole))
	}
	decoded, _, err := library.DecodeForms(data, nil)
	if err != nil || decoded[0] != nested || decoded[2] != nested || decoded[1].Parts.Children[0].Form != mesh {
		t.Errorf("the library's own forms do not come back (%v)", err)
	}
	if _, _, err := form.DecodeForms(data, nil); err == nil || !strings.Contains(err.Error(), nested.Digest().String()) {
		t.Errorf("without the library the error is %v", err)
	}
}
