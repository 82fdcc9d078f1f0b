package network_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	addresses "terraform-provider-cloudstack/internal/service/network"
)

// inTheSameSecond makes state say that the resource got its address in the very second in which the present holder did.
func inTheSameSecond(w *acctest.Workspace, resource, attribute string, now publicIP) {
	const state = "terraform.tfstate"
	w.Write(state, strings.ReplaceAll(w.Read(state), w.Object(resource).Text(attribute), addresses.AllocatedAt(&now)))
}

// A portable address moves between its holder's networks, so unlike another it is not known by its network.
func TestAPortableAddressIsNotTakenFromItsNextHolder(t *testing.T) {
	acctest.SimulatorOnly(t, "it makes up the replies for a portable address")
	const address = "cloudstack_ipaddress.it"
	cloud := served(t, simulator.Admin, simulator.Options{})
	w := cloud.Workspace().Configure(block(address, contract.Args("network_id", acctest.Owner{Cloud: cloud}.Network("lan", "10.1.1.1", "255.255.255.0"))))
	w.Apply()
	held := acctest.One[publicIP](cloud, "listPublicIpAddresses", "id", w.Object(address).Text("id"))
	keptFor := func(account string) bool {
		held.Isportable, held.Account = true, account
		row, err := json.Marshal(held)
		if err != nil {
			t.Fatal(err)
		}
		defer cloud.Inject(simulator.Fault{Match: simulator.Command("listPublicIpAddresses"), Handler: func(reply http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(reply, `{"listpublicipaddressesresponse":{"count":1,"publicipaddress":[%s]}}`, row)
		}})()
		w.Apply("-refresh-only")
		return len(w.Objects(address)) == 1
	}
	acctest.Equal(cloud, "kept for its holder", keptFor(held.Account), true)
	acctest.Equal(cloud, "kept for another", keptFor(accountOf(cloud, simulator.User).Name), false)
}

func TestAReservationOutlastsTheRenamingOfItsOwner(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{}).Needs("4.19")
	name := live.NewPrefix()
	named := func(word string) string {
		return block("cloudstack_account.it", contract.Args("account", name+word, "username", name+"user", "password", "Pass-1234",
			"email", "a@example.com", "first_name", "A", "last_name", "B", "account_type", "0")) + block("cloudstack_project.it", contract.Args("name", name+word)) +
			block("cloudstack_ipaddress_reservation.account", inZone, "account = cloudstack_account.it.account", "domain_id = cloudstack_account.it.domain_id") +
			block("cloudstack_ipaddress_reservation.project", inZone, "project = cloudstack_project.it.name")
	}
	w := cloud.Workspace().Configure(named("old"))
	w.Apply()
	w.Configure(named("new")).Applies("0 added, 4 changed, 0 destroyed")
	cloud.Do("updateAccount", "id", w.Object("cloudstack_account.it").Text("id"), "newname", name+"third")
	cloud.Do("updateProject", "id", w.Object("cloudstack_project.it").Text("id"), "name", name+"third")
	cloud.Says(w.Run("plan"), "0 to add")
	w.Apply()
	cloud.Says(w.Destroy(), "4 destroyed")
}
