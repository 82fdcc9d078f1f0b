package instance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/storage"
)

// Restoration puts a snapshot or a backup back in place, over the present data.
type Restoration struct {
	// Overwrites names what loses its data, and Source where the earlier data comes from.
	Overwrites, Source string
	// VM is nil for a detached volume.
	VM *cloudstack.VirtualMachine

	// needs is the state that the server wants the instance in.
	needs   string
	request api.Request
	advice  string
}

// Commands returns all that Restore will send.
func (r *Restoration) Commands() []string {
	if r.VM == nil || r.VM.State == r.needs {
		return []string{r.request.Command}
	}
	return []string{r.request.Command, "stopVirtualMachine", "startVirtualMachine"}
}

// Stops reports that a running instance is stopped meanwhile.
func (r *Restoration) Stops() bool {
	return r.VM != nil && r.VM.State == StateRunning && r.needs == StateStopped
}

// VolumeRestoration checks that a volume can go back to one of its snapshots.
func (c *Client) VolumeRestoration(ctx context.Context, project, snapshotID string) (*Restoration, error) {
	snapshot, err := c.Storage.VolumeSnapshot(ctx, project, snapshotID)
	if err != nil {
		return nil, err
	}
	const asNewDisk = "To get the data as a new disk, give a `cloudstack_disk` this `snapshot_id`"
	volume, err := c.Storage.Volume(ctx, snapshot.Projectid, snapshot.Volumeid)
	if err != nil {
		return nil, fmt.Errorf("cannot read the snapshot's volume: %s. %s", err.Error(), asNewDisk)
	}
	r := &Restoration{
		Overwrites: fmt.Sprintf("volume %q", volume.Name), Source: fmt.Sprintf("snapshot %q of %s", snapshot.Name, snapshot.Created),
		needs: StateStopped, request: api.Write(api.SDK.Snapshot.RevertSnapshot, api.SDK.Snapshot.NewRevertSnapshotParams(snapshotID)),
		advice: "CloudStack reverts a volume only on KVM, or on storage whose driver can. " + asNewDisk,
	}
	if snapshot.State != "BackedUp" {
		return nil, fmt.Errorf("the %s is in the state %s, and cannot be restored", r.Source, snapshot.State)
	}
	if volume.Virtualmachineid == "" {
		return r, nil
	}
	if r.VM, err = c.SettledInstance(ctx, volume.Projectid, volume.Virtualmachineid); err != nil {
		return nil, err
	}
	if blockers := c.Storage.SnapshotsOfInstance(ctx, r.VM); len(blockers) > 0 {
		return nil, fmt.Errorf("CloudStack reverts no volume of an instance that has instance snapshots, and %q has %s. %s",
			r.VM.Name, core.Enumerate(blockers), asNewDisk)
	}
	return r, nil
}

// InstanceRestoration checks that an instance can go back to one of its snapshots.
func (c *Client) InstanceRestoration(ctx context.Context, project, snapshotID string) (*Restoration, error) {
	snapshot, err := c.Storage.InstanceSnapshot(ctx, project, snapshotID)
	if err != nil {
		return nil, err
	}
	r := &Restoration{
		Source: fmt.Sprintf("snapshot %q of %s", snapshot.Displayname, snapshot.Created), needs: StateStopped,
		request: api.Write(api.SDK.Snapshot.RevertToVMSnapshot, api.SDK.Snapshot.NewRevertToVMSnapshotParams(snapshotID)),
	}
	if snapshot.State != "Ready" {
		return nil, fmt.Errorf("the %s is in the state %s, and cannot be restored", r.Source, snapshot.State)
	}
	if snapshot.Type == "DiskAndMemory" {
		r.needs = StateRunning
	}
	return r, c.overwriteInstance(ctx, r, snapshot.Projectid, snapshot.Virtualmachineid)
}

