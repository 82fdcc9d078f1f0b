package infrastructure

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

// VLANRange is a range of public addresses. The simulator hands out only those of a dedicated one.
type VLANRange struct {
	cloud.Record
	network      *physicalNetwork
	addresses    addressRange
	vlan         string
	forSystemVMs bool
	dedicated    *cloud.Account
	lastOwner    *cloud.Account
	// domain is set for a range that is dedicated to a whole domain.
	domain *cloud.Domain
	// stocked is set once it has been dedicated to an account. Its addresses exist from then on.
	stocked bool
}

var vlanRanges = cloud.NewTable[*VLANRange](&cloud.Kind{Name: "vlanrange", Noun: "IP range", KeepsRow: true})

// RangeChange is the addresses that a dedicated range gains and loses.
type RangeChange struct {
	Zone           *cloud.Zone
	Added, Removed []string
}

// RangeChanged is raised when such a range is made, edited or deleted.
const RangeChanged cloud.Event[RangeChange] = "a range changed"

// HeldAddress is an address that a tenant has acquired.
type HeldAddress struct {
	IP         string
	Translated bool // it serves source NAT or static NAT
	Release    func()
}

// RangeUsers finds those of a range.
const RangeUsers cloud.Query[*VLANRange, HeldAddress] = "addresses held in a range"

// Holds reports whether the address that a row is named after is one of the range's.
func (v *VLANRange) Holds(ip *cloud.Record) bool {
	return ip.Zone == v.Zone && v.addresses.holds(ip.Name)
}

func (v *VLANRange) setAddresses(c *cloud.Cloud, to addressRange) {
	if v.stocked {
		RangeChanged.Raise(c, RangeChange{v.Zone, to.without(v.addresses), v.addresses.without(to)})
	}
	v.addresses = to
}

const untagged = "vlan://untagged"

func vlanRangePart() cloud.Part {
	const editable = " gateway netmask startip endip forsystemvms:bool "
	return cloud.Part{
		Kinds: []*cloud.Kind{vlanRanges.Kind},
		Commands: []cloud.Command{
			{Name: "listVlanIpRanges", Admin: true, Run: listVLANRanges,
				Params: cloud.PageParams + "id:vlanrange zoneid:zone networkid:network physicalnetworkid:physicalnetwork"},
			{Name: "createVlanIpRange", Admin: true, Params: editable + cloud.OwnerParams +
				"zoneid:zone physicalnetworkid:physicalnetwork forvirtualnetwork:bool vlan", Run: createVLANRange},
			{Name: "updateVlanIpRange", Since: "4.16.0", Admin: true, Params: editable + "id:vlanrange!", Run: updateVLANRange},
			{Name: "deleteVlanIpRange", Admin: true, Params: "id:vlanrange!", Run: deleteVLANRange},
			{Name: "dedicatePublicIpRange", Admin: true, Params: "id:vlanrange! domainid:domain! account projectid:project", Run: dedicateVLANRange},
			{Name: "releasePublicIpRange", Admin: true, Params: "id:vlanrange!", Run: releaseVLANRange},
		},
		Replies: cloud.Replies{"listVlanIpRanges": reflect.TypeFor[vlanRangeReply]()},
	}
}

func listVLANRanges(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*VLANRange, vlanRangeReply]{
		Key: "vlaniprange", Rows: vlanRanges.All(r), Reply: (*VLANRange).reply,
		Fields: cloud.Fields[*VLANRange]{
			"networkid":         func(v *VLANRange) string { return v.reply().NetworkID },
			"physicalnetworkid": func(v *VLANRange) string { return v.reply().PhysicalNetworkID },
		},
	}.Answer(r)
}

type rangeFields struct {
	ID      string `json:"id"`
	ZoneID  string `json:"zoneid,omitempty"`
	Gateway string `json:"gateway"`
	Netmask string `json:"netmask"`
	StartIP string `json:"startip"`
	EndIP   string `json:"endip"`
}

func (a addressRange) fields(row *cloud.Record) rangeFields {
	return rangeFields{row.ID, row.Zone.ID, a.gateway, a.netmask, a.start, a.end}
}

type vlanRangeReply struct {
	rangeFields
	cloud.OwnerFields
	VLAN              string `json:"vlan"`
	NetworkID         string `json:"networkid"`
	PhysicalNetworkID string `json:"physicalnetworkid"`
	Public            bool   `json:"forvirtualnetwork"`
	ForSystemVMs      bool   `json:"forsystemvms"`
}

func (v *VLANRange) reply() vlanRangeReply {
	owner := identity.FieldsWithAccount(v.dedicated)
	if v.domain != nil {
		owner.DomainID, owner.Domain = v.domain.ID, v.domain.Name
	}
	return vlanRangeReply{v.addresses.fields(&v.Record), owner, v.vlan, v.Zone.PublicNetworkID, v.network.ID, true, v.forSystemVMs}
}

