package network

import (
	"cmp"
	"context"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type vpcModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.OwnerModel
	traits.ZoneModel
	traits.TagsModel
	traits.TimeoutsModel
	dnsModel
	upstreamModel
	Name            types.String `tfsdk:"name"`
	DisplayText     types.String `tfsdk:"display_text"`
	CIDR            types.String `tfsdk:"cidr"`
	CIDRSize        types.Int64  `tfsdk:"cidr_size"`
	Offering        types.String `tfsdk:"vpc_offering"`
	Domain          types.String `tfsdk:"network_domain"`
	SourceNAT       types.String `tfsdk:"source_nat_ip"`
	SourceNATID     types.String `tfsdk:"source_nat_ip_id"`
	RestartRequired types.Bool   `tfsdk:"restart_required"`
	PublicMTU       types.Int64  `tfsdk:"public_mtu"`
}

var vpc = &lifecycle.Definition[vpcModel, cloudstack.VPC]{
	Name:   "vpc",
	Schema: vpcSchema,
	Arguments: args.Join(
		upstreamArguments,
		args.All(args.Facts{Edit: args.Replaces, Omitted: args.ServerChooses}, "cidr", "network_domain"),
		args.All(args.Facts{Edit: args.Replaces, Default: types.StringValue("")}, dnsArguments...),
		args.Table{
			"name":          {Edit: args.InPlace},
			"display_text":  {Edit: args.InPlace, DefaultFrom: "name"},
			"public_mtu":    {Edit: args.InPlace, Omitted: args.ServerChooses},
			"vpc_offering":  {Edit: args.Decided},
			"cidr_size":     subnetSizeFacts,
			"source_nat_ip": sourceNATFacts,
		},
	),
	Commands: kit.Commands{
		Create: []string{"createVPC", "listVPCs"}, Delete: []string{"deleteVPC"},
		Edit: map[string][]string{"updateVPC": {"name", "display_text", "public_mtu"}, "changeBgpPeersForVpc": {"bgp_peer_ids"}},
	},
	Owner: func(v *cloudstack.VPC) traits.Holder {
		return traits.Holder{ProjectID: v.Projectid, Project: v.Project, Account: v.Account, DomainID: v.Domainid}
	},
	Zone:     func(v *cloudstack.VPC) api.Named { return api.Named{ID: v.Zoneid, Name: v.Zonename} },
	Tags:     &traits.Tagging[cloudstack.VPC]{Kind: "Vpc", Of: func(v *cloudstack.VPC) []cloudstack.Tags { return v.Tags }},
	Timeouts: traits.Timeouts{Create: routerStart, Update: routerStart},
	Create:   createVPC,
	Find: func(ctx context.Context, o *kit.Operation, m *vpcModel) (*cloudstack.VPC, error) {
		return o.Client.Networks.VPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *vpcModel, v *cloudstack.VPC) {
		m.ID, m.Name = types.StringValue(v.Id), types.StringValue(v.Name)
		m.DisplayText, m.Domain = values.String(m.DisplayText, v.Displaytext), values.StringIgnoreCase(m.Domain, v.Networkdomain)
		m.CIDR, m.PublicMTU = sameAs(m.CIDR, v.Cidr, sameSubnet), reportedMTU(v.Publicmtu)
		m.readDNS(v.Dns1, v.Dns2, v.Ip6dns1, v.Ip6dns2)
		m.Offering, m.RestartRequired = values.StableNameOrID(m.Offering, vpcOffering(v)), types.BoolValue(v.Restartrequired)
	},
	Complete: func(ctx context.Context, o *kit.Operation, m *vpcModel, v *cloudstack.VPC) error {
		m.readUpstream(ctx, o, network.RoutingOfVPC(v))
		address, err := o.Client.Networks.SourceNATAddress(ctx, v.Projectid, v.Id, "")
		if err == nil {
			address = cmp.Or(address, &cloudstack.PublicIpAddress{})
			m.SourceNAT, m.SourceNATID = values.String(m.SourceNAT, address.Ipaddress), values.String(m.SourceNATID, address.Id)
		}
		return err
	},
	Update: updateVPC,
	Delete: func(ctx context.Context, o *kit.Operation, m *vpcModel) error {
		return o.Client.Networks.DeleteVPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planVPC,
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *vpcModel) ([]string, error) {
		v, err := o.Client.Networks.VPC(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return nil, err
		}
		return o.Client.Networks.VPCContents(ctx, v)
	},
	Users: &lifecycle.Users[vpcModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *vpcModel) []string {
			return o.Client.Networks.Tiers(ctx, m.Project.ValueString(), m.ID.ValueString(), "")
		},
		Consequence: "It cannot be deleted until they are, so the apply fails unless this plan destroys them first.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VPC, error) {
		return o.Client.Networks.SearchVPCs(ctx, s)
	},
	// The server picks these for most VPCs.
	Ungenerated: []string{"source_nat_ip", "as_number"},
}

