package storage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

var listBackupOfferings = api.Read(api.SDK.Backup.ListBackupOfferings, &cloudstack.ListBackupOfferingsParams{})

// BackupOfferingID resolves a backup offering's name or ID among those of a zone.
func (c *Client) BackupOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	in := api.Catalog{Kind: "backup offering", Lists: []api.Request{listBackupOfferings.WithOptional("zoneid", zoneID)}, Unfiltered: true}
	id, err := c.API.Resolve(ctx, in, reference)
	if api.IsUnavailable(err) {
		return "", fmt.Errorf("%w\nBackups need the global setting `backup.framework.enabled`", err)
	}
	return id, err
}

// TakesSchedules reports whether users may schedule the backups of an offering. One that cannot be read may.
func (c *Client) TakesSchedules(ctx context.Context, offeringID string) bool {
	offering, _ := api.ByID[cloudstack.BackupOffering](ctx, c.API, listBackupOfferings, offeringID)
	return offering == nil || offering.Allowuserdrivenbackups
}

// AssignBackupOffering gives an offering to an instance that has none.
func (c *Client) AssignBackupOffering(ctx context.Context, vm *cloudstack.VirtualMachine, offeringID string) error {
	p := api.SDK.VirtualMachine.NewAssignVirtualMachineToBackupOfferingParams(offeringID, vm.Id)
	return c.changeBackupOffering(ctx, vm, api.Write(api.SDK.VirtualMachine.AssignVirtualMachineToBackupOffering, p), offeringID)
}

// changeBackupOffering reads nothing after a success, which a failed read would hide.
func (c *Client) changeBackupOffering(ctx context.Context, vm *cloudstack.VirtualMachine, req api.Request, offeringID string) error {
	_, err := c.API.Change(ctx, req, func(ctx context.Context) (bool, error) {
		now, err := catalog.Instances.Find(ctx, c.API, vm.Projectid, vm.Id)
		return err == nil && now.Backupofferingid == offeringID, err
	})
	return catalog.Instances.Explain(ctx, c.API, vm.Projectid, vm.Id, err)
}

// CountBackups returns how many backups an instance has.
func (c *Client) CountBackups(ctx context.Context, vm *cloudstack.VirtualMachine) (int, error) {
	ids, err := c.API.ListIDs(ctx, backups.List.InProject(vm.Projectid).With("virtualmachineid", vm.Id))
	return len(ids), err
}

// sparingBackupProviders keep an instance's backups when its offering is removed. Offerings name their provider from 4.21 on.
// NetWorker deletes them, though it tells the server that it does not, and so does Veeam before 4.21.
var sparingBackupProviders = []string{"nas", "veeam", "dummy"}

// BackupsAtRisk counts the backups that may be deleted with an instance's offering.
func (c *Client) BackupsAtRisk(ctx context.Context, vm *cloudstack.VirtualMachine) (int, error) {
	count, err := c.CountBackups(ctx, vm)
	if err == nil && count == 0 {
		return 0, nil
	}
	offering, _ := api.ByID[cloudstack.BackupOffering](ctx, c.API, listBackupOfferings, vm.Backupofferingid)
	if offering != nil && slices.Contains(sparingBackupProviders, offering.Provider) {
		return 0, nil
	}
	return count, err
}

// BackupsAtRiskError refuses to remove an offering that may take backups along.
func BackupsAtRiskError(vm *cloudstack.VirtualMachine, count int) error {
	return fmt.Errorf("removing the backup offering %q may delete the %d backup(s) of instance %q. To allow that, apply `force_destroy = true` first."+
		" To keep the offering and the backups, remove the policy from state instead", vm.Backupofferingname, count, vm.Name)
}

// RemoveBackupOffering takes an instance's offering and schedules away. It needs force if that may delete backups.
func (c *Client) RemoveBackupOffering(ctx context.Context, vm *cloudstack.VirtualMachine, force bool) error {
	if !force {
		count, err := c.BackupsAtRisk(ctx, vm)
		if err != nil {
			return fmt.Errorf("cannot tell whether backups would be deleted, which only `force_destroy` allows: %w", err)
		}
		if count > 0 {
			return BackupsAtRiskError(vm, count)
		}
	}
	if err := c.deleteSchedulesThatWouldStay(ctx, vm); err != nil {
		return err
	}
	req := api.Write(api.SDK.VirtualMachine.RemoveVirtualMachineFromBackupOffering, api.SDK.VirtualMachine.NewRemoveVirtualMachineFromBackupOfferingParams(vm.Id))
	refusal := c.dropBackupOffering(ctx, vm, req)
	// Only a root administrator may be told that force is what it takes.
	if !api.IsServerFailure(refusal) {
		return refusal
	}
	if !force {
		count, err := c.CountBackups(ctx, vm)
		if err != nil || count > 0 {
			return cmp.Or(err, fmt.Errorf("%w\nThe offering's provider may let go of the instance only by deleting its %d backup(s)."+
				" To allow that, apply `force_destroy = true` first", refusal, count))
		}
	}
	return c.dropBackupOffering(ctx, vm, req.With("forced", "true"))
}

