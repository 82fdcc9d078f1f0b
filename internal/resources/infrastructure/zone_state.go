package infrastructure

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// evictionNote ends the description of a type that system VMs use.
const evictionNote = " If system VMs use it and the zone has no instances, destroying it disables the zone and destroys them."

// evicting runs a deletion that the zone's system VMs may stand in the way of.
func evicting(ctx context.Context, r *kit.Resource, diags *diag.Diagnostics, zoneID types.String, remove func(context.Context, string) error, id types.String) error {
	disabled, err := r.Client.Infrastructure.Evict(ctx, zoneID.ValueString(), func() error { return remove(ctx, id.ValueString()) })
	if disabled {
		diags.AddWarning("Zone "+zoneID.ValueString()+" was disabled, and its system VMs destroyed",
			"They used this cloudstack_"+r.Name+", and the zone has no instances. If the zone stays, enable it again, and the server starts new ones.")
	}
	return err
}

// enableIfDue follows the creation of something that a zone may have waited for. An error would taint that.
func enableIfDue(ctx context.Context, client *service.Client, diags *diag.Diagnostics, zoneID string) {
	if err := client.Infrastructure.EnableZoneIfDue(ctx, zoneID); err != nil {
		diags.AddWarning("Zone "+zoneID+" is not enabled yet", "The next apply tries again: "+err.Error())
	}
}
