package vpn

import (
	"cmp"
	"crypto/rand"
	"net/netip"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/rules"
)

// remoteAccess is an L2TP server on a public address.
type remoteAccess struct {
	cloud.Record
	address     *network.Address
	first, last netip.Addr // the server keeps the first for itself
	key         string
	running     bool
	freePorts   func()
}

var servers = cloud.NewTable[*remoteAccess](&cloud.Kind{Name: "remoteaccessvpn", Noun: "remote access VPN", TagType: "RemoteAccessVpn"})

func remoteAccessPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{servers.Kind},
		Commands: []cloud.Command{
			{Name: "createRemoteAccessVpn", Class: "vpn.CreateRemoteAccessVpnCmd", Queue: "publicipid", Begin: createRemoteAccess,
				Params: cloud.AccountParams + "publicipid:address! iprange openfirewall:bool"},
			{Name: "deleteRemoteAccessVpn", Class: "vpn.DeleteRemoteAccessVpnCmd", Queue: "publicipid", Begin: deleteRemoteAccess,
				Params: "publicipid:address!"},
			{Name: "listRemoteAccessVpns", Params: cloud.ScopeParams + "id:remoteaccessvpn@4.3 publicipid:address", Run: listRemoteAccess},
		},
		Replies: cloud.Replies{"listRemoteAccessVpns": reflect.TypeFor[remoteAccessReply]()},
		Hooks:   []cloud.Hook{network.ReleasingAddress.Then(endRemoteAccess)},
	}
}

type remoteAccessReply struct {
	cloud.OwnerFields
	ID        string `json:"id"`
	AddressID string `json:"publicipid"`
	Address   string `json:"publicip"`
	Range     string `json:"iprange"`
	Key       string `json:"presharedkey"`
	State     string `json:"state"`
}

func (s *remoteAccess) reply() remoteAccessReply {
	return remoteAccessReply{s.Owner.Fields(), s.ID, s.address.ID, s.address.Name, s.first.Next().String() + "-" + s.last.String(), s.key, "Running"}
}

// createRemoteAccess resumes a server whose job has failed, and which is not listed.
func createRemoteAccess(r *cloud.Request) (cloud.Work, error) {
	a := cloud.Arg[*network.Address](r, "publicipid")
	s := servers.First(r, func(s *remoteAccess) bool { return s.address == a })
	if s != nil && s.running {
		return cloud.Work{}, cloud.Invalid("A Remote Access VPN already exists for this public Ip address")
	}
	if s == nil {
		s = &remoteAccess{Record: cloud.Record{Owner: a.Owner}, address: a, key: rand.Text()[:24], freePorts: func() {}}
		if err := s.reserve(r); err != nil {
			return cloud.Work{}, err
		}
		servers.Insert(r, s)
	}
	return cloud.Work{Created: s, Finish: func() (cloud.Body, error) {
		s.running = true
		return cloud.Wrap("remoteaccessvpn", s.reply())
	}}, nil
}

// reserve checks the address and the range, and takes the ports.
func (s *remoteAccess) reserve(r *cloud.Request) (err error) {
	a := s.address
	from, to, _ := strings.Cut(cmp.Or(r.Text("iprange"), "10.1.2.1-10.1.2.8"), "-")
	s.first, _ = netip.ParseAddr(from)
	s.last, _ = netip.ParseAddr(to)
	var guests netip.Prefix
	switch {
	case a.VPC != nil:
		guests = a.VPC.CIDR
	case a.Network == nil || !a.Network.Offering.Provides("Vpn"):
		return cloud.Invalid("Vpn service is not supported in the network of address %s", a.Name)
	default:
		guests = a.Network.CIDR
	}
	switch {
	case !s.first.Is4() || !s.last.Is4() || s.last.Less(s.first):
		return cloud.Invalid("Invalid ip range specification %s-%s", from, to)
	case guests.Contains(s.first) || guests.Contains(s.last) || s.first.Less(guests.Addr()) && guests.Addr().Less(s.last):
		return cloud.Invalid("Invalid ip range: %s-%s overlaps with guest ip range %s", from, to, guests)
	case a.VPC != nil:
		return nil
	}
	s.freePorts, err = rules.ReserveUDP(r, a, 500, 1701, 4500)
	return err
}

func deleteRemoteAccess(r *cloud.Request) (cloud.Work, error) {
	a := cloud.Arg[*network.Address](r, "publicipid")
	if !servers.Any(r, func(s *remoteAccess) bool { return s.address == a }) {
		return cloud.Work{}, cloud.Invalid("The specified public ip is not allocated to any account")
	}
	return cloud.Work{Finish: func() (cloud.Body, error) {
		endRemoteAccess(r.Cloud, a)
		return cloud.Success()
	}}, nil
}

func endRemoteAccess(c *cloud.Cloud, a *network.Address) {
	if s := servers.First(c, func(s *remoteAccess) bool { return s.address == a }); s != nil {
		s.freePorts()
		servers.Remove(c, s)
	}
}

func listRemoteAccess(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*remoteAccess, remoteAccessReply]{
		Key: "remoteaccessvpn", Rows: servers.All(r), Reply: (*remoteAccess).reply, Scope: cloud.ByOwnerAlone,
		Keep:   func(s *remoteAccess) bool { return s.running },
		Fields: cloud.Fields[*remoteAccess]{"publicipid": func(s *remoteAccess) string { return s.address.ID }},
	}.Answer(r)
}
