package infrastructure

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type guestVLANModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	NetworkID types.String `tfsdk:"physical_network_id"`
	Range     types.String `tfsdk:"vlan_range"`
}

var guestVLANDedication = &lifecycle.Definition[guestVLANModel, infrastructure.GuestVLANs]{
	Name:      "guest_vlan_dedication",
	Schema:    guestVLANSchema,
	Arguments: args.All(replaces, "physical_network_id", "vlan_range"),
	Commands: kit.Commands{
		Create: []string{"dedicateGuestVlanRange", "listDedicatedGuestVlanRanges"}, Delete: []string{"releaseDedicatedGuestVlanRange"},
	},
	Owner: func(v *infrastructure.GuestVLANs) traits.Holder {
		return traits.Holder{ProjectID: v.ProjectID, Project: v.Project, Account: v.Account, DomainID: v.DomainID}
	},
	Plan:   planGuestVLANs,
	Create: createGuestVLANs,
	Find: func(ctx context.Context, o *kit.Operation, m *guestVLANModel) (*infrastructure.GuestVLANs, error) {
		return o.Client.Infrastructure.GuestVLANs(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *guestVLANModel, v *infrastructure.GuestVLANs) {
		m.ID, m.NetworkID = types.StringValue(v.ID), values.Stable(m.NetworkID, v.NetworkID)
		if !sameVLANs(m.Range.ValueString(), v.Range) {
			m.Range = types.StringValue(v.Range)
		}
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *guestVLANModel) error {
		return o.Client.Infrastructure.ReleaseGuestVLANs(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.GuestVLANs, error) {
		return o.Client.Infrastructure.SearchGuestVLANs(ctx, s)
	},
	Narrows: listing.WithinZone,
	Label:   func(v *infrastructure.GuestVLANs) string { return v.Range },
}

func guestVLANSchema() schema.Schema {
	oneRange := validate.String("must be a range of VLANs", func(text string) error {
		_, err := parseVLANSpan(text)
		return err
	})
	return schema.Schema{
		MarkdownDescription: "Reserves some of a physical network's guest VLANs for the networks of one account or project." +
			" Networks keep their VLANs when the dedication ends.\n\n" +
			"A range that touches another of the same owner is refused, since the server would merge the two. Widen the other one instead.",
		Attributes: map[string]schema.Attribute{
			"physical_network_id": attrs.RequiredID("The ID of the physical network, which must isolate by VLAN or VXLAN."),
			"vlan_range": attrs.WithPlanModifiers(attrs.Required("The VLANs, such as `100-119`. They must lie within one range of the physical network.", oneRange),
				modify.UseStateIfEquivalent("The way it is written does not matter.", sameVLANs)),
		},
	}
}

// planGuestVLANs keeps a replacement from releasing VLANs for a range that the server is going to refuse.
func planGuestVLANs(ctx context.Context, p *planning.Planner[guestVLANModel]) {
	wanted, err := parseVLANSpan(p.Plan.Range.ValueString())
	if err != nil || !p.Replacing() || !values.IsSet(p.Plan.NetworkID) {
		return
	}
	network, err := p.Client.Infrastructure.PhysicalNetwork(ctx, p.Plan.NetworkID.ValueString())
	if err != nil {
		return
	}
	if offered, _ := parseVLANs(network.Vlan); !slices.ContainsFunc(offered, wanted.within) {
		p.AddError(errs.OnAttribute("vlan_range", fmt.Errorf("the physical network has only the VLANs %q. %s", network.Vlan, applyThatFirst)))
	}
	others, _ := p.Client.Infrastructure.GuestVLANsOn(ctx, network.Id)
	own, _ := planning.Current[infrastructure.GuestVLANs](p)()
	keepsOwner := own != nil && p.Prior.OwnerModel == p.Plan.OwnerModel
	for _, other := range others {
		held, _ := parseVLANSpan(other.Range)
		if other.ID != p.Prior.ID.ValueString() && (wanted.overlaps(held) || keepsOwner && other.Owner() == own.Owner() && wanted.touches(held)) {
			p.AddError(errs.OnAttribute("vlan_range", fmt.Errorf("the dedicated range %s is in its way. %s", other.Range, applyThatFirst)))
		}
	}
}

func createGuestVLANs(ctx context.Context, o *kit.Operation, m *guestVLANModel) (*api.Creation[infrastructure.GuestVLANs], error) {
	wanted, err := parseVLANSpan(m.Range.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("vlan_range", err)
	}
	apart := func(own *infrastructure.GuestVLANs) error {
		if held, _ := parseVLANSpan(own.Range); wanted.touches(held) {
			return errs.OnAttribute("vlan_range", fmt.Errorf("the server would merge it into the same owner's range %s (%s); widen that one instead", own.Range, own.ID))
		}
		return nil
	}
	return o.Client.Infrastructure.DedicateGuestVLANs(ctx, m.NetworkID.ValueString(), vlanSet{wanted}.String(), o.Owner, apart)
}
