package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

func networkZone(n *cloudstack.Network) api.Named { return api.Named{ID: n.Zoneid, Name: n.Zonename} }

func networkOffering(n *cloudstack.Network) api.Named {
	return api.Named{ID: n.Networkofferingid, Name: n.Networkofferingname}
}

func planNetwork(ctx context.Context, p *planning.Planner[networkModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	current, tier := planning.Current[cloudstack.Network](p), !values.IsEmpty(config.VPCID)
	planPlace(ctx, p, tier)
	newOffering := p.ReferenceChanged(prior.Offering, &plan.Offering, current.Named(networkOffering))
	// 0.6.0 let through addresses that the server ignores, so existing networks are not held to this.
	if p.Creating {
		p.AddError(checkNewNetwork(ctx, p.Operation, config, plan.Zone))
	}
	if old := p.Predecessor(ctx, prior.ID, prior.Project); old != nil {
		p.Names.Announce(kit.DoomedNetwork, old.ID, "")
	}
	planSubnetSize(p, networkSizes, prior.CIDR, plan.CIDRSize)
	if values.HasChange(prior.Name, plan.Name) {
		plan.FullName = types.StringUnknown()
	}
	if newOffering {
		plan.Egress = types.StringUnknown()
	}
	planUnreported(p, current, p.Imported(ctx))
	planACL(p, tier)
	planRouterSettings(p, tier)
	planNetworkSourceNAT(ctx, p, tier)
	planLink(ctx, p)
	planUpstream(ctx, p, &config.upstreamModel, &prior.upstreamModel, &plan.upstreamModel, plan.Zone)
	if p.Replacing() {
		zoneID := p.PlannedID(ctx, "zone", plan.Zone, p.Client.Infrastructure.ZoneID)
		p.PlannedID(ctx, "network_offering", plan.Offering, kit.InZone(zoneID, p.Client.Offerings.NetworkOfferingID))
	} else if newOffering {
		planServices(ctx, p, current)
	}
}

func planNetworkSourceNAT(ctx context.Context, p *planning.Planner[networkModel], tier bool) {
	const name = "source_nat_ip_address"
	prior, plan := &p.Prior, &p.Plan
	if plan.SourceNAT.IsUnknown() || plan.SourceNAT.ValueBool() != prior.SourceNAT.ValueBool() {
		if plan.SourceNATID = types.StringUnknown(); p.Config.SourceNATAddress.IsNull() {
			plan.SourceNATAddress = types.StringUnknown()
		}
	}
	switch {
	case values.IsEmpty(p.Config.SourceNATAddress):
	case tier:
		p.AddError(errs.OnAttribute(name, errors.New("a tier has the source NAT address of its VPC; set `source_nat_ip` on the `cloudstack_vpc`")))
	case !p.Config.SourceNAT.IsUnknown() && !p.Config.SourceNAT.ValueBool():
		p.AddError(errs.OnAttribute(name, errors.New("`source_nat_ip_address` needs `source_nat_ip = true`")))
	case planSourceNAT(ctx, p, sourceNATChoice{
		argument: name, prior: prior.SourceNATAddress, planned: plan.SourceNATAddress, owner: &plan.OwnerModel, zone: plan.Zone,
		held: func() ([]*cloudstack.PublicIpAddress, error) {
			n, err := planning.Current[cloudstack.Network](p)()
			if err != nil {
				return nil, err
			}
			return p.Client.Networks.AddressesOf(ctx, n.Projectid, "", n.Id)
		},
	}):
		plan.SourceNATID = types.StringUnknown()
	}
}

// planPlace gives the provider's project and zone to a network that has no VPC to take them from.
func planPlace(ctx context.Context, p *planning.Planner[networkModel], tier bool) {
	config := &p.Config
	ownerless := config.Project.IsNull() && values.IsEmpty(config.Account) && values.IsEmpty(config.SharedDomainID)
	if p.Creating && !tier && ownerless && !values.IsEmpty(p.DefaultProject) {
		p.Plan.Project = p.DefaultProject
	}
	if !tier || !values.IsEmpty(config.Zone) {
		traits.PlanZone(ctx, p, config.Zone, p.Prior.Zone, &p.Plan.Zone, planning.Current[cloudstack.Network](p).Named(networkZone))
	}
}

// checkNewNetwork refuses addressing that the server would.
func checkNewNetwork(ctx context.Context, o *kit.Operation, config *networkModel, zone types.String) error {
	v4 := config.ipv4()
	if err := cmp.Or(v4.check(), config.ipv6().check(), checkInsideVPC(ctx, o, config)); err != nil {
		return err
	}
	offering := plannedOffering(ctx, o.Client, zone, config.Offering, o.Client.Offerings.NetworkOfferingID, o.Client.Offerings.CachedNetworkOffering)
	err := cmp.Or(checkAddressing(ctx, o, config, offering), checkLink(config, offering))
	if err == nil && offering != nil {
		err = cmp.Or(networkRouting(offering).checkUpstream(&config.upstreamModel), checkOffersSourceNAT(config, offering))
	}
	known := v4.prefix().IsValid() && !config.Gateway.IsUnknown() && !config.StartIP.IsUnknown() && !config.EndIP.IsUnknown()
	if err == nil && known && offering != nil && offering.Specifyipranges {
		_, _, err = v4.rangeToSend()
	}
	return err
}

// checkOffersSourceNAT refuses an address with which the server would fail the request, and still make the network.
func checkOffersSourceNAT(config *networkModel, offering *cloudstack.NetworkOffering) error {
	translates := slices.ContainsFunc(offering.Service, func(s cloudstack.NetworkOfferingServiceInternal) bool { return s.Name == "SourceNat" })
	if translates || values.IsEmpty(config.SourceNATAddress) {
		return nil
	}
	return errs.OnAttribute("source_nat_ip_address", fmt.Errorf("offering %q has no source NAT; omit `source_nat_ip_address`", offering.Name))
}

// checkInsideVPC leaves a VPC that cannot be read to the apply.
func checkInsideVPC(ctx context.Context, o *kit.Operation, config *networkModel) error {
	tier := config.ipv4().prefix()
	if !values.IsSet(config.VPCID) || !tier.IsValid() {
		return nil
	}
	vpc, _ := o.Client.Networks.VPC(ctx, config.Project.ValueString(), config.VPCID.ValueString())
	if vpc == nil {
		return nil
	}
	if whole := prefixOf(vpc.Cidr); whole.IsValid() && !holds(whole, tier) {
		return errs.OnAttribute("cidr", fmt.Errorf("%s is outside %s, the CIDR of the VPC %q", tier, vpc.Cidr, vpc.Name))
	}
	return nil
}

// planUnreported replaces the network for an edit of its range or VLAN, which not every reply holds.
// The first value after an import is no edit.
func planUnreported(p *planning.Planner[networkModel], current planning.Lookup[cloudstack.Network], imported bool) {
	if !p.Creating {
		planRange(p, current, edited(p.Prior.bounds(), p.Plan.bounds(), imported))
	}
	for _, bound := range p.Prior.bounds() {
		p.RefuseIfUnchecked(bound.name)
	}
	p.RefuseIfUnchecked("vlan")
	prior, vlan := p.Prior.VLAN, &p.Plan.VLAN
	*vlan = values.ZeroIsOmitted(prior, *vlan)
	p.RequiresReplaceIf((vlan.IsUnknown() || vlan.ValueInt64() != prior.ValueInt64()) && (!imported || !prior.IsNull()), "vlan")
}

func edited(prior, planned []argument, imported bool) (names []string) {
	for i, was := range prior {
		if values.HasChange(was.value, planned[i].value) && (!imported || values.IsSet(was.value)) {
			names = append(names, was.name)
		}
	}
	return names
}

// planRange spares a network that takes no range, since a new one would not either.
func planRange(p *planning.Planner[networkModel], current planning.Lookup[cloudstack.Network], editedBounds []string) {
	for _, name := range editedBounds {
		n, err := current()
		if !api.IsNotFound(err) && p.AddError(err) {
			return
		}
		if err != nil || n.Specifyipranges {
			p.RequiresReplaceIf(true, name)
		} else if !values.HasChange(p.Prior.CIDR, p.Plan.CIDR) {
			p.Response.Diagnostics.AddAttributeWarning(path.Root(name), name+" has no effect",
				fmt.Sprintf("Offering %q takes no range, so the network hands out its whole subnet.", n.Networkofferingname))
		}
	}
}

func planACL(p *planning.Planner[networkModel], tier bool) {
	if p.Creating && p.Config.ACLID.IsNull() {
		p.Plan.ACLID = types.StringValue(noACL)
	}
	if p.Config.acl() != "" && !tier {
		p.AddError(errs.OnAttribute("acl_id",
			errors.New("only a tier of a VPC has an ACL: set `vpc_id`, or use `cloudstack_firewall` and `cloudstack_egress_firewall`")))
	}
	if p.Prior.acl() == "" || p.Plan.acl() != "" || p.Plan.ACLID.IsUnknown() {
		return
	}
	advice := fmt.Sprintf("The server cannot detach ACL %s. To keep the network, set `acl_id` to that ID or to another,"+
		" such as that of default_allow or default_deny.", p.Prior.acl())
	if !p.Config.ACLID.IsNull() {
		p.RequiresReplaceIf(true, "acl_id")
		p.Diagnostics.AddAttributeWarning(path.Root("acl_id"), "Detaching an ACL replaces the network", advice)
	} else if !p.Replacing() {
		p.Diagnostics.AddAttributeError(path.Root("acl_id"), "`acl_id` cannot be removed", advice+" To replace the network, set it to `none`.")
	}
}

// planRouterSettings lets a tier name what it inherits, as generated configuration does.
func planRouterSettings(p *planning.Planner[networkModel], tier bool) {
	prior, plan := &p.Prior, &p.Plan
	if plan.keepIfEmpty(prior.dnsModel); !tier {
		plan.dropRemoved(p.Removed)
	}
	var edits values.Changes
	plan.edit(prior.dnsModel, &cloudstack.UpdateNetworkParams{}, &edits)
	switch given := p.Config.first(); {
	case !edits.Any:
	case tier && given != "":
		p.AddError(errs.OnAttribute(given, errors.New("a tier has the DNS servers of its VPC; set them on the `cloudstack_vpc`")))
	case !p.Creating && !p.Replacing():
		p.Warn("Network "+prior.Name.String()+" will restart", "Other DNS servers restart its router, and reach an instance when it renews its lease.")
	}
	if tier && !p.Config.PublicMTU.IsNull() && !plan.PublicMTU.Equal(prior.PublicMTU) {
		p.AddError(errs.OnAttribute("public_mtu", errors.New("a tier uses its VPC's public interface; set `public_mtu` on the `cloudstack_vpc`")))
	}
}
