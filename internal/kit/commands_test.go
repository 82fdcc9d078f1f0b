package kit_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
)

func TestAChangeNeedsOnlyTheCommandsThatItSends(t *testing.T) {
	tags := tftypes.Map{ElementType: tftypes.String}
	kind := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"key": tftypes.String, "tags_all": tags}}
	text := func(s string) tftypes.Value { return tftypes.NewValue(tftypes.String, s) }
	object := func(key tftypes.Value, tag string) tftypes.Value {
		entries := map[string]tftypes.Value{}
		if tag != "" {
			entries["role"] = text(tag)
		}
		return tftypes.NewValue(kind, map[string]tftypes.Value{"key": key, "tags_all": tftypes.NewValue(tags, entries)})
	}
	none, null, unknown := tftypes.NewValue(kind, nil), tftypes.NewValue(tftypes.String, nil), tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	commands := kit.Commands{
		Create: []string{"create"}, Delete: []string{"delete"}, Edit: map[string][]string{"update": {"key"}},
		With: map[string][]string{"register": {"key"}}, Without: map[string][]string{"generate": {"key"}},
	}
	for name, c := range map[string]struct {
		prior, planned tftypes.Value
		replacing      bool
		want           []string
	}{
		"a bare create":           {none, object(text(""), ""), false, []string{"create", "generate"}},
		"a full create":           {none, object(text("a"), "web"), false, []string{"create", "register", "createTags"}},
		"a create with unknowns":  {none, object(unknown, ""), false, []string{"create"}},
		"an edit":                 {object(text("a"), "web"), object(text("b"), "web"), false, []string{"update"}},
		"an edit to an unknown":   {object(text("a"), ""), object(unknown, ""), false, nil},
		"null to empty":           {object(null, ""), object(text(""), ""), false, nil},
		"a new tag":               {object(null, ""), object(null, "web"), false, []string{"createTags"}},
		"another value for a tag": {object(null, "web"), object(null, "db"), false, []string{"deleteTags", "createTags"}},
		"a replacement":           {object(text("a"), "web"), object(text("b"), "web"), true, []string{"delete", "create", "register", "createTags"}},
		"a destroy":               {object(text("a"), "web"), none, false, []string{"delete"}},
	} {
		var got []string
		for _, need := range commands.Needs(c.prior, c.planned, c.replacing) {
			got = append(got, need.Command)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
