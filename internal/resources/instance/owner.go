package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

const assignCommand = "assignVirtualMachine"

// movesKey tells an update that its plan showed a move. The attributes cannot, since a new name may be that of the same owner.
const movesKey private.Key[bool] = "moves"

// ownerAttribute says of an owner's argument that it need not replace the instance.
func ownerAttribute(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.MarkdownDescription += " For an administrator, the instance is [moved](#moving-to-another-owner) instead."
	return attribute
}

func (m *model) ownerArgument() string { return either(m.Account, "account", "project") }

// planOwner reports whether the instance moves to another owner in place.
func (p planner) planOwner(ctx context.Context) (moves bool) {
	prior, config, plan := &p.Prior, &p.Config, &p.Plan
	replacing := len(p.Response.RequiresReplace)
	traits.PlanOwner(ctx, p.Planner, config.OwnerArguments(), prior.OwnerArguments(), plan.OwnerArguments(), false, p.holder)
	if len(p.Response.RequiresReplace) == replacing || !p.canMove(ctx) {
		movesKey.Remove(ctx, p.Private, p.Diagnostics)
		return false
	}
	p.Response.RequiresReplace = p.Response.RequiresReplace[:replacing]
	movesKey.Set(ctx, p.Private, true, p.Diagnostics)
	if values.IsSet(config.Account) {
		plan.Project = config.Project
	} else {
		plan.AccountModel = config.AccountModel
	}
	return true
}

// canMove says why an administrator's instance is replaced all the same.
func (p planner) canMove(ctx context.Context) bool {
	config := &p.Config
	if p.Diagnostics.HasError() || p.Client.Denies(ctx, assignCommand) {
		return false
	}
	inDoomedNetwork := func(nic nicModel) bool { return p.Names.Announced(kit.DoomedNetwork, nic.NetworkID.ValueString()) }
	pinned := func(nic interfaceModel) bool { return !nic.MACAddress.IsNull() || !nic.IP6Address.IsNull() }
	var why string
	switch {
	case config.Project.IsUnknown() || config.Account.IsUnknown() || config.DomainID.IsUnknown():
		why = "its new owner is not known yet, and may be a replacement of the present one. Create the new owner first"
	case values.IsSet(config.Account) == values.IsSet(config.Project) || values.IsSet(config.Account) != values.IsSet(config.DomainID):
		why = "a move needs either `project`, or `account` with `domain_id`"
	case slices.ContainsFunc(values.Blocks[nicModel](p.Prior.NICs), inDoomedNetwork):
		why = "this plan replaces its network, which must be empty for that. Add the new owner's network as a resource of its own"
	case config.Interfaces.IsUnknown() || slices.ContainsFunc(config.declared(), pinned):
		why = "a move makes new NICs, and cannot ask for their `mac_address` or `ip6_address`"
	default:
		return true
	}
	p.Warn(p.Prior.Name.ValueString()+" is replaced, and not moved", "That is because "+why+".")
	return false
}

// planMovedInterfaces stands in for planInterfaces, since a move keeps no NIC.
func (p planner) planMovedInterfaces(ctx context.Context) {
	orUnknown := func(configured types.String) types.String {
		if values.IsEmpty(configured) {
			return unknown
		}
		return configured
	}
	plan, blocks := &p.Plan.networking, values.Blocks[interfaceModel](p.Config.Interfaces)
	for i, block := range blocks {
		blocks[i] = interfaceModel{NetworkID: block.NetworkID, IPAddress: orUnknown(block.IPAddress), IP6Address: unknown, MACAddress: unknown}
	}
	first := p.Config.defaultInterface()
	plan.NetworkID, plan.IPAddress = orUnknown(first.NetworkID), orUnknown(first.IPAddress)
	plan.Interfaces, plan.NICs = values.BlockList(plan.Interfaces, blocks), types.ListUnknown(p.Prior.NICs.ElementType(ctx))
}

// planMove only warns of what is in the way, since this plan may remove that, and an error would stop -replace and destroy too.
func (p planner) planMove(ctx context.Context, e *updater) {
	argument := p.Plan.ownerArgument()
	for _, nic := range p.Config.declared() {
		if values.IsSet(nic.NetworkID) {
			p.refuseOtherProject(ctx, nic.NetworkID.ValueString())
		}
	}
	detail := "Its attached volumes go along. Its NICs are made anew, with other addresses, and those that its configuration does not name are dropped."
	if err := e.checkMovable(ctx); err != nil {
		detail += " Unless this plan changes that, the apply fails: " + err.Error() + "."
	}
	p.Diagnostics.AddAttributeWarning(path.Root(argument), e.vm.Name+" will be moved to another owner", detail)
}

func (p planner) refuseOtherProject(ctx context.Context, networkID string) {
	// The apply reports a network that cannot be read.
	network, err := p.Client.Networks.CachedNetwork(ctx, "", networkID)
	if err == nil && network.Projectid != "" && !p.Means(p.Plan.Project.ValueString(), api.Named{ID: network.Projectid, Name: network.Project}) {
		p.AddError(errs.OnAttribute(p.Plan.ownerArgument(), fmt.Errorf("the network %q belongs to the project %q, so the new owner cannot use it."+
			" Name a network of the new owner", network.Name, network.Project)))
	}
}

