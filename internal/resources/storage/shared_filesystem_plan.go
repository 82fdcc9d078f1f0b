package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

func planFileSystem(ctx context.Context, p *planning.Planner[fileSystemModel]) {
	prior, plan, current := &p.Prior, &p.Plan, planning.Current[storage.FileSystem](p)
	scales := p.ReferenceChanged(prior.ServiceOffering, &plan.ServiceOffering, current.Named(serviceOfferingOf))
	newDisk := p.ReferenceChanged(prior.DiskOffering, &plan.DiskOffering, current.Named(fileSystemDiskOffering))
	if newDisk && p.Config.Size.IsNull() {
		plan.Size = types.Int64Unknown()
	}
	old := p.Predecessor(ctx, prior.ID, prior.Project)
	// The second half of a replacement comes here as a create, before the old file system is destroyed.
	if p.Replacing() {
		p.AddError(prior.checkUnprotected())
		p.Warn("Shared file system "+prior.Name.String()+" will be erased", fmt.Sprintf("Its replacement does not get its files."+
			" To keep them, take a snapshot of volume %s, or remove it from state first.", prior.VolumeID.ValueString()))
		return
	}
	keepGrowth(ctx, p)
	if p.Creating || scales {
		checkServiceOffering(ctx, p, old)
	}
	reshapes := newDisk || !plan.Size.Equal(prior.Size)
	if p.Creating || reshapes {
		checkFileSystemDisk(ctx, p)
	}
	if p.Creating {
		checkFileSystemPlace(ctx, p, old)
	}
	if old != nil {
		checkNameIsFreed(ctx, p, *old)
	}
	planPower(ctx, p, scales, reshapes && !p.Creating)
}

// keepGrowth leaves alone a file system that has been grown elsewhere, and that nobody can shrink back.
func keepGrowth(ctx context.Context, p *planning.Planner[fileSystemModel]) {
	held, wanted := p.Prior.Size.ValueInt64(), p.Plan.Size.ValueInt64()
	if values.IsKnown(p.Plan.Size) && wanted < held && wanted == sizeKey.Get(ctx, p.Private, p.Diagnostics) {
		p.Plan.Size = p.Prior.Size
		p.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("The shared file system %s is larger than configured", p.Prior.Name),
			fmt.Sprintf("It has been grown to %d GiB elsewhere, and stays so. Set `size` to that.", held))
	}
}

// plannedOffering refuses a name that means nothing. The ID is empty if the offering is not known yet.
func plannedOffering(
	ctx context.Context, p *planning.Planner[fileSystemModel], argument string, reference types.String, in func(context.Context, string, string) (string, error),
) string {
	// The trait reports a zone that does not resolve.
	zoneID, _ := p.Client.Infrastructure.ZoneID(ctx, p.ZoneOrDefault(p.Plan.Zone).ValueString())
	resolve := kit.InZone(zoneID, in)
	p.CheckName(ctx, planning.Reference{Argument: argument, Planned: &reference, Resolve: resolve})
	id, _ := resolve(ctx, reference.ValueString())
	return id
}

func checkServiceOffering(ctx context.Context, p *planning.Planner[fileSystemModel], old *planning.Predecessor) {
	id := plannedOffering(ctx, p, "service_offering", p.Plan.ServiceOffering, p.Client.Offerings.ServiceOfferingID)
	if id == "" {
		return
	}
	offering, err := p.Client.Offerings.CachedServiceOffering(ctx, id)
	switch {
	case api.IsNotFound(err):
	case err != nil:
		return
	case !offering.Offerha || offering.Iscustomized:
		err = fmt.Errorf("a shared file system needs an offering of a fixed size with high availability, which %q is not", offering.Name)
	case old != nil:
		err = checkLeastSize(ctx, p.Operation, offering, *old)
	}
	p.AddError(errs.OnAttribute("service_offering", err))
}

// checkLeastSize is only for a replacement. The server reports its global minimum, which a zone may lower, and a refused create costs nothing.
func checkLeastSize(ctx context.Context, o *kit.Operation, offering *cloudstack.ServiceOffering, old planning.Predecessor) error {
	server, err := o.Client.Capabilities(ctx)
	if err != nil || offering.Cpunumber >= server.Sharedfsvmmincpucount && offering.Memory >= server.Sharedfsvmminramsize {
		return err
	}
	if fs, err := o.Client.Storage.FileSystem(ctx, old.Project, old.ID); err == nil && fs.Serviceofferingid == offering.Id {
		return nil
	}
	return fmt.Errorf("a shared file system needs at least %d CPUs and %d MiB, and %q has less. If this zone allows that, apply the new offering first",
		server.Sharedfsvmmincpucount, server.Sharedfsvmminramsize, offering.Name)
}

func checkFileSystemDisk(ctx context.Context, p *planning.Planner[fileSystemModel]) {
	id := plannedOffering(ctx, p, "disk_offering", p.Plan.DiskOffering, p.Client.Offerings.DiskOfferingID)
	if id == "" || p.Config.Size.IsUnknown() {
		return
	}
	_, _, err := p.Client.Storage.FileSystemDisk(ctx, storage.VolumeShape{OfferingID: id, GiB: p.Plan.Size.ValueInt64()}, p.Prior.Size.ValueInt64())
	if !errors.Is(err, api.ErrUnconfigured) {
		p.AddError(errs.OnAttribute("size", err))
	}
}

