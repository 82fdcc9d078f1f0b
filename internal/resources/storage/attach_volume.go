package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type attachmentResource struct{ kit.Resource }

// NewAttachVolume returns the cloudstack_attach_volume resource.
func NewAttachVolume() resource.Resource {
	return &attachmentResource{kit.Resource{Name: "attach_volume"}}
}

type attachmentModel struct {
	kit.Timed
	ID        types.String `tfsdk:"id"`
	VolumeID  types.String `tfsdk:"volume_id"`
	MachineID types.String `tfsdk:"virtual_machine_id"`
	DeviceID  types.Int64  `tfsdk:"device_id"`
	Attached  types.String `tfsdk:"attached"`
	Project   types.String `tfsdk:"project"`
}

func (r *attachmentResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	device := kit.ChosenInt("The slot in the machine: 1, 2, 4 and up, or 0 for a machine without a root disk. Defaults to the"+
		" lowest free one. Changing it forces a replacement.", int64validator.AtLeast(0))
	device.PlanModifiers = append(device.PlanModifiers, int64planmodifier.RequiresReplace())
	resp.Schema = schema.Schema{
		MarkdownDescription: "The attachment of a volume to a machine. Destroying or replacing it detaches the volume, which keeps its data.",
		Attributes: map[string]schema.Attribute{
			"id":                 kit.Reported("The volume's ID."),
			"volume_id":          kit.ParentID("The ID of the volume."),
			"virtual_machine_id": kit.ParentID("The ID of the machine."),
			"device_id":          device,
			"attached":           kit.Reported("When the volume was attached."),
			"project":            kit.Reported("The volume's project."),
		},
		Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)},
	}
}

func (m *attachmentModel) fill(v *cloudstack.Volume) {
	m.ID, m.VolumeID, m.MachineID = types.StringValue(v.Id), types.StringValue(v.Id), types.StringValue(v.Virtualmachineid)
	m.DeviceID, m.Attached, m.Project = types.Int64Value(v.Deviceid), kit.Text(m.Attached, v.Attached), projectOf(m.Project, v)
}

func (r *attachmentResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *attachmentResource) create(ctx context.Context, m *attachmentModel) error {
	v, err := r.Client.Volume(ctx, r.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return kit.On("volume_id", err)
	}
	if v.Virtualmachineid != "" {
		return kit.On("volume_id", fmt.Errorf("volume %q is already attached to machine %s: detach it, or import the attachment by the volume's ID", v.Name, machineOf(v)))
	}
	err = attach(ctx, r.Client, v, m.MachineID.ValueString(), m.DeviceID)
	if _, refused := errors.AsType[*service.APIError](err); err == nil {
		m.fill(v)
	} else if !refused {
		// The job may still succeed.
		m.ID = m.VolumeID
	}
	return err
}

func (r *attachmentResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *attachmentModel) error {
		v, err := r.Client.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err == nil && v.Virtualmachineid == "" {
			err = &service.NotFoundError{Kind: "the attachment of volume", ID: v.Id}
		}
		if err == nil {
			m.fill(v)
		}
		return err
	})
}

// Update only records new timeouts.
func (r *attachmentResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NothingToSend[attachmentModel])
}

func (r *attachmentResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *attachmentModel) error {
		v, err := r.Client.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
		// A volume that has moved to another machine is no longer this attachment's.
		if err == nil && v.Virtualmachineid == m.MachineID.ValueString() {
			err = detach(ctx, r.Client, v)
		}
		return err
	})
}