// dropBackupOffering ignores a failure if the offering is gone anyway.
func (c *Client) dropBackupOffering(ctx context.Context, vm *cloudstack.VirtualMachine, req api.Request) error {
	err := c.changeBackupOffering(ctx, vm, req, "")
	// An interrupted apply may have left a job that has removed the offering since.
	if api.IsDefinite(err) {
		if now, readErr := catalog.Instances.Find(ctx, c.API, vm.Projectid, vm.Id); readErr == nil && now.Backupofferingid == "" {
			return nil
		}
	}
	return err
}

// deleteSchedulesThatWouldStay is for 4.20.0, where only one of several schedules goes with the offering.
func (c *Client) deleteSchedulesThatWouldStay(ctx context.Context, vm *cloudstack.VirtualMachine) error {
	server, err := c.Capabilities(ctx)
	if err != nil || !server.AtLeast("4.20") || server.AtLeast("4.20.1") {
		return err
	}
	return c.SetBackupSchedules(ctx, vm, nil)
}

// BackupSchedules reads an instance's schedules.
func (c *Client) BackupSchedules(ctx context.Context, vm *cloudstack.VirtualMachine) ([]*cloudstack.BackupSchedule, error) {
	server, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	req := api.Read(api.SDK.Backup.ListBackupSchedule, &cloudstack.ListBackupScheduleParams{}).With("virtualmachineid", vm.Id)
	if server.AtLeast("4.22") {
		return api.List[cloudstack.BackupSchedule](ctx, c.API, req.InProject(vm.Projectid))
	}
	// Before 4.20 the reply is one schedule, and no list.
	reply, err := api.Run[struct {
		cloudstack.BackupSchedule
		Rows []*cloudstack.BackupSchedule `json:"backupschedule"`
	}](ctx, c.API, req)
	switch {
	case api.IsRefusal(err, "No backup schedule exists"):
		return nil, nil
	case err != nil:
		return nil, err
	case reply.Intervaltype != "":
		return []*cloudstack.BackupSchedule{&reply.BackupSchedule}, nil
	}
	return reply.Rows, nil
}

// SetBackupSchedules gives an instance just the wanted schedules, each of its own interval.
func (c *Client) SetBackupSchedules(ctx context.Context, vm *cloudstack.VirtualMachine, wanted []cloudstack.BackupSchedule) error {
	held, err := c.BackupSchedules(ctx, vm)
	if err != nil {
		return err
	}
	unwanted := slices.DeleteFunc(slices.Clone(held), func(old *cloudstack.BackupSchedule) bool {
		return slices.ContainsFunc(wanted, func(s cloudstack.BackupSchedule) bool { return s.Intervaltype == old.Intervaltype })
	})
	if len(unwanted) > 0 && unwanted[0].Id == "" {
		err = c.deleteAllBackupSchedules(ctx, vm, len(held))
	} else {
		err = c.deleteBackupSchedules(ctx, vm, unwanted)
	}
	if err != nil {
		return err
	}
	// A create overwrites the schedule of its interval.
	for _, s := range wanted {
		p := api.SDK.Backup.NewCreateBackupScheduleParams(s.Intervaltype, s.Schedule, s.Timezone, vm.Id)
		// Some providers refuse these two even when they are off.
		if s.Maxbackups > 0 {
			p.SetMaxbackups(s.Maxbackups)
		}
		if s.Quiescevm {
			p.SetQuiescevm(true)
		}
		if err := c.API.Do(ctx, api.Idempotent(api.SDK.Backup.CreateBackupSchedule, p)); err != nil {
			return err
		}
	}
	return nil
}

var deleteBackupSchedule = api.Write(api.SDK.Backup.DeleteBackupSchedule, &cloudstack.DeleteBackupScheduleParams{})

func (c *Client) deleteBackupSchedules(ctx context.Context, vm *cloudstack.VirtualMachine, unwanted []*cloudstack.BackupSchedule) error {
	for _, s := range unwanted {
		_, err := c.API.Change(ctx, deleteBackupSchedule.With("id", s.Id), func(ctx context.Context) (bool, error) {
			now, err := c.BackupSchedules(ctx, vm)
			return err == nil && !slices.ContainsFunc(now, func(other *cloudstack.BackupSchedule) bool { return other.Id == s.Id }), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteAllBackupSchedules is for releases before 4.21, where a schedule has no ID. One call deletes all, except in 4.20.0, where it deletes one.
func (c *Client) deleteAllBackupSchedules(ctx context.Context, vm *cloudstack.VirtualMachine, held int) error {
	for held > 0 {
		_, err := c.API.Change(ctx, deleteBackupSchedule.With("virtualmachineid", vm.Id), func(ctx context.Context) (bool, error) {
			now, err := c.BackupSchedules(ctx, vm)
			return err == nil && len(now) < held, err
		})
		if err != nil {
			return err
		}
		left, err := c.BackupSchedules(ctx, vm)
		if err != nil {
			return err
		}
		if len(left) >= held {
			return fmt.Errorf("the server reported success, but instance %q still has %d backup schedule(s)", vm.Name, len(left))
		}
		held = len(left)
	}
	return nil
}
