package network

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type secondaryModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	NICID      types.String `tfsdk:"nic_id"`
	Address    types.String `tfsdk:"ip_address"`
	Project    types.String `tfsdk:"project"`
}

var isAddress = validate.Address("must be an IP address", func(value string) error {
	if _, err := netip.ParseAddr(value); err != nil {
		return fmt.Errorf("%q is not an IP address", value)
	}
	return nil
})

var secondaryAddress = &lifecycle.Definition[secondaryModel, network.SecondaryAddress]{
	Name: "secondary_ipaddress",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A further address of an instance's NIC. The cloud reserves it; the guest must configure it itself.",
			Attributes: map[string]schema.Attribute{
				"virtual_machine_id": attrs.RequiredID("The ID of the instance."),
				"nic_id":             attrs.OptionalComputed("The ID of one of the instance's NICs. Defaults to its default NIC.", validate.ID),
				"ip_address":         attrs.WithPlanModifiers(attrs.OptionalComputed("The address."+picksFree, isAddress), keepSameAddress),
				"project":            attrs.Computed("The instance's project."),
			},
		}
	},
	Arguments: args.Table{
		"virtual_machine_id": {Edit: args.Replaces},
		"nic_id":             {Edit: args.Replaces, Omitted: args.Planned},
		"ip_address":         {Edit: args.Replaces, Omitted: args.ServerChooses},
	},
	Commands: kit.Commands{Create: []string{"addIpToNic", "listVirtualMachines"}, Delete: []string{"removeIpFromNic"}},
	Create:   addSecondaryAddress,
	Find: func(ctx context.Context, o *kit.Operation, m *secondaryModel) (*network.SecondaryAddress, error) {
		return o.Client.Networks.SecondaryAddress(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *secondaryModel, s *network.SecondaryAddress) {
		vm := s.NIC.Instance
		m.ID, m.InstanceID, m.NICID = types.StringValue(s.ID), types.StringValue(vm.Id), types.StringValue(s.NIC.Id)
		m.Address = sameAs(m.Address, s.Address, values.SameAddress)
		m.Project = values.NameOrID(m.Project, api.Named{ID: vm.Projectid, Name: vm.Project})
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *secondaryModel) error {
		return o.Client.Networks.RemoveSecondaryAddress(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	},
	Plan: func(_ context.Context, p *planning.Planner[secondaryModel]) {
		if !p.Removed("nic_id") || p.Replacing() {
			return
		}
		if s, err := planning.Current[network.SecondaryAddress](p)(); err == nil && !s.NIC.Isdefault {
			p.Diagnostics.Append(args.RefuseRemoval("nic_id"))
		}
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.SecondaryAddress, error) {
		return o.Client.Networks.SearchSecondaryAddresses(ctx, s)
	},
	Label:   func(s *network.SecondaryAddress) string { return s.NIC.Instance.Name + "/" + s.Address },
	Narrows: listing.WithinProject | listing.WithinAccount | listing.WithinZone,
}

func addSecondaryAddress(ctx context.Context, o *kit.Operation, m *secondaryModel) (*api.Creation[network.SecondaryAddress], error) {
	vm, err := o.Client.Instances.Instance(ctx, "", m.InstanceID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("virtual_machine_id", err)
	}
	wanted := m.NICID.ValueString()
	nic := network.FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Id == wanted || wanted == "" && nic.Isdefault })
	if nic == nil {
		return nil, errs.OnAttribute("nic_id", fmt.Errorf("instance %q has no NIC %s", vm.Name, cmp.Or(wanted, "that is the default")))
	}
	return o.Client.Networks.AddSecondaryAddress(ctx, nic, m.Address.ValueString())
}
