package infrastructure

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// The server has one state for `allocation_state` and `maintenance`. A plan that changes either also changes `resource_state`.

func (m *hostModel) wantsEnabled() bool {
	return !values.IsSet(m.Allocation) || isEnabled(m.Allocation)
}

func planHostState(ctx context.Context, p *planning.Planner[hostModel]) {
	prior, plan := &p.Prior, &p.Plan
	// An apply that was cut short has left the host in a state that the configuration did not ask for.
	if changesState(prior.ResourceState, plan.ResourceState) && p.Config.Maintenance.IsNull() {
		plan.Maintenance = types.BoolValue(false)
	}
	reallocates := changesState(prior.Allocation, plan.Allocation) || plan.Allocation.IsUnknown()
	switch {
	case plan.Maintenance.IsUnknown():
		plan.ResourceState = types.StringUnknown()
	case p.Config.Maintenance.ValueBool():
		if plan.ResourceState = prior.ResourceState; prior.ResourceState.ValueString() != infrastructure.Maintenance {
			plan.ResourceState = types.StringUnknown()
			planMaintenance(ctx, p)
		}
	case plan.Maintenance.ValueBool():
	case prior.Maintenance.ValueBool():
		p.RequireCommand(ctx, p.Diagnostics, path.Root("maintenance"), "cancelHostMaintenance")
		if reallocates || plan.ResourceState.Equal(prior.ResourceState) {
			plan.ResourceState = types.StringUnknown()
		}
	case reallocates:
		plan.ResourceState = types.StringUnknown()
	}
}

func planMaintenance(ctx context.Context, p *planning.Planner[hostModel]) {
	p.RequireCommand(ctx, p.Diagnostics, path.Root("maintenance"), "prepareHostForMaintenance")
	if host, err := planning.Current[cloudstack.Host](p)(); err == nil {
		warnOfInstances(ctx, p, host, "enter maintenance", "")
	}
}

// warnOfInstances ends with wayOut if the instances have nowhere to go.
func warnOfInstances(ctx context.Context, p *planning.Planner[hostModel], host *cloudstack.Host, fate, wayOut string) {
	users := p.Client.Infrastructure.HostUsers(ctx, host.Id)
	if len(users) == 0 {
		return
	}
	consequence := "They move to other hosts of the cluster."
	if p.Client.Infrastructure.IsLastHost(ctx, host) {
		consequence = "The cluster has no other enabled host, so the apply fails unless they are gone by then." + wayOut
	}
	p.Warn("Host "+p.Prior.Name.String()+" is in use, and will "+fate, "It runs "+core.Enumerate(users)+". "+consequence)
}

func updateHostState(ctx context.Context, o *kit.Operation, m, plan *hostModel) error {
	if plan.ResourceState.Equal(m.ResourceState) {
		return nil
	}
	held, err := o.Client.Infrastructure.Host(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	enabled := plan.wantsEnabled()
	if values.IsSet(plan.ResourceState) {
		enabled = isEnabled(plan.ResourceState)
	}
	// Maintenance begins and ends in the state Enabled, where an interrupt must not leave a disabled host.
	if !enabled && (plan.Maintenance.ValueBool() || infrastructure.InMaintenance(held)) {
		o.Owe(ctx, "allocation_state", infrastructure.Disabled)
	}
	switch {
	case plan.Maintenance.ValueBool():
		return errs.OnAttribute("maintenance", o.Client.Infrastructure.MaintainHost(ctx, held))
	case infrastructure.InMaintenance(held):
		return errs.OnAttribute("maintenance", o.Client.Infrastructure.ResumeHost(ctx, held, enabled))
	}
	return errs.OnAttribute("allocation_state", o.Client.Infrastructure.SetHostEnabled(ctx, held.Id, enabled))
}
