package infrastructure

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
)

// evictionNote ends the description of a type that system VMs use.
const evictionNote = "\n\nSystem VMs that use it block its deletion. If the zone has no instances, the provider disables the zone and destroys its" +
	" system VMs first. After a replacement it enables the zone again, and CloudStack starts new ones."

// evicting runs a deletion that the zone's system VMs may stand in the way of.
func evicting(ctx context.Context, o *kit.Operation, typeName string, zoneID types.String, remove func(context.Context, string) error, id types.String) error {
	disabled, err := o.Client.Infrastructure.Evict(ctx, zoneID.ValueString(), func() error { return remove(ctx, id.ValueString()) })
	if disabled {
		o.Diagnostics.AddWarning("Zone "+zoneID.ValueString()+" was disabled, and its system VMs destroyed",
			"They used this cloudstack_"+typeName+", and the zone has no instances. If this apply adds one in its place, that enables"+
				" the zone again. If not, and the zone stays, the next apply of its cloudstack_zone does.")
	}
	return err
}

// thenEnableIfDue follows the creation of something that a zone may have waited for, or been disabled for, whatever comes of it.
// It only warns, since an error would taint what was made.
func thenEnableIfDue[T any](ctx context.Context, o *kit.Operation, zoneID string, creation *api.Creation[T], err error) (*api.Creation[T], error) {
	enable := func(ctx context.Context) {
		if err := o.Client.Infrastructure.EnableZoneIfDue(ctx, zoneID); err != nil {
			o.Diagnostics.AddWarning("Zone "+zoneID+" is not enabled yet", "The next apply tries again: "+err.Error())
		}
	}
	if err != nil {
		enable(ctx)
		return nil, err
	}
	return api.Then(creation, func(ctx context.Context, made *T, err error) (*T, error) {
		enable(ctx)
		return made, err
	}), nil
}
