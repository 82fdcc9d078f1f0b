package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type attachmentResource struct{ kit.Resource }

var _ kit.NativeResource = (*attachmentResource)(nil)

// NewAttachVolume returns the cloudstack_attach_volume resource.
func NewAttachVolume() resource.Resource {
	return &attachmentResource{kit.Resource{Name: "attach_volume"}}
}

type attachmentModel struct {
	kit.TimeoutsModel
	ID         types.String `tfsdk:"id"`
	VolumeID   types.String `tfsdk:"volume_id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	DeviceID   types.Int64  `tfsdk:"device_id"`
	Attached   types.String `tfsdk:"attached"`
	Project    types.String `tfsdk:"project"`
}

func (r *attachmentResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	device := attrs.OptionalComputedInt64("The slot in the instance: 1, 2, 4 and up, or 0 for an instance without a root disk. Defaults to the"+
		" lowest free one. Changing it forces a replacement.", int64validator.AtLeast(0))
	device.PlanModifiers = append(device.PlanModifiers, modify.RequiresReplace)
	resp.Schema = schema.Schema{
		MarkdownDescription: "The attachment of a volume to an instance. Destroying or replacing it detaches the volume, which keeps its data.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.Computed("The volume's ID."),
			"volume_id":          attrs.ParentID("The ID of the volume."),
			"virtual_machine_id": attrs.ParentID("The ID of the instance."),
			"device_id":          device,
			"attached":           attrs.Computed("When the volume was attached."),
			"project":            attrs.Computed("The volume's project."),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *attachmentModel) fromAPI(v *cloudstack.Volume) {
	m.ID, m.VolumeID, m.InstanceID = types.StringValue(v.Id), types.StringValue(v.Id), types.StringValue(v.Virtualmachineid)
	m.DeviceID, m.Attached, m.Project = types.Int64Value(v.Deviceid), values.String(m.Attached, v.Attached), projectOf(m.Project, v)
}

func (r *attachmentResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *attachmentResource) create(ctx context.Context, m *attachmentModel) error {
	v, err := r.Client.Storage.Volume(ctx, r.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return errs.OnAttribute("volume_id", err)
	}
	if v.Virtualmachineid != "" {
		return errs.OnAttribute("volume_id", fmt.Errorf("volume %q is already attached to instance %s: detach it, or import the attachment by the volume's ID", v.Name, instanceOf(v)))
	}
	err = attach(ctx, r.Client, v, m.InstanceID.ValueString(), m.DeviceID)
	if _, refused := errors.AsType[*api.Error](err); err == nil {
		m.fromAPI(v)
	} else if !refused {
		// The job may still succeed.
		m.ID = m.VolumeID
	}
	return err
}

func (r *attachmentResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *attachmentResource) read(ctx context.Context, m *attachmentModel) error {
	v, err := r.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && v.Virtualmachineid == "" && m.Attached.IsNull() {
		// The create was cut short, and its job may still be running.
		v, err = r.Client.Storage.SettledVolume(ctx, v.Projectid, v.Id)
	}
	if err == nil && v.Virtualmachineid == "" {
		err = &api.NotFoundError{Kind: "the attachment of volume", ID: v.Id}
	}
	if err == nil {
		m.fromAPI(v)
	}
	return err
}

// Update only records new timeouts.
func (r *attachmentResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *attachmentResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *attachmentModel) error {
		v, err := r.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
		// A volume that has moved to another instance is no longer this attachment's.
		if err == nil && v.Virtualmachineid == m.InstanceID.ValueString() {
			err = detach(ctx, r.Client, v)
		}
		return err
	})
}