// checkFileSystemPlace refuses a network or a zone that can have no file system. The apply reports a network that cannot be read.
func checkFileSystemPlace(ctx context.Context, p *planning.Planner[fileSystemModel], old *planning.Predecessor) {
	if !values.IsSet(p.Plan.NetworkID) {
		return
	}
	n, err := p.Client.Networks.Network(ctx, p.Plan.Project.ValueString(), p.Plan.NetworkID.ValueString())
	zone := p.ZoneOrDefault(p.Plan.Zone)
	switch {
	case api.IsNotFound(err):
	case err != nil:
		return
	case n.Type == "Shared" && n.Acltype != "Account":
		err = fmt.Errorf("the network %q is shared by a whole domain, all of which could mount the file system, so the server refuses it", n.Name)
	case values.IsSet(zone) && !p.Means(zone.ValueString(), api.Named{ID: n.Zoneid, Name: n.Zonename}):
		err = fmt.Errorf("the network %q is in the zone %q, and not in %s", n.Name, n.Zonename, zone)
	case old != nil:
		err = checkNetworkOwner(ctx, p, n, *old)
	}
	p.AddError(errs.OnAttribute("network_id", err))
}

// checkNetworkOwner keeps a replacement out of another owner's network, unless the old file system shows that this owner has been granted it.
func checkNetworkOwner(ctx context.Context, p *planning.Planner[fileSystemModel], n *cloudstack.Network, old planning.Predecessor) error {
	if plannedOwnerIs(ctx, p, traits.Holder{ProjectID: n.Projectid, Project: n.Project, Account: n.Account, DomainID: n.Domainid}) {
		return nil
	}
	fs, err := p.Client.Storage.FileSystem(ctx, old.Project, old.ID)
	if err == nil && plannedOwnerIs(ctx, p, fileSystemOwner(fs)) && slices.ContainsFunc(fs.Nic, func(nic cloudstack.Nic) bool { return nic.Networkid == n.Id }) {
		return nil
	}
	return fmt.Errorf("the network %q belongs to %q, so the new file system may be refused after the old one is erased. Move both in one plan,"+
		" or refer to another network. If the new owner has been granted this one, taint the file system", n.Name, cmp.Or(n.Project, n.Account))
}

// plannedOwnerIs also holds for an owner that is not known yet.
func plannedOwnerIs(ctx context.Context, p *planning.Planner[fileSystemModel], holder traits.Holder) bool {
	owner := p.Plan.Named()
	switch {
	case p.Config.Project.IsUnknown() || p.Config.Account.IsUnknown() || p.Config.DomainID.IsUnknown():
		return true
	case values.IsSet(p.Plan.Project):
		return p.Means(p.Plan.Project.ValueString(), api.Named{ID: holder.ProjectID, Name: holder.Project})
	case owner.Account == "":
		caller, _ := p.Client.Caller(ctx)
		if caller == nil {
			return holder.ProjectID == ""
		}
		owner = api.Owner{Account: caller.Account, DomainID: caller.Domainid}
	}
	return owner.DomainID == holder.DomainID && p.Means(owner.Account, api.Named{ID: traits.AccountKey(holder.DomainID, holder.Account), Name: holder.Account})
}

// checkNameIsFreed is for a create that names an account, the only kind for which the server refuses the name of a destroyed file system.
func checkNameIsFreed(ctx context.Context, p *planning.Planner[fileSystemModel], old planning.Predecessor) {
	if !values.IsSet(p.Plan.Account) || !p.Plan.Expunge.Equal(types.BoolValue(false)) {
		return
	}
	fs, err := p.Client.Storage.FileSystem(ctx, old.Project, old.ID)
	if err == nil && strings.EqualFold(fs.Name, p.Plan.Name.ValueString()) && plannedOwnerIs(ctx, p, fileSystemOwner(fs)) {
		p.AddError(errs.OnAttribute("name", errors.New("with `expunge = false` the old file system keeps its name, so the server would refuse the new one."+
			" Give that another name, or apply `expunge = true` first")))
	}
}

func planPower(ctx context.Context, p *planning.Planner[fileSystemModel], scales, reshapes bool) {
	runs, willRun := p.Creating || p.Prior.isToBe(running), !p.Plan.isToBe(stopped)
	if runs && (scales || !willRun) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("power_state"), "stopSharedFileSystem")
	}
	if p.Plan.isToBe(running) && (scales || !runs) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("power_state"), "startSharedFileSystem")
	}
	if runs && willRun && scales {
		p.Diagnostics.AddAttributeWarning(path.Root("service_offering"), fmt.Sprintf("The shared file system %s will be restarted", p.Prior.Name),
			"CloudStack changes its service offering only while it is stopped. Its clients hang until it runs again.")
	} else if runs && willRun && reshapes {
		p.Diagnostics.AddAttributeWarning(path.Root("size"), fmt.Sprintf("The shared file system %s may be restarted", p.Prior.Name),
			"If its hypervisor cannot move the storage of a running instance, CloudStack changes its disk only while it is stopped.")
	}
}
