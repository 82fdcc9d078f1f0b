package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/rules"
)

type staticNATResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*staticNATResource)(nil)
	_ resource.ResourceWithModifyPlan = (*staticNATResource)(nil)
)

// NewStaticNAT returns the cloudstack_static_nat resource.
func NewStaticNAT() resource.Resource {
	return &staticNATResource{kit.Resource{Name: "static_nat"}}
}

type staticNATModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	AddressID   types.String `tfsdk:"ip_address_id"`
	InstanceID  types.String `tfsdk:"virtual_machine_id"`
	GuestIP     types.String `tfsdk:"vm_guest_ip"`
	AllocatedAt types.String `tfsdk:"ip_address_allocated_at"`
	Project     types.String `tfsdk:"project"`
}

func (r *staticNATResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A one-to-one mapping of a public IP address to an instance. When it is removed or replaced, the server" +
			" deletes the address's firewall rules; `replace_triggered_by` on the firewall restores them in the same apply.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.Computed("The ID, which is that of the address."),
			"ip_address_id":      attrs.ParentID("The ID of the public IP address, which must not be a source NAT address."),
			"virtual_machine_id": attrs.ParentID("The ID of the instance."),
			"vm_guest_ip": attrs.RequiresReplace(attrs.OptionalComputed("The instance's primary or secondary address to map to. Defaults to its primary"+
				" one in the public IP address's network.", validate.IPv4)),
			"ip_address_allocated_at": attrs.Computed("When the public IP address was acquired, which tells whether someone else has acquired it since."),
			"project":                 attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *staticNATModel) fromAPI(a *cloudstack.PublicIpAddress) {
	m.ID, m.AddressID = types.StringValue(a.Id), types.StringValue(a.Id)
	m.InstanceID, m.GuestIP = types.StringValue(a.Virtualmachineid), values.String(m.GuestIP, a.Vmipaddress)
	m.AllocatedAt = values.String(m.AllocatedAt, network.AllocatedAt(a))
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: a.Projectid, Name: a.Project})
}

func (r *staticNATResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[staticNATModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.PublicIP, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(addressProject))
	if prior.AddressID.Equal(plan.AddressID) && (values.HasChange(prior.InstanceID, plan.InstanceID) || values.HasChange(prior.GuestIP, plan.GuestIP)) {
		// The warning is a courtesy, so a failure to ask does not stop the plan.
		if a, err := current(); err == nil && a.Vpcid == "" {
			if open, _ := r.Client.Networks.HasFirewallRules(ctx, a); open {
				resp.Diagnostics.AddWarning("The firewall of "+a.Ipaddress+" will close", "The server deletes an address's firewall"+
					" rules when its static NAT is replaced. The next apply restores them. To have this one do so, name this"+
					" resource in `replace_triggered_by` of the `cloudstack_firewall`.")
			}
		}
	}
	p.Save(ctx)
}

func (r *staticNATResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *staticNATResource) create(ctx context.Context, m *staticNATModel) error {
	a, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if err == nil {
		err = checkMappable(a)
	}
	if err != nil {
		return errs.OnAttribute("ip_address_id", err)
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: a.Projectid, Name: a.Project}, "address"); err != nil {
		return err
	}
	vm, err := r.Client.Instances.Instance(ctx, a.Projectid, m.InstanceID.ValueString())
	if err != nil {
		return errs.OnAttribute("virtual_machine_id", err)
	}
	nic, err := mappedNIC(a, r.Client.Networks.WithVPCsOfNICs(ctx, vm, a), m.GuestIP.ValueString())
	if err != nil {
		return err
	}
	if err := r.Client.Networks.EnableStaticNAT(ctx, a, vm.Id, nic.Networkid, m.GuestIP.ValueString()); err != nil {
		// The server may have acted. Without the time of allocation, find accepts only a mapping to this instance.
		if _, refused := errors.AsType[*api.Error](err); !refused {
			m.ID = types.StringValue(a.Id)
		}
		return err
	}
	a.Virtualmachineid, a.Vmipaddress = vm.Id, cmp.Or(m.GuestIP.ValueString(), nic.Ipaddress)
	m.fromAPI(a)
	return nil
}

func checkMappable(a *cloudstack.PublicIpAddress) error {
	switch {
	case a.Issourcenat:
		advice := "Add a second `cloudstack_ipaddress` and map that one, or use `cloudstack_port_forward` on this one"
		if a.Vpcid == "" {
			advice += ". `source_nat_ip = true` helps only before a network has its first address"
		}
		return fmt.Errorf("%s is the source NAT address of %s, which all its instances share, so it cannot be mapped to one. %s",
			a.Ipaddress, sourceNATOwner(a), advice)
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

// find reads the mapped address, unless it was released and has been acquired again.
func (r *staticNATResource) find(ctx context.Context, m *staticNATModel) (*cloudstack.PublicIpAddress, error) {
	a, err := r.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.ID.ValueString())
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

func (r *staticNATResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *staticNATResource) read(ctx context.Context, m *staticNATModel) error {
	a, err := r.find(ctx, m)
	if err == nil {
		m.fromAPI(a)
	}
	return err
}

func (r *staticNATResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *staticNATResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *staticNATModel) error {
		a, err := r.find(ctx, m)
		if err != nil || differs(m.InstanceID, a.Virtualmachineid) {
			return err
		}
		return r.Client.Networks.DisableStaticNAT(ctx, a)
	})
}
