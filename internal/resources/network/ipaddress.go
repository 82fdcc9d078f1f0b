package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type addressModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.OwnerModel
	traits.TagsModel
	traits.TimeoutsModel
	Address     types.String `tfsdk:"ip_address"`
	NetworkID   types.String `tfsdk:"network_id"`
	VPCID       types.String `tfsdk:"vpc_id"`
	Portable    types.Bool   `tfsdk:"is_portable"`
	SourceNAT   types.Bool   `tfsdk:"is_source_nat"`
	AllocatedAt types.String `tfsdk:"allocated_at"`
	Zone        types.String `tfsdk:"zone"`
}

// The zone and the tags are no traits here: the one may be a parent's, and the others an earlier holder's.
var ipAddress = &lifecycle.Definition[addressModel, cloudstack.PublicIpAddress]{
	Name:   "ipaddress",
	Schema: addressSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces, Omitted: args.ServerChooses}, "ip_address", "network_id", "vpc_id"),
		args.Table{
			"is_portable": {Edit: args.Replaces, Default: types.BoolValue(false)},
			"zone":        {Edit: args.Decided, Omitted: args.Planned},
			"tags":        {Edit: args.InPlace, Omitted: args.Planned},
		},
	),
	Commands: kit.Commands{Create: []string{"associateIpAddress", "listPublicIpAddresses"}},
	Owner:    addressHolder,
	Inherits: true,
	Create:   acquireAddress,
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *addressModel, a *cloudstack.PublicIpAddress) error {
		m.TagsModel = traits.NoTags()
		if err := readAddressTags(ctx, o, m, a); err != nil {
			return err
		}
		return setAddressTags(ctx, o, m, plan.TagsModel, a)
	},
	Find:     findAddress,
	FromAPI:  (*addressModel).fromAPI,
	Complete: readAddressTags,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *addressModel) error {
		a, err := findAddress(ctx, o, m)
		if err != nil {
			return err
		}
		return setAddressTags(ctx, o, m, plan.TagsModel, a)
	},
	Delete: releaseAddress,
	Plan:   planAddress,
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *addressModel) ([]string, error) {
		a, err := findAddress(ctx, o, m)
		if err != nil {
			return nil, err
		}
		return o.Client.Networks.PublicIPContents(ctx, a)
	},
	Users: &lifecycle.Users[addressModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *addressModel) []string {
			if a, err := findAddress(ctx, o, m); err == nil {
				return o.Client.Networks.PublicIPUsers(ctx, a)
			}
			return nil
		},
		Consequence: "The apply fails unless this plan destroys them first, or `force_destroy` has been applied. The address may then go to someone else.",
	},
	// Source NAT addresses come and go with their network or VPC.
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.PublicIpAddress, error) {
		found, err := o.Client.Networks.SearchPublicIPs(ctx, s)
		return slices.DeleteFunc(found, func(a *cloudstack.PublicIpAddress) bool { return a.Issourcenat || a.Issystem }), err
	},
	Label:   addressLabel,
	Narrows: listing.WithinZone | listing.WithTags,
}

func addressSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A public IPv4 address of a network or VPC. The first one of an isolated network becomes its source" +
			" NAT address, which cannot have static NAT, and which the server keeps for as long as the network runs." +
			" To avoid that, set `source_nat_ip = true` on the network when you create it.",
		Attributes: map[string]schema.Attribute{
			"ip_address":    attrs.OptionalComputed("The address."+picksFree, validate.IPv4),
			"network_id":    attrs.OptionalComputed("The ID of the network. For a tier of a VPC, set `vpc_id` instead.", validate.ID),
			"vpc_id":        attrs.OptionalComputed("The ID of the VPC.", validate.ID),
			"is_portable":   attrs.OptionalComputedBool("Whether the address can move between zones."),
			"is_source_nat": attrs.ComputedBool("Whether this is the source address of the network's outgoing traffic."),
			"allocated_at": attrs.Computed("When the address was acquired. CloudStack reuses an address's ID for its next holder, so the provider compares this" +
				" time to notice that it has changed hands."),
			"zone": attrs.OptionalComputed("The name or ID of the zone. Defaults to that of the network or VPC, or else to the provider's" +
				" `zone`. Changing it forces a replacement."),
			"tags":     attrs.Tags(),
			"tags_all": attrs.TagsAll(),
		},
	}
}

