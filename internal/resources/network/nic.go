package network

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type nicResource struct{ kit.Resource }

// NewNIC returns the cloudstack_nic resource.
func NewNIC() resource.Resource {
	return &nicResource{kit.Resource{Name: "nic"}}
}

type nicModel struct {
	kit.Timed
	ID         types.String `tfsdk:"id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	NetworkID  types.String `tfsdk:"network_id"`
	Address    types.String `tfsdk:"ip_address"`
	MAC        types.String `tfsdk:"mac_address"`
	Project    types.String `tfsdk:"project"`
}

func (r *nicResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A further network interface of a machine. It is plugged in and out while the machine runs.",
		Attributes: map[string]schema.Attribute{
			"id":                 kit.ID(),
			"virtual_machine_id": kit.ParentID("The ID of the machine."),
			"network_id":         kit.ParentID("The ID of a network that the machine is not yet in."),
			"ip_address":         kit.Immutable(kit.Chosen("The IPv4 address. When omitted, the server picks a free one.", kit.IsIPv4)),
			"mac_address":        kit.Immutable(kit.Modified(kit.Chosen("The MAC address. When omitted, the server picks one.", kit.IsMAC), kit.IgnoreCase)),
			"project":            kit.Reported("The machine's project."),
		},
		Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)},
	}
}

func (m *nicModel) fill(nic *service.Interface) {
	m.ID, m.InstanceID, m.NetworkID = types.StringValue(nic.Id), types.StringValue(nic.Machine.Id), types.StringValue(nic.Networkid)
	m.Address, m.MAC = sameAs(m.Address, nic.Ipaddress, kit.SameAddress), kit.Spelling(m.MAC, nic.Macaddress)
	m.Project = kit.Reference(m.Project, service.Named{ID: nic.Machine.Projectid, Name: nic.Machine.Project})
}

func (r *nicResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *nicResource) create(ctx context.Context, m *nicModel) error {
	vm, err := r.Client.Instance(ctx, "", m.InstanceID.ValueString())
	if err != nil {
		return kit.On("virtual_machine_id", err)
	}
	nic, err := r.Client.AddInterface(ctx, vm, m.NetworkID.ValueString(), m.Address.ValueString(), m.MAC.ValueString())
	if nic != nil {
		m.fill(nic)
	}
	return err
}

func (r *nicResource) find(ctx context.Context, m *nicModel) (*service.Interface, error) {
	return r.Client.Interface(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
}

func (r *nicResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.refresh)
}

func (r *nicResource) refresh(ctx context.Context, m *nicModel) error {
	nic, err := r.find(ctx, m)
	if err == nil {
		m.fill(nic)
	}
	return err
}

func (r *nicResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdateAndRead(ctx, &r.Resource, req, resp, kit.NothingToSend, r.refresh)
}

func (r *nicResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *nicModel) error {
		nic, err := r.find(ctx, m)
		if err != nil {
			return err
		}
		if nic.Isdefault {
			return fmt.Errorf("this is the default NIC of machine %q, which the server does not remove. Make another NIC the"+
				" default, or remove this one from state and let it go with the machine", nic.Machine.Name)
		}
		_, err = r.Client.RemoveNIC(ctx, nic.Machine, &nic.Nic)
		return err
	})
}
