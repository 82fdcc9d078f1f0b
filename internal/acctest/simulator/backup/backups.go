// Package backup simulates backup repositories, offerings, schedules and backups. No schedule ever fires.
package backup

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

// SettingEnabled brings the commands of this domain.
const SettingEnabled = "backup.framework.enabled"

type backup struct {
	cloud.Record
	vm        *instance.VM
	offering  *cloud.Record
	volumeIDs []string
}

var backups = cloud.NewTable[*backup](&cloud.Kind{Name: "backup", Noun: "backup"})

const vmParam = "virtualmachineid:vm! "

// Parts lists the domain.
func Parts() []cloud.Part {
	parts := []cloud.Part{offeringPart(), backupPart(), schedulePart(), repositoryPart()}
	for _, part := range parts {
		for i := range part.Commands {
			command := &part.Commands[i]
			command.Since, command.Needs = cmp.Or(command.Since, "4.14.0"), SettingEnabled
		}
	}
	return parts
}

func backupPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{backups.Kind},
		Commands: []cloud.Command{
			{
				Name: "assignVirtualMachineToBackupOffering", Class: "backup.AssignVirtualMachineToBackupOfferingCmd",
				Params: vmParam + "backupofferingid:backupoffering!", Run: onVM(assign),
			},
			{
				Name: "removeVirtualMachineFromBackupOffering", Class: "backup.RemoveVirtualMachineFromBackupOfferingCmd",
				Params: vmParam + "forced:bool", Run: onVM(unassign),
			},
			{Name: "createBackup", Class: "backup.CreateBackupCmd", Params: vmParam + "name@4.21.0", Run: onVM(createBackup)},
			{Name: "restoreBackup", Class: "backup.RestoreBackupCmd", Params: "id:backup!", Run: restoreBackup},
			{Name: "listBackups", Params: cloud.ScopeParams + "id:backup virtualmachineid:vm", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*backup, backupReply]{
					Key: "backup", Rows: backups.All(r), Scope: cloud.ByOwner, Reply: (*backup).reply,
					Fields: cloud.Fields[*backup]{"virtualmachineid": func(b *backup) string { return b.vm.ID }},
				}.Answer(r)
			}},
		},
		Replies:  cloud.Replies{"listBackups": reflect.TypeFor[backupReply]()},
		Settings: map[string]string{SettingEnabled: "false"},
		Hooks: []cloud.Hook{instance.BackupsOf.AnsweredBy(func(c *cloud.Cloud, vm *instance.VM) []*cloud.Record {
			return cloud.Each(backups.Where(c, func(b *backup) bool { return b.vm == vm }), (*backup).Row)
		})},
	}
}

type backupReply struct {
	ID         string `json:"id"`
	VMID       string `json:"virtualmachineid"`
	Name       string `json:"name,omitempty"`
	Status     string `json:"status"`
	Created    string `json:"created"`
	OfferingID string `json:"backupofferingid"`
	// Volumes is JSON in a string.
	Volumes string `json:"volumes"`
}

func (b *backup) reply() backupReply {
	volumes := cloud.Each(b.volumeIDs, func(id string) string { return `{"uuid":"` + id + `"}` })
	return backupReply{b.ID, b.vm.ID, b.Name, "BackedUp", cloud.Stamp(b.Created), b.offering.ID, "[" + strings.Join(volumes, ",") + "]"}
}

func volumesOf(r *cloud.Request, vm *instance.VM) []string {
	return cloud.Each(instance.Volumes.Where(r, func(v *instance.Volume) bool { return v.VM == vm }), cloud.IDOf)
}

func restoreBackup(r *cloud.Request) (cloud.Body, error) {
	switch b := cloud.Arg[*backup](r, "id"); {
	case b.vm.State != instance.Stopped && b.vm.State != instance.Destroyed:
		return nil, cloud.Uncaught("Existing VM should be stopped before being restored from backup")
	case len(volumesOf(r, b.vm)) != len(b.volumeIDs):
		return nil, cloud.Uncaught("Unable to restore VM with the current backup as the backup has different number of disks as the VM")
	}
	return cloud.Success()
}

func onVM(run func(*cloud.Request, *instance.VM) (cloud.Body, error)) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		vm := cloud.Arg[*instance.VM](r, "virtualmachineid")
		if vm == nil || vm.Removed {
			return nil, cloud.Uncaught("Did not find VM by provided ID")
		}
		return run(r, vm)
	}
}

func assign(r *cloud.Request, vm *instance.VM) (cloud.Body, error) {
	if err := vm.CheckSettled(); err != nil {
		return nil, err
	}
	if vm.BackupOffering != nil {
		return nil, cloud.Uncaught("VM already is assigned to a backup offering, please remove the previous assignment")
	}
	vm.BackupOffering = cloud.Arg[*backupOffering](r, "backupofferingid").Row()
	return cloud.Success()
}

func unassign(r *cloud.Request, vm *instance.VM) (cloud.Body, error) {
	if vm.BackupOffering == nil {
		return nil, cloud.Uncaught("No previously configured backup offering found for the VM")
	}
	provider := offeringOf(r, vm).provider
	needsForce := provider == veeam && !r.Knows("4.21")
	if needsForce && !r.Flag("forced") {
		return nil, cloud.Uncaught("To remove VM %s from its offering, please specify the forced:true option to allow the deletion of all"+
			" jobs and backups for this VM", vm.ID)
	}
	if needsForce || provider == networker {
		backups.Drop(r, func(b *backup) bool { return b.vm == vm })
	}
	vm.BackupOffering = nil
	schedules.Drop(r, deletedWith(r, vm))
	return cloud.Success()
}

func checkUserDriven(r *cloud.Request, vm *instance.VM) error {
	switch {
	case vm.BackupOffering == nil:
		return cloud.Uncaught("Cannot configure backups for the VM without having any backup offering")
	case !offeringOf(r, vm).userDriven:
		return cloud.Uncaught("The selected backup offering does not allow user-defined backup schedule")
	}
	return nil
}

func createBackup(r *cloud.Request, vm *instance.VM) (cloud.Body, error) {
	if err := checkUserDriven(r, vm); err != nil {
		return nil, err
	}
	backups.Insert(r, &backup{cloud.Record{Name: r.Text("name"), Owner: vm.Owner, Zone: vm.Zone}, vm, vm.BackupOffering, volumesOf(r, vm)})
	return cloud.Success()
}
