package instance

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

type NIC struct {
	cloud.Record
	vm        *VM
	network   *network.Network
	device    int
	isDefault bool
	IP, ip6   netip.Addr
	mac       string
	Secondary []*SecondaryIP
	leaving   bool // the job that removes it is pending
}

type SecondaryIP struct {
	cloud.Record
	nic *NIC
	IP  netip.Addr
}

// nicWish is a network to join, with the addresses that the caller asks for.
type nicWish struct {
	network      *network.Network
	ip, ip6, mac string
}

var (
	nicKind         = &cloud.Kind{Name: "nic", Noun: "NIC", KeepsRow: true, MissedByJob: true}
	secondaryIPKind = &cloud.Kind{Name: "secondaryip", Noun: "secondary IP address"}
)

// GuestIP is an address in a guest network.
type GuestIP struct {
	Network *network.Network
	IP      netip.Addr
}

// Targets finds the places where public traffic is sent to a guest address.
const Targets cloud.Query[GuestIP, *network.Endpoint] = "targets at a guest address"

func nicPart() cloud.Part {
	onVM := func(name, class, params string, run cloud.Handler) cloud.Command {
		return cloud.Command{Name: name, Class: class, Subject: "virtualmachineid", Queue: "virtualmachineid", Params: "virtualmachineid:vm! " + params, Run: run}
	}
	return cloud.Part{
		Kinds: []*cloud.Kind{nicKind, secondaryIPKind},
		Commands: []cloud.Command{
			onVM("addNicToVirtualMachine", "vm.AddNicToVMCmd", "networkid:network! ipaddress macaddress", addNIC),
			{
				Name: "removeNicFromVirtualMachine", Class: "vm.RemoveNicFromVMCmd", Subject: "virtualmachineid", Queue: "virtualmachineid",
				Params: "virtualmachineid:vm! nicid:nic!", Begin: beginNICRemoval,
			},
			onVM("updateDefaultNicForVirtualMachine", "vm.UpdateDefaultNicForVMCmd", "nicid:nic!", setDefaultNIC),
			{Name: "updateVmNicIp", Class: "vm.UpdateVmNicIpCmd", Params: "nicid:nic! ipaddress", Run: changeNICAddress},
			{Name: "addIpToNic", Class: "vm.AddIpToVmNicCmd", Params: "nicid:nic! ipaddress", Begin: addSecondaryIP},
			{Name: "removeIpFromNic", Class: "vm.RemoveIpFromVmNicCmd", Params: "id:secondaryip!", Run: removeSecondaryIP},
			{Name: "listNics", Params: cloud.PageParams + "virtualmachineid:vm! nicid:nic networkid:network", Run: listNICs},
		},
		Replies: cloud.Replies{
			"addIpToNic": reflect.TypeFor[secondaryIPReply](),
			"listNics":   reflect.TypeFor[nicReply](),
		},
	}
}

// planNIC checks a wish and picks its addresses, without changing anything.
func (vm *VM) planNIC(wish nicWish) (*NIC, error) {
	n := wish.network
	switch {
	case n.Zone != vm.Zone:
		return nil, cloud.Invalid("Network id=%d doesn't belong to zone %d", n.Number, vm.Zone.Number)
	case !n.Public && n.Owner != vm.Owner:
		return nil, cloud.Denied("Unable to use network with id= %s, permission denied", n.ID)
	case n.HostNames[strings.ToLower(vm.Name)] && !slices.ContainsFunc(vm.nics, func(c *NIC) bool { return n.VPC != nil && c.network.VPC == n.VPC }):
		return nil, errNameTaken(vm.Name, n)
	}
	card := &NIC{Record: cloud.Record{Owner: vm.Owner}, vm: vm, network: n, mac: strings.ToLower(wish.mac)}
	if mac, err := net.ParseMAC(wish.mac); wish.mac != "" && (err != nil || mac[0]&1 == 1) {
		return nil, cloud.Invalid("Mac address is not valid: %s", wish.mac)
	}
	if n.MACs[card.mac] {
		return nil, cloud.Invalid("A NIC with this MAC address exists for network: %s", n.ID)
	}
	var err error
	if wish.ip6 != "" {
		if card.ip6, err = netip.ParseAddr(wish.ip6); err != nil || !n.IP6.Contains(card.ip6) {
			return nil, cloud.Invalid("Requested IPv6 %s is not in the predefined range", wish.ip6)
		}
	}
	card.IP, err = n.PickAddress(wish.ip)
	return card, err
}

