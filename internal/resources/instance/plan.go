package instance

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

// planner plans one instance. It asks the server only where the configuration differs from state.
type planner struct {
	*kit.Planner[model]
	private *privateState
	live    kit.Lookup[cloudstack.VirtualMachine]
}

func (r *instanceResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if base := kit.Destroying[model](ctx, r.Provider, req, resp); base != nil {
		planDestruction(ctx, base)
	}
	base := kit.NewPlanner[model](ctx, r.Provider, req, resp)
	if base == nil {
		return
	}
	p := newPlanner(ctx, base, resp.Private)
	p.planSuccession(ctx, resp.Private)
	p.planAttributes(ctx)
	p.Save(ctx)
	switch {
	case resp.Diagnostics.HasError():
	case p.Creating:
		p.planNewSize(ctx)
		p.require(ctx, p.creationNeeds())
	case p.Replacing():
		p.warnOfReplacement(ctx)
	case !resp.Plan.Raw.Equal(req.State.Raw):
		p.planUpdate(ctx)
		p.Save(ctx)
	}
	if p.Config.Expunge.ValueBool() && !p.Prior.Expunge.ValueBool() || p.Prior.Expunge.ValueBool() && p.Replacing() {
		p.warnOfLateExpunge(ctx)
	}
}

func (*instanceResource) PlanModel(ctx context.Context, base *kit.Planner[model], private kit.PrivateState) {
	p := newPlanner(ctx, base, private)
	p.planSuccession(ctx, private)
	p.planAttributes(ctx)
}

func newPlanner(ctx context.Context, base *kit.Planner[model], private kit.PrivateState) planner {
	return planner{base, loadPrivateState(ctx, private, &base.Response.Diagnostics), kit.FindOnce(ctx, base.Client.Instances.Instance, base.Prior.Project, base.Prior.ID)}
}

func (p planner) planAttributes(ctx context.Context) {
	if p.Prior.State.ValueString() == destroyed {
		p.Plan.State = unknown
		p.RequiresReplaceIf(true, "state")
		return
	}
	p.requireFeatures(ctx)
	p.planCreateOnly(ctx)
	newTemplate := p.ReferenceChanged(p.Prior.Template, &p.Plan.Template, p.live.Field(func(vm *cloudstack.VirtualMachine) (string, string) { return vm.Templateid, vm.Templatename }))
	p.RequiresReplaceIf(newTemplate && !p.Plan.Rebuild.ValueBool(), "template")
	p.planSize()
	p.planLease()
	p.planKeys()
	p.planUserData()
	p.planRootDisk()
	p.planInterfaces()
	// The rest replace nothing, and some say less if the instance is replaced.
	if newTemplate && !p.Replacing() {
		p.planRebuild(ctx)
	}
	p.planSettings()
	p.planISO()
	p.planDataDisks(ctx)
	p.planAddress()
	p.planPower()
	if p.private.Imported {
		p.warnOfWhatAnImportKeeps()
	}
	p.Plan.TagsModel = p.PlanTags(p.Config.TagsModel, p.Prior.TagsModel)
}

// current returns the instance on the server, or nil after reporting why not.
func (p planner) current() *cloudstack.VirtualMachine {
	vm, err := p.live()
	p.AddError(err)
	return vm
}

func (p planner) requireFeatures(ctx context.Context) {
	diags := &p.Response.Diagnostics
	if p.Plan.DeleteProtection.ValueBool() && !p.Prior.DeleteProtection.ValueBool() {
		p.RequireVersion(ctx, diags, path.Root("delete_protection"), "4.20")
	}
	if !p.Plan.PasswordVersion.IsNull() && !p.Plan.PasswordVersion.Equal(p.Prior.PasswordVersion) {
		p.RequireVersion(ctx, diags, path.Root("password_wo"), "4.19")
	}
	if !p.Plan.LeaseDays.IsNull() && !p.Plan.LeaseDays.Equal(p.Prior.LeaseDays) {
		p.RequireVersion(ctx, diags, path.Root("lease_duration"), "4.21")
		if server, err := p.Client.Capabilities(ctx); err == nil && !diags.HasError() && server.Known() && !server.Instanceleaseenabled {
			p.AddError(errs.OnAttribute("lease_duration", errors.New("this server has leases turned off (instance.lease.enabled), and would ignore the lease")))
		}
	}
}

func (p planner) planCreateOnly(ctx context.Context) {
	prior, plan := &p.Prior, &p.Plan
	p.Project(prior.Project, &plan.Project, p.Config.Project, p.live.Field(func(vm *cloudstack.VirtualMachine) (string, string) { return vm.Projectid, vm.Project }))
	p.Account(ctx, p.Config.AccountModel, prior.AccountModel, plan.AccountModel, p.Config.Project, &plan.Project, p.live.Field(func(vm *cloudstack.VirtualMachine) (string, string) { return vm.Domainid, vm.Account }))
	p.Zone(prior.Zone, &plan.Zone, p.Config.Zone, p.live.Field(func(vm *cloudstack.VirtualMachine) (string, string) { return vm.Zoneid, vm.Zonename }))
	p.RequiresReplaceIf(p.ReferenceChanged(prior.DiskOffering, &plan.DiskOffering, p.offeringOfVolume(ctx, plan.DiskOffering.ValueString(), false)), "disk_offering")
	p.RequiresReplaceIf(p.ReferenceChanged(prior.RootDiskOffering, &plan.RootDiskOffering, p.offeringOfVolume(ctx, plan.RootDiskOffering.ValueString(), true)), "override_disk_offering")
	if p.Creating {
		plan.DiskOffering, plan.RootDiskOffering = p.Config.DiskOffering, p.Config.RootDiskOffering
	}
	p.RequiresReplaceIf(values.IsSet(prior.Hypervisor) && values.HasChange(prior.Hypervisor, plan.Hypervisor), "hypervisor")
	// The server never reports these two, so an imported instance may well have them.
	p.RequiresReplaceIf(values.HasChange(prior.Properties, plan.Properties) && (!p.private.Imported || values.IsSet(prior.Properties)), "properties")
	p.RequiresReplaceIf(values.HasChange(prior.NICNetworkList, plan.NICNetworkList) && (!p.private.Imported || values.IsSet(prior.NICNetworkList)), "nicnetworklist")
}

// offeringOfVolume finds a disk offering among the instance's volumes. The
// instance's own reply names that of an arbitrary one.
func (p planner) offeringOfVolume(ctx context.Context, wanted string, rootOnly bool) kit.CurrentReference {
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
	e := &updater{machine: &machine{Provider: p.Provider, m: &p.Prior, private: p.private, vm: vm}, plan: &p.Plan, config: &p.Config}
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
		p.planRestart(e, resize)
	}
}

// planRestart announces a restart and its causes, or refuses it.
func (p planner) planRestart(e *updater, resize resizing) {
	vm, causes := e.vm, e.stopCauses(resize)
	if len(causes) > 0 || resize.needed {
		p.Plan.HostName = unknown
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