func vpcSchema() schema.Schema {
	cidr := attrs.OptionalComputed("The IPv4 range that holds all the tiers. Required, unless `cidr_size` is set.", validate.NotEmpty, isIPv4Subnet)
	attributes := map[string]schema.Attribute{
		"name":         attrs.Required("Name of the VPC.", validate.NotEmpty),
		"display_text": attrs.OptionalComputed("Description of the VPC."),
		"cidr":         attrs.WithPlanModifiers(cidr, keepSameSubnet),
		"cidr_size": subnetSize("The prefix length of a range that the server picks, in place of `cidr`, under a routed offering. Only a root"+
			" administrator may give such a VPC a `cidr`.", vpcSizes, int64validator.ExactlyOneOf(path.MatchRoot("cidr"))),
		"vpc_offering":     attrs.Required("The name or ID of the VPC offering. Changing it forces a replacement.", validate.NotEmpty),
		"network_domain":   attrs.WithPlanModifiers(attrs.OptionalComputed("The DNS suffix of the instances in all the tiers."), modify.IgnoreCase),
		"source_nat_ip":    attrs.OptionalComputed("The source address of the VPC's outgoing traffic."+sourceNATNote, validate.IPv4),
		"source_nat_ip_id": attrs.Computed("The ID of `source_nat_ip`, such as for a `cloudstack_remote_access_vpn`."),
		"restart_required": restartRequired(),
		"public_mtu": attrs.OptionalComputedInt64("The MTU of the router's public side, up to the zone's limit. CloudStack accepts an edit only if"+
			" `allow.end.users.to.specify.vr.mtu` is off. If it ignores the value, the apply says so.", int64validator.AtLeast(68)),
	}
	maps.Copy(attributes, dnsAttributes(""))
	maps.Copy(attributes, upstreamAttributes(""))
	return schema.Schema{MarkdownDescription: "A VPC: a router and an address space, divided into tiers by `cloudstack_network`.", Attributes: attributes}
}

func vpcOffering(v *cloudstack.VPC) api.Named {
	return api.Named{ID: v.Vpcofferingid, Name: v.Vpcofferingname}
}

func planVPC(ctx context.Context, p *planning.Planner[vpcModel]) {
	prior, plan, offerings := &p.Prior, &p.Plan, p.Client.Offerings
	resolve := func(ctx context.Context, reference string) (string, error) {
		// The offerings of all zones count for a zone that does not exist yet.
		zoneID, _ := p.Client.Infrastructure.ZoneID(ctx, plan.Zone.ValueString())
		return offerings.VPCOfferingID(ctx, zoneID, reference)
	}
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "vpc_offering", Prior: prior.Offering, Planned: &plan.Offering, Current: planning.Current[cloudstack.VPC](p).Named(vpcOffering), Resolve: resolve,
	})
	plan.keepIfEmpty(prior.dnsModel)
	planSubnetSize(p, vpcSizes, prior.CIDR, plan.CIDRSize)
	if planSourceNAT(ctx, p, sourceNATChoice{
		argument: "source_nat_ip", prior: prior.SourceNAT, planned: plan.SourceNAT, owner: &plan.OwnerModel, zone: plan.Zone,
		held: func() ([]*cloudstack.PublicIpAddress, error) {
			v, err := planning.Current[cloudstack.VPC](p)()
			if err != nil {
				return nil, err
			}
			return p.Client.Networks.AddressesOf(ctx, v.Projectid, v.Id, "")
		},
	}) {
		plan.SourceNATID = types.StringUnknown()
	}
	planUpstream(ctx, p, &p.Config.upstreamModel, &prior.upstreamModel, &plan.upstreamModel, plan.Zone)
	if p.Replacing() {
		p.PlannedID(ctx, "vpc_offering", plan.Offering, resolve)
	}
	if !p.Creating {
		return
	}
	if offering := plannedOffering(ctx, p.Client, plan.Zone, plan.Offering, offerings.VPCOfferingID, offerings.CachedVPCOffering); offering != nil {
		offered := vpcRouting(offering)
		p.AddError(cmp.Or(offered.check(ctx, p.Client, p.Config.CIDR, p.Config.CIDRSize), offered.checkUpstream(&p.Config.upstreamModel)))
	}
}

func createVPC(ctx context.Context, o *kit.Operation, m *vpcModel) (*api.Creation[cloudstack.VPC], error) {
	p := &cloudstack.CreateVPCParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	values.SetString(m.CIDR, p.SetCidr)
	values.SetInt(m.CIDRSize, p.SetCidrsize)
	values.SetString(m.Domain, p.SetNetworkdomain)
	values.SetInt(m.PublicMTU, p.SetPublicmtu)
	m.set(p)
	o.Owner.Set(p)
	p.SetZoneid(o.ZoneID)
	if _, err := kit.Resolve(ctx, "vpc_offering", m.Offering, kit.InZone(o.ZoneID, o.Client.Offerings.VPCOfferingID), p.SetVpcofferingid); err != nil {
		return nil, err
	}
	if err := cmp.Or(m.setUpstream(ctx, o, p), setSourceNAT(ctx, o, p, "source_nat_ip", m.SourceNAT)); err != nil {
		return nil, err
	}
	return o.Client.Networks.CreateVPC(ctx, p)
}

func updateVPC(ctx context.Context, o *kit.Operation, m, plan *vpcModel) error {
	if err := m.updatePeers(ctx, &plan.upstreamModel, m.ID.ValueString(), o.Client.Networks.SetVPCPeers); err != nil {
		return err
	}
	p := &cloudstack.UpdateVPCParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	values.SetChangedInt(&edits, m.PublicMTU, plan.PublicMTU, p.SetPublicmtu)
	if values.IsSet(plan.SourceNAT) {
		edits.String(m.SourceNAT, plan.SourceNAT, func(address string) {
			p.SetSourcenatipaddress(address)
			// The server fails an update that holds nothing but the address which the VPC has already, as a repeat would.
			p.SetName(plan.Name.ValueString())
		})
	}
	if !edits.Any {
		return nil
	}
	return o.Client.Networks.UpdateVPC(ctx, p)
}
