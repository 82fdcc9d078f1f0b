package network

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/network"
)

// hideUsageDetail is the detail in which the server keeps hide_ip_address_usage.
const hideUsageDetail = "hideIpAddressUsage"

// linkModel holds the arguments that say on which wire a shared or layer 2 network lies, and who else may use it.
type linkModel struct {
	PhysicalID      types.String `tfsdk:"physical_network_id"`
	AssociatedID    types.String `tfsdk:"associated_network_id"`
	PrivateVLAN     types.Int64  `tfsdk:"isolated_pvlan"`
	PrivateVLANType types.String `tfsdk:"isolated_pvlan_type"`
	SharedDomainID  types.String `tfsdk:"shared_domain_id"`
	Subdomains      types.Bool   `tfsdk:"subdomain_access"`
	HideUsage       types.Bool   `tfsdk:"hide_ip_address_usage"`
}

var linkArguments = args.Join(
	args.All(args.Facts{Edit: args.Replaces, Unreported: true}, "isolated_pvlan", "isolated_pvlan_type"),
	args.Table{
		"physical_network_id":   {Edit: args.Replaces, Omitted: args.ServerChooses},
		"associated_network_id": {Edit: args.Replaces, Default: types.StringValue("")},
		"shared_domain_id":      {Edit: args.Replaces, Omitted: args.Planned},
		"subdomain_access":      {Edit: args.Replaces, Omitted: args.ServerChooses},
		"hide_ip_address_usage": {Edit: args.InPlace, Default: types.BoolValue(false)},
	},
)

func linkAttributes() map[string]schema.Attribute {
	kind := attrs.Optional("The kind of private VLAN: `isolated`, `community` or `promiscuous`. Without it, the server takes `promiscuous`"+
		" if `isolated_pvlan` equals `vlan`, and otherwise `isolated`.", validate.OneOfOrEmpty("isolated", "community", promiscuous))
	return map[string]schema.Attribute{
		"physical_network_id": attrs.OptionalComputed("The ID of the physical network. Only a shared or layer 2 network can choose it;"+
			" otherwise the offering's tags decide.", validate.ID),
		"associated_network_id": attrs.OptionalComputed("The ID of an isolated or layer 2 network of the same owner, whose VLAN a shared network takes."+
			" That network is started.", validate.ID),
		"isolated_pvlan": attrs.OptionalInt64("The secondary VLAN that makes a shared or layer 2 network a private VLAN. Needs `vlan`.",
			int64validator.Between(1, 4094)),
		"isolated_pvlan_type": attrs.WithPlanModifiers(kind, modify.IgnoreCase),
		"shared_domain_id": attrs.OptionalComputed("The ID of the domain whose accounts may all use a shared network, for an administrator."+
			" Conflicts with `project` and `account`. Removing it is an error.", validate.ID),
		"subdomain_access": attrs.OptionalComputedBool("Whether the subdomains of `shared_domain_id` may use the network too." +
			" Without it, the setting `allow.subdomain.network.access` decides, which is on by default."),
		"hide_ip_address_usage": attrs.OptionalComputedBool("Whether the usage records leave out the addresses of a shared network." +
			" Only a root administrator can set or see it."),
	}
}

const promiscuous = "promiscuous"

func (m *linkModel) setLink(p *cloudstack.CreateNetworkParams) {
	values.SetString(m.PhysicalID, p.SetPhysicalnetworkid)
	values.SetString(m.AssociatedID, p.SetAssociatednetworkid)
	values.SetInt(m.PrivateVLAN, func(vlan int) { p.SetIsolatedpvlan(strconv.Itoa(vlan)) })
	values.SetString(m.PrivateVLANType, lowered(p.SetIsolatedpvlantype))
	values.SetTrue(m.HideUsage, p.SetHideipaddressusage)
	if values.IsSet(m.SharedDomainID) {
		p.SetAcltype(network.OfWholeDomain)
		p.SetDomainid(m.SharedDomainID.ValueString())
		values.SetBool(m.Subdomains, p.SetSubdomainaccess)
	}
}

