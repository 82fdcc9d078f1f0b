package simulator

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
)

// address is a public IP address, with the address as its name. Its row and ID outlive a release.
type address struct {
	record
	network   *network
	vpc       *vpc
	sourceNAT bool
	target    endpoint // of static NAT
}

// endpoint is one guest address of a machine.
type endpoint struct {
	machine *machine
	ip      netip.Addr
}

func (a *address) queueID() string { return idOf(a.network) }

func (a *address) state() string {
	if a.owner == nil {
		return "Free"
	}
	return allocated
}

func addressCommands() []command {
	return []command{
		{name: "associateIpAddress", class: "address.AssociateIPAddrCmd", begin: associateAddress,
			params: ownerParams + "networkid:network vpcid:vpc zoneid:zone ipaddress isportable:bool"},
		{name: "disassociateIpAddress", class: "address.DisassociateIPAddrCmd", subject: "id", queue: "id", params: "id:address", run: disassociateAddress},
		{name: "enableStaticNat", params: "ipaddressid:address! virtualmachineid:vm! networkid:network vmguestip", run: enableStaticNAT},
		{name: "disableStaticNat", class: "nat.DisableStaticNatCmd", queue: "ipaddressid", params: "ipaddressid:address!", run: disableStaticNAT},
		{name: "listPublicIpAddresses", run: listAddresses, params: taggedParams + `id:address ipaddress zoneid:zone associatednetworkid:network
			vpcid:vpc allocatedonly:bool issourcenat:bool isstaticnat:bool state forvirtualnetwork:bool retrieveonlyresourcecount:bool`},
	}
}

// acquire takes the wanted address, or the first free one.
func (c *cloud) acquire(owner *account, in *zone, wanted string) (*address, error) {
	a := first(c.addresses, func(a *address) bool { return a.owner == nil && a.zone == in && (wanted == "" || a.name == wanted) })
	if a == nil {
		return nil, apiError(codeCapacity, "Insufficient address capacity")
	}
	a.owner, a.created = owner, c.now()
	return a, nil
}

// sourceNATOf finds the source NAT address of a network or, with a nil network, of a VPC.
func (c *cloud) sourceNATOf(n *network, v *vpc) *address {
	return first(c.addresses, func(a *address) bool { return a.sourceNAT && a.vpc == v && (v != nil || a.network == n) })
}

func (c *cloud) ensureSourceNAT(owner *account, in *zone, n *network, v *vpc) {
	if c.sourceNATOf(n, v) != nil {
		return
	}
	if a, err := c.acquire(owner, in, ""); err == nil {
		a.network, a.vpc, a.sourceNAT = n, v, true
	}
}

func (c *cloud) release(a *address) {
	c.dropRules(func(rule *rule) bool { return rule.address == a })
	a.unbind()
	a.owner, a.tags, a.network, a.vpc, a.sourceNAT = nil, nil, nil, nil, false
}

func (a *address) unbind() {
	if m := a.target.machine; m != nil {
		m.publicAddresses, a.target = without(m.publicAddresses, a), endpoint{}
	}
}

// addressHome is the network or the VPC that a new address is for.
func (r *request) addressHome(owner *account) (*network, *vpc, error) {
	n, v := arg[*network](r, "networkid"), arg[*vpc](r, "vpcid")
	switch {
	case v != nil:
		return nil, v, nil
	case n != nil && n.vpc != nil:
		return nil, nil, invalid("Can't assign ip to the network directly when network belongs to VPC.Specify vpcId to associate ip address to VPC")
	case n != nil && !n.offering.provides(serviceSourceNAT):
		return nil, nil, invalid("Ip address can be associated to the network with guest type Isolated and the service SourceNat only")
	case n != nil:
		return n, nil, nil
	case !r.has("zoneid"):
		return nil, nil, invalid("Unable to figure out zone to assign ip to. Please specify either zoneId, or networkId, or vpcId in the call")
	}
	candidates := r.isolatedNetworks(owner, arg[*zone](r, "zoneid"))
	if len(candidates) == 0 {
		return nil, nil, invalid("Account name=%s domain=%s doesn't have virtual networks in zone=%s", owner.name, Domain, arg[*zone](r, "zoneid").name)
	}
	if len(candidates) > 1 {
		return nil, nil, invalid("Account has more than one isolated network in the zone")
	}
	return candidates[0], nil, nil
}

