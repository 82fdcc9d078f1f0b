package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type attachmentModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	VolumeID   types.String `tfsdk:"volume_id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	DeviceID   types.Int64  `tfsdk:"device_id"`
	Attached   types.String `tfsdk:"attached"`
}

var attachment = &lifecycle.Definition[attachmentModel, cloudstack.Volume]{
	Name:   "attach_volume",
	Schema: attachmentSchema,
	Arguments: args.Table{
		"volume_id":          {Edit: args.Replaces},
		"virtual_machine_id": {Edit: args.Replaces},
		"device_id":          {Edit: args.Replaces, Omitted: args.ServerChooses},
	},
	Commands: kit.Commands{Create: []string{"attachVolume", "listVolumes"}, Delete: []string{"detachVolume"}},
	Owner:    volumeOwner,
	Inherits: true,
	Create:   createAttachment,
	Find:     findAttachment,
	FromAPI: func(m *attachmentModel, v *cloudstack.Volume) {
		m.ID, m.VolumeID, m.InstanceID = types.StringValue(v.Id), types.StringValue(v.Id), types.StringValue(v.Virtualmachineid)
		m.DeviceID, m.Attached = types.Int64Value(v.Deviceid), values.String(m.Attached, v.Attached)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *attachmentModel) error {
		v, err := o.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
		// A volume that has moved to another instance is no longer this attachment's.
		if err == nil && v.Virtualmachineid == m.InstanceID.ValueString() {
			err = detach(ctx, o.Client, v)
		}
		return err
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Volume, error) {
		found, err := searchDataVolumes(ctx, o, s)
		return slices.DeleteFunc(found, func(v *cloudstack.Volume) bool { return v.Virtualmachineid == "" }), err
	},
	Narrows: listing.WithinZone,
}

func attachmentSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "The attachment of a volume to an instance. Destroying or replacing it detaches the volume, which keeps its data.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.Computed("The volume's ID."),
			"volume_id":          attrs.RequiredID("The ID of the volume."),
			"virtual_machine_id": attrs.RequiredID("The ID of the instance."),
			"device_id": attrs.OptionalComputedInt64("The slot in the instance: 1, 2, 4 and up, or 0 for an instance without a root disk."+
				" Defaults to the lowest free one.", int64validator.AtLeast(0)),
			"attached": attrs.Computed("When the volume was attached."),
			"project":  attrs.Computed("The volume's project."),
		},
	}
}

func createAttachment(ctx context.Context, o *kit.Operation, m *attachmentModel) (*api.Creation[cloudstack.Volume], error) {
	v, err := o.Client.Storage.Volume(ctx, o.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err == nil && v.Virtualmachineid != "" {
		err = fmt.Errorf("volume %q is already attached to instance %s: detach it, or import the attachment by the volume's ID", v.Name, instanceOf(v))
	}
	if err != nil {
		return nil, errs.OnAttribute("volume_id", err)
	}
	err = attach(ctx, o.Client, v, m.InstanceID.ValueString(), m.DeviceID)
	if _, refused := errors.AsType[*api.Error](err); refused {
		return nil, err
	}
	// After any other failure, the job may still succeed.
	return ended(v.Id, v, err), nil
}

func findAttachment(ctx context.Context, o *kit.Operation, m *attachmentModel) (*cloudstack.Volume, error) {
	v, err := o.Client.Storage.Volume(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && v.Virtualmachineid == "" && m.Attached.IsNull() {
		// The create was cut short, and its job may still be running.
		v, err = o.Client.Storage.SettledVolume(ctx, v.Projectid, v.Id)
	}
	if err == nil && v.Virtualmachineid == "" {
		return nil, &api.NotFoundError{Kind: "the attachment of volume", ID: v.Id}
	}
	return v, err
}
