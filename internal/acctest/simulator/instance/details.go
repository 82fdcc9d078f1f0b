package instance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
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

const (
	settingDeniedDetails   = "user.vm.denied.details"
	settingReadOnlyDetails = "user.vm.readonly.details"
)

func detailPart() cloud.Part {
	return cloud.Part{Settings: map[string]string{
		settingDeniedDetails:   detailRootSize + ", cpuOvercommitRatio, memoryOvercommitRatio, " + detailCapacityFreed,
		settingReadOnlyDetails: "dataDiskController, rootDiskController",
	}}
}

func keysIn(r *cloud.Request, setting string) []string {
	return cloud.Each(cloud.SplitList(r.Setting(setting)), strings.TrimSpace)
}

// changeDetails replaces all the details that the caller may edit, the server's own among them.
func changeDetails(r *cloud.Request, vm *VM) error {
	details := r.FirstEntry("details")
	if r.Flag("cleanupdetails") {
		clear(details)
	} else if len(details) == 0 {
		return nil
	}
	if err := cmp.Or(checkNoLeaseDetail(details), checkDeployAsIs(r, vm, details), keepAdminDetails(r, vm, details)); err != nil {
		return err
	}
	if vm.details[detailLeaseExpiry] != "" {
		// Only details that are not shown outlast an update.
		vm.lease = lease{}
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

func checkDeployAsIs(r *cloud.Request, vm *VM, details map[string]string) error {
	const refusal = "Detail settings are read from OVA, it cannot be changed by API call."
	edited := func(key string) bool { return details[key] != vm.details[key] }
	switch {
	case !vm.template.DeployAsIs:
	case !r.Knows("4.22.1"):
		return cloud.APIError(cloud.CodeInternal, refusal)
	case len(details) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(details)), edited):
		return cloud.Invalid(refusal)
	}
	return nil
}

// keepAdminDetails refuses the keys that only a root admin may send, and adds those that the instance has.
func keepAdminDetails(r *cloud.Request, vm *VM, details map[string]string) error {
	if r.Caller.Admin {
		return nil
	}
	kinds := map[string]string{}
	for _, key := range keysIn(r, settingReadOnlyDetails) {
		kinds[key] = "read-only"
	}
	for _, key := range append(keysIn(r, settingDeniedDetails), cloud.Newer(r.Cloud, "4.20.1", []string{"guest.cpu.mode", "guest.cpu.model"})...) {
		kinds[key] = "restricted"
	}
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		if _, sent := details[key]; sent {
			return cloud.Invalid("You're not allowed to add or edit the %s setting: %s", kinds[key], key)
		}
		if value, held := vm.details[key]; held {
			details[key] = value
		}
	}
	return nil
}

func visibleDetails(r *cloud.Request, vm *VM) map[string]string {
	if r.Caller.Admin || len(vm.details) == 0 {
		return vm.details
	}
	details := maps.Clone(vm.details)
	for _, key := range keysIn(r, settingDeniedDetails) {
		delete(details, key)
	}
	if !vm.Offering.Custom() {
		// What a custom offering left behind is hidden.
		for _, key := range []string{offering.DetailCPUs, offering.DetailSpeed, offering.DetailMemory} {
			delete(details, key)
		}
	}
	return details
}
