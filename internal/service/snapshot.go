package service

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var volumeSnapshots = finder[cloudstack.Snapshot]{
	kind:     "snapshot",
	list:     encode(sdk.Snapshot.ListSnapshots, &cloudstack.ListSnapshotsParams{}),
	takesIDs: true,
	gone:     func(s *cloudstack.Snapshot) bool { return s.State == "Destroyed" },
}

var instanceSnapshots = finder[cloudstack.VMSnapshot]{
	kind:    "instance snapshot",
	list:    encode(sdk.Snapshot.ListVMSnapshot, &cloudstack.ListVMSnapshotParams{}),
	idParam: "vmsnapshotid",
	gone:    func(s *cloudstack.VMSnapshot) bool { return s.State == "Removed" },
}

// inSnapshotTurn runs work alone among the snapshot work on one machine, or on
// one detached volume. The server refuses a second task instead of queueing it.
func (c *Client) inSnapshotTurn(ctx context.Context, id string, work func() error) error {
	release, err := c.Lock(ctx, "snapshots of "+id)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// takeSnapshot reports the new snapshot's ID to began, and then waits for it.
func takeSnapshot[T any](ctx context.Context, c *Client, turn string, req request, t trace[T], began func(id string)) (snapshot *T, err error) {
	err = c.inSnapshotTurn(ctx, turn, func() error {
		creation, err := create(ctx, c, req, t)
		if err != nil {
			return err
		}
		began(creation.ID)
		snapshot, err = creation.Wait(ctx)
		return err
	})
	return snapshot, err
}

// explainUnready says why a volume that has never been attached cannot have snapshots.
func explainUnready(volume *cloudstack.Volume, err error) error {
	if volume.State == "Allocated" && Refused(err, "Cannot take snapshot") {
		return fmt.Errorf("%w. A volume has no storage until it is attached to a machine that has run:"+
			" attach it first, with `depends_on` if another resource does that", err)
	}
	return err
}

// VolumeSnapshot reads a volume's snapshot.
func (c *Client) VolumeSnapshot(ctx context.Context, project, id string) (*cloudstack.Snapshot, error) {
	return volumeSnapshots.find(ctx, c, project, id)
}

// SnapshotVolume takes a snapshot and waits until it is backed up. began gets its ID before the wait.
func (c *Client) SnapshotVolume(ctx context.Context, volume *cloudstack.Volume, name string, began func(id string)) (*cloudstack.Snapshot, error) {
	req := encode(sdk.Snapshot.CreateSnapshot, sdk.Snapshot.NewCreateSnapshotParams(volume.Id)).withOptional("name", name)
	snapshot, err := takeSnapshot(ctx, c, cmp.Or(volume.Virtualmachineid, volume.Id), req, trace[cloudstack.Snapshot]{
		describe:   fmt.Sprintf("a new snapshot of volume %q", volume.Name),
		candidates: volumeSnapshots.list.inProject(volume.Projectid).with("volumeid", volume.Id),
		matches:    func(s *cloudstack.Snapshot) bool { return s.Snapshottype == "MANUAL" && (name == "" || s.Name == name) },
	}, began)
	return snapshot, explainUnready(volume, err)
}

// DeleteVolumeSnapshot deletes a volume's snapshot.
func (c *Client) DeleteVolumeSnapshot(ctx context.Context, project, id string) error {
	return c.remove(ctx, encode(sdk.Snapshot.DeleteSnapshot, sdk.Snapshot.NewDeleteSnapshotParams(id)), volumeSnapshots.exists(c, project, id))
}

// InstanceSnapshot reads a machine's snapshot.
func (c *Client) InstanceSnapshot(ctx context.Context, project, id string) (*cloudstack.VMSnapshot, error) {
	return instanceSnapshots.find(ctx, c, project, id)
}

// SnapshotInstance takes a snapshot of a whole machine. began gets its ID before the wait.
func (c *Client) SnapshotInstance(ctx context.Context, vm *cloudstack.VirtualMachine, p *cloudstack.CreateVMSnapshotParams, began func(id string)) (*cloudstack.VMSnapshot, error) {
	p.SetVirtualmachineid(vm.Id)
	name, named := p.GetName()
	return takeSnapshot(ctx, c, vm.Id, encode(sdk.Snapshot.CreateVMSnapshot, p), trace[cloudstack.VMSnapshot]{
		describe:   fmt.Sprintf("a new snapshot of machine %q", vm.Name),
		candidates: instanceSnapshots.list.inProject(vm.Projectid).with("virtualmachineid", vm.Id),
		matches:    func(s *cloudstack.VMSnapshot) bool { return !named || s.Displayname == name },
		unique:     named,
	}, began)
}

// DeleteInstanceSnapshot deletes a machine's snapshot.
func (c *Client) DeleteInstanceSnapshot(ctx context.Context, project, instanceID, id string) error {
	return c.inSnapshotTurn(ctx, instanceID, func() error {
		return c.remove(ctx, encode(sdk.Snapshot.DeleteVMSnapshot, sdk.Snapshot.NewDeleteVMSnapshotParams(id)), instanceSnapshots.exists(c, project, id))
	})
}
