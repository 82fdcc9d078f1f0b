package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// SnapshotsOfInstance describes the snapshots that go with an instance.
func (c *Client) SnapshotsOfInstance(ctx context.Context, vm *cloudstack.VirtualMachine) []string {
	ofInstance := catalog.InstanceSnapshots.List.InProject(vm.Projectid).With("virtualmachineid", vm.Id)
	return core.DescribeAll(ctx, c.Client, ofInstance, func(s *cloudstack.VMSnapshot) string {
		return fmt.Sprintf("snapshot %q (%s)", s.Displayname, s.Id)
	})
}

var volumeSnapshots = api.Finder[cloudstack.Snapshot]{
	Kind:     "snapshot",
	List:     api.Read(api.SDK.Snapshot.ListSnapshots, &cloudstack.ListSnapshotsParams{}),
	TakesIDs: true,
	Gone:     func(s *cloudstack.Snapshot) bool { return s.State == "Destroyed" },
}

// inSnapshotTurn runs work alone among the snapshot work on one instance, or on
// one detached volume. The server refuses a second task instead of queueing it.
func (c *Client) inSnapshotTurn(ctx context.Context, id string, work func() error) error {
	release, err := c.API.Lock(ctx, "snapshots of "+id)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// takeSnapshot reports the new snapshot's ID to began, and then waits for it.
func takeSnapshot[T any](ctx context.Context, c *Client, turn string, req api.Request, t api.Recovery[T], began func(id string)) (snapshot *T, err error) {
	err = c.inSnapshotTurn(ctx, turn, func() error {
		creation, err := api.Create(ctx, c.API, req, t)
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
	if volume.State == VolumeAllocated && api.IsRefusal(err, "Cannot take snapshot") {
		return fmt.Errorf("%w. A volume has no storage until it is attached to an instance that has run:"+
			" attach it first, with `depends_on` if another resource does that", err)
	}
	return err
}

// volumeSnapshots returns the finder for this server.
func (c *Client) volumeSnapshots(ctx context.Context) (api.Finder[cloudstack.Snapshot], error) {
	finder := volumeSnapshots
	server, err := c.Capabilities(ctx)
	if err == nil && server.AtLeast("4.19") {
		// By default these releases keep one row of a snapshot, and so one of its tags.
		finder.List = finder.List.With("showunique", "false")
	}
	return finder, err
}

// VolumeSnapshot reads a volume's snapshot.
func (c *Client) VolumeSnapshot(ctx context.Context, project, id string) (*cloudstack.Snapshot, error) {
	finder, err := c.volumeSnapshots(ctx)
	if err != nil {
		return nil, err
	}
	return finder.Find(ctx, c.API, project, id)
}

// SearchVolumeSnapshots lists the snapshots that can be restored, of one volume or of all.
func (c *Client) SearchVolumeSnapshots(ctx context.Context, s api.Search, volumeID string) ([]*cloudstack.Snapshot, error) {
	finder, err := c.volumeSnapshots(ctx)
	if err != nil {
		return nil, err
	}
	unusable := func(s *cloudstack.Snapshot) bool { return s.State != "BackedUp" }
	found, err := api.Searcher[cloudstack.Snapshot]{List: finder.List.WithOptional("volumeid", volumeID), Gone: unusable}.Search(ctx, c.API, s)
	// Each copy of a snapshot has a row of its own.
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(s *cloudstack.Snapshot) bool {
		repeated := seen[s.Id]
		seen[s.Id] = true
		return repeated
	}), err
}

// SnapshotVolume takes a snapshot and waits until it is backed up. began gets its ID before the wait.
func (c *Client) SnapshotVolume(ctx context.Context, volume *cloudstack.Volume, name string, began func(id string)) (*cloudstack.Snapshot, error) {
	p := &cloudstack.CreateSnapshotParams{}
	if name != "" {
		p.SetName(name)
	}
	return c.SnapshotVolumeWith(ctx, volume, p, began)
}

// SnapshotVolumeWith is SnapshotVolume with any of the command's parameters.
func (c *Client) SnapshotVolumeWith(
	ctx context.Context, volume *cloudstack.Volume, p *cloudstack.CreateSnapshotParams, began func(id string),
) (*cloudstack.Snapshot, error) {
	p.SetVolumeid(volume.Id)
	name, named := p.GetName()
	req := api.Write(api.SDK.Snapshot.CreateSnapshot, p)
	snapshot, err := takeSnapshot(ctx, c, cmp.Or(volume.Virtualmachineid, volume.Id), req, api.Recovery[cloudstack.Snapshot]{
		Description: fmt.Sprintf("a new snapshot of volume %q", volume.Name),
		Candidates:  volumeSnapshots.List.InProject(volume.Projectid).With("volumeid", volume.Id),
		Matches:     func(s *cloudstack.Snapshot) bool { return s.Intervaltype == "MANUAL" && (!named || s.Name == name) },
		Parent:      volume.Id,
	}, began)
	return snapshot, explainUnready(volume, err)
}

// awaitSnapshot waits for a snapshot that is still being taken, as after an interrupted apply. The server does not delete such a one.
func (c *Client) awaitSnapshot(ctx context.Context, id string, stateNow func(context.Context) (string, error)) error {
	state, err := stateNow(ctx)
	if err != nil || !slices.Contains([]string{"Allocated", "Creating", "CreatedOnPrimary", "BackingUp"}, state) {
		return err
	}
	// Two of those states may also be final, which only the job tells.
	if err := c.API.AwaitJobsOn(ctx, id); err != nil && !api.IsUnavailable(err) {
		return err
	}
	err = c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		now, err := stateNow(ctx)
		return err == nil && now != "Creating" && now != "BackingUp", err
	})
	if errors.Is(err, api.ErrTimeout) {
		return fmt.Errorf("the snapshot is still being taken, and cannot be changed meanwhile: %w", err)
	}
	return err
}