func addressHolder(a *cloudstack.PublicIpAddress) traits.Holder {
	return traits.Holder{ProjectID: a.Projectid, Project: a.Project, Account: a.Account, DomainID: a.Domainid}
}

func addressLabel(a *cloudstack.PublicIpAddress) string { return a.Ipaddress }

func addressZone(a *cloudstack.PublicIpAddress) api.Named {
	return api.Named{ID: a.Zoneid, Name: a.Zonename}
}

func (m *addressModel) fromAPI(a *cloudstack.PublicIpAddress) {
	m.ID, m.Address = types.StringValue(a.Id), types.StringValue(a.Ipaddress)
	// A VPC's address is tied to a tier only while it has rules.
	if a.Vpcid == "" {
		m.NetworkID = values.String(m.NetworkID, a.Associatednetworkid)
	}
	m.VPCID = values.String(m.VPCID, a.Vpcid)
	m.Portable, m.SourceNAT = types.BoolValue(a.Isportable), types.BoolValue(a.Issourcenat)
	m.AllocatedAt = values.String(m.AllocatedAt, network.AllocatedAt(a))
	m.Zone = values.StableNameOrID(m.Zone, addressZone(a))
}

func planAddress(ctx context.Context, p *planning.Planner[addressModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	parentless := values.IsEmpty(config.NetworkID) && values.IsEmpty(config.VPCID)
	switch {
	case values.IsSet(config.NetworkID) && values.IsSet(config.VPCID):
		p.AddError(errs.OnAttribute("vpc_id", errors.New("an address has one parent: set only network_id or vpc_id")))
	case parentless && p.Creating && config.Portable.ValueBool():
		p.AddError(errs.OnAttribute("is_portable", errors.New("a portable address needs `network_id` or `vpc_id`")))
	case parentless && p.Creating && values.IsEmpty(p.ZoneOrDefault(config.Zone)):
		p.AddError(errors.New("one of `network_id`, `vpc_id` and `zone` must be set"))
	case parentless || !values.IsEmpty(config.Zone):
		traits.PlanZone(ctx, p, config.Zone, prior.Zone, &plan.Zone, planning.Current[cloudstack.PublicIpAddress](p).Named(addressZone))
	}
	// The server would take the parent's zone in silence.
	if p.Creating && values.IsSet(config.Zone) {
		p.RefuseDistantParents(ctx)
	}
	plan.TagsModel = traits.PlanTags(p, config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		p.PlannedID(ctx, "zone", plan.Zone, p.Client.Infrastructure.ZoneID)
		if wanted := config.Address; values.IsSet(wanted) && !wanted.Equal(prior.Address) && p.Client.Networks.IsTaken(ctx, wanted.ValueString()) {
			p.AddError(errs.OnAttribute("ip_address", fmt.Errorf("%s is not free, so the replacement would fail after %s is released."+
				" Choose another address, or release that one in an earlier apply", wanted.ValueString(), prior.Address.ValueString())))
		}
	}
}

func acquireAddress(ctx context.Context, o *kit.Operation, m *addressModel) (*api.Creation[cloudstack.PublicIpAddress], error) {
	p := &cloudstack.AssociateIpAddressParams{}
	values.SetString(m.Address, p.SetIpaddress)
	values.SetTrue(m.Portable, p.SetIsportable)
	project, err := setAddressParent(ctx, o, m, p)
	if values.IsSet(m.Project) {
		project = m.Project
	}
	m.Named().Set(p)
	_, projectErr := kit.Resolve(ctx, "project", project, o.Client.ProjectID, p.SetProjectid)
	zone := m.Zone
	if !values.IsSet(m.VPCID) && !values.IsSet(m.NetworkID) {
		zone = o.ZoneOrDefault(zone)
	}
	_, zoneErr := kit.Resolve(ctx, "zone", zone, o.Client.Infrastructure.ZoneID, p.SetZoneid)
	if err := cmp.Or(err, projectErr, zoneErr); err != nil {
		return nil, err
	}
	creation, err := o.Client.Networks.AssociatePublicIP(ctx, p)
	if err != nil {
		return nil, err
	}
	return api.Then(creation, func(ctx context.Context, a *cloudstack.PublicIpAddress, err error) (*cloudstack.PublicIpAddress, error) {
		if err != nil {
			recordUnfinished(ctx, o, m, creation, err)
		}
		return a, err
	}), nil
}

// recordUnfinished keeps state from claiming the address's next holder, to whom its ID passes.
func recordUnfinished(ctx context.Context, o *kit.Operation, m *addressModel, creation *api.Creation[cloudstack.PublicIpAddress], failure error) {
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	_, jobEnded := errors.AsType[*api.Error](failure)
	if a, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), creation.ID); err == nil {
		m.AllocatedAt = types.StringValue(network.AllocatedAt(a))
	} else if jobEnded && api.IsNotFound(err) {
		creation.ID = ""
	}
}

