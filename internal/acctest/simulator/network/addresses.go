package network

import (
	"cmp"
	"net/netip"
	"reflect"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// Address is a public IP address, with the address as its name. Its row and ID outlive a release.
type Address struct {
	cloud.Record
	Network   *Network
	VPC       *VPC
	SourceNAT bool
	Target    Endpoint // of static NAT

	reserved   bool // kept for its owner, in no network or VPC
	allocating bool // until its job has run, and meanwhile it is in no network or VPC
	queue      string
}

// Endpoint is one guest address of an instance.
type Endpoint struct {
	VM cloud.Object // an instance, whose package imports this one
	IP netip.Addr
}

func (a *Address) QueueID() string { return cmp.Or(cloud.IDOf(a.Network), a.queue) }

func (a *Address) state() string {
	switch {
	case a.Owner == nil:
		return "Free"
	case a.reserved:
		return "Reserved"
	case a.allocating:
		return "Allocating"
	}
	return allocated
}

var Addresses = cloud.NewTable[*Address](&cloud.Kind{Name: "address", Noun: "IP address", InstanceType: "IpAddress", TagType: "PublicIpAddress"})

// ReleasingAddress is raised while the address still has its owner and network.
const ReleasingAddress cloud.Event[*Address] = "releasing an address"

func addressPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Addresses.Kind},
		Commands: []cloud.Command{
			{Name: "associateIpAddress", Class: "address.AssociateIPAddrCmd", Begin: associateAddress,
				Params: cloud.OwnerParams + "networkid:network vpcid:vpc zoneid:zone ipaddress isportable:bool"},
			{Name: "disassociateIpAddress", Class: "address.DisassociateIPAddrCmd", Subject: "id", Queue: "id",
				Params: "id:address!<4.19", Run: disassociateAddress},
			{Name: "listPublicIpAddresses", Run: listAddresses, Params: cloud.TaggedParams + `id:address ipaddress zoneid:zone associatednetworkid:network
			vpcid:vpc allocatedonly:bool issourcenat:bool isstaticnat:bool state forvirtualnetwork:bool retrieveonlyresourcecount:bool@4.19`},
		},
		Replies: cloud.Replies{"listPublicIpAddresses": reflect.TypeFor[addressReply]()},
		Stock:   stockAddresses,
		Hooks:   []cloud.Hook{cloud.PurgingAccount.Then(releaseAllOf)},
	}
}

// acquire takes the wanted address, which the owner may have reserved, or the first free one.
func acquire(c *cloud.Cloud, owner *cloud.Account, in *cloud.Zone, wanted string) (*Address, error) {
	a := Addresses.First(c, func(a *Address) bool {
		return a.Zone == in && (a.Owner == nil && wanted == "" || a.Name == wanted && (a.Owner == nil || a.reserved && a.Owner == owner))
	})
	if a == nil {
		return nil, cloud.APIError(cloud.CodeCapacity, "Insufficient address capacity")
	}
	if !a.reserved {
		a.Created = c.Now()
	}
	a.Owner, a.reserved = owner, false
	return a, nil
}

// SourceNATOf finds the source NAT address of a network or, with a nil network, of a VPC.
func SourceNATOf(c *cloud.Cloud, n *Network, v *VPC) *Address {
	return Addresses.First(c, func(a *Address) bool { return a.SourceNAT && a.VPC == v && (v != nil || a.Network == n) })
}

func ensureSourceNAT(c *cloud.Cloud, owner *cloud.Account, in *cloud.Zone, n *Network, v *VPC) {
	if SourceNATOf(c, n, v) != nil {
		return
	}
	if a, err := acquire(c, owner, in, ""); err == nil {
		a.Network, a.VPC, a.SourceNAT = n, v, true
	}
}

func release(c *cloud.Cloud, a *Address) {
	ReleasingAddress.Raise(c, a)
	a.LeaveTags()
	a.Owner, a.Network, a.VPC, a.SourceNAT = nil, nil, nil, false
	a.reserved, a.allocating, a.queue = false, false, ""
}

func releaseAllOf(c *cloud.Cloud, owner *cloud.Account) {
	for _, a := range Addresses.Where(c, func(a *Address) bool { return a.Owner == owner }) {
		release(c, a)
	}
}

// addressHome is the network or the VPC that a new address is for.
func addressHome(r *cloud.Request, owner *cloud.Account) (*Network, *VPC, error) {
	n, v := cloud.Arg[*Network](r, "networkid"), cloud.Arg[*VPC](r, "vpcid")
	switch {
	case v != nil:
		return nil, v, nil
	case n != nil && n.VPC != nil:
		return nil, nil, cloud.Invalid("Can't assign ip to the network directly when network belongs to VPC.Specify vpcId to associate ip address to VPC")
	case n != nil && !n.Offering.Provides(offering.ServiceSourceNAT):
		return nil, nil, cloud.Invalid("Ip address can be associated to the network with guest type Isolated and the service SourceNat only")
	case n != nil:
		return n, nil, nil
	case !r.Has("zoneid"):
		return nil, nil, cloud.Invalid("Unable to figure out zone to assign ip to. Please specify either zoneId, or networkId, or vpcId in the call")
	}
	candidates := IsolatedNetworks(r.Cloud, owner, cloud.Arg[*cloud.Zone](r, "zoneid"))
	if len(candidates) == 0 {
		return nil, nil, cloud.Invalid("Account name=%s domain=%s doesn't have virtual networks in zone=%s",
			owner.Name, owner.Domain.Name, cloud.Arg[*cloud.Zone](r, "zoneid").Name)
	}
	if len(candidates) > 1 {
		return nil, nil, cloud.Invalid("Account has more than one isolated network in the zone")
	}
	return candidates[0], nil, nil
}

