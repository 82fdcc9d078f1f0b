package instance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// Keys that the server keeps in an instance's details.
const (
	detailRootSize      = "rootdisksize"
	detailPublicKey     = "SSH.PublicKey"
	detailKeyNames      = "SSH.KeyPairNames"
	detailPassword      = "Encrypted.Password"
	detailCapacityFreed = "Message.ReservedCapacityFreed.Flag"
)

var (
	hiddenDetails   = []string{detailRootSize, "cpuOvercommitRatio", "memoryOvercommitRatio", detailCapacityFreed}
	readOnlyDetails = []string{"dataDiskController", "rootDiskController"}
	adminDetails    = slices.Concat(hiddenDetails, readOnlyDetails)
)

func updatePart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{{
		Name: "updateVirtualMachine", Run: updateVM,
		Params: leaseParams + `id:vm! name@4.4 displayname group ostypeid:ostype haenable:bool isdynamicallyscalable:bool displayvm:bool^
			deleteprotection:bool@4.20.0 details:map cleanupdetails:bool securitygroupids:[]securitygroup securitygroupnames:list
			userdata@4.16.0#1048576 userdataid:userdata@4.18 userdatadetails:map@4.18`,
	}}}
}

func updateVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	if vm.State == Failed {
		return nil, cloud.Invalid("Vm with id %d is not in the right state", vm.Number)
	}
	// The changes go to a copy, so that a refusal leaves the instance as it was.
	next := *vm
	for _, change := range []func(*cloud.Request, *VM) error{rename, changeFlags, changeDetails, changeUserData, changeSecurityGroups, changeLease} {
		if err := change(r, &next); err != nil {
			return nil, err
		}
	}
	vm.claimName(false)
	*vm = next
	vm.claimName(true)
	return result(r, vm)
}

func rename(r *cloud.Request, vm *VM) error {
	r.SetText("displayname", &vm.DisplayText)
	r.SetText("group", &vm.group)
	if !r.Has("name") {
		return nil
	}
	name := r.Text("name")
	for _, card := range vm.nics {
		if !strings.EqualFold(name, vm.Name) && card.network.HostNames[strings.ToLower(name)] {
			return errNameTaken(name, card.network)
		}
	}
	vm.Name = name
	return checkHostName(name)
}

func changeFlags(r *cloud.Request, vm *VM) error {
	switch scalable := r.Flag("isdynamicallyscalable"); {
	case r.Flag("haenable") && !vm.Offering.HA:
		return cloud.Invalid("Can't enable ha for the vm as it's created from the Service offering having HA disabled")
	case scalable && !vm.template.Scalable:
		return cloud.Invalid("Dynamic Scaling cannot be enabled for the VM since its template does not have dynamic scaling enabled")
	case scalable && (vm.Offering.Static || !r.SettingOn(cloud.SettingDynamicScaling)):
		return cloud.Invalid("Dynamic Scaling cannot be enabled for the VM since its service offering or the global setting does not have dynamic scaling enabled")
	}
	r.SetFlag("haenable", &vm.ha)
	r.SetFlag("isdynamicallyscalable", &vm.scalable)
	r.SetFlag("deleteprotection", &vm.protected)
	vm.hidden = !r.FlagOr("displayvm", !vm.hidden)
	vm.osType = cmp.Or(cloud.Arg[*cloud.Record](r, "ostypeid"), vm.osType)
	return nil
}

// changeDetails replaces all the details that the caller may edit, the server's own among them.
func changeDetails(r *cloud.Request, vm *VM) error {
	details := r.FirstEntry("details")
	if r.Flag("cleanupdetails") {
		clear(details)
	} else if len(details) == 0 {
		return nil
	}
	for _, key := range adminDetails {
		if r.Caller.Admin {
			break
		}
		if _, sent := details[key]; sent {
			return cloud.Invalid("You're not allowed to add or edit the restricted setting: %s", key)
		}
		if value, held := vm.details[key]; held {
			details[key] = value
		}
	}
	vm.details = details
	if vm.Offering.Custom() {
		// A custom size lives nowhere else.
		vm.Size = offering.Size{
			CPUs:   cmp.Or(vm.Offering.CPUs, cloud.Atoi(details[offering.DetailCPUs])),
			Speed:  cmp.Or(vm.Offering.Speed, cloud.Atoi(details[offering.DetailSpeed])),
			Memory: cmp.Or(vm.Offering.Memory, cloud.Atoi(details[offering.DetailMemory])),
		}
	}
	return nil
}

// changeUserData runs on every update, so one that sends none brings back the template's.
func changeUserData(r *cloud.Request, vm *VM) error {
	sent, err := requestedUserData(r, vm.template)
	old := vm.userData
	vm.userData = vmUserData{cmp.Or(sent.content, old.content), cmp.Or(sent.registered, old.registered), cmp.Or(sent.details, old.details)}
	return err
}

func changeSecurityGroups(r *cloud.Request, vm *VM) (err error) {
	if !r.HasAny("securitygroupids", "securitygroupnames") || !vm.Zone.SecurityGroups {
		return nil
	}
	if vm.State != Stopped {
		return cloud.Invalid("Virtual machine must be stopped prior to update security groups ")
	}
	vm.securityGroups, err = compute.ChosenGroups(r, compute.SecurityGroups, "securitygroup", vm.Owner)
	return err
}

func visibleDetails(r *cloud.Request, vm *VM) map[string]string {
	if r.Caller.Admin || len(vm.details) == 0 {
		return vm.details
	}
	details := maps.Clone(vm.details)
	for _, key := range hiddenDetails {
		delete(details, key)
	}
	return details
}
