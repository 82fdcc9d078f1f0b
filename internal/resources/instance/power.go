package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

// The values of power_state.
const (
	running = "running"
	stopped = "stopped"
)

type placement struct {
	HostID    types.String `tfsdk:"host_id"`
	ClusterID types.String `tfsdk:"cluster_id"`
	PodID     types.String `tfsdk:"pod_id"`
}

func (p placement) where() instance.Placement {
	return instance.Placement{HostID: p.HostID.ValueString(), ClusterID: p.ClusterID.ValueString(), PodID: p.PodID.ValueString()}
}

func powerState(vm *cloudstack.VirtualMachine) types.String {
	return types.StringValue(instance.PowerState(vm))
}

func (p planner) planPower() {
	if p.Creating {
		return
	}
	if p.private.OwedStart && p.Config.PowerState.IsNull() {
		p.Plan.PowerState = types.StringValue(running)
	}
	if !p.Plan.PowerState.Equal(p.Prior.PowerState) {
		p.Plan.State, p.Plan.HostName = unknown, unknown
	}
}

// placementCauses lists the placement arguments that name somewhere new. Of an
// imported instance, only the host is known to differ.
func (e *updater) placementCauses() []cause {
	moves := func(prior, planned types.String) bool {
		return !values.IsEmpty(planned) && values.HasChange(prior, planned) && (!e.private.trusted || values.IsSet(prior))
	}
	plan := e.plan
	newHost := !values.IsEmpty(plan.HostID) && values.HasChange(e.m.HostID, plan.HostID) && plan.HostID.ValueString() != e.vm.Hostid
	return slices.Concat(
		because(newHost, "host_id", plan.HostID),
		because(moves(e.m.ClusterID, plan.ClusterID), "cluster_id", plan.ClusterID),
		because(moves(e.m.PodID, plan.PodID), "pod_id", plan.PodID),
	)
}

// shouldRun says how the instance must end. Without power_state, that is how it was found.
func (e *updater) shouldRun() bool {
	if values.IsSet(e.config.PowerState) {
		return e.config.PowerState.ValueString() == running
	}
	return e.vm.State == instance.StateRunning || e.private.OwedStart
}

func (e *updater) mayStop() bool {
	return values.Coalesce(e.plan.AllowStop, yes).ValueBool() || e.vm.State != instance.StateRunning || !e.shouldRun()
}

// withinOneStop runs the steps, with the instance stopped if they need that, and
// leaves it in the power state that it should have, also when a step fails.
func (e *updater) withinOneStop(ctx context.Context, needsStop bool, steps func() error) (err error) {
	wasRunning, shouldRun := e.vm.State == instance.StateRunning, e.shouldRun()
	// A plain restart returns to the last host by itself.
	var where instance.Placement
	if !wasRunning || len(e.placementCauses()) > 0 {
		where = e.plan.where()
	}
	e.private.OwedStart = e.private.OwedStart && shouldRun
	if wasRunning && (needsStop || !shouldRun) {
		e.private.OwedStart = shouldRun
		err = e.latest(e.Client.Instances.StopInstance(ctx, e.vm))
	}
	if err == nil {
		err = steps()
	}
	if err == nil && shouldRun && e.vm.State != instance.StateRunning {
		err = e.start(ctx, where)
	}
	if err == nil {
		e.m.placement = e.plan.placement
	} else if e.private.OwedStart {
		// The failure's own text may say that the instance is stopped.
		err = errors.Join(err, cmp.Or(e.restorePower(ctx), errors.New("the instance has since been started again")))
	}
	return err
}

func (e *updater) start(ctx context.Context, where instance.Placement) error {
	err := e.latest(e.Client.Instances.StartInstance(ctx, e.vm, where))
	if err == nil {
		e.private.OwedStart = false
	}
	return err
}

// restorePower starts the instance after a failure. Neither a timeout nor an
// interrupt may leave it off, so only the provider's own timeout bounds this.
func (e *updater) restorePower(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	err := e.latest(e.Client.Instances.SettledInstance(ctx, e.vm.Projectid, e.vm.Id))
	if e.vm.State != instance.StateRunning {
		err = e.start(ctx, instance.Placement{})
	}
	if err != nil {
		return fmt.Errorf("the instance may still be stopped, and the next apply will start it: %w", err)
	}
	e.private.OwedStart = false
	return nil
}