func associateAddress(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	if err != nil {
		return cloud.Work{}, err
	}
	n, v, err := addressHome(r, owner)
	if err != nil {
		return cloud.Work{}, err
	}
	var home *cloud.Record
	if v != nil {
		home = &v.Record
	} else {
		home = &n.Record
	}
	if r.HasAny("account", "projectid") && owner != home.Owner {
		return cloud.Work{}, cloud.Invalid("The owner of the network is not the same as owner of the IP")
	}
	if r.Flag("isportable") {
		return cloud.Work{}, cloud.APIError(cloud.CodeCapacity, "Unable to find available portable IP addresses")
	}
	a, err := acquire(r.Cloud, home.Owner, home.Zone, r.Text("ipaddress"))
	if err != nil {
		return cloud.Work{}, err
	}
	a.allocating, a.queue = true, cloud.IDOf(n)
	return cloud.Work{Created: a, Abandon: func() { release(r.Cloud, a) }, Finish: func() (cloud.Body, error) {
		if a.allocating {
			a.allocating, a.queue, a.Network, a.VPC, a.SourceNAT = false, "", n, v, SourceNATOf(r.Cloud, n, v) == nil
		}
		reply := a.reply()
		if r.Knows("4.22") {
			// The result is made of the row as it was before the job.
			reply.State = "Allocating"
		}
		return cloud.Wrap("ipaddress", reply)
	}}, nil
}

func disassociateAddress(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*Address](r, "id")
	if a == nil {
		return nil, cloud.Invalid("Please specify the ID of the IP address")
	}
	if a.SourceNAT && (a.VPC != nil || a.Network.state() != allocated) {
		return nil, cloud.APIError(cloud.CodeInternal, "ip address is used for source nat purposes and can not be disassociated.")
	}
	if a.Owner == nil {
		return nil, cloud.Uncaught("A null pointer, from asking for the owner of a free address")
	}
	// Only this command clears the tags. An address that goes with its network or VPC keeps them.
	a.Tags = nil
	release(r.Cloud, a)
	return cloud.Success()
}

type addressReply struct {
	cloud.OwnerFields
	cloud.ZoneFields
	ID                    string          `json:"id"`
	IPAddress             string          `json:"ipaddress"`
	State                 string          `json:"state"`
	Allocated             string          `json:"allocated,omitempty"`
	SourceNAT             bool            `json:"issourcenat"`
	StaticNAT             bool            `json:"isstaticnat"`
	Portable              bool            `json:"isportable"`
	System                bool            `json:"issystem"`
	ForVirtualNetwork     bool            `json:"forvirtualnetwork"`
	Display               bool            `json:"fordisplay"`
	NetworkID             string          `json:"networkid"`
	AssociatedNetworkID   string          `json:"associatednetworkid,omitempty"`
	AssociatedNetworkName string          `json:"associatednetworkname,omitempty"`
	VPCID                 string          `json:"vpcid,omitempty"`
	VMID                  string          `json:"virtualmachineid,omitempty"`
	VMName                string          `json:"virtualmachinename,omitempty"`
	VMIP                  string          `json:"vmipaddress,omitempty"`
	Tags                  []cloud.BareTag `json:"tags"`
}

func (a *Address) reply() addressReply {
	reply := addressReply{
		OwnerFields: a.Owner.Fields(), ZoneFields: a.Zone.Fields(), ID: a.ID, IPAddress: a.Name, State: a.state(), SourceNAT: a.SourceNAT,
		ForVirtualNetwork: true, Display: true, NetworkID: a.Zone.PublicNetworkID, VPCID: cloud.IDOf(a.VPC), Tags: a.BareTags(),
	}
	if a.Owner != nil {
		reply.Allocated = cloud.Stamp(a.Created)
	}
	if n := a.Network; n != nil {
		reply.AssociatedNetworkID, reply.AssociatedNetworkName = n.ID, n.Name
	}
	if vm := a.Target.VM; vm != nil {
		reply.StaticNAT, reply.VMID, reply.VMName, reply.VMIP = true, vm.Row().ID, vm.Row().Name, a.Target.IP.String()
	}
	return reply
}

func listAddresses(r *cloud.Request) (cloud.Body, error) {
	// It is not enough that the caller may use the network.
	if n := cloud.Arg[*Network](r, "associatednetworkid"); n != nil && !n.Removed {
		if err := r.CheckControl(n.Row()); err != nil {
			return nil, err
		}
	}
	// Free and Allocating addresses show when they are asked for, and when an ID comes without allocatedonly.
	withFree := !r.FlagOr("allocatedonly", !r.HasAny("id", "state"))
	scope := cloud.ByOwner
	if r.Text("state") == "Free" {
		scope = cloud.Unscoped
	}
	return cloud.Listing[*Address, addressReply]{
		Key: "publicipaddress", Rows: Addresses.All(r), Reply: (*Address).reply, Scope: scope,
		Keep: func(a *Address) bool { return a.state() == allocated || withFree || a.allocating && r.Has("state") },
		Fields: cloud.Fields[*Address]{
			"ipaddress":           func(a *Address) string { return a.Name },
			"associatednetworkid": func(a *Address) string { return cloud.IDOf(a.Network) },
			"vpcid":               func(a *Address) string { return cloud.IDOf(a.VPC) },
			"issourcenat":         func(a *Address) string { return strconv.FormatBool(a.SourceNAT) },
			"isstaticnat":         func(a *Address) string { return strconv.FormatBool(a.Target.VM != nil) },
			"forvirtualnetwork":   func(*Address) string { return "true" },
			"state":               (*Address).state,
		},
	}.Answer(r)
}
