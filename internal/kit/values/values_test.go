package values

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/service/api"
)

func TestRepliesKeepThePriorFormOfTheSameValue(t *testing.T) {
	const id = "11111111-1111-1111-1111-111111111111"
	text, null, web := types.StringValue, types.StringNull(), api.Named{ID: id, Name: "web"}
	none, ordered := types.SetValueMust(types.StringType, nil), types.ListValueMust(types.StringType, elements([]string{"b", "a"}))
	for name, each := range map[string]struct{ got, want attr.Value }{
		"an empty string":         {String(text(""), ""), text("")},
		"a cleared string":        {String(text("a"), ""), null},
		"another case":            {StringIgnoreCase(text("Web"), "web"), text("Web")},
		"another word":            {StringIgnoreCase(text("Web"), "db"), text("db")},
		"an ID":                   {NameOrID(text(id), web), text(id)},
		"an import":               {NameOrID(null, web), text("web")},
		"a renamed offering":      {NameOrID(text("old"), web), text("web")},
		"a renamed project":       {StableNameOrID(text("old"), web), text("old")},
		"an empty set":            {StringSet(none, nil), none},
		"a list in another order": {StringList(ordered, []string{"a", "b"}), ordered},
	} {
		if !each.got.Equal(each.want) {
			t.Errorf("%s: got %v, want %v", name, each.got, each.want)
		}
	}
}

func TestHasChange(t *testing.T) {
	nullEntry := types.MapValueMust(types.StringType, map[string]attr.Value{"a": types.StringNull()})
	for _, each := range []struct {
		prior, planned attr.Value
		want           bool
	}{
		{types.StringNull(), types.StringValue(""), false},
		{types.StringValue("a"), types.StringNull(), true},
		{types.StringNull(), types.StringUnknown(), true},
		{types.SetNull(types.StringType), types.SetValueMust(types.StringType, nil), false},
		{StringMap(nil), nullEntry, false},
		{StringMap(map[string]string{"a": "1"}), nullEntry, true},
	} {
		if HasChange(each.prior, each.planned) != each.want {
			t.Errorf("from %v to %v: changed = %t", each.prior, each.planned, !each.want)
		}
	}
}
