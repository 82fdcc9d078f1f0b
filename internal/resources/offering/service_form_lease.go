package offering

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// lease is what an offering gives the instances that name no lease of their own.
type lease struct {
	LeaseDays   types.Int64  `tfsdk:"lease_duration"`
	LeaseAction types.String `tfsdk:"lease_expiry_action"`
}

const leaseRelease, maxLeaseDays = "4.21", 36500

var leaseArguments = args.Table{
	"lease_duration":      {Edit: args.Replaces, Default: types.Int64Value(0), Since: leaseRelease},
	"lease_expiry_action": {Edit: args.Replaces, Default: types.StringValue(""), Since: leaseRelease},
}

func leaseAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"lease_duration": attrs.OptionalComputedInt64("The days after which a new instance expires, or 0 for never."+
			" An instance's own lease takes its place. It needs `lease_expiry_action` and the setting `instance.lease.enabled`.",
			int64validator.Between(0, maxLeaseDays)),
		"lease_expiry_action": attrs.OptionalWord("What happens to an instance that expires: `STOP` or `DESTROY`.", "STOP", "DESTROY"),
	}
}

// leaseFromAPI keeps a lease that the reply lacks. No call can change one, and the server hides it while leases are turned off.
func (l *lease) leaseFromAPI(o *cloudstack.ServiceOffering) {
	if o.Leaseduration > 0 || l.LeaseDays.ValueInt64() == 0 {
		l.LeaseDays, l.LeaseAction = types.Int64Value(int64(o.Leaseduration)), values.StringIgnoreCase(l.LeaseAction, o.Leaseexpiryaction)
	}
}

func (l *lease) setLease(p *cloudstack.CreateServiceOfferingParams) {
	values.SetInt(values.NonZero(l.LeaseDays), p.SetLeaseduration)
	values.SetNonEmpty(strings.ToUpper(l.LeaseAction.ValueString()), p.SetLeaseexpiryaction)
}

// checkLease is for a new offering, whose lease the server silently drops while leases are turned off.
func (l *lease) checkLease(ctx context.Context, o *kit.Operation) error {
	leased := l.LeaseDays.ValueInt64() > 0
	if !l.LeaseDays.IsUnknown() && !l.LeaseAction.IsUnknown() && leased != values.IsSet(l.LeaseAction) {
		return errs.OnAttribute("lease_duration", errors.New("set both `lease_duration` and `lease_expiry_action`, or neither"))
	}
	if !leased {
		return nil
	}
	if server, err := o.Client.Capabilities(ctx); err == nil && server.Known() && server.AtLeast(leaseRelease) && !server.Instanceleaseenabled {
		return errs.OnAttribute("lease_duration", errors.New("the server would ignore the lease: turn on its setting instance.lease.enabled first"))
	}
	return nil
}
