package instance

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

// needs collects the commands that a change is certain to send.
type needs []kit.Need

func (n *needs) add(needed bool, argument string, commands ...string) {
	for _, command := range commands {
		if needed && !slices.ContainsFunc(*n, func(have kit.Need) bool { return have.Command == command }) {
			*n = append(*n, kit.Need{Command: command, Argument: argument})
		}
	}
}

func (p planner) require(ctx context.Context, n needs) {
	for _, need := range n {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root(need.Argument), need.Command)
	}
}

// creationNeeds lists what a new instance needs besides its declared commands.
func (p planner) creationNeeds() (n needs) {
	config := &p.Config
	attachesISO := values.IsSet(config.ISO) && !config.Template.IsUnknown() && !config.ISO.Equal(config.Template)
	n.add(attachesISO, "iso", "attachIso")
	// A block that may take a kept volume back may need no new one.
	n.add(slices.ContainsFunc(values.Blocks[diskModel](config.DataDisks), func(d diskModel) bool { return d.VolumeID.IsNull() && !d.Delete.Equal(no) }),
		"data_disk", "createVolume")
	// With a password, the deployment itself may start the instance.
	runs := config.PowerState.ValueString() == running || config.PowerState.IsNull() && p.Plan.StartVM.ValueBool()
	n.add(runs && config.Password.IsNull() && (attachesISO || values.IsSet(config.DataDisks)), "start_vm", "startVirtualMachine")
	n.add(runs && (config.restores() || values.IsSet(config.OSType) && config.Password.IsNull()), "start_vm", "startVirtualMachine")
	return n
}

// editCommands gives the command for each argument that can be the cause of a stop. User data is
// missing because either of two commands will do, and placement because the start carries it.
var editCommands = map[string]string{
	"template": "restoreVirtualMachine", "password_wo_version": "resetPasswordForVirtualMachine",
	"name": "updateVirtualMachine", "uefi": "updateVirtualMachine",
	"security_group_ids": "updateVirtualMachine", "security_group_names": "updateVirtualMachine",
	"keypair": "resetSSHKeyForVirtualMachine", "keypairs": "resetSSHKeyForVirtualMachine",
	"affinity_group_ids": "updateVMAffinityGroup", "affinity_group_names": "updateVMAffinityGroup",
	"project": assignCommand, "account": assignCommand,
	"ip_address": "updateVmNicIp", "network_interface": "updateVmNicIp",
}

// needs lists the commands of an update. A value that is not known yet may turn out unchanged, and the plan is made again at apply.
func (e *updater) needs(resize resizing) (n needs) {
	causes := slices.DeleteFunc(e.stopCauses(resize), func(c cause) bool { return c.uncertain })
	isRunning, powered := e.vm.State == instance.StateRunning, !e.config.PowerState.IsUnknown()
	for _, c := range causes {
		n.add(isRunning, c.argument, "stopVirtualMachine")
		n.add(powered && e.shouldRun(), c.argument, "startVirtualMachine")
		n.add(editCommands[c.argument] != "", c.argument, editCommands[c.argument])
	}
	n.add(powered && isRunning && !e.shouldRun(), "power_state", "stopVirtualMachine")
	n.add(powered && !isRunning && e.shouldRun(), "power_state", "startVirtualMachine")
	if resize.needed && !resize.uncertain {
		live := resize.live && len(causes) == 0 && e.shouldRun()
		n.add(true, resize.argument(e.m, e.plan), map[bool]string{true: "scaleVirtualMachine", false: "changeServiceForVirtualMachine"}[live])
	}
	n.add(values.IsKnown(e.config.UserData) && e.updateCarriesUserData(), "user_data", "updateVirtualMachine")
	n.add(values.IsFullyKnown(e.plan.Details) && !e.changesBoot() && e.editedDetails() != nil, "details", "updateVirtualMachine")
	n.add(values.IsKnown(e.config.HAEnabled) && e.config.HAEnabled.ValueBool() != e.vm.Haenable, "ha_enabled", "updateVirtualMachine")
	n.add(e.changesOSType(), "os_type", "updateVirtualMachine")
	n.add(!e.plan.LeaseDays.IsUnknown() && !e.plan.LeaseAction.IsUnknown() && e.editLease(&instance.InstanceUpdate{}), "lease_duration", "updateVirtualMachine")
	if values.HasChange(e.m.ISO, e.plan.ISO) {
		n.add(values.IsSet(e.plan.ISO) && !isoOf(e.vm).Is(e.plan.ISO.ValueString()), "iso", "attachIso")
		n.add(values.IsEmpty(e.plan.ISO) && e.vm.Isoid != "", "iso", "detachIso")
	}
	e.addStorageNeeds(&n)
	e.addNetworkNeeds(&n)
	return n
}

func (e *updater) addStorageNeeds(n *needs) {
	n.add(values.IsKnown(e.m.RootDiskSize) && e.plan.RootDiskSize.ValueInt64() > e.m.RootDiskSize.ValueInt64(), "root_disk_size", "resizeVolume")
	if partlyUnknown(e.config.DataDisks) {
		return
	}
	prior, planned := values.Blocks[diskModel](e.m.DataDisks), values.Blocks[diskModel](e.plan.DataDisks)
	for _, disk := range planned {
		n.add(disk.VolumeID.IsUnknown(), "data_disk", "createVolume")
		n.add(disk.DeviceID.IsUnknown() || disk.VolumeID.IsUnknown(), "data_disk", "attachVolume")
	}
	for _, disk := range prior {
		at := slices.IndexFunc(planned, func(d diskModel) bool { return d.VolumeID.Equal(disk.VolumeID) })
		n.add(at < 0 && !disk.DeviceID.IsNull(), "data_disk", "detachVolume")
		n.add(at >= 0 && planned[at].Size.ValueInt64() > disk.Size.ValueInt64(), "data_disk", "resizeVolume")
	}
}

func (e *updater) addNetworkNeeds(n *needs) {
	argument := either(e.plan.Interfaces, "network_interface", "network_id")
	if !partlyUnknown(e.config.Interfaces) && !e.moves {
		for i, want := range e.config.declared() {
			nic := instance.NICOn(e.vm, want.NetworkID.ValueString())
			n.add(values.IsSet(want.NetworkID) && nic == nil, argument, "addNicToVirtualMachine")
			n.add(values.IsSet(want.NetworkID) && i == 0 && (nic == nil || !nic.Isdefault), argument, "updateDefaultNicForVirtualMachine")
		}
		n.add(len(dropped(&e.m.networking, values.Blocks[interfaceModel](e.plan.Interfaces), e.plan.NetworkID)) > 0, argument, "removeNicFromVirtualMachine")
	}
	const public = "associate_public_ip_address"
	n.add(e.plan.Associate.ValueBool() && e.m.PublicIPID.IsNull() && e.vm.Publicipid == "", public, "associateIpAddress", "enableStaticNat")
	n.add(e.plan.Associate.Equal(no) && values.IsSet(e.m.PublicIPID), public, "disassociateIpAddress")
}
