package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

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
	"terraform-provider-cloudstack/internal/service/rules"
)

type staticNATModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	AddressID   types.String `tfsdk:"ip_address_id"`
	InstanceID  types.String `tfsdk:"virtual_machine_id"`
	GuestIP     types.String `tfsdk:"vm_guest_ip"`
	AllocatedAt types.String `tfsdk:"ip_address_allocated_at"`
}

var staticNAT = &lifecycle.Definition[staticNATModel, cloudstack.PublicIpAddress]{
	Name: "static_nat",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A one-to-one mapping of a public IP address to an instance. When it is removed, the server" +
				" deletes the address's firewall rules. When the mapping is replaced, the provider restores those rules.",
			Attributes: map[string]schema.Attribute{
				"id":                 attrs.Computed("ID of the static nat, which is that of the address."),
				"ip_address_id":      attrs.RequiredID("The ID of the public IP address, which must not be a source NAT address."),
				"virtual_machine_id": attrs.RequiredID("The ID of the instance."),
				"vm_guest_ip": attrs.OptionalComputed("The instance's primary or secondary address to map to. Defaults to its primary"+
					" one in the public IP address's network.", validate.IPv4),
				"ip_address_allocated_at": attrs.Computed("When the public IP address was acquired." +
					" The provider compares this time to notice that the address has changed hands."),
			},
		}
	},
	Arguments: args.Table{
		"ip_address_id":      {Edit: args.Replaces},
		"virtual_machine_id": {Edit: args.Replaces},
		"vm_guest_ip":        {Edit: args.Replaces, Omitted: args.Planned},
	},
	Commands: kit.Commands{Create: []string{"enableStaticNat", "listPublicIpAddresses"}, Delete: []string{"disableStaticNat"}},
	Owner:    addressHolder,
	Inherits: true,
	Create:   enableStaticNAT,
	Find:     findStaticNAT,
	FromAPI: func(m *staticNATModel, a *cloudstack.PublicIpAddress) {
		m.ID, m.AddressID = types.StringValue(a.Id), types.StringValue(a.Id)
		m.InstanceID, m.GuestIP = types.StringValue(a.Virtualmachineid), values.String(m.GuestIP, a.Vmipaddress)
		m.AllocatedAt = values.String(m.AllocatedAt, network.AllocatedAt(a))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *staticNATModel) error {
		a, err := findStaticNAT(ctx, o, m)
		if err != nil || differs(m.InstanceID, a.Virtualmachineid) {
			return err
		}
		return o.Client.Networks.Unmap(ctx, a)
	},
	Plan: planStaticNAT,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.PublicIpAddress, error) {
		found, err := o.Client.Networks.SearchPublicIPs(ctx, s)
		return slices.DeleteFunc(found, func(a *cloudstack.PublicIpAddress) bool { return !a.Isstaticnat || a.Issystem }), err
	},
	Label:   addressLabel,
	Narrows: listing.WithinZone,
}

func planStaticNAT(ctx context.Context, p *planning.Planner[staticNATModel]) {
	if p.Removed("vm_guest_ip") && !p.Replacing() && mapsToSecondary(ctx, p.Operation, &p.Prior) {
		p.Diagnostics.Append(args.RefuseRemoval("vm_guest_ip"))
	}
}

func mapsToSecondary(ctx context.Context, o *kit.Operation, m *staticNATModel) bool {
	vm, err := o.Client.Instances.Instance(ctx, m.Project.ValueString(), m.InstanceID.ValueString())
	return err == nil && network.FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Ipaddress == m.GuestIP.ValueString() }) == nil
}