// setAddressParent names the network or VPC in the request, and returns the project that goes with it.
func setAddressParent(ctx context.Context, o *kit.Operation, m *addressModel, p *cloudstack.AssociateIpAddressParams) (project types.String, err error) {
	if values.IsSet(m.VPCID) {
		vpc, err := o.Client.Networks.VPC(ctx, m.Project.ValueString(), m.VPCID.ValueString())
		if err != nil {
			return project, errs.OnAttribute("vpc_id", err)
		}
		p.SetVpcid(vpc.Id)
		m.InheritAccount(ctx, o.Client, vpc.Account, vpc.Domainid)
		return types.StringValue(vpc.Projectid), nil
	}
	if values.IsSet(m.NetworkID) {
		n, err := o.Client.Networks.Network(ctx, m.Project.ValueString(), m.NetworkID.ValueString())
		if err == nil && n.Vpcid != "" {
			err = fmt.Errorf("network %q is a tier, whose addresses belong to its VPC: set `vpc_id = %q` instead", n.Name, n.Vpcid)
		}
		if err != nil {
			return project, errs.OnAttribute("network_id", err)
		}
		p.SetNetworkid(n.Id)
		// A network that a whole domain shares says nothing of who owns the address.
		if n.Acltype != network.OfWholeDomain {
			m.InheritAccount(ctx, o.Client, n.Account, n.Domainid)
			return types.StringValue(n.Projectid), nil
		}
	}
	if m.Project.IsUnknown() {
		project = o.DefaultProject
	}
	return project, nil
}

// findAddress reads the address, unless it was released and has been acquired again.
func findAddress(ctx context.Context, o *kit.Operation, m *addressModel) (*cloudstack.PublicIpAddress, error) {
	a, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.ID.ValueString())
	if api.IsNotFound(err) && m.SourceNAT.IsNull() && !o.Importing {
		// The create was cut short, and its job may still be running.
		a, err = o.Client.Networks.SettledPublicIP(ctx, m.Project.ValueString(), m.ID.ValueString())
	}
	if err != nil {
		return nil, err
	}
	const kind = "public IP address"
	// State from 0.6.0 has only the parent to go by.
	moved := differs(m.VPCID, a.Vpcid) || differs(m.NetworkID, a.Associatednetworkid)
	if differs(m.AllocatedAt, network.AllocatedAt(a)) || moved && !a.Isportable {
		return nil, &api.NotFoundError{Kind: kind, ID: a.Id}
	}
	// Any other address is known by its parent.
	if a.Isportable {
		return withSameHolder(ctx, o, kind, a)
	}
	return a, nil
}

// differs reports a recorded value that is no longer the server's.
func differs(recorded types.String, reported string) bool {
	return values.IsSet(recorded) && recorded.ValueString() != reported
}

func releaseAddress(ctx context.Context, o *kit.Operation, m *addressModel) error {
	a, err := findAddress(ctx, o, m)
	if err == nil {
		err = o.Client.Networks.DisassociatePublicIP(ctx, a)
	}
	if !errors.Is(err, network.ErrSourceNAT) {
		return err
	}
	// The server would pass the tags on to the address's next holder.
	if err := setAddressTags(ctx, o, m, traits.NoTags(), a); err != nil {
		return err
	}
	o.Diagnostics.AddWarning("Address "+a.Ipaddress+" stays with its network", fmt.Sprintf("%s is the source NAT address of %s."+
		" It is no longer in state, and the server releases it when that is deleted.", a.Ipaddress, homeOf(a)))
	return nil
}

// homeOf describes the VPC or the network that has an address.
func homeOf(a *cloudstack.PublicIpAddress) string {
	if a.Vpcid != "" {
		return fmt.Sprintf("VPC %q", cmp.Or(a.Vpcname, a.Vpcid))
	}
	return fmt.Sprintf("network %q", cmp.Or(a.Associatednetworkname, a.Associatednetworkid))
}
