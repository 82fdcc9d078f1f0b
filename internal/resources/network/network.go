package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

// The zone is no trait here, since a tier has that of its VPC.
var guestNetwork = &lifecycle.Definition[networkModel, cloudstack.Network]{
	Name:      "network",
	Schema:    networkSchema,
	Arguments: networkArguments,
	Commands: kit.Commands{
		Create: []string{"createNetwork", "listNetworks"}, Delete: []string{"deleteNetwork"},
		With: map[string][]string{"associateIpAddress": {"source_nat_ip"}},
		Edit: map[string][]string{
			"updateNetwork": {
				"name", "display_text", "network_domain", "network_offering", "public_mtu", "private_mtu", "dns1", "dns2", "hide_ip_address_usage",
			},
			"changeBgpPeersForNetwork": {"bgp_peer_ids"},
			"replaceNetworkACLList":    {"acl_id"},
		},
	},
	Owner: func(n *cloudstack.Network) traits.Holder {
		// The server lists a network of a whole domain under its own system account.
		if n.Acltype == network.OfWholeDomain {
			return traits.Holder{DomainID: n.Domainid}
		}
		return traits.Holder{ProjectID: n.Projectid, Project: n.Project, Account: n.Account, DomainID: n.Domainid}
	},
	Inherits: true,
	Tags:     &traits.Tagging[cloudstack.Network]{Kind: "Network", Of: func(n *cloudstack.Network) []cloudstack.Tags { return n.Tags }},
	Timeouts: traits.Timeouts{Create: routerStart, Update: routerStart},
	Create:   createNetwork,
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *networkModel, n *cloudstack.Network) error {
		if m.sourceNATFromAPI(nil); !plan.SourceNAT.ValueBool() {
			return nil
		}
		return ensureSourceNAT(ctx, o, m, n, plan.SourceNATAddress)
	},
	Find:     findNetwork,
	FromAPI:  (*networkModel).fromAPI,
	Complete: completeNetwork,
	Update:   updateNetwork,
	Delete: func(ctx context.Context, o *kit.Operation, m *networkModel) error {
		return o.Client.Networks.DeleteNetwork(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planNetwork,
	Users: &lifecycle.Users[networkModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *networkModel) []string {
			return o.Client.Networks.NetworkUsers(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: "The server refuses to delete it until they are gone, so the apply fails unless this plan destroys them first, with `expunge = true`.",
	},
	Search:  searchOwnNetworks,
	Narrows: listing.WithinZone,
	// These are mostly inherited or picked by the server, and some networks refuse them.
	Ungenerated: []string{"dns1", "dns2", "ip6_dns1", "ip6_dns2", "public_mtu", "private_mtu", "source_nat_ip_address", "as_number", "physical_network_id"},
}

// searchOwnNetworks leaves out those that the owner may only use.
func searchOwnNetworks(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Network, error) {
	found, err := o.Client.Networks.SearchNetworks(ctx, s)
	return slices.DeleteFunc(found, func(n *cloudstack.Network) bool {
		inScope := n.Projectid == s.ProjectID || s.ProjectID == api.AnyProject && n.Projectid != ""
		return n.Acltype == network.OfWholeDomain || !inScope || o.Client.Networks.IsGranted(ctx, s, n)
	}), err
}

func findNetwork(ctx context.Context, o *kit.Operation, m *networkModel) (*cloudstack.Network, error) {
	return o.Client.Networks.Network(ctx, m.Project.ValueString(), m.ID.ValueString())
}

func createNetwork(ctx context.Context, o *kit.Operation, m *networkModel) (*api.Creation[cloudstack.Network], error) {
	p, err := networkRequest(ctx, o, m)
	if err != nil {
		return nil, err
	}
	offeringID, _ := p.GetNetworkofferingid()
	offering, err := o.Client.Offerings.CachedNetworkOffering(ctx, offeringID)
	if api.IsNotFound(err) || api.IsUnavailable(err) {
		// The server has the last word on an offering that it does not list.
		offering, err = nil, nil
	}
	if err := cmp.Or(errs.OnAttribute("network_offering", err), checkAddressing(ctx, o, m, offering)); err != nil {
		return nil, err
	}
	if err := m.setSubnets(p, offering != nil && offering.Specifyipranges); err != nil {
		return nil, err
	}
	if err := cmp.Or(m.setUpstream(ctx, o, p), setSourceNAT(ctx, o, p, "source_nat_ip_address", m.SourceNATAddress)); err != nil {
		return nil, err
	}
	// No reply holds the range.
	if offering != nil && offering.Specifyipranges {
		m.rangeFromAPI(requestedRange(p))
	}
	return o.Client.Networks.CreateNetwork(ctx, p)
}

func networkRequest(ctx context.Context, o *kit.Operation, m *networkModel) (*cloudstack.CreateNetworkParams, error) {
	p := &cloudstack.CreateNetworkParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	values.SetString(m.Domain, p.SetNetworkdomain)
	m.set(p)
	m.setLink(p)
	values.SetInt(m.PublicMTU, p.SetPublicmtu)
	values.SetInt(m.PrivateMTU, p.SetPrivatemtu)
	if vlan := m.VLAN.ValueInt64(); vlan != 0 {
		p.SetVlan(strconv.FormatInt(vlan, 10))
	}
	values.SetTrue(m.BypassVLANCheck, p.SetBypassvlanoverlapcheck)
	if values.IsSet(m.VPCID) {
		vpc, err := o.Client.Networks.VPC(ctx, m.Project.ValueString(), m.VPCID.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("vpc_id", err)
		}
		p.SetVpcid(vpc.Id)
		p.SetZoneid(vpc.Zoneid)
		values.SetNonEmpty(vpc.Projectid, p.SetProjectid)
		m.InheritAccount(ctx, o.Client, vpc.Account, vpc.Domainid)
		values.SetNonEmpty(m.acl(), p.SetAclid)
	}
	m.Named().Set(p)
	values.SetNonEmpty(o.Owner.ProjectID, p.SetProjectid)
	zone := m.Zone
	if !values.IsSet(m.VPCID) {
		zone = o.ZoneOrDefault(zone)
	}
	_, zoneErr := kit.Resolve(ctx, "zone", zone, o.Client.Infrastructure.ZoneID, p.SetZoneid)
	zoneID, _ := p.GetZoneid()
	_, err := kit.Resolve(ctx, "network_offering", m.Offering, kit.InZone(zoneID, o.Client.Offerings.NetworkOfferingID), p.SetNetworkofferingid)
	return p, cmp.Or(zoneErr, err)
}

// ensureSourceNAT acquires the network's source NAT address, unless it has one. That is the wanted address, if there is one.
func ensureSourceNAT(ctx context.Context, o *kit.Operation, m *networkModel, n *cloudstack.Network, wanted types.String) error {
	if !slices.ContainsFunc(n.Service, func(s cloudstack.NetworkServiceInternal) bool { return s.Name == "SourceNat" }) {
		return errs.OnAttribute("source_nat_ip", fmt.Errorf("offering %q has no source NAT; omit `source_nat_ip`", n.Networkofferingname))
	}
	address, err := o.Client.Networks.SourceNATAddress(ctx, n.Projectid, n.Vpcid, n.Id)
	if address == nil && err == nil {
		address, err = o.Client.Networks.AcquireSourceNAT(ctx, n, wanted.ValueString())
	}
	m.sourceNATFromAPI(address)
	return errs.OnAttribute("source_nat_ip", err)
}

func completeNetwork(ctx context.Context, o *kit.Operation, m *networkModel, n *cloudstack.Network) (err error) {
	m.readUpstream(ctx, o, network.RoutingOfNetwork(n))
	m.readLink(ctx, o, n)
	if o.Importing && n.Specifyipranges {
		held, err := o.Client.Networks.NetworkRange(ctx, n)
		if err != nil {
			return err
		}
		m.rangeFromAPI(cmp.Or(held, &cloudstack.VlanIpRange{}))
	}
	var address *cloudstack.PublicIpAddress
	if m.SourceNAT.ValueBool() || o.Importing && n.Vpcid == "" && n.Type == isolatedNetwork {
		if address, err = o.Client.Networks.SourceNATAddress(ctx, n.Projectid, n.Vpcid, n.Id); err != nil {
			return err
		}
	}
	m.sourceNATFromAPI(address)
	return nil
}

func updateNetwork(ctx context.Context, o *kit.Operation, m, plan *networkModel) error {
	n, err := findNetwork(ctx, o, m)
	if err != nil {
		return err
	}
	if err := updateSettings(ctx, o, m, plan, n); err != nil {
		return err
	}
	if err := updateMTU(ctx, o, m, plan); err != nil {
		return err
	}
	if acl := plan.acl(); acl != "" && acl != n.Aclid {
		if err := o.Client.Networks.AttachNetworkACL(ctx, acl, n.Id); err != nil {
			return errs.OnAttribute("acl_id", err)
		}
	}
	if err := m.updatePeers(ctx, &plan.upstreamModel, n.Id, o.Client.Networks.SetNetworkPeers); err != nil {
		return err
	}
	if !plan.SourceNAT.ValueBool() {
		m.sourceNATFromAPI(nil)
	} else if !m.SourceNAT.ValueBool() {
		// The offering may have changed just now.
		if n, err = o.Client.Networks.Network(ctx, n.Projectid, n.Id); err == nil {
			err = ensureSourceNAT(ctx, o, m, n, plan.SourceNATAddress)
		}
	}
	return err
}

func updateSettings(ctx context.Context, o *kit.Operation, m, plan *networkModel, n *cloudstack.Network) error {
	p := &cloudstack.UpdateNetworkParams{}
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	edits.String(m.Domain, plan.Domain, p.SetNetworkdomain)
	edits.Bool(m.HideUsage, plan.HideUsage, p.SetHideipaddressusage)
	// The server passes over an address that the network has yet to acquire, or that is its source NAT address already.
	if values.IsSet(plan.SourceNATAddress) {
		edits.String(m.SourceNATAddress, plan.SourceNATAddress, p.SetSourcenatipaddress)
	}
	plan.edit(m.dnsModel, p, &edits)
	// Merely sending an offering restarts the network.
	if !networkOffering(n).Is(plan.Offering.ValueString()) {
		edits.Any = true
		offerings := kit.InZone(n.Zoneid, o.Client.Offerings.NetworkOfferingID)
		if _, err := kit.Resolve(ctx, "network_offering", plan.Offering, offerings, p.SetNetworkofferingid); err != nil {
			return err
		}
		if err := permitLosses(ctx, o, n, p); err != nil {
			return err
		}
	}
	if !edits.Any {
		return nil
	}
	p.SetId(n.Id)
	if err := o.Client.Networks.UpdateNetwork(ctx, p); err != nil {
		return err
	}
	if _, renamed := p.GetName(); renamed {
		m.Name, m.FullName = plan.Name, plan.Name
	}
	return nil
}

// updateMTU is a call of its own, since one that restarts the network drops the MTU.
func updateMTU(ctx context.Context, o *kit.Operation, m, plan *networkModel) error {
	p := &cloudstack.UpdateNetworkParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	values.SetChangedInt(&edits, m.PublicMTU, plan.PublicMTU, p.SetPublicmtu)
	values.SetChangedInt(&edits, m.PrivateMTU, plan.PrivateMTU, p.SetPrivatemtu)
	if !edits.Any {
		return nil
	}
	return o.Client.Networks.UpdateNetwork(ctx, p)
}