func (e *updater) checkMovable(ctx context.Context) error {
	if e.vm.Publicipid != "" && e.vm.Publicipid != e.m.PublicIPID.ValueString() {
		return fmt.Errorf("CloudStack moves no instance with static NAT, and %s has that from %s", e.vm.Name, e.vm.Publicip)
	}
	return e.Client.Instances.CheckAssignable(ctx, e.vm)
}

// prepareMove refuses what it can before the instance is stopped, and returns the step to take then.
func (e *updater) prepareMove(ctx context.Context) (func(context.Context) error, error) {
	to, err := e.plan.OwnerArguments().Resolve(ctx, e.Provider, false)
	if err != nil {
		return nil, err
	}
	for _, name := range e.plan.keyNames() {
		if _, err := e.Client.Compute.KeyPairsOf(to)(ctx, name); err != nil {
			return nil, errs.OnAttribute(either(e.plan.KeyPairs, "keypairs", "keypair"), fmt.Errorf("the new owner needs its own key pair: %w", err))
		}
	}
	if to.ProjectID != "" {
		project, err := e.Client.Identity.Project(ctx, to.ProjectID)
		if err != nil {
			return nil, errs.OnAttribute("project", err)
		}
		to.DomainID = project.Domainid
	}
	networks, err := e.networksAfterMove(ctx, to)
	move := func(ctx context.Context) error {
		return errs.OnAttribute(e.plan.ownerArgument(), e.move(ctx, to, networks))
	}
	return move, errs.OnAttribute(e.plan.ownerArgument(), cmp.Or(err, e.checkMovable(ctx)))
}

func (e *updater) networksAfterMove(ctx context.Context, to api.Owner) (ids []string, _ error) {
	if basic, err := e.Client.Infrastructure.IsBasicZone(ctx, e.vm.Zoneid); basic || err != nil {
		return nil, err
	}
	for _, nic := range e.config.declared() {
		values.SetString(nic.NetworkID, func(id string) { ids = append(ids, id) })
	}
	server, err := e.Client.Capabilities(ctx)
	if err != nil || server.KnownToBe(atomicMoveRelease) {
		return ids, err
	}
	return ids, e.checkOwnNetworks(ctx, to, ids)
}

// atomicMoveRelease is known to undo a move that fails. Older ones may change the owner before they refuse a network.
const atomicMoveRelease = "4.22"

// checkOwnNetworks lets through only networks that the new owner is certain to be allowed.
func (e *updater) checkOwnNetworks(ctx context.Context, to api.Owner, ids []string) error {
	const why = "because a move that fails may leave the instance without a NIC before CloudStack " + atomicMoveRelease
	if len(ids) == 0 {
		return errors.New("name a network of the new owner in `network_id`, " + why)
	}
	for _, id := range ids {
		network, err := e.Client.Networks.CachedNetwork(ctx, to.ProjectID, id)
		if err != nil {
			return err
		}
		if holder := (api.Owner{ProjectID: network.Projectid, Account: network.Account, DomainID: network.Domainid}); network.Acltype != "Domain" &&
			!instance.SameOwner(holder, to) {
			return fmt.Errorf("the network %q is not the new owner's. Name one that is, %s", network.Name, why)
		}
	}
	return nil
}

func (e *updater) move(ctx context.Context, to api.Owner, networkIDs []string) error {
	address, err := e.ownAddress(ctx)
	if address != nil {
		err = e.Client.Networks.DisassociatePublicIP(ctx, address)
	}
	if err != nil {
		return err
	}
	e.setAddress(nil)
	err = e.Client.Instances.AssignInstance(ctx, e.vm, to, networkIDs)
	// State must name the true owner even after an interrupt.
	if err != nil && (e.fetch(context.WithoutCancel(ctx)) != nil || !instance.BelongsTo(e.vm, to)) {
		return err
	}
	e.recordMove()
	if err := cmp.Or(err, e.fetch(ctx)); err != nil {
		return err
	}
	e.m.interfacesFromAPI(e.vm)
	if e.private.DefaultNetwork = e.m.NetworkID.ValueString(); e.plan.NetworkID.IsUnknown() {
		e.plan.NetworkID = e.m.NetworkID
	}
	// The server leaves the instance in the former owner's affinity groups.
	if len(e.vm.Affinitygroup) == 0 {
		return nil
	}
	return cmp.Or(e.Client.Instances.SetAffinityGroups(ctx, e.vm, nil, nil), e.fetch(ctx))
}

// recordMove takes out of state what stood for the former owner's objects, so that the later steps send the new owner's.
func (e *updater) recordMove() {
	none := types.SetNull(types.StringType)
	e.m.OwnerModel, e.m.groupSet = e.plan.OwnerModel, groupSet{none, none, none, none}
	e.m.keySet, e.private.FormerOwnersKeys = keySet{types.StringNull(), types.ListNull(types.StringType)}, true
	// The server takes the instance out of its group.
	e.config.Group = e.plan.Group
}
