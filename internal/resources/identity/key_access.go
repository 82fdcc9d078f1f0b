package identity

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/identity"
)

// keyAccess says whether an account's or a user's API keys work.
type keyAccess struct {
	KeyAccess types.String `tfsdk:"api_key_access"`
}

var keyAccessFacts = args.Facts{Edit: args.InPlace, Default: types.StringValue(identity.Inherit), Since: "4.20.1"}

// keyAccessAttribute takes whose keys are meant, and what they follow by default.
func keyAccessAttribute(whose, inherited string) schema.Attribute {
	return attrs.OptionalWord("Whether "+whose+" API keys work: `enabled`, `disabled`, or `inherit` to follow "+inherited+"."+
		" Only a root administrator can set or see it.", identity.Enabled, identity.Disabled, identity.Inherit)
}

// readKeyAccess keeps what state has if the caller is not told.
func (k *keyAccess) readKeyAccess(reported string) {
	if reported != "" || k.KeyAccess.IsUnknown() {
		k.KeyAccess = values.StringIgnoreCase(k.KeyAccess, strings.ToLower(reported))
	}
}

// editTo returns the planned access, or nothing if it stays.
func (k *keyAccess) editTo(plan keyAccess) string {
	if wanted := strings.ToLower(plan.KeyAccess.ValueString()); !strings.EqualFold(wanted, cmp.Or(k.KeyAccess.ValueString(), identity.Inherit)) {
		return wanted
	}
	return ""
}

// planKeyAccess refuses an edit that the server would ignore, or that may lock the caller out. id is null for a new object.
func (k *keyAccess) planKeyAccess(ctx context.Context, o *kit.Operation, id types.String, plan keyAccess, command string) {
	var err error
	switch wanted := k.editTo(plan); {
	case wanted == "":
		return
	case o.Client.BelowRootAdmin(ctx):
		err = errors.New("the server ignores this argument unless a root administrator sends it")
	case wanted != identity.Enabled && values.IsSet(id):
		err = o.Client.Identity.CheckNotCaller(ctx, id.ValueString())
	}
	if !errs.Add(o.Diagnostics, "Cannot change the access by API keys", errs.OnAttribute("api_key_access", err)) {
		o.RequireCommand(ctx, o.Diagnostics, path.Root("api_key_access"), command)
	}
}