func errNameTaken(name string, n *network.Network) error {
	return cloud.Invalid("The vm with hostName %s already exists in the network domain: %s; network=%s", name, n.Domain, n.ID)
}

func plugNIC(c *cloud.Cloud, card *NIC) {
	vm, n := card.vm, card.network
	for slices.ContainsFunc(vm.nics, func(other *NIC) bool { return other.device == card.device }) {
		card.device++
	}
	card.isDefault = len(vm.nics) == 0
	cloud.Insert(c, &vm.nics, nicKind, card)
	vm.sortNICs()
	card.mac = cmp.Or(card.mac, fmt.Sprintf("02:01:00:%02x:%02x:%02x", card.Number>>16&0xff, card.Number>>8&0xff, card.Number&0xff))
	if mac, err := net.ParseMAC(card.mac); err == nil && n.IP6.IsValid() && !card.ip6.IsValid() {
		eui64 := n.IP6.Addr().As16()
		copy(eui64[8:], []byte{mac[0] ^ 2, mac[1], mac[2], 0xff, 0xfe, mac[3], mac[4], mac[5]})
		card.ip6 = netip.AddrFrom16(eui64)
	}
	if card.IP.IsValid() {
		n.Taken[card.IP] = true
	}
	n.NICs++
	n.Guests = append(n.Guests, vm)
	n.MACs[card.mac] = true
	vm.claimName(true)
}

func unplugNIC(c *cloud.Cloud, card *NIC) {
	vm, n := card.vm, card.network
	for _, s := range card.Secondary {
		delete(n.Taken, s.IP)
	}
	cloud.Drop(c, &card.Secondary, cloud.Always)
	delete(n.Taken, card.IP)
	delete(n.MACs, card.mac)
	n.NICs--
	n.Guests = cloud.Without(n.Guests, network.Guest(vm))
	vm.claimName(false)
	cloud.Remove(c, &vm.nics, card)
	vm.claimName(true)
}

// Booting reports an instance whose start is under way.
func (vm *VM) Booting() bool { return vm.State == Starting }

// claimName takes or frees the instance's host name in all its networks.
func (vm *VM) claimName(taken bool) {
	for _, card := range vm.nics {
		card.network.HostNames[strings.ToLower(vm.Name)] = taken
	}
}

func (vm *VM) sortNICs() {
	slices.SortFunc(vm.nics, func(a, b *NIC) int { return a.device - b.device })
}

func (vm *VM) defaultNIC() *NIC {
	return cloud.First(vm.nics, func(card *NIC) bool { return card.isDefault })
}

func (vm *VM) NICIn(n *network.Network) *NIC {
	return cloud.First(vm.nics, func(card *NIC) bool { return card.network == n })
}

// rewirableVM is the instance in virtualmachineid, if its NICs may change.
func rewirableVM(r *cloud.Request) (*VM, error) {
	vm, card := cloud.Arg[*VM](r, "virtualmachineid"), cloud.Arg[*NIC](r, "nicid")
	switch {
	case HasVMSnapshots(r.Cloud, vm):
		return nil, cloud.Invalid("NIC cannot be changed on a VM with VM Snapshots")
	case vm.Zone.Basic:
		return nil, cloud.Uncaught("Zone %d, has a NetworkType of Basic. Can't change the NICs of a VM on a Basic Network", vm.Zone.Number)
	case card != nil && card.vm != vm:
		return nil, cloud.Invalid("%s is not a nic on %s", card.ID, vm.ID)
	}
	return vm, vm.CheckSettled()
}

