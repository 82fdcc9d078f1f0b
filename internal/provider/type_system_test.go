package provider

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
)

func TestTheLegacyTypeSystemServesOnlyStateThatNeedsIt(t *testing.T) {
	state := private.Scratch{}
	sdkv2.Strict.Set(t.Context(), state, true, &diag.Diagnostics{})
	marked, err := json.Marshal(state)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range []struct {
		what, resource string
		private        []byte
		want           bool
	}{
		{"a type of 0.6.0, which may be sent back to that code", "cloudstack_disk", marked, true},
		{"released state of a newer type", "cloudstack_bucket", nil, true},
		{"a newer type made by this release", "cloudstack_bucket", marked, false},
	} {
		if mayHoldNullForEmpty(each.resource, each.private) != each.want {
			t.Errorf("%s: got %t", each.what, !each.want)
		}
	}
}
