package network_test

import (
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	permission  = "cloudstack_network_permission.it"
	reservation = "cloudstack_ipaddress_reservation.it"
	reserved    = reservation + ".ip_address"
)

// accountOf returns the account in which a role acts.
func accountOf(cloud *acctest.Cloud, role simulator.Role) cloudstack.Account {
	defer cloud.As(cloud.Role())
	return acctest.One[cloudstack.Account](cloud.As(role), "listAccounts")
}

func TestAPermissionIsRefusedWhereTheServerGivesNone(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	own, other := accountOf(cloud, simulator.User).Name, accountOf(cloud, simulator.Outsider).Name
	networks := acctest.Network("lan", "10.1.1.0/24") + vpcBlock(`name = "main"`) + tierBlock("")
	w := cloud.Workspace().Configure(networks + block(permission, inLAN, contract.Args("account", other)))
	w.Apply()
	for message, arguments := range map[string]string{
		"is a tier of a VPC":      "network_id = " + tier + ".id\n" + contract.Args("account", other),
		"needs no permission":     inLAN + "\n" + contract.Args("account", own),
		"has no account named":    inLAN + "\n" + `account = "nobody"`,
		"set either `account` or": inLAN,
	} {
		w.Configure(networks+block(permission, arguments)).Fails("plan", message)
	}
	second := block("cloudstack_network_permission.second", inLAN, contract.Args("account", other))
	w.Configure(networks+block(permission, inLAN, contract.Args("account", other))+second).Fails("apply", "may use the network already; import")
}

func TestAPermissionLeavesTheOthersAlone(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	caller, other := accountOf(cloud, simulator.Admin), accountOf(cloud, simulator.Outsider)
	theirs := acctest.Owner{Cloud: cloud.As(simulator.User)}.Network("lan", "10.1.1.1", "255.255.255.0")
	cloud.As(simulator.Admin).Do("createNetworkPermissions", "networkid", theirs, "accounts", other.Name)
	grantees := func() (names []string) {
		for _, held := range acctest.List[cloudstack.NetworkPermission](cloud, "listNetworkPermissions", "networkid", theirs) {
			names = append(names, held.Account)
		}
		return names
	}
	// The server would drop the caller's own name.
	w := cloud.Workspace().Configure(block(permission, contract.Args("network_id", theirs, "account", caller.Name)))
	w.Apply()
	acctest.Equal(cloud, "after the apply", grantees(), []string{other.Name, caller.Name})
	w.Destroy()
	acctest.Equal(cloud, "after the destroy", grantees(), []string{other.Name})

	cloud.As(simulator.Outsider).ServeInProcess()
	says(t, cloud.Workspace().Configure(`
data "cloudstack_network" "lan" { name = "lan" }
data "cloudstack_network_permissions" "own" {}
output "found" { value = "${data.cloudstack_network.lan.id} ${length(data.cloudstack_network_permissions.own.ids)}" }`).Run("plan"), theirs+" 0")
}

func TestAReservationLastsThroughItsUse(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	const address = "cloudstack_ipaddress.it"
	base := acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") + block("cloudstack_ipaddress_reservation.more", inZone, "count = 2")
	use := block(address, inLAN, "ip_address = "+reserved)
	w := cloud.Workspace().Configure(base + block(reservation, inZone) + use)
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "unused reservations", len(acctest.List[publicIP](cloud, "listPublicIpAddresses", "state", "Reserved")), 2)

	// The time has whole seconds.
	time.Sleep(time.Second)
	w.Apply("-replace=" + address)
	w.Applies("0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "in use", w.Object(reservation).Text("in_use"), "true")

	ip := contract.Args("ip_address", w.Object(address).Text("ip_address"))
	says(t, w.Configure(base+block(address, inLAN, ip)).Apply(), "stays in use")
	w.PlansEmpty()
	w.Configure(base+block(address, inLAN, ip)+block(reservation, inZone, ip)).Fails("apply", "is not free")
	w.Destroy()
	acctest.Equal(cloud, "left", acctest.List[publicIP](cloud, "listPublicIpAddresses", "state", "Reserved"), nil)
}

func TestAReservationIsNeverAnotherOnesToo(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	w := cloud.Workspace().Configure(block(reservation, inZone))
	w.Apply()
	id, ip := w.Object(reservation).Text("id"), contract.Args("ip_address", w.Object(reservation).Text("ip_address"))
	cloud.Workspace().Configure(block(reservation, inZone, ip)).Fails("apply", "reserved for this owner already ... import it as "+id)

	tenant := accountOf(cloud, simulator.User)
	cloud.Do("releaseIpAddress", "id", id)
	cloud.Do("reserveIpAddress", "id", id, "account", tenant.Name, "domainid", tenant.Domainid)
	inTheSameSecond(w, reservation, "reserved_at", acctest.One[publicIP](cloud, "listPublicIpAddresses", "id", id, "state", "Reserved", "listall", "true"))
	w.Destroy()
	acctest.Equal(cloud, "holder", acctest.One[publicIP](cloud.As(simulator.User), "listPublicIpAddresses", "state", "Reserved").Id, id)
}

func TestChoosingTheSourceNATAddress(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]struct {
		address, argument, parent string
		config                    func(string) string
	}{
		"network": {lan, "source_nat_ip_address", inLAN, func(more string) string { return acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true", more) }},
		"VPC":     {vpc, "source_nat_ip", inVPC, func(more string) string { return vpcBlock(`name = "main"` + "\n" + more) }},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := served(t, simulator.User, simulator.Options{}).Needs("4.19")
			others := block(reservation, inZone) + block("cloudstack_ipaddress.next", kind.parent)
			w := cloud.Workspace().Configure(others + kind.config(kind.argument+" = "+reserved))
			w.Apply()
			acctest.Equal(cloud, "the first address", w.Object(kind.address).Text("source_nat_ip_id"), w.Object(reservation).Text("id"))
			w.PlansEmpty()

			next := w.Object("cloudstack_ipaddress.next")
			chosen := contract.Args(kind.argument, next.Text("ip_address"))
			says(t, w.Configure(others+kind.config(chosen)).Apply(), "will restart ... 0 added, 1 changed, 0 destroyed")
			acctest.Equal(cloud, "the second address", w.Object(kind.address).Text("source_nat_ip_id"), next.Text("id"))
			w.PlansEmpty()
			w.Configure(others+kind.config(contract.Args(kind.argument, "203.0.113.9"))).Fails("plan", "203.0.113.9 is not free")

			cloud.ResetCalls()
			cloud.Workspace().Configure(kind.config(chosen)).Fails("apply", "is not free")
			acctest.Equal(cloud, "changes for an address that is taken", cloud.Changes(), nil)
		})
	}
}
