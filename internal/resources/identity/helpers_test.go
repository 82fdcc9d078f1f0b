package identity_test

import (
	"fmt"
	"strings"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var block = acctest.Block

func login(username string) string {
	return contract.Args("username", username, "email", "a@example.com", "first_name", "A", "last_name", "B")
}

// acme is a domain with an ordinary account.
var acme = fmt.Sprintf("provider \"cloudstack\" { zone = %q }\n", acctest.Zone) + block("domain.it", `name = "acme"`) +
	block("account.it", login("ada"), `account = "shop"`, `password = "first"`, `account_type = 0`, `domain_id = cloudstack_domain.it.id`)

const ofAcme = "account = cloudstack_account.it.account\ndomain_id = cloudstack_domain.it.id"

func network(name string, more ...string) string {
	return block("network."+name, append(more, contract.Args("name", name, "cidr", "10.1.1.0/24", "network_offering", simulator.IsolatedNetworkOffering))...)
}

func instance(name string, more ...string) string {
	return block("instance."+name, append(more, contract.Args("name", name, "service_offering", simulator.SmallOffering, "expunge", "true"))...)
}

var stockTemplate = contract.Args("template", simulator.Template)

func id(w *acctest.Workspace, address string) string {
	return w.Object("cloudstack_" + address).Text("id")
}

func rename(config string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(config)
}

func importing(address, id string) string {
	return fmt.Sprintf("import {\nto = cloudstack_%s\nid = %q\n}\n", address, id)
}

// sentPasswords returns those that the provider has sent since the calls were reset.
func sentPasswords(cloud *acctest.Cloud) (sent []string) {
	for _, call := range cloud.Calls() {
		if call.Params.Has("password") {
			sent = append(sent, call.Params.Get("password"))
		}
	}
	return sent
}

// person returns the parameters of a new user.
func person(username string, more ...string) []string {
	return append(more, "username", username, "password", "Pass-1234", "email", "a@example.com", "firstname", "A", "lastname", "B")
}
