package network

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"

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
)

type secondaryResource struct{ kit.Resource }

var _ kit.NativeResource = (*secondaryResource)(nil)

// NewSecondaryIPAddress returns the cloudstack_secondary_ipaddress resource.
func NewSecondaryIPAddress() resource.Resource {
	return &secondaryResource{kit.Resource{Name: "secondary_ipaddress"}}
}

type secondaryModel struct {
	kit.TimeoutsModel
	ID         types.String `tfsdk:"id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	NICID      types.String `tfsdk:"nic_id"`
	Address    types.String `tfsdk:"ip_address"`
	Project    types.String `tfsdk:"project"`
}

func (r *secondaryResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	isAddress := validate.Address("must be an IP address", func(value string) error {
		if _, err := netip.ParseAddr(value); err != nil {
			return fmt.Errorf("%q is not an IP address", value)
		}
		return nil
	})
	resp.Schema = schema.Schema{
		MarkdownDescription: "A further address of an instance's NIC. The cloud reserves it; the guest must configure it itself.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.ID(),
			"virtual_machine_id": attrs.ParentID("The ID of the instance."),
			"nic_id":             attrs.RequiresReplace(attrs.OptionalComputed("The ID of one of the instance's NICs. Defaults to its default NIC.", validate.ID)),
			"ip_address":         attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.OptionalComputed("The address. When omitted, the server picks a free one.", isAddress), keepSameAddress)),
			"project":            attrs.Computed("The instance's project."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *secondaryModel) fromAPI(s *network.SecondaryAddress) {
	vm := s.NIC.Instance
	m.ID, m.InstanceID, m.NICID = types.StringValue(s.ID), types.StringValue(vm.Id), types.StringValue(s.NIC.Id)
	m.Address = sameAs(m.Address, s.Address, values.SameAddress)
	m.Project = values.NameOrID(m.Project, api.Named{ID: vm.Projectid, Name: vm.Project})
}

func (r *secondaryResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *secondaryResource) create(ctx context.Context, m *secondaryModel) error {
	vm, err := r.Client.Instances.Instance(ctx, "", m.InstanceID.ValueString())
	if err != nil {
		return errs.OnAttribute("virtual_machine_id", err)
	}
	wanted := m.NICID.ValueString()
	nic := network.FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Id == wanted || wanted == "" && nic.Isdefault })
	if nic == nil {
		return errs.OnAttribute("nic_id", fmt.Errorf("instance %q has no NIC %s", vm.Name, cmp.Or(wanted, "that is the default")))
	}
	creation, err := r.Client.Networks.AddSecondaryAddress(ctx, nic, m.Address.ValueString())
	added, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(&network.SecondaryAddress{ID: creation.ID, Address: added.Ipaddress, NIC: nic})
	}
	return err
}

func (r *secondaryResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *secondaryResource) read(ctx context.Context, m *secondaryModel) error {
	s, err := r.Client.Networks.SecondaryAddress(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(s)
	}
	return err
}

func (r *secondaryResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *secondaryResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *secondaryModel) error {
		return r.Client.Networks.RemoveSecondaryAddress(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	})
}
