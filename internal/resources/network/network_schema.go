package network

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

// noACL is the acl_id of a network that has none.
const noACL = "none"

// isolatedNetwork is a guest type.
const isolatedNetwork = "Isolated"

type networkModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TagsModel
	traits.TimeoutsModel
	dnsModel
	upstreamModel
	linkModel
	Name             types.String `tfsdk:"name"`
	FullName         types.String `tfsdk:"full_name"`
	Egress           types.String `tfsdk:"egress_default_policy"`
	DisplayText      types.String `tfsdk:"display_text"`
	Offering         types.String `tfsdk:"network_offering"`
	Domain           types.String `tfsdk:"network_domain"`
	CIDR             types.String `tfsdk:"cidr"`
	CIDRSize         types.Int64  `tfsdk:"cidr_size"`
	Gateway          types.String `tfsdk:"gateway"`
	StartIP          types.String `tfsdk:"startip"`
	EndIP            types.String `tfsdk:"endip"`
	RouterIP         types.String `tfsdk:"routerip"`
	CIDR6            types.String `tfsdk:"ip6cidr"`
	Gateway6         types.String `tfsdk:"ip6gateway"`
	StartIP6         types.String `tfsdk:"startipv6"`
	EndIP6           types.String `tfsdk:"endipv6"`
	RouterIP6        types.String `tfsdk:"routeripv6"`
	VLAN             types.Int64  `tfsdk:"vlan"`
	BypassVLANCheck  types.Bool   `tfsdk:"bypass_vlan_overlap_check"`
	VPCID            types.String `tfsdk:"vpc_id"`
	ACLID            types.String `tfsdk:"acl_id"`
	SourceNAT        types.Bool   `tfsdk:"source_nat_ip"`
	SourceNATAddress types.String `tfsdk:"source_nat_ip_address"`
	SourceNATID      types.String `tfsdk:"source_nat_ip_id"`
	PublicMTU        types.Int64  `tfsdk:"public_mtu"`
	PrivateMTU       types.Int64  `tfsdk:"private_mtu"`
	Zone             types.String `tfsdk:"zone"`
	RestartRequired  types.Bool   `tfsdk:"restart_required"`
}

var networkArguments = args.Join(
	upstreamArguments, linkArguments,
	args.All(args.Facts{Edit: args.InPlace}, "name", "network_offering"),
	args.All(args.Facts{Edit: args.InPlace, Omitted: args.ServerChooses}, "network_domain", "public_mtu", "private_mtu"),
	args.All(args.Facts{Edit: args.InPlace, Omitted: args.Planned}, dnsArguments...),
	args.All(args.Facts{Edit: args.Replaces, Omitted: args.ServerChooses}, "cidr", "gateway", "ip6cidr", "ip6gateway"),
	args.All(args.Facts{Edit: args.Replaces, Omitted: args.ServerChooses, Unreported: true}, "routerip", "routeripv6"),
	args.All(args.Facts{Edit: args.Decided, Omitted: args.ServerChooses}, "startip", "endip", "startipv6", "endipv6", "vlan"),
	args.Table{
		"display_text":              {Edit: args.InPlace, DefaultFrom: "name"},
		"source_nat_ip":             {Edit: args.InPlace, Default: types.BoolValue(false), Omitted: args.ServerChooses},
		"source_nat_ip_address":     sourceNATFacts,
		"vpc_id":                    {Edit: args.Replaces},
		"acl_id":                    {Edit: args.Decided, Default: types.StringValue(noACL)},
		"zone":                      {Edit: args.Decided, Omitted: args.Planned},
		"cidr_size":                 subnetSizeFacts,
		"bypass_vlan_overlap_check": {Edit: args.Local},
	},
)

