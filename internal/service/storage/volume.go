package storage

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// RootVolume is the type of an instance's system disk.
const RootVolume = "ROOT"

// VolumeAllocated is the state of a volume that has never had storage.
const VolumeAllocated = "Allocated"

// VolumeReady is the state of a volume that has storage, and on which nothing is under way.
const VolumeReady = "Ready"

// GiB is a volume's size in the unit that requests use.
func GiB(v *cloudstack.Volume) int64 {
	return v.Size >> 30
}

// Volume reads a volume.
func (c *Client) Volume(ctx context.Context, project, id string) (*cloudstack.Volume, error) {
	return catalog.Volumes.Find(ctx, c.API, project, id)
}

// InstanceVolumes lists the volumes attached to an instance. complete says whether
// an answer taken from a bulk listing has all that the caller expects.
func (c *Client) InstanceVolumes(ctx context.Context, vm *cloudstack.VirtualMachine, complete func([]*cloudstack.Volume) bool) ([]*cloudstack.Volume, error) {
	return api.Children(ctx, c.API, catalog.Volumes.List.InProject(vm.Projectid), "virtualmachineid", vm.Id, complete)
}

// CreateVolume creates a data volume, which must be given a name.
func (c *Client) CreateVolume(ctx context.Context, p *cloudstack.CreateVolumeParams) (*api.Creation[cloudstack.Volume], error) {
	return c.CreateDataDisk(ctx, p, false)
}

// CreateDataDisk is CreateVolume for a caller that may have drawn the name at random, which then marks the volume.
func (c *Client) CreateDataDisk(ctx context.Context, p *cloudstack.CreateVolumeParams, randomName bool) (*api.Creation[cloudstack.Volume], error) {
	return c.createVolume(ctx, api.Write(api.SDK.Volume.CreateVolume, p), randomName)
}

// CreateVolumeOnPool is CreateVolume that gives the volume storage at once, if a pool is named. The SDK lacks that parameter.
func (c *Client) CreateVolumeOnPool(ctx context.Context, p *cloudstack.CreateVolumeParams, poolID string) (*api.Creation[cloudstack.Volume], error) {
	return c.createVolume(ctx, api.Write(api.SDK.Volume.CreateVolume, p).WithOptional("storageid", poolID), false)
}

func (c *Client) createVolume(ctx context.Context, req api.Request, randomName bool) (*api.Creation[cloudstack.Volume], error) {
	name := req.Params.Get("name")
	recovery := api.Recovery[cloudstack.Volume]{
		Description: fmt.Sprintf("a volume named %q", name),
		Candidates:  catalog.Volumes.List.InScopeOf(req).WithOptional("name", name),
		Marked:      randomName,
	}
	if c.IsRootAdmin(ctx) {
		id := uuid.NewString()
		req = req.With("customid", id)
		recovery.Matches = func(v *cloudstack.Volume) bool { return v.Id == id }
		recovery.Marked, recovery.Unique = true, true
	}
	return api.Create(ctx, c.API, req, recovery)
}

// SettledVolume reads a volume once the jobs that an earlier run left on it have ended.
func (c *Client) SettledVolume(ctx context.Context, project, id string) (*cloudstack.Volume, error) {
	if err := c.API.AwaitJobsOn(ctx, id); err != nil && !api.IsUnavailable(err) {
		return nil, err
	}
	return c.Volume(ctx, project, id)
}

// AttachVolume attaches a volume. Without a device ID the server picks the lowest free one.
func (c *Client) AttachVolume(ctx context.Context, volume *cloudstack.Volume, instanceID string, deviceID *int64) (*cloudstack.Volume, error) {
	p := api.SDK.Volume.NewAttachVolumeParams(volume.Id, instanceID)
	if deviceID != nil {
		p.SetDeviceid(*deviceID)
	}
	return catalog.Volumes.Change(ctx, c.API, volume.Projectid, volume.Id, api.Write(api.SDK.Volume.AttachVolume, p),
		func(now *cloudstack.Volume) bool { return now.Virtualmachineid == instanceID })
}

// DetachVolume detaches a volume from its instance.
func (c *Client) DetachVolume(ctx context.Context, volume *cloudstack.Volume) (*cloudstack.Volume, error) {
	p := &cloudstack.DetachVolumeParams{}
	p.SetId(volume.Id)
	return catalog.Volumes.Change(ctx, c.API, volume.Projectid, volume.Id, api.Write(api.SDK.Volume.DetachVolume, p),
		func(now *cloudstack.Volume) bool { return now.Virtualmachineid == "" })
}

// ResizeVolume changes a volume's size, offering or IOPS.
func (c *Client) ResizeVolume(ctx context.Context, volume *cloudstack.Volume, p *cloudstack.ResizeVolumeParams) (*cloudstack.Volume, error) {
	p.SetId(volume.Id)
	return catalog.Volumes.Change(ctx, c.API, volume.Projectid, volume.Id, api.Write(api.SDK.Volume.ResizeVolume, p),
		func(now *cloudstack.Volume) bool {
			return now.Size != volume.Size || now.Diskofferingid != volume.Diskofferingid ||
				now.Miniops != volume.Miniops || now.Maxiops != volume.Maxiops
		})
}

// NeedsStop reports a refusal to resize a volume while its instance runs: that of XenServer, or of managed storage on KVM.
func NeedsStop(err error) bool {
	return api.IsRefusal(err, "must be stopped or the disk detached") || api.IsRefusal(err, "not in the Stopped state")
}

// UpdateVolume changes a volume's name or protection.
func (c *Client) UpdateVolume(ctx context.Context, volume *cloudstack.Volume, p *cloudstack.UpdateVolumeParams) (*cloudstack.Volume, error) {
	p.SetId(volume.Id)
	return catalog.Volumes.Run(ctx, c.API, volume.Projectid, volume.Id, api.Idempotent(api.SDK.Volume.UpdateVolume, p))
}

// DeleteVolume deletes a detached volume for good.
func (c *Client) DeleteVolume(ctx context.Context, project, id string) error {
	return catalog.Volumes.Remove(ctx, c.API, project, id, api.Write(api.SDK.Volume.DeleteVolume, api.SDK.Volume.NewDeleteVolumeParams(id)))
}

// SearchVolumes lists volumes, root volumes included.
func (c *Client) SearchVolumes(ctx context.Context, s api.Search) ([]*cloudstack.Volume, error) {
	return api.Searcher[cloudstack.Volume]{List: catalog.Volumes.List, Gone: catalog.Volumes.Gone}.Search(ctx, c.API, s)
}

// RootVolumesOf returns instances' root volumes by instance ID.
func (c *Client) RootVolumesOf(ctx context.Context, vms api.Parents) (map[string]cloudstack.Volume, error) {
	return api.ByParent[cloudstack.Volume](ctx, c.API, catalog.Volumes.List.With("type", RootVolume), "virtualmachineid", vms)
}