// BackupRestoration checks that an instance can go back to one of its backups.
func (c *Client) BackupRestoration(ctx context.Context, project, backupID string) (*Restoration, error) {
	backup, err := c.Storage.Backup(ctx, project, backupID)
	if err != nil {
		return nil, err
	}
	r := &Restoration{
		Source: "backup of " + backup.Created, needs: StateStopped,
		request: api.Write(api.SDK.Backup.RestoreBackup, api.SDK.Backup.NewRestoreBackupParams(backupID)),
	}
	if backup.Status != storage.BackedUp {
		return nil, fmt.Errorf("the %s is in the state %s, and cannot be restored", r.Source, backup.Status)
	}
	if err := c.overwriteInstance(ctx, r, project, backup.Virtualmachineid); err != nil {
		return nil, err
	}
	var saved []json.RawMessage
	volumes, err := c.API.ListIDs(ctx, catalog.Lists()["volume"].InProject(r.VM.Projectid).With("virtualmachineid", r.VM.Id))
	// What cannot be counted is left for the server to refuse.
	if err == nil && json.Unmarshal([]byte(backup.Volumes), &saved) == nil && len(saved) > 0 && len(saved) != len(volumes) {
		return nil, fmt.Errorf("the %s has %d disk(s), and instance %q now has %d. CloudStack needs the same number: attach or detach disks first",
			r.Source, len(saved), r.VM.Name, len(volumes))
	}
	return r, nil
}

func (c *Client) overwriteInstance(ctx context.Context, r *Restoration, project, id string) (err error) {
	if r.VM, err = c.SettledInstance(ctx, project, id); err == nil {
		r.Overwrites = fmt.Sprintf("all the disks of instance %q", r.VM.Name)
	}
	return err
}

// powerGrace is how long an instance gets to come back after an interrupt.
const powerGrace = 5 * time.Minute

// ErrNotResumed goes with the failure to put an instance back as it was after its data has been restored.
var ErrNotResumed = errors.New("the data is restored")

// Restore stops or starts the instance as the server demands, and leaves it as it was, even after a failure.
func (c *Client) Restore(ctx context.Context, r *Restoration) error {
	if r.VM == nil {
		return c.overwrite(ctx, r)
	}
	// Another restore must not start the instance under this one.
	release, err := c.API.Lock(ctx, "restores of "+r.VM.Id)
	if err != nil {
		return err
	}
	defer release()
	was, err := c.power(ctx, r.VM, r.needs)
	sent := err == nil
	if sent {
		err = c.overwrite(ctx, r)
	}
	if was == "" || was == r.needs {
		return err
	}
	// An instance must not boot from a disk that is being overwritten.
	if sent && err != nil && !api.IsDefinite(err) {
		return fmt.Errorf("%w\n\nThe restore may still be running, so instance %q is left %s", err, r.VM.Name, strings.ToLower(r.needs))
	}
	ctx, cancel := api.WithGracePeriod(ctx, powerGrace)
	defer cancel()
	_, powerErr := c.power(ctx, r.VM, was)
	if err == nil && powerErr != nil {
		return fmt.Errorf("%w, but instance %q is not %s again: %w", ErrNotResumed, r.VM.Name, strings.ToLower(was), powerErr)
	}
	return errors.Join(err, powerErr)
}

func (c *Client) overwrite(ctx context.Context, r *Restoration) error {
	err := c.API.Do(ctx, r.request)
	if api.IsServerFailure(err) && r.advice != "" {
		return fmt.Errorf("%w\n\n%s", err, r.advice)
	}
	return err
}

// power takes an instance to a state, and returns the one that it found.
func (c *Client) power(ctx context.Context, vm *cloudstack.VirtualMachine, wanted string) (found string, err error) {
	switch vm, err = c.SettledInstance(ctx, vm.Projectid, vm.Id); {
	case err != nil:
		return "", err
	case vm.State == wanted:
	case wanted == StateStopped:
		_, err = c.StopInstance(ctx, vm)
	default:
		_, err = c.StartInstance(ctx, vm, Placement{})
	}
	return vm.State, err
}

// RecoverInstance brings back an instance that is destroyed, and not yet expunged. It is then stopped.
func (c *Client) RecoverInstance(ctx context.Context, id string) error {
	return c.API.Do(ctx, api.Write(api.SDK.VirtualMachine.RecoverVirtualMachine, api.SDK.VirtualMachine.NewRecoverVirtualMachineParams(id)))
}