func associateAddress(r *request) (work, error) {
	owner, err := r.owner()
	if err != nil {
		return work{}, err
	}
	n, v, err := r.addressHome(owner)
	if err != nil {
		return work{}, err
	}
	var home *record
	if v != nil {
		home = &v.record
	} else {
		home = &n.record
	}
	if r.hasAny("account", "projectid") && owner != home.owner {
		return work{}, invalid("The owner of the network is not the same as owner of the IP")
	}
	if r.flag("isportable") {
		return work{}, apiError(codeCapacity, "Unable to find available portable IP addresses")
	}
	a, err := r.acquire(home.owner, home.zone, r.text("ipaddress"))
	if err != nil {
		return work{}, err
	}
	a.network, a.vpc = n, v
	return work{created: a, abandon: func() { r.release(a) }, finish: func() (body, error) {
		a.sourceNAT = a.sourceNAT || a.owner != nil && r.sourceNATOf(n, v) == nil
		return wrap("ipaddress", a.reply())
	}}, nil
}

func disassociateAddress(r *request) (body, error) {
	a := arg[*address](r, "id")
	if a == nil {
		return nil, invalid("Please specify the ID of the IP address")
	}
	if a.sourceNAT && (a.vpc != nil || a.network.state() != allocated) {
		return nil, invalid("ip address is used for source nat purposes and can not be disassociated.")
	}
	r.release(a)
	return success()
}

// guestNetwork is the network that an address serves, or that it would serve by this request.
func (r *request) guestNetwork(a *address, service string) (*network, error) {
	asked := arg[*network](r, "networkid")
	n := cmp.Or(a.network, asked)
	switch {
	case a.owner == nil:
		return nil, invalid("Unable to use ip address %s, as it is not allocated", a.name)
	case n == nil:
		return nil, invalid("Ip address %s is not associated with any network; please specify networkId", a.name)
	case asked != nil && asked != n, n.vpc != a.vpc:
		return nil, invalid("Invalid network id is given: ip address %s is associated with another network or VPC", a.name)
	case !n.offering.provides(service):
		return nil, invalid("Service %s is not supported in network id=%d", service, n.number)
	}
	return n, nil
}

// endpointIn checks that a machine has an address in a network. Without one it takes the primary.
func (m *machine) endpointIn(n *network, ip string) (endpoint, error) {
	card := m.nicIn(n)
	switch {
	case m.state == destroyed || m.state == failed:
		return endpoint{}, invalid("Invalid user vm: %d", m.number)
	case card == nil:
		return endpoint{}, invalid("Vm doesn't belong to the network with specified id")
	case ip == "" || ip == card.ip.String():
		return endpoint{m, card.ip}, nil
	}
	if s := first(card.secondary, func(s *secondaryIP) bool { return s.ip.String() == ip }); s != nil {
		return endpoint{m, s.ip}, nil
	}
	return endpoint{}, invalid("Vm ip %s is not associated with the vm", ip)
}

func enableStaticNAT(r *request) (body, error) {
	a, m := arg[*address](r, "ipaddressid"), arg[*machine](r, "virtualmachineid")
	n, err := r.guestNetwork(a, serviceStaticNAT)
	if err != nil {
		return nil, err
	}
	target, err := m.endpointIn(n, r.text("vmguestip"))
	switch {
	case err != nil:
		return nil, err
	case a.sourceNAT:
		return nil, invalid("Can't enable static, ip address %s is a sourceNat ip address", a.name)
	case slices.ContainsFunc(r.rules, func(rule *rule) bool { return rule.address == a && rule.kind != "firewall" }):
		return nil, apiError(codeRuleConflict, "Failed to enable static nat for the ip address %s as it already has PortForwarding or LoadBalancing rules assigned", a.name)
	case a.target.machine != nil && a.target.machine != m:
		return nil, apiError(codeRuleConflict, "Failed to enable static for the ip address %s and vm id=%d as it's already assigned to antoher vm", a.name, m.number)
	case slices.ContainsFunc(m.publicAddresses, func(other *address) bool { return other.network == n && other.target == target }):
		return nil, invalid("Failed to enable static nat on the ip %s, the vm ip %s is already associated with another public ip", a.name, target.ip)
	}
	a.unbind()
	a.network, a.target, m.publicAddresses = n, target, append(m.publicAddresses, a)
	return success()
}

