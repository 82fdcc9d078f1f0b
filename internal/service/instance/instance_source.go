package instance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

// Source is the data that a new instance starts with in place of a template's. What the server does not tell is left empty.
type Source struct {
	ZoneID, TemplateID string
	RootGiB            int64
	// DataDisks are those of a backup, by slot.
	DataDisks []SavedDisk
	// Volume is the volume that the instance takes as its root disk.
	Volume *cloudstack.Volume
}

// SavedDisk is a volume in a backup.
type SavedDisk struct {
	Type     string `json:"type"`
	Size     int64  `json:"size"`
	DeviceID int64  `json:"deviceId"`
}

// GiB rounds down, as the server does when it sizes the disk's copy.
func (d SavedDisk) GiB() int64 { return d.Size >> 30 }

var backupsWithDetails = api.Finder[cloudstack.Backup]{
	Kind: "backup", List: api.Read(api.SDK.Backup.ListBackups, &cloudstack.ListBackupsParams{}).With("listvmdetails", "true"),
}

// BackupSource checks that an instance can be made from a backup.
func (c *Client) BackupSource(ctx context.Context, project, id string) (*Source, error) {
	backup, err := backupsWithDetails.Find(ctx, c.API, project, id)
	if err != nil {
		return nil, err
	}
	if backup.Status != storage.BackedUp {
		return nil, fmt.Errorf("the backup of %s is in the state %s, and cannot be restored", backup.Created, backup.Status)
	}
	var disks []SavedDisk
	if json.Unmarshal([]byte(backup.Volumes), &disks) != nil || len(disks) == 0 {
		return nil, fmt.Errorf("the backup of %s does not list its disks, so CloudStack cannot make an instance from it", backup.Created)
	}
	slices.SortFunc(disks, func(a, b SavedDisk) int { return cmp.Compare(a.DeviceID, b.DeviceID) })
	source := &Source{ZoneID: backup.Zoneid, TemplateID: backup.Vmdetails["templateid"]}
	for _, disk := range disks {
		if disk.Type == storage.RootVolume {
			source.RootGiB = disk.GiB()
		} else {
			source.DataDisks = append(source.DataDisks, disk)
		}
	}
	return source, nil
}

// VolumeSource checks that an instance can boot from a volume once that is detached.
func (c *Client) VolumeSource(ctx context.Context, project, id string) (*Source, error) {
	volume, err := c.Storage.Volume(ctx, project, id)
	if err != nil {
		return nil, err
	}
	return &Source{ZoneID: volume.Zoneid, TemplateID: volume.Templateid, RootGiB: storage.GiB(volume), Volume: volume}, c.checkBootable(ctx, volume)
}

// SnapshotSource checks that an instance can boot from a copy of a snapshot. The server goes by the snapshot's volume, even a deleted one.
func (c *Client) SnapshotSource(ctx context.Context, project, id string) (*Source, error) {
	snapshot, err := c.Storage.VolumeSnapshot(ctx, project, id)
	if err != nil {
		return nil, err
	}
	if snapshot.State != storage.BackedUp {
		return nil, fmt.Errorf("the snapshot %q is in the state %s, and cannot be restored", snapshot.Name, snapshot.State)
	}
	source := &Source{RootGiB: snapshot.Virtualsize >> 30}
	volume, err := c.Storage.Volume(ctx, snapshot.Projectid, snapshot.Volumeid)
	if api.IsHidden(err) {
		return source, nil
	} else if err != nil {
		return nil, err
	}
	source.TemplateID = volume.Templateid
	return source, c.checkBootable(ctx, volume)
}

func (c *Client) checkBootable(ctx context.Context, volume *cloudstack.Volume) error {
	switch {
	case volume.Templateid == "":
		return fmt.Errorf("the volume %q does not descend from a template, and CloudStack boots only a former root disk", volume.Name)
	case volume.Clusterid != "":
		// Only root administrators are told where a volume is.
		return fmt.Errorf("the volume %q is on the storage of one cluster, and CloudStack boots only from zone-wide storage", volume.Name)
	}
	template, err := c.Images.CachedTemplate(ctx, volume.Projectid, volume.Templateid)
	if template != nil && template.Format != ISOFormat && template.Hypervisor != catalog.KVM {
		return fmt.Errorf("the volume %q is for the hypervisor %s, and CloudStack boots from a volume or a snapshot only on KVM."+
			" Make a `cloudstack_template` from it instead", volume.Name, template.Hypervisor)
	}
	return err
}

// fromBackup turns a deployment into the command that restores a backup, which takes the same parameters.
func fromBackup(deployment api.Request, backupID string) api.Request {
	req := api.Write(api.SDK.Backup.CreateVMFromBackup, api.SDK.Backup.NewCreateVMFromBackupParams(backupID, deployment.Params.Get("zoneid")))
	for name := range deployment.Params {
		req = req.With(name, deployment.Params.Get(name))
	}
	return req
}

// DetachRootVolume takes the root volume from an instance that is about to be destroyed, and returns the stopped instance.
// If the server refuses, the instance is left running or stopped as it was.
func (c *Client) DetachRootVolume(ctx context.Context, vm *cloudstack.VirtualMachine, root *cloudstack.Volume) (*cloudstack.VirtualMachine, error) {
	if blockers := c.Storage.SnapshotsOfInstance(ctx, vm); len(blockers) > 0 {
		return nil, fmt.Errorf("CloudStack detaches no volume from an instance that has %s", core.Enumerate(blockers))
	}
	was, err := c.power(ctx, vm, StateStopped)
	if err == nil {
		_, err = c.Storage.DetachVolume(ctx, root)
	}
	if err == nil {
		return c.Instance(ctx, vm.Projectid, vm.Id)
	}
	if was == StateRunning {
		ctx, cancel := api.WithGracePeriod(ctx, powerGrace)
		defer cancel()
		_, powerErr := c.power(ctx, vm, was)
		err = errors.Join(err, powerErr)
	}
	return nil, err
}
