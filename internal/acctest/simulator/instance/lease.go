package instance

import (
	"slices"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const (
	leaseParams  = " leaseduration:int@4.21.0 leaseexpiryaction@4.21.0 "
	day          = 24 * time.Hour
	maxLeaseDays = 36500
)

// The details that hold a lease. The simulator has them only while the server shows them.
const (
	detailLeaseExpiry    = "leaseexpirydate"
	detailLeaseAction    = "leaseexpiryaction"
	detailLeaseExecution = "leaseactionexecution"
)

var leaseDetails = []string{detailLeaseExpiry, detailLeaseAction, detailLeaseExecution}

// lease is the zero value on an instance that has none running.
type lease struct {
	expires time.Time
	action  string
}

func sendsLease(r *cloud.Request) bool {
	return r.SettingOn(cloud.SettingLeases) && r.HasAny("leaseduration", "leaseexpiryaction")
}

func startLease(r *cloud.Request, vm *VM) error {
	if !sendsLease(r) {
		return nil
	}
	days, action := r.Integer("leaseduration"), cloud.OneOf(r.Text("leaseexpiryaction"), "STOP", "DESTROY")
	switch {
	case days == -1:
		vm.lease = lease{}
		delete(vm.details, detailLeaseExecution)
		return nil
	case !r.Has("leaseduration") || !r.Has("leaseexpiryaction"):
		return cloud.Invalid("Provide values for both: leaseduration and leaseexpiryaction")
	case days < 1 || days > maxLeaseDays:
		return cloud.Invalid("Invalid leaseduration: must be a natural number (>=1) or -1, max supported value is %d", maxLeaseDays)
	case action == "":
		return cloud.Invalid("Invalid value configured for leaseexpiryaction, valid values are: [STOP, DESTROY]")
	}
	vm.lease = lease{r.Now().Add(time.Duration(days) * day), action}
	for _, key := range leaseDetails {
		delete(vm.details, key)
	}
	return nil
}

// showLease follows the saving of a custom size, which makes all of an instance's details visible.
func (vm *VM) showLease() {
	if vm.lease.action != "" {
		vm.details[detailLeaseExpiry] = vm.lease.expires.UTC().Format(time.DateTime)
		vm.details[detailLeaseAction], vm.details[detailLeaseExecution] = vm.lease.action, "PENDING"
	}
}

func checkNoLeaseDetail(details map[string]string) error {
	if slices.ContainsFunc(leaseDetails, func(key string) bool { return details[key] != "" }) {
		return cloud.Invalid("The details may not hold the keys of a lease")
	}
	return nil
}

func changeLease(r *cloud.Request, vm *VM) error {
	if sendsLease(r) && vm.lease.action == "" {
		return cloud.Uncaught("Lease can't be applied on instance with id: %s, it doesn't have lease associated during deployment, or its lease has ended", vm.ID)
	}
	return startLease(r, vm)
}

// daysLeft counts calendar days, as the server does.
func (l lease) daysLeft(now time.Time) int {
	return int(l.expires.Truncate(day).Sub(now.Truncate(day)) / day)
}

func expireLeases(c *cloud.Cloud, now time.Time) {
	for _, vm := range VMs.All(c) {
		if vm.lease.action == "" || vm.lease.expires.After(now) {
			continue
		}
		if vm.lease.action == "STOP" {
			vm.halt()
		} else if !vm.protected {
			destroy(c, vm)
		}
		vm.lease = lease{}
	}
}
