package network_test

import (
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServerOnNetworks(t *testing.T) {
	contract.Compare(t, "networks", func(s *contract.Script) {
		create := func(name, gateway string) string {
			return s.Send("createNetwork", "name", s.Name(name), "displaytext", name, "zoneid", s.ZoneID(), "gateway", gateway, "netmask", "255.255.255.0",
				"networkofferingid", s.IDOf("listNetworkOfferings", s.NetworkOffering)).ID
		}
		first, second := create("b", "10.1.8.1"), create("a", "10.1.9.1")
		create("c", "no address")
		s.Order([]string{first, second}, "listNetworks")
		s.Send("listNetworks", "id", first)
		s.Twice("updateNetwork", "id", first, "name", s.Name("d"))
		s.Send("restartNetwork", "id", first)
		compareTags(s, first)

		used := s.Network(1)
		instance := s.Instance(used)
		s.Send("restartNetwork", "id", used)
		s.Send("deleteNetwork", "id", used)
		compareAddresses(s, used, instance)
		compareNICs(s, instance, second)
		s.Twice("deleteNetwork", "id", first)
		s.Send("listNetworks", "id", first)
		compareSecurityGroups(s)
	})
}

func compareTags(s *contract.Script, networkID string) {
	tag := []string{"resourcetype", "Network", "resourceids", networkID, "tags[0].key", "a", "tags[0].value", "1"}
	s.Twice("createTags", tag...)
	s.Send("listTags", "resourceid", networkID)
	s.Twice("deleteTags", tag...)
}

func compareAddresses(s *contract.Script, networkID, instanceID string) {
	first, second := s.Twice("associateIpAddress", "networkid", networkID)
	s.Send("listPublicIpAddresses", "id", first.ID)
	s.Twice("enableStaticNat", "ipaddressid", first.ID, "virtualmachineid", instanceID)
	s.Send("enableStaticNat", "ipaddressid", second.ID, "virtualmachineid", instanceID)
	s.Send("listPublicIpAddresses", "id", first.ID)
	s.Twice("disableStaticNat", "ipaddressid", first.ID)
	s.Twice("disassociateIpAddress", "id", first.ID)
	s.Send("listPublicIpAddresses", "id", first.ID, "allocatedonly", "true")
	sourceNAT := contract.One[cloudstack.PublicIpAddress](s.Site, "listPublicIpAddresses", "associatednetworkid", networkID, "issourcenat", "true")
	s.Send("disassociateIpAddress", "id", sourceNAT.Id)
}

func compareNICs(s *contract.Script, instanceID, networkID string) {
	nics := func() []cloudstack.Nic {
		return contract.One[cloudstack.VirtualMachine](s.Site, "listVirtualMachines", "id", instanceID).Nic
	}
	first := nics()[0].Id
	s.Send("addNicToVirtualMachine", "virtualmachineid", instanceID, "networkid", networkID, "ipaddress", "10.1.9.20")
	s.Send("addNicToVirtualMachine", "virtualmachineid", instanceID, "networkid", networkID, "ipaddress", "10.1.9.20")
	added := nics()[slices.IndexFunc(nics(), func(nic cloudstack.Nic) bool { return nic.Id != first })].Id
	secondary, _ := s.Twice("addIpToNic", "nicid", added, "ipaddress", "10.1.9.21")
	s.Twice("removeIpFromNic", "id", secondary.ID)
	s.Send("updateVmNicIp", "nicid", added, "ipaddress", "10.1.9.22")
	s.Do("stopVirtualMachine", "id", instanceID)
	s.Send("updateVmNicIp", "nicid", added, "ipaddress", "10.1.9.22")
	s.Twice("updateDefaultNicForVirtualMachine", "virtualmachineid", instanceID, "nicid", added)
	s.Send("removeNicFromVirtualMachine", "virtualmachineid", instanceID, "nicid", added)
	s.Do("updateDefaultNicForVirtualMachine", "virtualmachineid", instanceID, "nicid", first)
	s.Twice("removeNicFromVirtualMachine", "virtualmachineid", instanceID, "nicid", added)
}

func compareSecurityGroups(s *contract.Script) {
	first, _ := s.Twice("createSecurityGroup", "name", s.Name("b"), "description", "b")
	second := s.Send("createSecurityGroup", "name", s.Name("a"))
	s.Order([]string{first.ID, second.ID}, "listSecurityGroups")
	s.Twice("updateSecurityGroup", "id", first.ID, "name", s.Name("c"))
	s.Send("updateSecurityGroup", "id", first.ID, "name", s.Name("a"))
	s.Send("listSecurityGroups", "id", first.ID)
	s.Twice("deleteSecurityGroup", "id", first.ID)
	s.Send("listSecurityGroups", "id", first.ID)
}

func TestTheSimulatorAnswersLikeTheServerOnVPCs(t *testing.T) {
	contract.Compare(t, "vpcs", func(s *contract.Script) {
		vpc := s.Send("createVPC", "name", s.Name("vpc"), "displaytext", "VPC", "zoneid", s.ZoneID(), "cidr", "10.0.0.0/16",
			"vpcofferingid", s.IDOf("listVPCOfferings", s.VPCOffering)).ID
		s.Twice("updateVPC", "id", vpc, "name", s.Name("renamed"))
		s.Send("listVPCs", "id", vpc)
		tier := s.Send("createNetwork", "name", s.Name("tier"), "displaytext", "Tier", "zoneid", s.ZoneID(), "vpcid", vpc,
			"gateway", "10.0.1.1", "netmask", "255.255.255.0", "networkofferingid", s.IDOf("listNetworkOfferings", s.TierOffering)).ID
		first, second := s.Twice("createNetworkACLList", "name", s.Name("acl"), "vpcid", vpc)
		s.Order([]string{first.ID, second.ID}, "listNetworkACLLists", "vpcid", vpc)
		s.Twice("updateNetworkACLList", "id", first.ID, "description", "edited")
		s.Send("listNetworkACLLists", "id", first.ID)
		s.Twice("replaceNetworkACLList", "aclid", first.ID, "networkid", tier)
		s.Send("deleteNetworkACLList", "id", first.ID)
		s.Twice("deleteNetworkACLList", "id", second.ID)
		s.Send("listNetworkACLLists", "id", second.ID)
		compareRouting(s, vpc, first.ID)
		s.Send("restartVPC", "id", vpc, "cleanup", "false")
		s.Send("deleteVPC", "id", vpc)
		s.Send("deleteNetwork", "id", tier)
		s.Twice("deleteVPC", "id", vpc)
		s.Send("listVPCs", "id", vpc)
	})
}

func compareRouting(s *contract.Script, vpcID, aclID string) {
	link := []string{"vpcid", vpcID, "netmask", "255.255.255.0", "associatednetworkid", s.Network(7)}
	s.Send("createPrivateGateway", append(link, "gateway", "10.1.7.1", "ipaddress", "10.1.7.200")...)
	gateway := s.Send("createPrivateGateway", append(link, "gateway", "10.9.7.1", "ipaddress", "10.9.7.200")...).ID
	s.Send("replaceNetworkACLList", "aclid", aclID, "gatewayid", gateway)
	s.Send("listPrivateGateways", "id", gateway)
	route, _ := s.Twice("createStaticRoute", "gatewayid", gateway, "cidr", "192.168.77.0/24")
	s.Send("listStaticRoutes", "gatewayid", gateway)
	s.Twice("deleteStaticRoute", "id", route.ID)
	s.Send("listStaticRoutes", "id", route.ID)
	s.Twice("deletePrivateGateway", "id", gateway)
	s.Send("listPrivateGateways", "id", gateway)
}
