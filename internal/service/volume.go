package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// RootVolume is the type of a machine's system disk.
const RootVolume = "ROOT"

var volumes = finder[cloudstack.Volume]{
	kind:     "volume",
	list:     encode(sdk.Volume.ListVolumes, &cloudstack.ListVolumesParams{}),
	takesIDs: true,
	gone: func(v *cloudstack.Volume) bool {
		return v.State == "Destroy" || v.State == "Expunging" || v.State == "Expunged"
	},
}

// GiB is a volume's size in the unit that requests use.
func GiB(v *cloudstack.Volume) int64 {
	return v.Size >> 30
}

// Volume reads a volume.
func (c *Client) Volume(ctx context.Context, project, id string) (*cloudstack.Volume, error) {
	return volumes.find(ctx, c, project, id)
}

// InstanceVolumes lists the volumes attached to a machine. complete says whether
// an answer taken from a bulk listing has all that the caller expects.
func (c *Client) InstanceVolumes(ctx context.Context, vm *cloudstack.VirtualMachine, complete func([]*cloudstack.Volume) bool) ([]*cloudstack.Volume, error) {
	return children(ctx, c, volumes.list.inProject(vm.Projectid), "virtualmachineid", vm.Id, complete)
}

// CreateVolume creates a data volume, which must be given a name.
func (c *Client) CreateVolume(ctx context.Context, p *cloudstack.CreateVolumeParams) (*Creation[cloudstack.Volume], error) {
	req := encode(sdk.Volume.CreateVolume, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.Volume]{
		describe:   fmt.Sprintf("a volume named %q", name),
		candidates: volumes.list.inScopeOf(req).withOptional("name", name),
	})
}

// AttachVolume attaches a volume. Without a device ID the server picks the lowest free one.
func (c *Client) AttachVolume(ctx context.Context, volume *cloudstack.Volume, instanceID string, deviceID *int64) (*cloudstack.Volume, error) {
	p := sdk.Volume.NewAttachVolumeParams(volume.Id, instanceID)
	if deviceID != nil {
		p.SetDeviceid(*deviceID)
	}
	return volumes.change(ctx, c, volume.Projectid, volume.Id, encode(sdk.Volume.AttachVolume, p),
		func(now *cloudstack.Volume) bool { return now.Virtualmachineid == instanceID })
}

// DetachVolume detaches a volume from its machine.
func (c *Client) DetachVolume(ctx context.Context, volume *cloudstack.Volume) (*cloudstack.Volume, error) {
	p := &cloudstack.DetachVolumeParams{}
	p.SetId(volume.Id)
	return volumes.change(ctx, c, volume.Projectid, volume.Id, encode(sdk.Volume.DetachVolume, p),
		func(now *cloudstack.Volume) bool { return now.Virtualmachineid == "" })
}

// ResizeVolume changes a volume's size, offering or IOPS.
func (c *Client) ResizeVolume(ctx context.Context, volume *cloudstack.Volume, p *cloudstack.ResizeVolumeParams) (*cloudstack.Volume, error) {
	p.SetId(volume.Id)
	return volumes.change(ctx, c, volume.Projectid, volume.Id, encode(sdk.Volume.ResizeVolume, p),
		func(now *cloudstack.Volume) bool {
			return now.Size != volume.Size || now.Diskofferingid != volume.Diskofferingid ||
				now.Miniops != volume.Miniops || now.Maxiops != volume.Maxiops
		})
}

// UpdateVolume changes a volume's name or protection.
func (c *Client) UpdateVolume(ctx context.Context, p *cloudstack.UpdateVolumeParams) (*cloudstack.Volume, error) {
	return run[cloudstack.Volume](ctx, c, encode(sdk.Volume.UpdateVolume, p))
}

// DeleteVolume deletes a detached volume for good.
func (c *Client) DeleteVolume(ctx context.Context, project, id string) error {
	return c.remove(ctx, encode(sdk.Volume.DeleteVolume, sdk.Volume.NewDeleteVolumeParams(id)), volumes.exists(c, project, id))
}
