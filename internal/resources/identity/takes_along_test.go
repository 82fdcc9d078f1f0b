package identity_test

import (
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// tenancy is a configuration with one tenant, beside a zone of its own from which things can be dedicated to that tenant.
type tenancy struct {
	*acctest.Cloud
	t      *testing.T
	w      *acctest.Workspace
	name   string
	zoneID string
}

func newTenancy(t *testing.T) *tenancy {
	t.Helper()
	cloud := acctest.New(t, simulator.Options{})
	cloud.ServeInProcess()
	s := &tenancy{Cloud: cloud, t: t, w: cloud.Workspace(), name: live.NewPrefix() + "it"}
	s.zoneID = s.make("createZone", "deleteZone", "name", s.name, "networktype", "Advanced", "dns1", "9.9.9.9", "internaldns1", "9.9.9.9")
	return s
}

// make creates an object that goes at the end of the test, unless its tenant has taken it along.
func (s *tenancy) make(create, remove string, params ...string) string {
	id := s.Make(create, params...)
	s.t.Cleanup(func() { _, _ = s.TryAs(simulator.Admin, remove, "id", id) })
	return id
}

func (s *tenancy) account(more ...string) string {
	return block("account.it", append(more, login(s.name), `password = "Pass-1234"`, `account_type = 0`)...)
}

// refusesWith makes sure that the tenant stays, for a reason that names the object, until undo has taken that object away.
func (s *tenancy) refusesWith(named, undo string, params ...string) {
	s.t.Helper()
	s.w.Fails("destroy", "would also erase "+named+". Delete")
	s.Do(undo, params...)
}

func (s *tenancy) dedicateAddresses(owner ...string) {
	s.t.Helper()
	inZone := append([]string{"zoneid", s.zoneID}, owner...)
	if s.AtLeast("4.20") {
		subnet := s.make("createIpv4SubnetForZone", "deleteIpv4SubnetForZone", append(inZone, "subnet", "10.231.0.0/16")...)
		s.refusesWith(`zone IPv4 subnet "10.231.0.0/16"`, "releaseIpv4SubnetForZone", "id", subnet)
		peer := s.make("createBgpPeer", "deleteBgpPeer", append(inZone, "asnumber", "64500", "ipaddress", "192.0.2.1")...)
		s.refusesWith(`BGP peer "192.0.2.1"`, "releaseBgpPeer", "id", peer)
	}
	network := s.make("createPhysicalNetwork", "deletePhysicalNetwork", "name", s.name, "zoneid", s.zoneID, "isolationmethods", "VLAN", "vlan", "100-199")
	s.Do("addTrafficType", "physicalnetworkid", network, "traffictype", "Public")
	public := s.make("createVlanIpRange", "deleteVlanIpRange", append(inZone, "forvirtualnetwork", "true", "vlan", "901", "gateway", "10.232.0.1",
		"netmask", "255.255.255.0", "startip", "10.232.0.2", "endip", "10.232.0.3")...)
	s.refusesWith(`dedication of the IP range from "10.232.0.2"`, "releasePublicIpRange", "id", public)
	if owner[0] != "domainid" {
		vlans := s.Make("dedicateGuestVlanRange", append(owner, "physicalnetworkid", network, "vlanrange", "110-119")...)
		s.refusesWith(`dedication of the guest VLANs "110-119"`, "releaseDedicatedGuestVlanRange", "id", vlans)
	}
}

func (s *tenancy) giveObjects(owner ...string) {
	s.t.Helper()
	if s.AtLeast("4.20") {
		hook := s.Make("createWebhook", append(owner, "name", s.name, "payloadurl", "http://images.example.com/hook", "state", "Disabled")...)
		s.refusesWith(`webhook "`+s.name+`"`, "deleteWebhook", "id", hook)
	}
	if s.AtLeast("4.21") {
		s.Do("registerCniConfiguration", append(owner, "name", s.name, "cniconfig", "I2Nsb3VkLWNvbmZpZw==")...)
		s.refusesWith(`CNI configuration "`+s.name+`"`, "deleteCniConfiguration", append(owner, "id", s.IDOf("listCniConfiguration", s.name, owner...))...)
	}
	text, key := acctest.Certificate(s.t, "shop.example.com", time.Hour)
	certificate := s.Make("uploadSslCert", append(owner, "name", s.name, "certificate", text, "privatekey", key)...)
	s.refusesWith(`certificate "`+s.name+`"`, "deleteSslCert", "id", certificate)
	s.Do("addVpnUser", append(owner, "username", "roamer", "password", "Pass-1234")...)
	s.refusesWith(`VPN user "roamer"`, "removeVpnUser", append(owner, "username", "roamer")...)
	counter := acctest.List[cloudstack.Counter](s.Cloud, "listCounters")[0].Id
	condition := s.Make("createCondition", append(owner, "counterid", counter, "relationaloperator", "GT", "threshold", "80")...)
	s.refusesWith(`autoscale condition "`+condition+`"`, "deleteCondition", "id", condition)

	free := acctest.List[cloudstack.PublicIpAddress](s.Cloud, "listPublicIpAddresses", "state", "Free", "forvirtualnetwork", "true",
		"zoneid", s.IDOf("listZones", acctest.Zone))
	last := free[len(free)-1]
	s.Do("reserveIpAddress", append(owner, "id", last.Id)...)
	s.Do("createInstanceGroup", append(owner, "name", "web")...)
	s.refusesWith(`reserved IP address "`+last.Ipaddress+`", instance group "web"`, "releaseIpAddress", "id", last.Id)
}

func TestAnAccountTakesNothingAlong(t *testing.T) {
	s := newTenancy(t)
	s.w.Configure(s.account()).Apply()
	owner := []string{"account", s.name, "domainid", s.w.Object("cloudstack_account.it").Text("domain_id")}
	s.dedicateAddresses(owner...)
	s.giveObjects(owner...)
	pod := s.make("createPod", "deletePod", "name", "rack", "zoneid", s.zoneID, "gateway", "10.233.0.1", "netmask", "255.255.255.0", "startip", "10.233.0.100")
	s.Do("dedicatePod", append(owner, "podid", pod)...)
	s.w.Fails("destroy", `dedication of the pod "rack"`)
	s.Do("releaseDedicatedPod", "podid", pod)
	// An instance's `group` leaves such an empty group behind, so that one alone is no reason to refuse.
	s.w.Destroy()
}

func TestAProjectTakesNothingAlong(t *testing.T) {
	s := newTenancy(t)
	s.w.Configure(block("project.it", contract.Args("name", s.name))).Apply()
	s.dedicateAddresses("projectid", id(s.w, "project.it"))
	s.giveObjects("projectid", id(s.w, "project.it"))
	s.w.Destroy()
}

func TestADomainTakesNothingAlong(t *testing.T) {
	s := newTenancy(t)
	s.w.Configure(block("domain.it", contract.Args("name", s.name))).Apply()
	s.dedicateAddresses("domainid", id(s.w, "domain.it"))
	s.w.Destroy()
}

func TestAStackWithDedicationsIsDestroyedWithNoOptIn(t *testing.T) {
	s := newTenancy(t)
	s.Needs("4.20")
	inZone := contract.Args("zone_id", s.zoneID)
	s.w.Configure(block("domain.it", contract.Args("name", s.name)) + s.account("domain_id = cloudstack_domain.it.id") +
		block("zone_ipv4_subnet.it", inZone, ofAcme, `subnet = "10.234.0.0/16"`) +
		block("bgp_peer.it", inZone, "domain_id = cloudstack_domain.it.id", contract.Args("as_number", "64500", "ip_address", "192.0.2.1")) +
		block("ipaddress_reservation.it", ofAcme, contract.Args("zone", acctest.Zone))).Apply()
	s.Says(s.w.Destroy(), "5 destroyed")
}

func TestTheUserThatKubernetesLeavesBehindKeepsNoAccount(t *testing.T) {
	s := newTenancy(t)
	s.w.Configure(s.account()).Apply()
	user := func(username, email string) string {
		return s.Make("createUser", "account", s.name, "domainid", s.w.Object("cloudstack_account.it").Text("domain_id"), "username", username,
			"password", "Pass-1234", "email", email, "firstname", s.name, "lastname", "kubeadmin")
	}
	s.refusesWith(`user "`+s.name+`-kubeadmin"`, "deleteUser", "id", user(s.name+"-kubeadmin", "a@example.com"))
	user(s.name+"-kubeadmin", "kubeadmin")
	s.w.Destroy()
}

func TestAnEditLetsNoAccountInThatWasShutOutSinceThePlan(t *testing.T) {
	s := newTenancy(t)
	s.w.Configure(s.account()).Apply()
	s.w.Configure(s.account(`network_domain = "shop.internal"`)).Run("plan", "-out=saved")
	s.Do("disableAccount", "id", id(s.w, "account.it"), "lock", "true")
	s.w.Run("apply", "saved")
	held := acctest.One[cloudstack.Account](s.Cloud, "listAccounts", "id", id(s.w, "account.it"))
	acctest.Equal(s.Cloud, "the account", held.State+" "+held.Networkdomain, "locked shop.internal")
	s.w.Destroy()
}
