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
	"terraform-provider-cloudstack/internal/service"
)

type secondaryResource struct{ kit.Resource }

// NewSecondaryIPAddress returns the cloudstack_secondary_ipaddress resource.
func NewSecondaryIPAddress() resource.Resource {
	return &secondaryResource{kit.Resource{Name: "secondary_ipaddress"}}
}

type secondaryModel struct {
	kit.Timed
	ID         types.String `tfsdk:"id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	NICID      types.String `tfsdk:"nic_id"`
	Address    types.String `tfsdk:"ip_address"`
	Project    types.String `tfsdk:"project"`
}

func (r *secondaryResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	isAddress := kit.Check("must be an IP address", func(value string) error {
		if _, err := netip.ParseAddr(value); err != nil {
			return fmt.Errorf("%q is not an IP address", value)
		}
		return nil
	})
	resp.Schema = schema.Schema{
		MarkdownDescription: "A further address of a machine's NIC. The cloud reserves it; the guest must configure it itself.",
		Attributes: map[string]schema.Attribute{
			"id":                 kit.ID(),
			"virtual_machine_id": kit.ParentID("The ID of the machine."),
			"nic_id":             kit.Immutable(kit.Chosen("The ID of one of the machine's NICs. Defaults to its default NIC.", kit.IsID)),
			"ip_address":         kit.Immutable(kit.Modified(kit.Chosen("The address. When omitted, the server picks a free one.", isAddress), keepSameAddress)),
			"project":            kit.Reported("The machine's project."),
		},
		Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)},
	}
}

func (m *secondaryModel) fill(s *service.SecondaryAddress) {
	vm := s.NIC.Machine
	m.ID, m.InstanceID, m.NICID = types.StringValue(s.ID), types.StringValue(vm.Id), types.StringValue(s.NIC.Id)
	m.Address = sameAs(m.Address, s.Address, kit.SameAddress)
	m.Project = kit.Reference(m.Project, service.Named{ID: vm.Projectid, Name: vm.Project})
}

func (r *secondaryResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *secondaryResource) create(ctx context.Context, m *secondaryModel) error {
	vm, err := r.Client.Instance(ctx, "", m.InstanceID.ValueString())
	if err != nil {
		return kit.On("virtual_machine_id", err)
	}
	wanted := m.NICID.ValueString()
	nic := service.InterfaceWhere(vm, func(nic cloudstack.Nic) bool { return nic.Id == wanted || wanted == "" && nic.Isdefault })
	if nic == nil {
		return kit.On("nic_id", fmt.Errorf("machine %q has no NIC %s", vm.Name, cmp.Or(wanted, "that is the default")))
	}
	added, err := r.Client.AddSecondaryAddress(ctx, nic, m.Address.ValueString())
	if added != nil {
		m.fill(added)
	}
	return err
}

func (r *secondaryResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.refresh)
}

func (r *secondaryResource) refresh(ctx context.Context, m *secondaryModel) error {
	s, err := r.Client.SecondaryAddress(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fill(s)
	}
	return err
}

func (r *secondaryResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdateAndRead(ctx, &r.Resource, req, resp, kit.NothingToSend, r.refresh)
}

func (r *secondaryResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *secondaryModel) error {
		return r.Client.RemoveSecondaryAddress(ctx, m.Project.ValueString(), m.InstanceID.ValueString(), m.ID.ValueString())
	})
}