func disableStaticNAT(r *request) (body, error) {
	a := arg[*address](r, "ipaddressid")
	if a.target.machine == nil {
		return nil, invalid("Specified IP address id is not associated with any vm Id")
	}
	r.endStaticNAT(a)
	return success()
}

func (c *cloud) endStaticNAT(a *address) {
	a.unbind()
	c.dropRules(func(rule *rule) bool { return rule.address == a })
	c.leaveTierIfUnused(a)
}

// leaveTierIfUnused frees a VPC's address for its other tiers.
func (c *cloud) leaveTierIfUnused(a *address) {
	if a != nil && a.vpc != nil && a.target.machine == nil && !slices.ContainsFunc(c.rules, func(rule *rule) bool { return rule.address == a }) {
		a.network = nil
	}
}

type addressReply struct {
	ownerFields
	zoneFields
	ID                    string     `json:"id"`
	IPAddress             string     `json:"ipaddress"`
	State                 string     `json:"state"`
	Allocated             string     `json:"allocated,omitempty"`
	SourceNAT             bool       `json:"issourcenat"`
	StaticNAT             bool       `json:"isstaticnat"`
	Portable              bool       `json:"isportable"`
	System                bool       `json:"issystem"`
	ForVirtualNetwork     bool       `json:"forvirtualnetwork"`
	Display               bool       `json:"fordisplay"`
	NetworkID             string     `json:"networkid"`
	AssociatedNetworkID   string     `json:"associatednetworkid,omitempty"`
	AssociatedNetworkName string     `json:"associatednetworkname,omitempty"`
	VPCID                 string     `json:"vpcid,omitempty"`
	MachineID             string     `json:"virtualmachineid,omitempty"`
	MachineName           string     `json:"virtualmachinename,omitempty"`
	MachineIP             string     `json:"vmipaddress,omitempty"`
	Tags                  []tagReply `json:"tags"`
}

func (a *address) reply() addressReply {
	reply := addressReply{
		ownerFields: a.owner.fields(), zoneFields: a.zone.fields(), ID: a.id, IPAddress: a.name, State: a.state(), SourceNAT: a.sourceNAT,
		ForVirtualNetwork: true, Display: true, NetworkID: a.zone.publicNetworkID, VPCID: idOf(a.vpc), Tags: a.tagReplies(),
	}
	if a.owner != nil {
		reply.Allocated = stamp(a.created)
	}
	if n := a.network; n != nil {
		reply.AssociatedNetworkID, reply.AssociatedNetworkName = n.id, n.name
	}
	if m := a.target.machine; m != nil {
		reply.StaticNAT, reply.MachineID, reply.MachineName, reply.MachineIP = true, m.id, m.name, a.target.ip.String()
	}
	return reply
}

func listAddresses(r *request) (body, error) {
	// Free addresses show when they are asked for, and when an ID comes without allocatedonly.
	withFree := !r.flagOr("allocatedonly", !r.hasAny("id", "state"))
	return listing[*address, addressReply]{
		key: "publicipaddress", rows: r.addresses, reply: (*address).reply, scope: byOwner,
		keep: func(a *address) bool { return a.owner != nil || withFree },
		fields: fields[*address]{
			"ipaddress":           func(a *address) string { return a.name },
			"associatednetworkid": func(a *address) string { return idOf(a.network) },
			"vpcid":               func(a *address) string { return idOf(a.vpc) },
			"issourcenat":         func(a *address) string { return strconv.FormatBool(a.sourceNAT) },
			"isstaticnat":         func(a *address) string { return strconv.FormatBool(a.target.machine != nil) },
			"forvirtualnetwork":   func(*address) string { return "true" },
			"state":               (*address).state,
		},
	}.answer(r)
}
