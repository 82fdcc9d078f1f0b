package offering

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

// A reply has the name of a storage policy, and not its ID.
var storagePolicyArguments = args.Table{"storage_policy_id": {Edit: args.Replaces, Unreported: true}}

func storagePolicyAttribute() schema.Attribute {
	return attrs.Optional("The ID that CloudStack has given an imported vSphere storage policy, which picks the datastores on VMware.", validate.ID)
}

// checkStoragePolicy refuses a policy that is known not to exist, which would fail once a replaced offering is gone.
func checkStoragePolicy[M any](ctx context.Context, p *planning.Planner[M], id types.String) {
	if p.Creating && values.IsSet(id) && p.Client.Offerings.LacksStoragePolicy(ctx, id.ValueString()) {
		p.AddError(errs.OnAttribute("storage_policy_id", fmt.Errorf("no vSphere storage policy has the ID %s:"+
			" use the `id` that listVsphereStoragePolicies gives, and not its `policyid`", id)))
	}
}
