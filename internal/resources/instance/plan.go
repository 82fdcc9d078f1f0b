package instance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

// planner plans one instance. It asks the server only where the configuration differs from state.
type planner struct {
	*planning.Planner[model]
	private *privateState
	live    planning.Lookup[cloudstack.VirtualMachine]
	// configured is args.Memory.Configured.
	configured []string
}

func (r *instanceResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	moveImportMark(ctx, resp.Private, &resp.Diagnostics)
	if base := planning.Destroying[model](ctx, r.Provider, req, resp); base != nil {
		planDestruction(ctx, base)
	}
	base := planning.NewPlanner[model](ctx, r.Provider, req, resp, arguments)
	if base == nil {
		return
	}
	p := newPlanner(ctx, base)
	replaced := p.planSuccession(ctx)
	p.planAttributes(ctx)
	p.Save(ctx)
	switch {
	case resp.Diagnostics.HasError():
	case p.Creating:
		if replaced {
			p.refuseUnknownNames(ctx)
		}
		p.planOrigin(ctx)
		p.planNewSize(ctx)
		p.require(ctx, p.creationNeeds())
	case p.Replacing():
		p.warnOfReplacement(ctx)
	case !resp.Plan.Raw.Equal(req.State.Raw):
		p.planUpdate(ctx)
	}
	if p.Config.Expunge.ValueBool() && !p.Prior.Expunge.ValueBool() || p.Prior.Expunge.ValueBool() && p.Replacing() {
		p.warnOfLateExpunge(ctx)
	}
}

func (*instanceResource) PlanModel(ctx context.Context, base *planning.Planner[model]) {
	p := newPlanner(ctx, base)
	p.planSuccession(ctx)
	p.planAttributes(ctx)
}

func newPlanner(ctx context.Context, base *planning.Planner[model]) planner {
	live := sync.OnceValues(func() (*cloudstack.VirtualMachine, error) {
		return base.Client.Instances.Instance(ctx, base.Prior.Project.ValueString(), base.Prior.ID.ValueString())
	})
	return planner{base, loadPrivateState(ctx, base.Private, base.Diagnostics), live, args.Recall(ctx, base.Private, base.Diagnostics).Configured}
}

func (p planner) planAttributes(ctx context.Context) {
	if p.Prior.State.ValueString() == destroyed {
		p.Plan.State = unknown
		p.RequiresReplaceIf(true, "state")
		return
	}
	p.requireFeatures(ctx)
	moves := p.planOwner(ctx)
	p.planCreateOnly(ctx)
	newTemplate := p.Moves(ctx, p.templateReference())
	p.RequiresReplaceIf(newTemplate && !p.Plan.Rebuild.ValueBool(), "template")
	p.planSize()
	p.planLease()
	p.planKeys()
	p.planUserData()
	p.planRootDisk()
	if moves {
		p.planMovedInterfaces(ctx)
	} else {
		p.planInterfaces()
	}
	// The rest replace nothing, and some say less if the instance is replaced.
	if newTemplate && !p.Replacing() {
		p.planRebuild(ctx)
	}
	p.planSettings()
	p.planOSType(ctx)
	p.planRemovals(ctx)
	p.refuseIgnoredVolumeTags()
	p.planISO()
	p.planDataDisks(ctx)
	p.planAddress(moves)
	p.planPower()
	if p.private.Imported {
		p.warnOfWhatAnImportKeeps()
	}
	p.Plan.TagsModel = traits.PlanTags(p.Planner, p.Config.TagsModel, p.Prior.TagsModel)
}

// current returns the instance on the server, or nil after reporting why not.
func (p planner) current() *cloudstack.VirtualMachine {
	vm, err := p.live()
	p.AddError(err)
	return vm
}

// requireFeatures checks what a release in the table of arguments cannot say.
func (p planner) requireFeatures(ctx context.Context) {
	// No state holds the password, so its version tells whether it is new.
	if !p.Plan.PasswordVersion.IsNull() && !p.Plan.PasswordVersion.Equal(p.Prior.PasswordVersion) {
		p.RequireVersion(ctx, p.Diagnostics, path.Root("password_wo"), "4.19")
	}
	if !p.Plan.LeaseDays.IsNull() && !p.Plan.LeaseDays.Equal(p.Prior.LeaseDays) {
		if server, err := p.Client.Capabilities(ctx); err == nil && server.Known() && server.AtLeast(leaseRelease) && !server.Instanceleaseenabled {
			p.AddError(errs.OnAttribute("lease_duration", errors.New("this server has leases turned off (instance.lease.enabled), and would ignore the lease")))
		}
	}
}

