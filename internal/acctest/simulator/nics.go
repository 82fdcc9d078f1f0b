package simulator

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

type nic struct {
	record
	machine   *machine
	network   *network
	device    int
	isDefault bool
	ip, ip6   netip.Addr
	mac       string
	secondary []*secondaryIP
}

type secondaryIP struct {
	record
	nic *nic
	ip  netip.Addr
}

// nicWish is a network to join, with the addresses that the caller asks for.
type nicWish struct {
	network      *network
	ip, ip6, mac string
}

func nicCommands() []command {
	onMachine := func(name, class, params string, run handler) command {
		return command{name: name, class: class, subject: "virtualmachineid", queue: "virtualmachineid", params: "virtualmachineid:vm! " + params, run: run}
	}
	return []command{
		onMachine("addNicToVirtualMachine", "vm.AddNicToVMCmd", "networkid:network! ipaddress macaddress", addNIC),
		onMachine("removeNicFromVirtualMachine", "vm.RemoveNicFromVMCmd", "nicid:nic!", removeNIC),
		onMachine("updateDefaultNicForVirtualMachine", "vm.UpdateDefaultNicForVMCmd", "nicid:nic!", setDefaultNIC),
		{name: "updateVmNicIp", class: "vm.UpdateVmNicIpCmd", params: "nicid:nic! ipaddress", run: changeNICAddress},
		{name: "addIpToNic", class: "vm.AddIpToVmNicCmd", params: "nicid:nic! ipaddress", begin: addSecondaryIP},
		{name: "removeIpFromNic", class: "vm.RemoveIpFromVmNicCmd", params: "id:secondaryip!", run: removeSecondaryIP},
		{name: "listNics", params: pageParams + "virtualmachineid:vm! nicid:nic networkid:network", run: listNICs},
	}
}

// planNIC checks a wish and picks its addresses, without changing anything.
func (m *machine) planNIC(wish nicWish) (*nic, error) {
	n := wish.network
	switch {
	case n.zone != m.zone:
		return nil, invalid("Network id=%d doesn't belong to zone %d", n.number, m.zone.number)
	case !n.public && n.owner != m.owner:
		return nil, denied("Unable to use network with id= %s, permission denied", n.id)
	case n.hostNames[strings.ToLower(m.name)] && !slices.ContainsFunc(m.nics, func(c *nic) bool { return n.vpc != nil && c.network.vpc == n.vpc }):
		return nil, errNameTaken(m.name, n)
	}
	card := &nic{record: record{owner: m.owner}, machine: m, network: n, mac: strings.ToLower(wish.mac)}
	if mac, err := net.ParseMAC(wish.mac); wish.mac != "" && (err != nil || mac[0]&1 == 1) {
		return nil, invalid("Mac address is not valid: %s", wish.mac)
	}
	if n.macs[card.mac] {
		return nil, invalid("A NIC with this MAC address exists for network: %s", n.id)
	}
	var err error
	if wish.ip6 != "" {
		if card.ip6, err = netip.ParseAddr(wish.ip6); err != nil || !n.ip6.Contains(card.ip6) {
			return nil, invalid("Requested IPv6 %s is not in the predefined range", wish.ip6)
		}
	}
	card.ip, err = n.pickAddress(wish.ip)
	return card, err
}

func errNameTaken(name string, n *network) error {
	return invalid("The vm with hostName %s already exists in the network domain: %s; network=%s", name, n.domain, n.id)
}

func (c *cloud) plugNIC(card *nic) {
	m, n := card.machine, card.network
	for slices.ContainsFunc(m.nics, func(other *nic) bool { return other.device == card.device }) {
		card.device++
	}
	card.isDefault = len(m.nics) == 0
	insert(c, &m.nics, "nic", card)
	m.sortNICs()
	card.mac = cmp.Or(card.mac, fmt.Sprintf("02:01:00:%02x:%02x:%02x", card.number>>16&0xff, card.number>>8&0xff, card.number&0xff))
	if mac, err := net.ParseMAC(card.mac); err == nil && n.ip6.IsValid() && !card.ip6.IsValid() {
		eui64 := n.ip6.Addr().As16()
		copy(eui64[8:], []byte{mac[0] ^ 2, mac[1], mac[2], 0xff, 0xfe, mac[3], mac[4], mac[5]})
		card.ip6 = netip.AddrFrom16(eui64)
	}
	if card.ip.IsValid() {
		n.taken[card.ip] = true
	}
	n.nics++
	n.macs[card.mac] = true
	m.claimName(true)
}

