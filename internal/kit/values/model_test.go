package values_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
)

func TestUneditedSeesEveryEdit(t *testing.T) {
	type part struct{ Name types.String }
	type flat struct{ part }
	type nested struct{ Part *part }
	plain := flat{part{types.StringValue("a")}}
	before := plain
	if !values.Unedited(&plain, &before) {
		t.Error("a copy counts as edited")
	}
	if plain.Name = types.StringValue("b"); values.Unedited(&plain, &before) {
		t.Error("an edit of an embedded field was missed")
	}
	deep := nested{&part{types.StringValue("a")}}
	sharing := deep
	if deep.Part.Name = types.StringValue("b"); values.Unedited(&deep, &sharing) {
		t.Error("an edit behind a pointer was missed")
	}
}