func addNIC(r *cloud.Request) (cloud.Body, error) {
	vm, err := rewirableVM(r)
	if err != nil {
		return nil, err
	}
	n := cloud.Arg[*network.Network](r, "networkid")
	if vm.NICIn(n) != nil {
		return nil, cloud.Uncaught("A NIC already exists for VM:%s in network: %s", vm.InstanceName(), n.ID)
	}
	card, err := vm.planNIC(nicWish{network: n, ip: r.Text("ipaddress"), mac: r.Text("macaddress")})
	if err != nil {
		return nil, err
	}
	plugNIC(r.Cloud, card)
	if vm.State == Running {
		network.Implement(r.Cloud, n)
	}
	return cloud.Wrap("virtualmachine", describeSections(r, vm, sections{nics: true}))
}

func exposed(c *cloud.Cloud, n *network.Network, ip netip.Addr) bool {
	return len(Targets.Ask(c, GuestIP{n, ip})) > 0
}

// beginNICRemoval joins a removal that is pending on the instance, whichever NIC that is for. The job then succeeds, and removes nothing.
func beginNICRemoval(r *cloud.Request) (cloud.Work, error) {
	vm, card := cloud.Arg[*VM](r, "virtualmachineid"), cloud.Arg[*NIC](r, "nicid")
	if slices.ContainsFunc(vm.nics, func(other *NIC) bool { return other.leaving }) {
		return cloud.Work{Finish: func() (cloud.Body, error) {
			return cloud.Wrap("virtualmachine", describeSections(r, vm, sections{nics: true}))
		}}, nil
	}
	card.leaving = true
	return cloud.Work{Abandon: func() { card.leaving = false }, Finish: func() (cloud.Body, error) {
		card.leaving = false
		return removeNIC(r)
	}}, nil
}

func removeNIC(r *cloud.Request) (cloud.Body, error) {
	vm, err := rewirableVM(r)
	if err != nil {
		return nil, err
	}
	card := cloud.Arg[*NIC](r, "nicid")
	if card.isDefault {
		return nil, cloud.Invalid("Unable to remove nic from %s in %s, nic is default.", vm.ID, card.network.ID)
	}
	if exposed(r.Cloud, card.network, card.IP) || slices.ContainsFunc(card.Secondary, func(s *SecondaryIP) bool { return exposed(r.Cloud, card.network, s.IP) }) {
		return nil, cloud.Invalid("Unable to remove nic from %s in %s, nic has associated Port forwarding or Load balancer or Static NAT rules.", vm.ID,
			card.network.ID)
	}
	unplugNIC(r.Cloud, card)
	return cloud.Wrap("virtualmachine", describeSections(r, vm, sections{nics: true}))
}

func setDefaultNIC(r *cloud.Request) (cloud.Body, error) {
	vm, err := rewirableVM(r)
	if err != nil {
		return nil, err
	}
	card, old := cloud.Arg[*NIC](r, "nicid"), vm.defaultNIC()
	if card == old {
		return nil, cloud.Uncaught("refusing to set default nic because chosen nic is already the default")
	}
	card.isDefault, old.isDefault = true, false
	card.device, old.device = old.device, card.device
	vm.sortNICs()
	return cloud.Wrap("virtualmachine", describeSections(r, vm, sections{nics: true}))
}

func changeNICAddress(r *cloud.Request) (cloud.Body, error) {
	card := cloud.Arg[*NIC](r, "nicid")
	n := card.network
	switch {
	case n.Offering.GuestType == offering.Layer2:
		return nil, cloud.Invalid("UpdateVmNicIpCmd is not supported in L2 network")
	case len(n.Offering.Services) > 0 && card.vm.State != Stopped:
		return nil, cloud.Invalid("VM is not Stopped, unable to update the vm nic having the specified id")
	}
	ip, err := n.PickAddress(r.Text("ipaddress"))
	if err != nil {
		return nil, cloud.Invalid("Allocating ip to guest nic %s failed, please choose another ip", card.ID)
	}
	for _, target := range Targets.Ask(r, GuestIP{n, card.IP}) {
		target.IP = ip
	}
	delete(n.Taken, card.IP)
	card.IP, n.Taken[ip] = ip, true
	return cloud.Wrap("virtualmachine", describeSections(r, card.vm, sections{nics: true}).restricted())
}