func (c *cloud) unplugNIC(card *nic) {
	m, n := card.machine, card.network
	for _, s := range card.secondary {
		delete(n.taken, s.ip)
	}
	drop(c, &card.secondary, always)
	delete(n.taken, card.ip)
	delete(n.macs, card.mac)
	n.nics--
	m.claimName(false)
	remove(c, &m.nics, card)
	m.claimName(true)
}

// claimName takes or frees the machine's host name in all its networks.
func (m *machine) claimName(taken bool) {
	for _, card := range m.nics {
		card.network.hostNames[strings.ToLower(m.name)] = taken
	}
}

func (m *machine) sortNICs() {
	slices.SortFunc(m.nics, func(a, b *nic) int { return a.device - b.device })
}

func (m *machine) defaultNIC() *nic {
	return first(m.nics, func(card *nic) bool { return card.isDefault })
}

func (m *machine) nicIn(n *network) *nic {
	return first(m.nics, func(card *nic) bool { return card.network == n })
}

// rewirable is the machine in virtualmachineid, if its NICs may change.
func (r *request) rewirable() (*machine, error) {
	m, card := arg[*machine](r, "virtualmachineid"), arg[*nic](r, "nicid")
	switch {
	case r.hasVMSnapshots(m):
		return nil, invalid("NIC cannot be changed on a VM with VM Snapshots")
	case m.zone.basic:
		return nil, uncaught("Zone %d, has a NetworkType of Basic. Can't change the NICs of a VM on a Basic Network", m.zone.number)
	case card != nil && card.machine != m:
		return nil, invalid("%s is not a nic on %s", card.id, m.id)
	}
	return m, m.checkSettled()
}

func addNIC(r *request) (body, error) {
	m, err := r.rewirable()
	if err != nil {
		return nil, err
	}
	n := arg[*network](r, "networkid")
	if m.nicIn(n) != nil {
		return nil, uncaught("A NIC already exists for VM:%s in network: %s", m.instanceName(), n.id)
	}
	card, err := m.planNIC(nicWish{network: n, ip: r.text("ipaddress"), mac: r.text("macaddress")})
	if err != nil {
		return nil, err
	}
	r.plugNIC(card)
	if m.state == running {
		r.implement(n)
	}
	return wrap("virtualmachine", r.machineReply(m, sections{nics: true}))
}

func removeNIC(r *request) (body, error) {
	m, err := r.rewirable()
	if err != nil {
		return nil, err
	}
	card := arg[*nic](r, "nicid")
	if card.isDefault {
		return nil, invalid("Unable to remove nic from %s in %s, nic is default.", m.id, card.network.id)
	}
	if r.exposed(card.network, card.ip) || slices.ContainsFunc(card.secondary, func(s *secondaryIP) bool { return r.exposed(card.network, s.ip) }) {
		return nil, invalid("Unable to remove nic from %s in %s, nic has associated Port forwarding or Load balancer or Static NAT rules.", m.id, card.network.id)
	}
	r.unplugNIC(card)
	return wrap("virtualmachine", r.machineReply(m, sections{nics: true}))
}

func setDefaultNIC(r *request) (body, error) {
	m, err := r.rewirable()
	if err != nil {
		return nil, err
	}
	card, old := arg[*nic](r, "nicid"), m.defaultNIC()
	if card == old {
		return nil, uncaught("refusing to set default nic because chosen nic is already the default")
	}
	card.isDefault, old.isDefault = true, false
	card.device, old.device = old.device, card.device
	m.sortNICs()
	return wrap("virtualmachine", r.machineReply(m, sections{nics: true}))
}

func changeNICAddress(r *request) (body, error) {
	card := arg[*nic](r, "nicid")
	n := card.network
	switch {
	case n.offering.guestType == layer2:
		return nil, invalid("UpdateVmNicIpCmd is not supported in L2 network")
	case len(n.offering.services) > 0 && card.machine.state != stopped:
		return nil, invalid("VM is not Stopped, unable to update the vm nic having the specified id")
	}
	ip, err := n.pickAddress(r.text("ipaddress"))
	if err != nil {
		return nil, invalid("Allocating ip to guest nic %s failed, please choose another ip", card.id)
	}
	r.retarget(n, card.ip, ip)
	delete(n.taken, card.ip)
	card.ip, n.taken[ip] = ip, true
	return wrap("virtualmachine", r.machineReply(card.machine, sections{nics: true}))
}