func enableStaticNAT(ctx context.Context, o *kit.Operation, m *staticNATModel) (*api.Creation[cloudstack.PublicIpAddress], error) {
	a, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if err == nil {
		err = checkMappable(a)
	}
	if err != nil {
		return nil, errs.OnAttribute("ip_address_id", err)
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: a.Projectid, Name: a.Project}, "address"); err != nil {
		return nil, err
	}
	vm, err := o.Client.Instances.Instance(ctx, a.Projectid, m.InstanceID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("virtual_machine_id", err)
	}
	nic, err := mappedNIC(a, o.Client.Networks.WithVPCsOfNICs(ctx, vm, a), m.GuestIP.ValueString())
	if err != nil {
		return nil, err
	}
	err = o.Client.Networks.EnableStaticNAT(ctx, a, vm.Id, nic.Networkid, m.GuestIP.ValueString())
	if _, refused := errors.AsType[*api.Error](err); refused {
		return nil, err
	}
	// After any other error the server may have acted. Without the time of allocation, findStaticNAT accepts only a mapping to this instance.
	a.Virtualmachineid, a.Vmipaddress = vm.Id, cmp.Or(m.GuestIP.ValueString(), nic.Ipaddress)
	return api.Begun(a.Id, func(ctx context.Context) (*cloudstack.PublicIpAddress, error) {
		if err != nil {
			return a, err
		}
		if err := o.Client.Networks.ReopenFirewall(ctx, a); err != nil {
			o.Diagnostics.AddWarning("The firewall of "+a.Ipaddress+" is not open again", "The next apply makes the rules that are in the configuration. "+err.Error())
		}
		return a, nil
	}), nil
}

func checkMappable(a *cloudstack.PublicIpAddress) error {
	switch {
	case a.Issourcenat:
		advice := "Add a second `cloudstack_ipaddress` and map that one, or use `cloudstack_port_forward` on this one"
		if a.Vpcid == "" {
			advice += ". `source_nat_ip = true` helps only before a network has its first address"
		}
		return fmt.Errorf("%s is the source NAT address of %s, which all its instances share, so it cannot be mapped to one. %s",
			a.Ipaddress, homeOf(a), advice)
	case a.Isstaticnat:
		return fmt.Errorf("%s is already mapped to instance %q. Disable that static NAT, or import it by the ID %s",
			a.Ipaddress, cmp.Or(a.Virtualmachinename, a.Virtualmachineid), a.Id)
	}
	return nil
}

// mappedNIC picks the NIC that the address can reach, preferring the default one.
func mappedNIC(a *cloudstack.PublicIpAddress, vm *cloudstack.VirtualMachine, guestIP string) (*network.NIC, error) {
	if guestIP != "" {
		if nic := network.FindNIC(vm, func(nic cloudstack.Nic) bool { return rules.HasAddress(nic, guestIP) }); nic != nil {
			return nic, nil
		}
		return nil, errs.OnAttribute("vm_guest_ip", fmt.Errorf("%s is not an address of instance %q", guestIP, vm.Name))
	}
	inVPC := func(nic cloudstack.Nic) bool { return a.Vpcid != "" && nic.Vpcid == a.Vpcid }
	nic := cmp.Or(
		network.FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Networkid == a.Associatednetworkid }),
		network.FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Isdefault && (inVPC(nic) || a.Isportable) }),
		network.FindNIC(vm, inVPC),
		network.FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Isdefault && (a.Vpcid != "" || a.Associatednetworkid == "") }),
	)
	if nic == nil {
		return nil, errs.OnAttribute("virtual_machine_id", fmt.Errorf("instance %q has no NIC in the network of %s", vm.Name, a.Ipaddress))
	}
	return nic, nil
}

// findStaticNAT reads the mapped address, unless it was released and has been acquired again.
func findStaticNAT(ctx context.Context, o *kit.Operation, m *staticNATModel) (*cloudstack.PublicIpAddress, error) {
	a, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return nil, err
	}
	// State from 0.6.0 cannot tell a mapping that was edited from somebody else's.
	doubtful := m.AllocatedAt.IsNull() && differs(m.InstanceID, a.Virtualmachineid)
	if !a.Isstaticnat || doubtful || differs(m.AllocatedAt, network.AllocatedAt(a)) {
		return nil, &api.NotFoundError{Kind: "static NAT of address", ID: a.Id}
	}
	return a, nil
}