func (v *VLANRange) edit(r *cloud.Request, addresses addressRange) error {
	if vlanRanges.Any(r, func(other *VLANRange) bool {
		return other != v && other.Zone == v.Zone && other.addresses.overlaps(addresses)
	}) {
		return cloud.Invalid("The IP range already has IPs that overlap with the new range. Please specify a different start IP/end IP.")
	}
	if err := addresses.check(); err != nil {
		return err
	}
	if slices.ContainsFunc(RangeUsers.Ask(r, v), func(a HeldAddress) bool { return !addresses.holds(a.IP) }) {
		return cloud.Invalid("The start and end IP addresses must keep the addresses that are in use inside the range")
	}
	v.setAddresses(r.Cloud, addresses)
	v.forSystemVMs = r.FlagOr("forsystemvms", v.forSystemVMs)
	return nil
}

func createVLANRange(r *cloud.Request) (_ cloud.Body, err error) {
	v := &VLANRange{network: cloud.Arg[*physicalNetwork](r, "physicalnetworkid"), vlan: cmp.Or(r.Text("vlan"), untagged)}
	if public := trafficIn(r, cloud.Arg[*cloud.Zone](r, "zoneid"), "Public"); v.network == nil && public != nil {
		v.network = public.network
	}
	// The inventory's zone has public traffic without saying so.
	if zone := cloud.Arg[*cloud.Zone](r, "zoneid"); v.network == nil && zone != nil && zone.Name == MainZone {
		id := PhysicalNetworkID(r, zone)
		v.network = physicalNetworks.First(r, func(n *physicalNetwork) bool { return n.ID == id })
	}
	if v.network == nil || !r.FlagOr("forvirtualnetwork", true) {
		return nil, cloud.Invalid("Unable to find the default physical network with traffic=Public in the specified zone id;" +
			" the simulator has only public ranges")
	}
	if v.Zone = v.network.Zone; !strings.Contains(v.vlan, "://") {
		v.vlan = "vlan://" + v.vlan
	}
	if v.dedicated, v.domain, err = rangeOwner(r); err != nil {
		return nil, err
	}
	v.stocked = v.dedicated != nil
	if err := v.edit(r, addressRange{end: r.Text("startip")}.edited(r)); err != nil {
		return nil, err
	}
	return cloud.Wrap("vlan", vlanRanges.Insert(r, v).reply())
}

func updateVLANRange(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VLANRange](r, "id")
	if v.dedicated != nil && r.Knows("4.22.1") && (!r.Has("startip") || !r.Has("endip")) {
		return nil, cloud.Uncaught("A null pointer, from counting the addresses of a dedicated range that lacks a bound")
	}
	if err := v.edit(r, v.addresses.edited(r)); err != nil {
		return nil, err
	}
	return cloud.Wrap("vlan", v.reply())
}

// deleteVLANRange releases what the tenant holds in a dedicated range, up to the first address that it refuses for.
func deleteVLANRange(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VLANRange](r, "id")
	if v.dedicated == nil && hasSystemVM(r, v.Zone) && vlanRanges.First(r, func(other *VLANRange) bool { return other.Zone == v.Zone }) == v {
		return nil, cloud.Invalid("2  Ips are in use. Cannot delete this vlan")
	}
	for _, a := range RangeUsers.Ask(r, v) {
		if a.Translated {
			return nil, cloud.Invalid("Can't delete account specific vlan %d as ip %s is used for NAT", v.Number, a.IP)
		}
		a.Release()
	}
	v.setAddresses(r.Cloud, addressRange{})
	vlanRanges.Remove(r, v)
	return cloud.Success()
}

// rangeOwner returns the account or the project that a request names, or else its domain.
func rangeOwner(r *cloud.Request) (*cloud.Account, *cloud.Domain, error) {
	if !r.HasAny("account", "projectid") {
		return nil, cloud.Arg[*cloud.Domain](r, "domainid"), nil
	}
	account, err := r.Owner()
	return account, nil, err
}

// dedicateVLANRange takes the addresses that are held for those of the range's last owner.
func dedicateVLANRange(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VLANRange](r, "id")
	account, domain, err := rangeOwner(r)
	switch {
	case err != nil:
		return nil, err
	case v.dedicated != nil || v.domain != nil:
		return nil, cloud.Invalid("The range has already been dedicated")
	case v.forSystemVMs:
		return nil, cloud.Invalid("The range is for system VMs")
	case len(RangeUsers.Ask(r, v)) > 0 && account != v.lastOwner:
		return nil, cloud.Invalid("An address in the range is allocated to another account")
	}
	if v.dedicated, v.domain = account, domain; account != nil && !v.stocked {
		v.stocked = true
		RangeChanged.Raise(r, RangeChange{Zone: v.Zone, Added: v.addresses.without(addressRange{})})
	}
	return cloud.Wrap("vlan", v.reply())
}

// releaseVLANRange takes from the tenant the addresses that serve no NAT. The server spares those that have a rule too.
func releaseVLANRange(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VLANRange](r, "id")
	if v.dedicated == nil && v.domain == nil {
		return nil, cloud.Invalid("The range %d is dedicated to no domain and no account", v.Number)
	}
	for _, a := range RangeUsers.Ask(r, v) {
		if !a.Translated {
			a.Release()
		}
	}
	v.lastOwner, v.dedicated, v.domain = v.dedicated, nil, nil
	return cloud.Success()
}
