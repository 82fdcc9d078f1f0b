package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

func (r *networkResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[networkModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Networks.Network, prior.Project, prior.ID)
	project := current.Field(func(n *cloudstack.Network) (string, string) { return n.Projectid, n.Project })
	tier := !values.IsEmpty(config.VPCID)
	if tier {
		p.ChildProject(prior.Project, &plan.Project, config.Project, project)
	} else {
		p.Project(prior.Project, &plan.Project, config.Project, project)
	}
	p.Account(ctx, config.AccountModel, prior.AccountModel, plan.AccountModel, config.Project, &plan.Project, current.Field(func(n *cloudstack.Network) (string, string) { return n.Domainid, n.Account }))
	if !tier || !values.IsEmpty(config.Zone) {
		p.Zone(prior.Zone, &plan.Zone, config.Zone, current.Field(func(n *cloudstack.Network) (string, string) { return n.Zoneid, n.Zonename }))
	}
	newOffering := p.ReferenceChanged(prior.Offering, &plan.Offering, current.Field(func(n *cloudstack.Network) (string, string) {
		return n.Networkofferingid, n.Networkofferingname
	}))
	// 0.6.0 let through addresses that the server ignores, so existing networks are not held to this.
	if p.Creating {
		p.AddError(r.checkNew(ctx, config, plan.Zone))
	}
	planSubnetSize(p, networkSizes, prior.CIDR, plan.CIDRSize)
	if values.HasChange(prior.Name, plan.Name) {
		plan.FullName = types.StringUnknown()
	}
	planUnreported(p, current, p.Imported(ctx))
	planACL(p, tier)
	planRouterSettings(p, tier)
	if plan.SourceNAT.IsUnknown() || plan.SourceNAT.ValueBool() != prior.SourceNAT.ValueBool() {
		plan.SourceNATID, plan.SourceNATAddress = types.StringUnknown(), types.StringUnknown()
	}
	plan.TagsModel = p.PlanTags(config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		_, zoneID := p.WarnIfMisplaced(ctx, plan.Project, plan.Zone)
		p.WarnIfUnresolved(ctx, "network_offering", plan.Offering, kit.InZone(zoneID, r.Client.Offerings.NetworkOfferingID))
		p.WarnIfUsed("Network "+prior.Name.String(), r.Client.Networks.NetworkUsers(ctx, prior.Project.ValueString(), prior.ID.ValueString()),
			"The server refuses to delete it until they are gone, so the apply fails unless this plan destroys them first, with `expunge = true`.")
	} else if newOffering {
		r.planServices(ctx, p, current)
	}
	p.Save(ctx)
}

// checkNew refuses addressing that the server would.
func (r *networkResource) checkNew(ctx context.Context, config *networkModel, zone types.String) error {
	v4 := config.ipv4()
	if err := cmp.Or(v4.check(), config.ipv6().check()); err != nil {
		return err
	}
	offering := plannedOffering(ctx, r.Client, zone, config.Offering, r.Client.Offerings.NetworkOfferingID, r.Client.Offerings.CachedNetworkOffering)
	err := r.checkAddressing(ctx, config, offering)
	known := v4.prefix().IsValid() && !config.Gateway.IsUnknown() && !config.StartIP.IsUnknown() && !config.EndIP.IsUnknown()
	if err == nil && known && offering != nil && offering.Specifyipranges {
		_, _, err = v4.rangeToSend()
	}
	return err
}

// planUnreported replaces the network for an edit of what only creation takes.
// After an import, the first value is taken on trust.
func planUnreported(p *kit.Planner[networkModel], current kit.Lookup[cloudstack.Network], imported bool) {
	for _, name := range edited(p.Prior.routers(), p.Plan.routers(), imported) {
		p.RequiresReplaceIf(true, name)
	}
	if !p.Creating {
		planRange(p, current, edited(p.Prior.bounds(), p.Plan.bounds(), imported))
	}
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
func planRange(p *kit.Planner[networkModel], current kit.Lookup[cloudstack.Network], editedBounds []string) {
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

func planACL(p *kit.Planner[networkModel], tier bool) {
	if p.Plan.acl() != "" && !tier {
		p.AddError(errs.OnAttribute("acl_id", errors.New("only a tier of a VPC has an ACL: set `vpc_id`, or use `cloudstack_firewall` and `cloudstack_egress_firewall`")))
	}
	if p.Prior.acl() != "" && p.Plan.acl() == "" && !p.Plan.ACLID.IsUnknown() {
		p.RequiresReplaceIf(true, "acl_id")
		p.Response.Diagnostics.AddAttributeWarning(path.Root("acl_id"), "Detaching an ACL replaces the network",
			fmt.Sprintf("The server cannot detach ACL %s. To keep the network, set `acl_id` to that ID or to another,"+
				" such as that of default_allow or default_deny.", p.Prior.acl()))
	}
}

// planRouterSettings lets a tier name what it inherits, as generated configuration does.
func planRouterSettings(p *kit.Planner[networkModel], tier bool) {
	prior, plan := &p.Prior, &p.Plan
	var edits values.Changes
	plan.edit(prior.dnsModel, &cloudstack.UpdateNetworkParams{}, &edits)
	switch given := p.Config.first(); {
	case given == "" || !edits.Any:
	case tier:
		p.AddError(errs.OnAttribute(given, errors.New("a tier has the DNS servers of its VPC; set them on the `cloudstack_vpc`")))
	case !p.Creating && !p.Replacing():
		p.Warn("Network "+prior.Name.String()+" will restart", "Other DNS servers restart its router, and reach an instance when it renews its lease.")
	}
	if tier && !p.Config.PublicMTU.IsNull() && !plan.PublicMTU.Equal(prior.PublicMTU) {
		p.AddError(errs.OnAttribute("public_mtu", errors.New("a tier has the public side of its VPC; set `public_mtu` on the `cloudstack_vpc`")))
	}
}
