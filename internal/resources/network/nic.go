package network

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type nicModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	NetworkID  types.String `tfsdk:"network_id"`
	Address    types.String `tfsdk:"ip_address"`
	MAC        types.String `tfsdk:"mac_address"`
	Project    types.String `tfsdk:"project"`
}

var extraNIC = &lifecycle.Definition[nicModel, network.NIC]{
	Name: "nic",
	Schema: func() schema.Schema {
		mac := attrs.OptionalComputed("The MAC address."+picksFree, validate.MAC)
		return schema.Schema{
			MarkdownDescription: "A further NIC of an instance. It is plugged in and out while the instance runs.",
			Attributes: map[string]schema.Attribute{
				"virtual_machine_id": attrs.RequiredID("The ID of the instance."),
				"network_id":         attrs.RequiredID("The ID of a network that the instance is not yet in."),
				"ip_address":         attrs.OptionalComputed("The IPv4 address."+picksFree, validate.IPv4),
				"mac_address":        attrs.WithPlanModifiers(mac, modify.IgnoreCase),
				"project":            attrs.Computed("The instance's project."),
			},
		}
	},
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "virtual_machine_id", "network_id"),
		args.All(args.Facts{Edit: args.Replaces, Omitted: args.ServerChooses}, "ip_address", "mac_address"),
	),
	Commands: kit.Commands{Create: []string{"addNicToVirtualMachine", "listVirtualMachines"}, Delete: []string{"removeNicFromVirtualMachine"}},
	Create: func(ctx context.Context, o *kit.Operation, m *nicModel) (*api.Creation[network.NIC], error) {
		vm, err := o.Client.Instances.Instance(ctx, "", m.InstanceID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("virtual_machine_id", err)
		}
		return o.Client.Networks.CreateNIC(ctx, vm, m.NetworkID.ValueString(), m.Address.ValueString(), m.MAC.ValueString())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *nicModel) (*network.NIC, error) {
		return findNIC(ctx, o, m, false)
	},
	FromAPI: func(m *nicModel, nic *network.NIC) {
		// State stays as it is while the job that makes the NIC runs.
		if nic == nil {
			return
		}
		m.ID, m.InstanceID, m.NetworkID = types.StringValue(nic.Id), types.StringValue(nic.Instance.Id), types.StringValue(nic.Networkid)
		m.Address, m.MAC = sameAs(m.Address, nic.Ipaddress, values.SameAddress), values.StringIgnoreCase(m.MAC, nic.Macaddress)
		m.Project = values.NameOrID(m.Project, api.Named{ID: nic.Instance.Projectid, Name: nic.Instance.Project})
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *nicModel) error {
		nic, err := findNIC(ctx, o, m, true)
		if err != nil {
			return err
		}
		if nic.Isdefault {
			return fmt.Errorf("this is the default NIC of instance %q, which the server does not remove. Make another NIC the"+
				" default, or remove this one from state and let it go with the instance", nic.Instance.Name)
		}
		_, err = o.Client.Instances.RemoveNIC(ctx, nic.Instance, &nic.Nic)
		return err
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.NIC, error) {
		return o.Client.Networks.SearchExtraNICs(ctx, s)
	},
	Label:   func(nic *network.NIC) string { return nic.Instance.Name + "/" + cmp.Or(nic.Networkname, nic.Networkid) },
	Narrows: listing.WithinProject | listing.WithinAccount | listing.WithinZone,
}

// findNIC returns no NIC and no error while the job that makes it runs, unless told to wait.
func findNIC(ctx context.Context, o *kit.Operation, m *nicModel, wait bool) (*network.NIC, error) {
	id, err := o.Client.Networks.SettleNIC(ctx, m.ID.ValueString(), m.NetworkID.ValueString(), wait)
	if err != nil || api.IsProvisional(id) && !wait {
		return nil, err
	}
	nic, err := o.Client.Networks.NIC(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), id)
	if api.IsGone(err, id) {
		return nil, &api.NotFoundError{Kind: "NIC", ID: m.ID.ValueString()}
	}
	return nic, err
}