func (c *Client) awaitVolumeSnapshot(ctx context.Context, project, id string) error {
	return c.awaitSnapshot(ctx, id, func(ctx context.Context) (string, error) {
		s, err := c.VolumeSnapshot(ctx, project, id)
		if err != nil {
			return "", err
		}
		return s.State, nil
	})
}

// DeleteVolumeSnapshot deletes a volume's snapshot and all its copies, once it has been taken.
func (c *Client) DeleteVolumeSnapshot(ctx context.Context, project, id string) error {
	if err := c.awaitVolumeSnapshot(ctx, project, id); err != nil {
		return err
	}
	return volumeSnapshots.Remove(ctx, c.API, project, id, api.Write(api.SDK.Snapshot.DeleteSnapshot, api.SDK.Snapshot.NewDeleteSnapshotParams(id)))
}

// InstanceSnapshot reads an instance's snapshot.
func (c *Client) InstanceSnapshot(ctx context.Context, project, id string) (*cloudstack.VMSnapshot, error) {
	return catalog.InstanceSnapshots.Find(ctx, c.API, project, id)
}

// SearchInstanceSnapshots lists snapshots of instances, which go by their display name.
func (c *Client) SearchInstanceSnapshots(ctx context.Context, s api.Search) ([]*cloudstack.VMSnapshot, error) {
	kind := catalog.InstanceSnapshots
	searcher := api.Searcher[cloudstack.VMSnapshot]{List: kind.List, NameField: "displayname", Lacks: []string{"id", "zoneid"}, Gone: kind.Gone}
	return searcher.Search(ctx, c.API, s)
}

// SnapshotInstance takes a snapshot of a whole instance. began gets its ID before the wait.
func (c *Client) SnapshotInstance(
	ctx context.Context, vm *cloudstack.VirtualMachine, p *cloudstack.CreateVMSnapshotParams, began func(id string),
) (*cloudstack.VMSnapshot, error) {
	p.SetVirtualmachineid(vm.Id)
	name, named := p.GetName()
	snapshot, err := takeSnapshot(ctx, c, vm.Id, api.Write(api.SDK.Snapshot.CreateVMSnapshot, p), api.Recovery[cloudstack.VMSnapshot]{
		Description: fmt.Sprintf("a new snapshot of instance %q", vm.Name),
		Candidates:  catalog.InstanceSnapshots.List.InProject(vm.Projectid).With("virtualmachineid", vm.Id),
		Matches:     func(s *cloudstack.VMSnapshot) bool { return !named || s.Displayname == name },
		Parent:      vm.Id,
		Unique:      named,
	}, began)
	// Only root administrators are told that no strategy fits.
	if vm.Hypervisor == catalog.KVM && api.IsServerFailure(err) && !api.IsRefusal(err, "try again later") {
		err = fmt.Errorf("%w. %s", err, KVMSnapshotRule)
	}
	return snapshot, err
}

// KVMSnapshotRule says which instance snapshots KVM takes.
const KVMSnapshotRule = "On KVM, a running instance needs `snapshot_memory = true`, unless its disks are on file storage on CloudStack 4.21" +
	" or later, their storage plugin takes such snapshots, or `kvm.vmstoragesnapshot.enabled` is on. With memory, all disks must be QCOW2" +
	" and the root disk unencrypted. Newer releases do not let one instance have snapshots both with and without memory, or both instance and volume snapshots"

// DeleteInstanceSnapshot deletes an instance's snapshot, once it has been taken.
func (c *Client) DeleteInstanceSnapshot(ctx context.Context, project, instanceID, id string) error {
	return c.inSnapshotTurn(ctx, instanceID, func() error {
		err := c.awaitSnapshot(ctx, id, func(ctx context.Context) (string, error) {
			s, err := c.InstanceSnapshot(ctx, project, id)
			if err != nil {
				return "", err
			}
			return s.State, nil
		})
		if err != nil {
			return err
		}
		req := api.Write(api.SDK.Snapshot.DeleteVMSnapshot, api.SDK.Snapshot.NewDeleteVMSnapshotParams(id))
		return catalog.InstanceSnapshots.Remove(ctx, c.API, project, id, req)
	})
}

// MayComeFrom reports false for a snapshot that is known to be of the volume, or newer than it. The server does not say where a volume came from.
func (c *Client) MayComeFrom(ctx context.Context, volume *cloudstack.Volume, snapshotID string) bool {
	snapshot, err := c.VolumeSnapshot(ctx, volume.Projectid, snapshotID)
	if err != nil {
		return true
	}
	taken, takenErr := api.ParseTime(snapshot.Created)
	made, madeErr := api.ParseTime(volume.Created)
	return snapshot.Volumeid != volume.Id && (cmp.Or(takenErr, madeErr) != nil || !made.Before(taken))
}
