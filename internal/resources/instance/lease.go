package instance

import (
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

const endLease = -1

func (s *settings) leaseAction() string {
	return strings.ToUpper(s.LeaseAction.ValueString())
}

// leaseFromAPI watches the expiry date, since the server's duration is the days
// that remain. A lease that has ended cannot be renewed, so that is no drift.
func (s *settings) leaseFromAPI(vm *cloudstack.VirtualMachine, n *privateState, importing bool) {
	if vm.Leaseexpirydate == "" || s.LeaseDays.IsNull() && !importing {
		return
	}
	if importing || n.LeaseExpiry != "" && n.LeaseExpiry != vm.Leaseexpirydate {
		s.LeaseDays = types.Int64Value(int64(daysLeft(vm)))
	}
	s.LeaseAction, n.LeaseExpiry = values.StringIgnoreCase(s.LeaseAction, vm.Leaseexpiryaction), vm.Leaseexpirydate
}

func daysLeft(vm *cloudstack.VirtualMachine) int {
	return max(vm.Leaseduration, 1)
}

// planLease replaces an instance that is to get a lease: the server can only change one that is running.
func (p planner) planLease() {
	if p.Creating || p.Plan.LeaseDays.IsNull() || p.Plan.LeaseDays.Equal(p.Prior.LeaseDays) {
		return
	}
	if vm := p.current(); vm != nil {
		p.RequiresReplaceIf(vm.Leaseexpirydate == "", "lease_duration")
	}
}

// leaseDetails hold a lease. The server hides them until it saves a custom size.
var leaseDetails = []string{"leaseexpirydate", "leaseexpiryaction", "leaseactionexecution"}

// applyLease adds an edit of the lease to the update, and reports whether there is one.
//
// While the server shows a lease's details, an update of details is refused with them, and ends the lease
// without them. Setting the lease hides them again, so then that goes first, in a call of its own.
func (e *updater) applyLease(ctx context.Context, u *instance.InstanceUpdate) (edited bool, _ error) {
	if u.Details == nil || e.vm.Leaseexpirydate == "" || e.vm.Details[leaseDetails[0]] == "" {
		return e.editLease(u), nil
	}
	first := &instance.InstanceUpdate{}
	if edited = e.editLease(first); !edited {
		first.SetLeaseduration(daysLeft(e.vm))
		first.SetLeaseexpiryaction(e.vm.Leaseexpiryaction)
	}
	if err := e.updateKeepingUserData(ctx, first); err != nil {
		return false, errs.OnAttribute("lease_duration", err)
	}
	e.private.LeaseExpiry = e.vm.Leaseexpirydate
	return edited, nil
}

func (e *updater) editLease(u *instance.InstanceUpdate) (edited bool) {
	prior, plan := e.m, e.plan
	switch {
	case e.vm.Leaseexpirydate == "" || plan.LeaseDays.Equal(prior.LeaseDays) && plan.leaseAction() == prior.leaseAction():
		return false
	case plan.LeaseDays.IsNull():
		u.SetLeaseduration(endLease)
		return true
	case plan.LeaseDays.Equal(prior.LeaseDays):
		// The two go together, and a new action must not extend the lease.
		u.SetLeaseduration(daysLeft(e.vm))
	default:
		values.SetInt(plan.LeaseDays, u.SetLeaseduration)
	}
	u.SetLeaseexpiryaction(plan.leaseAction())
	return true
}