func (p planner) planCreateOnly(ctx context.Context) {
	prior, config, plan := &p.Prior, &p.Config, &p.Plan
	traits.PlanZone(ctx, p.Planner, config.Zone, prior.Zone, &plan.Zone, p.live.Named(zoneOf))
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "disk_offering", Prior: prior.DiskOffering, Planned: &plan.DiskOffering,
		Current: p.offeringOfVolume(ctx, plan.DiskOffering.ValueString(), false), Resolve: p.diskOfferingID,
	})
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "override_disk_offering", Prior: prior.RootDiskOffering, Planned: &plan.RootDiskOffering,
		Current: p.offeringOfVolume(ctx, plan.RootDiskOffering.ValueString(), true), Resolve: p.diskOfferingID,
	})
	if p.Creating {
		plan.DiskOffering, plan.RootDiskOffering = config.DiskOffering, config.RootDiskOffering
	}
	p.RequiresReplaceIf(values.IsSet(prior.Hypervisor) && values.HasChange(prior.Hypervisor, plan.Hypervisor), "hypervisor")
	// A removal of these two replaces nothing; see refuseRemovals.
	if config.Properties.IsNull() && values.IsSet(prior.Properties) {
		plan.Properties = prior.Properties
	}
	if config.NICNetworkList.IsNull() && values.IsSet(prior.NICNetworkList) {
		plan.NICNetworkList = prior.NICNetworkList
	}
}

func (p planner) holder() (traits.Holder, error) {
	vm, err := p.live()
	if err != nil {
		return traits.Holder{}, err
	}
	return traits.Holder{ProjectID: vm.Projectid, Project: vm.Project, Account: vm.Account, DomainID: vm.Domainid}, nil
}

// offeringOfVolume finds a disk offering among the instance's volumes. The
// instance's own reply names that of an arbitrary one.
func (p planner) offeringOfVolume(ctx context.Context, wanted string, rootOnly bool) planning.CurrentReference {
	return func() (api.Named, error) {
		volumes, err := p.attachedVolumes(ctx)
		for _, volume := range volumes {
			if offering := offeringOf(volume); p.Means(wanted, offering) && (!rootOnly || volume.Type == storage.RootVolume) {
				return offering, nil
			}
		}
		return api.Named{}, err
	}
}

func (p planner) attachedVolumes(ctx context.Context) ([]*cloudstack.Volume, error) {
	vm, err := p.live()
	if err != nil {
		return nil, err
	}
	return p.Client.Storage.InstanceVolumes(ctx, vm, func([]*cloudstack.Volume) bool { return false })
}

// planUpdate asks the steps of an update what they would do.
func (p planner) planUpdate(ctx context.Context) {
	vm := p.current()
	if vm == nil {
		return
	}
	e := &updater{machine: &machine{Provider: p.Provider, m: &p.Prior, private: p.private, vm: vm}, plan: &p.Plan}
	e.config = p.Config.withRemovals(&p.Prior, &p.Plan)
	if e.moves = movesKey.Get(ctx, p.Private, p.Diagnostics); e.moves {
		p.planMove(ctx, e)
	}
	p.planApplianceEdit(ctx, e)
	p.warnOfKeptUserDataID(ctx)
	if values.IsFullyKnown(p.Plan.Details) {
		p.AddError(e.checkDetails(ctx))
	}
	resize, err := e.planResize(ctx)
	// The offering may be one that this very plan creates.
	if _, missing := errors.AsType[*api.UnknownNameError](err); missing {
		resize = resizing{needed: true, uncertain: true}
	} else {
		p.AddError(err)
	}
	if !p.Response.Diagnostics.HasError() {
		p.require(ctx, e.needs(resize))
	}
	if !p.Response.Diagnostics.HasError() && vm.State != instance.StateStopped && p.Plan.PowerState.ValueString() != stopped {
		p.planRestart(ctx, e, resize)
	}
}

// planRestart announces a restart and its causes, or refuses it.
func (p planner) planRestart(ctx context.Context, e *updater, resize resizing) {
	vm, causes := e.vm, e.stopCauses(resize)
	if len(causes) > 0 || resize.needed {
		// The model has been saved already.
		p.Diagnostics.Append(p.Response.Plan.SetAttribute(ctx, path.Root("host_name"), unknown)...)
	}
	if len(causes) == 0 {
		return
	}
	at := path.Root(causes[0].argument)
	certain := anyCertain(causes)
	if certain && !values.Coalesce(p.Plan.AllowStop, yes).ValueBool() && !p.Plan.AllowStop.IsUnknown() {
		p.Response.Diagnostics.AddAttributeError(at, "This change needs a restart", refusedStop(vm, causes).Error())
		return
	}
	verb := map[bool]string{true: "will", false: "may"}[certain]
	p.Response.Diagnostics.AddAttributeWarning(at, fmt.Sprintf("%s %s be restarted", vm.Name, verb),
		fmt.Sprintf("The instance must be stopped to change %s. Set `allow_stop_for_update = false` to refuse such plans.", listCauses(causes)))
}

func listCauses(causes []cause) string {
	names := make([]string, len(causes))
	for i, c := range causes {
		names[i] = "`" + c.argument + "`"
	}
	return strings.Join(names, ", ")
}

func refusedStop(vm *cloudstack.VirtualMachine, causes []cause) error {
	return fmt.Errorf("%s must be stopped to change %s, but `allow_stop_for_update` is false."+
		" Allow it, or set `power_state = \"stopped\"`", vm.Name, listCauses(causes))
}
