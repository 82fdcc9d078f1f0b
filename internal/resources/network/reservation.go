package network

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type reservationModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.ZoneModel
	Address    types.String `tfsdk:"ip_address"`
	InUse      types.Bool   `tfsdk:"in_use"`
	ReservedAt types.String `tfsdk:"reserved_at"`
}

var addressReservation = &lifecycle.Definition[reservationModel, cloudstack.PublicIpAddress]{
	Name: "ipaddress_reservation",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "Keeps a public IPv4 address for an account or a project before any network has it, such as to publish it in DNS." +
				" It counts against the owner's limit of public addresses. To use it, give its `ip_address` to a `cloudstack_ipaddress`," +
				" or to a network or VPC as the source NAT address. When they release it, CloudStack ends the reservation too," +
				" and the next apply makes a new one. Set `ip_address` to get the same address again, if it is still free." +
				" Destroying a reservation never takes the address from a network.",
			Attributes: map[string]schema.Attribute{
				"ip_address": attrs.OptionalComputed("The address, which must be free. When omitted, the last free one is taken.", validate.IPv4),
				"in_use":     attrs.ComputedBool("Whether a network or VPC had the address when it was last read."),
				"reserved_at": attrs.Computed("When the owner got the address. CloudStack reuses an address's ID for its next holder," +
					" so the provider compares this time and the holder to notice that it has changed hands."),
			},
		}
	},
	Arguments: args.Table{"ip_address": {Edit: args.Replaces, Omitted: args.ServerChooses}},
	Commands:  kit.Commands{Create: []string{"reserveIpAddress", "listPublicIpAddresses"}, Delete: []string{"releaseIpAddress"}},
	Owner:     addressHolder,
	Zone:      addressZone,
	Create: func(ctx context.Context, o *kit.Operation, m *reservationModel) (*api.Creation[cloudstack.PublicIpAddress], error) {
		return o.Client.Networks.ReserveAddress(ctx, o.Owner, o.ZoneID, m.Address.ValueString())
	},
	Find: findReservation,
	FromAPI: func(m *reservationModel, a *cloudstack.PublicIpAddress) {
		m.ID, m.Address = types.StringValue(a.Id), types.StringValue(a.Ipaddress)
		m.InUse, m.ReservedAt = types.BoolValue(a.State != network.Reserved), values.String(m.ReservedAt, network.AllocatedAt(a))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *reservationModel) error {
		a, err := findReservation(ctx, o, m)
		if err != nil {
			return err
		}
		if a.State == network.Reserved {
			return o.Client.Networks.ReleaseReservation(ctx, a)
		}
		o.Diagnostics.AddWarning("Address "+a.Ipaddress+" stays in use", fmt.Sprintf("%s belongs to %s."+
			" The reservation is no longer in state, and the address becomes free when it is released there.", a.Ipaddress, homeOf(a)))
		return nil
	},
	Plan: planReservation,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.PublicIpAddress, error) {
		return o.Client.Networks.SearchReservations(ctx, s)
	},
	Label: addressLabel,
}

// findReservation reads the address, unless it has changed hands. It follows one that its owner has released and at once put
// to use again, as the replacement of a cloudstack_ipaddress does, since no new reservation could be made of that.
func findReservation(ctx context.Context, o *kit.Operation, m *reservationModel) (*cloudstack.PublicIpAddress, error) {
	a, err := o.Client.Networks.HeldAddress(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return nil, err
	}
	const kind = "reserved IP address"
	// A create that was cut short has recorded no time.
	follows := a.State != network.Reserved || !values.IsSet(m.ReservedAt)
	if o.Importing || m.ReservedAt.ValueString() == network.AllocatedAt(a) || follows && m.owns(ctx, o, a) {
		return withSameHolder(ctx, o, kind, a)
	}
	return nil, &api.NotFoundError{Kind: kind, ID: a.Id}
}

func (m *reservationModel) owns(ctx context.Context, o *kit.Operation, a *cloudstack.PublicIpAddress) bool {
	switch {
	case values.IsSet(m.Project):
		return api.Named{ID: a.Projectid, Name: a.Project}.Is(m.Project.ValueString())
	case values.IsSet(m.Account):
		return strings.EqualFold(m.Account.ValueString(), a.Account) && m.DomainID.ValueString() == a.Domainid
	}
	return o.Client.ActingFor(ctx, api.Owner{ProjectID: a.Projectid, Account: a.Account, DomainID: a.Domainid}) == api.Owner{}
}

// planReservation refuses a replacement whose address will not be free once the old reservation has ended.
func planReservation(ctx context.Context, p *planning.Planner[reservationModel]) {
	wanted := p.Config.Address
	if !p.Replacing() || !values.IsSet(wanted) || p.Diagnostics.HasError() {
		return
	}
	owner, zoneID, known := plannedPlace(ctx, p.Operation, &p.Plan.OwnerModel, p.Plan.Zone)
	old, err := planning.Current[cloudstack.PublicIpAddress](p)()
	if !known || err != nil || old.Ipaddress == wanted.ValueString() && old.Zoneid == zoneID && old.State == network.Reserved {
		return
	}
	_, err = p.Client.Networks.FreeAddress(ctx, owner, zoneID, wanted.ValueString())
	p.AddError(errs.OnAttribute("ip_address", err))
}

// plannedPlace returns whom and where a replacement is for, unless this plan has yet to make one of them.
func plannedPlace(ctx context.Context, o *kit.Operation, m *traits.OwnerModel, zone types.String) (owner api.Owner, zoneID string, known bool) {
	if m.Project.IsUnknown() || m.Account.IsUnknown() || m.DomainID.IsUnknown() || !values.IsSet(zone) {
		return owner, "", false
	}
	owner, err := m.OwnerArguments().Resolve(ctx, o.Provider, false)
	if err == nil && owner.Account != "" && administers(ctx, o) {
		if account, _ := o.Client.Identity.AccountNamed(ctx, owner.DomainID, owner.Account); account == nil {
			return owner, "", false
		}
	}
	zoneID, zoneErr := o.Client.Infrastructure.ZoneID(ctx, zone.ValueString())
	return owner, zoneID, err == nil && zoneErr == nil
}