type secondaryIPReply struct {
	ID        string `json:"id"`
	IPAddress string `json:"ipaddress"`
	NICID     string `json:"nicid,omitempty"`
	NetworkID string `json:"networkid,omitempty"`
}

func addSecondaryIP(r *cloud.Request) (cloud.Work, error) {
	card := cloud.Arg[*NIC](r, "nicid")
	n := card.network
	ip, err := n.PickAddress(r.Text("ipaddress"))
	if err != nil || !ip.IsValid() {
		return cloud.Work{}, cloud.APIError(cloud.CodeInternal, "Failed to assign secondary ip to nic")
	}
	n.Taken[ip] = true
	s := cloud.Insert(r.Cloud, &card.Secondary, secondaryIPKind, &SecondaryIP{cloud.Record{Owner: card.Owner}, card, ip})
	return cloud.Work{
		Created: s,
		Finish: func() (cloud.Body, error) {
			return cloud.Wrap("nicsecondaryip", secondaryIPReply{s.ID, ip.String(), card.ID, n.ID})
		},
		Abandon: func() { freeSecondaryIP(r.Cloud, s) },
	}, nil
}

func freeSecondaryIP(c *cloud.Cloud, s *SecondaryIP) {
	delete(s.nic.network.Taken, s.IP)
	cloud.Remove(c, &s.nic.Secondary, s)
}

func removeSecondaryIP(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*SecondaryIP](r, "id")
	if exposed(r.Cloud, s.nic.network, s.IP) {
		return nil, cloud.Invalid("Can't remove the secondary ip %s is associate with port forwarding, static NAT or load balancing rules", s.IP)
	}
	freeSecondaryIP(r.Cloud, s)
	return cloud.Success()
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
	VMID        string             `json:"virtualmachineid,omitempty"`
	SecondaryIP []secondaryIPReply `json:"secondaryip"`
}

func (card *NIC) reply() nicReply {
	n := card.network
	return nicReply{
		ID: card.ID, NetworkID: n.ID, NetworkName: n.Name, Netmask: n.Netmask, Gateway: n.GatewayText, IPAddress: cloud.AddressText(card.IP),
		IP6Address: cloud.AddressText(card.ip6), IP6Gateway: cloud.AddressText(n.IP6.Addr()), IP6CIDR: cloud.PrefixText(n.IP6), TrafficType: "Guest",
		Type: n.Offering.GuestType, Default: card.isDefault, MACAddress: card.mac, DeviceID: strconv.Itoa(card.device), VPCID: cloud.IDOf(n.VPC),
		SecondaryIP: cloud.Each(card.Secondary, func(s *SecondaryIP) secondaryIPReply { return secondaryIPReply{ID: s.ID, IPAddress: s.IP.String()} }),
	}
}

// listedVM is the instance whose parts a command lists. Such lists check access, not scope.
func listedVM(r *cloud.Request) (*VM, error) {
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	if vm == nil || vm.Removed {
		return nil, cloud.Invalid("Virtual machine id does not exist")
	}
	return vm, r.CheckAccess()
}

func listNICs(r *cloud.Request) (cloud.Body, error) {
	vm, err := listedVM(r)
	if err != nil {
		return nil, err
	}
	return cloud.Listing[*NIC, nicReply]{
		Key: "nic", Rows: vm.nics, Keywords: func(card *NIC) []string { return []string{cloud.AddressText(card.IP)} },
		Fields: cloud.Fields[*NIC]{"nicid": cloud.IDOf[*NIC], "networkid": func(card *NIC) string { return card.network.ID }},
		Reply: func(card *NIC) nicReply {
			reply := card.reply()
			reply.VMID = vm.ID
			return reply
		},
	}.Answer(r)
}
