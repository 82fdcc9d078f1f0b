package network

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

const (
	linkParams = " physicalnetworkid:physicalnetwork associatednetworkid:network@4.17.0 isolatedpvlan isolatedpvlantype subdomainaccess:bool "

	hideUsageParam = " hideipaddressusage:bool^ "
)

// link is the wire that a network lies on, and the domain that has it.
type link struct {
	// physicalID is modelled only where the request named it, since the stock zones have no physical networks until one is needed.
	physicalID  string
	associated  *Network
	privateVLAN bool
	// sharedWith is set for a network of a whole domain that a request has made.
	sharedWith            *cloud.Domain
	subdomains, hideUsage bool
}

type linkFields struct {
	PhysicalID   string            `json:"physicalnetworkid,omitempty"`
	AssociatedID string            `json:"associatednetworkid,omitempty"`
	Subdomains   *bool             `json:"subdomainaccess,omitempty"`
	Details      map[string]string `json:"details,omitempty"`
}

// linkFields shows the details only to a root admin.
func (l link) linkFields(r *cloud.Request) linkFields {
	fields := linkFields{PhysicalID: l.physicalID, AssociatedID: cloud.IDOf(l.associated)}
	if l.sharedWith != nil {
		fields.Subdomains = &l.subdomains
	}
	if l.hideUsage && r.Caller.Admin {
		fields.Details = map[string]string{"hideIpAddressUsage": "true"}
	}
	return fields
}

// linkNetwork comes after a new network has its owner and its subnet.
func linkNetwork(r *cloud.Request, n *Network) error {
	n.link = link{
		physicalID: r.Text("physicalnetworkid"), associated: cloud.Arg[*Network](r, "associatednetworkid"),
		privateVLAN: r.HasAny("isolatedpvlan", "isolatedpvlantype"), hideUsage: r.Flag("hideipaddressusage"),
	}
	if n.Public {
		n.sharedWith, n.subdomains = cmp.Or(cloud.Arg[*cloud.Domain](r, "domainid"), r.Root), !r.Has("domainid") || r.FlagOr("subdomainaccess", true)
	}
	switch {
	case r.Has("physicalnetworkid") && n.Offering.GuestType == offering.Isolated:
		return cloud.Invalid("Physical network ID can be specified for networks of guest IP type Shared or L2 only.")
	case r.Has("subdomainaccess") && !n.Public:
		return cloud.Invalid("Parameter subDomainAccess can be specified only with aclType=Domain")
	case n.privateVLAN:
		return checkPrivateVLAN(r, n)
	case n.associated != nil:
		return checkAssociated(n, n.associated)
	}
	return nil
}

func checkPrivateVLAN(r *cloud.Request, n *Network) error {
	kind := cloud.OneOf(r.Text("isolatedpvlantype"), "Isolated", "Community", "Promiscuous")
	switch {
	case n.Offering.GuestType == offering.Isolated:
		return cloud.Invalid("Can only support create Private VLAN network with advanced shared or L2 network!")
	case n.vlan == "":
		return cloud.Invalid("VLAN ID has to be set in order to configure a Private VLAN")
	case kind != "" && (kind == "Promiscuous") != (cmp.Or(r.Text("isolatedpvlan"), n.vlan) == n.vlan):
		return cloud.Invalid("Private VLAN type is set to %s, which does not fit the VLAN ID and the Secondary VLAN ID", kind)
	}
	return nil
}

func checkAssociated(n, other *Network) error {
	switch {
	case n.Offering.GuestType != offering.Shared || n.Offering.SpecifyVLAN:
		return cloud.Invalid("Can only create Shared network with associated network if specifyVlan is false")
	case other.Offering.GuestType == offering.Shared:
		return cloud.Invalid("Associated network MUST be an Isolated or L2 network")
	case other.Zone != n.Zone || !n.Public && other.Owner != n.Owner:
		return cloud.Invalid("The new network and associated network MUST be in the same zone, and owned by same account")
	case other.CIDR.Contains(n.lowest) || other.CIDR.Contains(n.highest):
		return cloud.Invalid("The IP range (%s-%s) overlaps with cidr of associated network: %s (%s)", n.lowest, n.highest, other.Name, other.CIDR)
	}
	return nil
}