type secondaryIPReply struct {
	ID        string `json:"id"`
	IPAddress string `json:"ipaddress"`
	NICID     string `json:"nicid,omitempty"`
	NetworkID string `json:"networkid,omitempty"`
	MachineID string `json:"virtualmachineid,omitempty"`
}

func addSecondaryIP(r *request) (work, error) {
	card := arg[*nic](r, "nicid")
	n := card.network
	ip, err := n.pickAddress(r.text("ipaddress"))
	if err != nil || !ip.IsValid() {
		return work{}, invalid("Allocating guest ip for nic failed")
	}
	n.taken[ip] = true
	s := insert(r.cloud, &card.secondary, "secondaryip", &secondaryIP{record{owner: card.owner}, card, ip})
	return work{
		created: s,
		finish: func() (body, error) {
			return wrap("nicsecondaryip", secondaryIPReply{s.id, ip.String(), card.id, n.id, card.machine.id})
		},
		abandon: func() { r.freeSecondaryIP(s) },
	}, nil
}

func (c *cloud) freeSecondaryIP(s *secondaryIP) {
	delete(s.nic.network.taken, s.ip)
	remove(c, &s.nic.secondary, s)
}

func removeSecondaryIP(r *request) (body, error) {
	s := arg[*secondaryIP](r, "id")
	if r.exposed(s.nic.network, s.ip) {
		return nil, invalid("Can't remove the secondary ip %s is associate with port forwarding, static NAT or load balancing rules", s.ip)
	}
	r.freeSecondaryIP(s)
	return success()
}

type nicReply struct {
	ID          string             `json:"id"`
	NetworkID   string             `json:"networkid"`
	NetworkName string             `json:"networkname"`
	Netmask     string             `json:"netmask,omitempty"`
	Gateway     string             `json:"gateway,omitempty"`
	IPAddress   string             `json:"ipaddress,omitempty"`
	IP6Address  string             `json:"ip6address,omitempty"`
	IP6Gateway  string             `json:"ip6gateway,omitempty"`
	IP6CIDR     string             `json:"ip6cidr,omitempty"`
	TrafficType string             `json:"traffictype"`
	Type        string             `json:"type"`
	Default     bool               `json:"isdefault"`
	MACAddress  string             `json:"macaddress"`
	DeviceID    string             `json:"deviceid"`
	VPCID       string             `json:"vpcid,omitempty"`
	MachineID   string             `json:"virtualmachineid,omitempty"`
	SecondaryIP []secondaryIPReply `json:"secondaryip"`
}

func (card *nic) reply() nicReply {
	n := card.network
	return nicReply{
		ID: card.id, NetworkID: n.id, NetworkName: n.name, Netmask: n.netmask, Gateway: n.gatewayText, IPAddress: addressText(card.ip),
		IP6Address: addressText(card.ip6), IP6Gateway: addressText(n.ip6.Addr()), IP6CIDR: prefixText(n.ip6), TrafficType: "Guest",
		Type: n.offering.guestType, Default: card.isDefault, MACAddress: card.mac, DeviceID: strconv.Itoa(card.device), VPCID: idOf(n.vpc),
		SecondaryIP: each(card.secondary, func(s *secondaryIP) secondaryIPReply { return secondaryIPReply{ID: s.id, IPAddress: s.ip.String()} }),
	}
}

// listedMachine is the machine whose parts a command lists. Such lists check access, not scope.
func (r *request) listedMachine() (*machine, error) {
	m := arg[*machine](r, "virtualmachineid")
	if m == nil || m.removed {
		return nil, invalid("Virtual machine id does not exist")
	}
	return m, r.checkAccess()
}

func listNICs(r *request) (body, error) {
	m, err := r.listedMachine()
	if err != nil {
		return nil, err
	}
	return listing[*nic, nicReply]{
		key: "nic", rows: m.nics, keywords: func(card *nic) []string { return []string{addressText(card.ip)} },
		fields: fields[*nic]{"nicid": idOf[*nic], "networkid": func(card *nic) string { return card.network.id }},
		reply: func(card *nic) nicReply {
			reply := card.reply()
			reply.MachineID = m.id
			return reply
		},
	}.answer(r)
}