func networkSchema() schema.Schema {
	attributes := map[string]schema.Attribute{
		"name": attrs.Required("Name of the network.", validate.NotEmpty),
		"egress_default_policy": attrs.Computed("What happens to outgoing traffic that no egress rule matches: `allow` or `deny`, as the offering says." +
			" It is empty unless the network is an isolated one outside a VPC."),
		"full_name": attrs.Computed("The name that the server shows. It differs from `name` where the setting `vpc.tier.name.prepend` has put" +
			" the VPC's name before that of a new tier. Renaming such a tier drops the prefix, and importing one reads it as part of `name`."),
		"display_text": attrs.OptionalComputed("Description of the network."),
		"network_offering": attrs.Required("The name or ID of the network offering. Only an isolated network can change it,"+
			" which restarts the network. A change that takes away a service is refused while any rule uses that service.", validate.NotEmpty),
		"network_domain": attrs.WithPlanModifiers(attrs.OptionalComputed("The DNS suffix of the network's instances."+
			" Only an isolated network can change it, which restarts the network."), modify.IgnoreCase),
		"vlan": attrs.OptionalComputedInt64("The VLAN or VXLAN number, if the offering takes one. Changing it forces a replacement.",
			int64validator.Between(0, 1<<24-1)),
		"bypass_vlan_overlap_check": bypassVLANCheck(),
		"vpc_id":                    sdkv2.Optional("The ID of the VPC that the network is a tier of.", validate.ID),
		"acl_id":                    aclAttribute(),
		"source_nat_ip": attrs.OptionalComputedBool("Whether to acquire the source NAT address at once, and report it. Otherwise the first" +
			" `cloudstack_ipaddress` of the network may become that address. Turning it off leaves the address with the network."),
		"source_nat_ip_address": attrs.OptionalComputed("The source NAT address, if `source_nat_ip` is set. A tier has that of its VPC."+sourceNATNote,
			validate.IPv4),
		"restart_required": restartRequired(),
		"source_nat_ip_id": attrs.Computed("The ID of `source_nat_ip_address`."),
		"public_mtu":       mtuAttribute("The MTU of the router's public side. A tier has that of its VPC."),
		"private_mtu":      mtuAttribute("The MTU of the router's side in the network. An edit takes effect only while the network has a router."),
		"zone": attrs.OptionalComputed("The name or ID of the zone. Defaults to that of the VPC, or else to the provider's `zone`." +
			" Changing it forces a replacement."),
	}
	maps.Copy(attributes, subnetAttributes())
	maps.Copy(attributes, linkAttributes())
	maps.Copy(attributes, upstreamAttributes(" Set it on the VPC for a tier."))
	maps.Copy(attributes, dnsAttributes(" An edit restarts the network. A tier uses the DNS servers of its VPC, and a layer 2 network has none."))
	return schema.Schema{
		MarkdownDescription: "A guest network: isolated, shared, layer 2, or a tier of a VPC. A shared network belongs to its `project` or `account`." +
			" If a root administrator creates one with neither, every domain can use it, unless it has a `shared_domain_id`.",
		Attributes: attributes,
	}
}

func aclAttribute() schema.StringAttribute {
	acl := attrs.Computed("The ID of a tier's ACL list. The server cannot detach a list, so setting `none` again forces a replacement.")
	acl.Optional = true
	acl.Validators = []validator.String{validate.Identifier("must be an ID or none", func(value string) error {
		if value != noACL && !api.IsID(value) {
			return fmt.Errorf("%q is neither `none` nor an ID; this argument does not take names", value)
		}
		return nil
	})}
	emptyIsNone := func(prior, configured string) bool { return prior == noACL && configured == "" }
	return attrs.WithPlanModifiers(acl, modify.UseStateIfEquivalent("An empty string means none.", emptyIsNone))
}

func bypassVLANCheck() schema.BoolAttribute {
	return attrs.BoolWithDefault("Whether `vlan` may be one that is already in use. Only creation is checked. Defaults to `false`.", false)
}

func subnetAttributes() map[string]schema.Attribute {
	cidr := func(description string, family validator.String) schema.StringAttribute {
		return attrs.WithPlanModifiers(attrs.OptionalComputed(description, family), keepSameSubnet)
	}
	address := func(description string, family validator.String) schema.StringAttribute {
		return attrs.WithPlanModifiers(attrs.OptionalComputed(description, family), keepSameAddress)
	}
	rangeEnd := func(description string, family validator.String) schema.StringAttribute {
		return address(description+" Changing it forces a replacement. If the network's offering takes no address range, the value is ignored and nothing is"+
			" replaced.", family)
	}
	return map[string]schema.Attribute{
		"cidr": cidr("The IPv4 subnet. Omit it for a layer 2 network; an isolated one defaults to the zone's guest subnet."+
			" An IP reservation does not change it.", isIPv4Subnet),
		"cidr_size": subnetSize("The prefix length of a subnet that the server picks, in place of `cidr`, under a routed offering. Outside VPCs,"+
			" only a root administrator may give such a network a `cidr`.", networkSizes, int64validator.ConflictsWith(path.MatchRoot("cidr"))),
		"gateway": address("The IPv4 gateway. Defaults to the first address of `cidr`.", validate.IPv4),
		"startip": rangeEnd("The first IPv4 address to hand out. Defaults to the second address of `cidr`, or to the first if the gateway"+
			" is the last host and `endip` is omitted. The range must not hold the gateway.", validate.IPv4),
		"endip":    rangeEnd("The last IPv4 address to hand out. Defaults to the last host of `cidr` that is not the gateway.", validate.IPv4),
		"routerip": address("The IPv4 address of a shared network's virtual router.", validate.IPv4),
		"ip6cidr": cidr("The IPv6 subnet. Only a shared network takes one; an isolated network or a tier gets its own from the zone,"+
			" if its offering has IPv6.", isIPv6Subnet),
		"ip6gateway": address("The IPv6 gateway. Defaults to the first address of `ip6cidr`.", validate.IPv6),
		"startipv6":  rangeEnd("The first IPv6 address to hand out. Defaults to the second address of `ip6cidr`.", validate.IPv6),
		"endipv6":    rangeEnd("The last IPv6 address to hand out. Defaults to the last address of `ip6cidr`.", validate.IPv6),
		"routeripv6": address("The IPv6 address of a shared network's virtual router.", validate.IPv6),
	}
}

