package network

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type nicResource struct{ kit.Resource }

var _ kit.NativeResource = (*nicResource)(nil)

// NewNIC returns the cloudstack_nic resource.
func NewNIC() resource.Resource {
	return &nicResource{kit.Resource{Name: "nic"}}
}

type nicModel struct {
	kit.TimeoutsModel
	ID         types.String `tfsdk:"id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	NetworkID  types.String `tfsdk:"network_id"`
	Address    types.String `tfsdk:"ip_address"`
	MAC        types.String `tfsdk:"mac_address"`
	Project    types.String `tfsdk:"project"`
}

// Metadata lets the identity change, as it does when a provisional ID is settled.
func (r *nicResource) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	r.Resource.Metadata(ctx, req, resp)
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *nicResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A further NIC of an instance. It is plugged in and out while the instance runs.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.ID(),
			"virtual_machine_id": attrs.ParentID("The ID of the instance."),
			"network_id":         attrs.ParentID("The ID of a network that the instance is not yet in."),
			"ip_address":         attrs.RequiresReplace(attrs.OptionalComputed("The IPv4 address. When omitted, the server picks a free one.", validate.IPv4)),
			"mac_address":        attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.OptionalComputed("The MAC address. When omitted, the server picks one.", validate.MAC), modify.IgnoreCase)),
			"project":            attrs.Computed("The instance's project."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *nicModel) fromAPI(nic *network.NIC) {
	m.ID, m.InstanceID, m.NetworkID = types.StringValue(nic.Id), types.StringValue(nic.Instance.Id), types.StringValue(nic.Networkid)
	m.Address, m.MAC = sameAs(m.Address, nic.Ipaddress, values.SameAddress), values.StringIgnoreCase(m.MAC, nic.Macaddress)
	m.Project = values.NameOrID(m.Project, api.Named{ID: nic.Instance.Projectid, Name: nic.Instance.Project})
}

func (r *nicResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *nicResource) create(ctx context.Context, m *nicModel) error {
	vm, err := r.Client.Instances.Instance(ctx, "", m.InstanceID.ValueString())
	if err != nil {
		return errs.OnAttribute("virtual_machine_id", err)
	}
	id, nic, err := r.Client.Networks.CreateNIC(ctx, vm, m.NetworkID.ValueString(), m.Address.ValueString(), m.MAC.ValueString())
	if nic != nil {
		m.fromAPI(nic)
	} else if id != "" {
		m.ID = types.StringValue(id)
	}
	return err
}

// find returns no NIC and no error while the job that makes it runs, unless told to wait.
func (r *nicResource) find(ctx context.Context, m *nicModel, wait bool) (*network.NIC, error) {
	id, err := r.Client.Networks.SettleNIC(ctx, m.ID.ValueString(), m.NetworkID.ValueString(), wait)
	if err != nil || api.IsProvisional(id) && !wait {
		return nil, err
	}
	nic, err := r.Client.Networks.NIC(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), id)
	if api.IsGone(err, id) {
		return nil, &api.NotFoundError{Kind: "NIC", ID: m.ID.ValueString()}
	}
	return nic, err
}

func (r *nicResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *nicResource) read(ctx context.Context, m *nicModel) error {
	nic, err := r.find(ctx, m, false)
	if nic != nil {
		m.fromAPI(nic)
	}
	return err
}

func (r *nicResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *nicResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *nicModel) error {
		nic, err := r.find(ctx, m, true)
		if err != nil {
			return err
		}
		if nic.Isdefault {
			return fmt.Errorf("this is the default NIC of instance %q, which the server does not remove. Make another NIC the"+
				" default, or remove this one from state and let it go with the instance", nic.Instance.Name)
		}
		_, err = r.Client.Instances.RemoveNIC(ctx, nic.Instance, &nic.Nic)
		return err
	})
}
