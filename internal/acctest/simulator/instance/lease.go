package instance

import (
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const (
	leaseParams  = " leaseduration:int@4.21.0 leaseexpiryaction@4.21.0 "
	day          = 24 * time.Hour
	maxLeaseDays = 36500
)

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
		return nil
	case !r.Has("leaseduration") || !r.Has("leaseexpiryaction"):
		return cloud.Invalid("Provide values for both: leaseduration and leaseexpiryaction")
	case days < 1 || days > maxLeaseDays:
		return cloud.Invalid("Invalid leaseduration: must be a natural number (>=1) or -1, max supported value is %d", maxLeaseDays)
	case action == "":
		return cloud.Invalid("Invalid value configured for leaseexpiryaction, valid values are: [STOP, DESTROY]")
	}
	vm.lease = lease{r.Now().Add(time.Duration(days) * day), action}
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