func (m *networkModel) fromAPI(n *cloudstack.Network) {
	m.ID = types.StringValue(n.Id)
	m.nameFromAPI(n)
	m.DisplayText, m.Domain = values.String(m.DisplayText, n.Displaytext), values.StringIgnoreCase(m.Domain, n.Networkdomain)
	m.Offering = values.NameOrID(m.Offering, networkOffering(n))
	m.CIDR, m.Gateway = sameAs(m.CIDR, network.NetworkCIDR(n), sameSubnet), sameAs(m.Gateway, n.Gateway, values.SameAddress)
	m.CIDR6, m.Gateway6 = sameAs(m.CIDR6, n.Ip6cidr, sameSubnet), sameAs(m.Gateway6, n.Ip6gateway, values.SameAddress)
	// A network that takes no range hands out its whole subnet.
	if v4 := m.ipv4(); !n.Specifyipranges && v4.prefix().IsValid() {
		if start, end := v4.defaultRange(); start.Less(end) {
			m.rangeFromAPI(&cloudstack.VlanIpRange{Startip: start.String(), Endip: end.String()})
		}
	}
	// Other networks borrow a VLAN from the zone while they run.
	if vlan, err := strconv.ParseInt(n.Vlan, 10, 64); err == nil && (n.Specifyvlan || n.State == "Setup") {
		m.VLAN = types.Int64Value(vlan)
	}
	m.readDNS(n.Dns1, n.Dns2, n.Ip6dns1, n.Ip6dns2)
	m.PublicMTU, m.PrivateMTU = reportedMTU(n.Publicmtu), reportedMTU(n.Privatemtu)
	m.BypassVLANCheck = values.Coalesce(m.BypassVLANCheck, types.BoolValue(false))
	m.VPCID, m.ACLID = values.String(m.VPCID, n.Vpcid), types.StringValue(cmp.Or(n.Aclid, noACL))
	m.Zone, m.RestartRequired = values.StableNameOrID(m.Zone, networkZone(n)), types.BoolValue(n.Restartrequired)
}

// nameFromAPI keeps the name that a tier was created under, for as long as the server's longer one stays the same.
func (m *networkModel) nameFromAPI(n *cloudstack.Network) {
	unchanged := m.FullName.ValueString() == n.Name
	if !values.IsSet(m.FullName) {
		unchanged = network.CreatedAs(n, m.Name.ValueString())
	}
	if !unchanged || !values.IsSet(m.Name) {
		m.Name = types.StringValue(n.Name)
	}
	m.FullName, m.Egress = types.StringValue(n.Name), types.StringValue(network.EgressPolicy(n))
}

// sourceNATFromAPI is given nil if the network has no such address.
func (m *networkModel) sourceNATFromAPI(address *cloudstack.PublicIpAddress) {
	m.SourceNAT = types.BoolValue(address != nil)
	address = cmp.Or(address, &cloudstack.PublicIpAddress{})
	m.SourceNATID, m.SourceNATAddress = values.String(m.SourceNATID, address.Id), values.String(m.SourceNATAddress, address.Ipaddress)
}

// acl returns the ID of the ACL list, or nothing.
func (m *networkModel) acl() string {
	if id := m.ACLID.ValueString(); id != noACL {
		return id
	}
	return ""
}