func (m *linkModel) readLink(ctx context.Context, o *kit.Operation, n *cloudstack.Network) {
	m.PhysicalID, m.AssociatedID = values.Stable(m.PhysicalID, n.Physicalnetworkid), values.Stable(m.AssociatedID, n.Associatednetworkid)
	if n.Acltype == network.OfWholeDomain {
		m.SharedDomainID, m.Subdomains = values.Stable(m.SharedDomainID, n.Domainid), types.BoolValue(n.Subdomainaccess)
	}
	// Only a root administrator is shown the details.
	if hidden := n.Details[hideUsageDetail] == "true"; hidden || !m.HideUsage.ValueBool() || !o.Client.BelowRootAdmin(ctx) {
		m.HideUsage = types.BoolValue(hidden)
	}
}

// checkLink refuses the arguments of a new network that the server would refuse or ignore. The offering is nil if it cannot be read.
func checkLink(config *networkModel, offering *cloudstack.NetworkOffering) error {
	switch {
	case values.IsSet(config.SharedDomainID) && (values.IsSet(config.Project) || values.IsSet(config.Account)):
		return errs.OnAttribute("shared_domain_id", errors.New("a network of a whole domain has no owner: omit `project` and `account`"))
	case values.IsKnown(config.Subdomains) && values.IsEmpty(config.SharedDomainID):
		return errs.OnAttribute("subdomain_access", errors.New("`subdomain_access` needs `shared_domain_id`"))
	case values.IsSet(config.AssociatedID) && config.VLAN.ValueInt64() != 0:
		return errs.OnAttribute("associated_network_id", errors.New("the network takes the VLAN of the associated one: omit `vlan`"))
	case offering == nil || offering.Guestiptype == network.SharedNetwork:
		return checkPrivateVLAN(config)
	}
	needShared := []argument{{"shared_domain_id", config.SharedDomainID}, {"associated_network_id", config.AssociatedID}}
	if offering.Guestiptype == isolatedNetwork {
		if values.IsKnown(config.PrivateVLAN) {
			return errs.OnAttribute("isolated_pvlan", fmt.Errorf("offering %q is for isolated networks, which cannot be private VLANs", offering.Name))
		}
		needShared = append(needShared, argument{"physical_network_id", config.PhysicalID}, argument{"isolated_pvlan_type", config.PrivateVLANType})
	}
	for _, given := range needShared {
		if values.IsSet(given.value) {
			return errs.OnAttribute(given.name, fmt.Errorf("offering %q is for %s networks, which take no `%s`", offering.Name, offering.Guestiptype, given.name))
		}
	}
	return checkPrivateVLAN(config)
}

func checkPrivateVLAN(config *networkModel) error {
	secondary, kind := config.PrivateVLAN, config.PrivateVLANType
	isPromiscuous := strings.EqualFold(kind.ValueString(), promiscuous)
	switch {
	case secondary.IsNull() && values.IsEmpty(kind) || config.VLAN.IsUnknown() || secondary.IsUnknown():
	case config.VLAN.ValueInt64() == 0:
		return errs.OnAttribute("vlan", errors.New("a private VLAN needs `vlan`, its primary one"))
	case values.IsSet(kind) && isPromiscuous != (secondary.IsNull() || secondary.Equal(config.VLAN)):
		return errs.OnAttribute("isolated_pvlan", errors.New("`isolated_pvlan` must differ from `vlan` in an isolated or community VLAN,"+
			" and be omitted or equal to it in a promiscuous one"))
	}
	return nil
}

func planLink(ctx context.Context, p *planning.Planner[networkModel]) {
	prior, plan := &p.Prior, &p.Plan
	if values.IsKnown(plan.HideUsage) && plan.HideUsage.ValueBool() != prior.HideUsage.ValueBool() && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("hide_ip_address_usage", errors.New("only a root administrator may change `hide_ip_address_usage`")))
	}
	p.RefuseRemovalIf(values.IsSet(prior.SharedDomainID), "shared_domain_id")
	if p.Replacing() && values.IsSet(p.Config.SharedDomainID) {
		_, err := p.Client.Identity.Domain(ctx, p.Config.SharedDomainID.ValueString())
		p.AddError(errs.OnAttribute("shared_domain_id", err))
	}
}
