package acctest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-cloudstack/internal/service/api"
)

// lister is a list command, and the parameter that takes a resource's ID.
type lister struct {
	command, idParam string
	params           []string
}

// commonListers serve the types that tests of many domains lean on. A test names any other with ListedBy.
var commonListers = map[string]lister{
	"cloudstack_affinity_group":    {"listAffinityGroups", "id", nil},
	"cloudstack_disk":              {"listVolumes", "id", nil},
	"cloudstack_instance":          {"listVirtualMachines", "id", nil},
	"cloudstack_ipaddress":         {"listPublicIpAddresses", "id", nil},
	"cloudstack_loadbalancer_rule": {"listLoadBalancerRules", "id", nil},
	"cloudstack_network":           {"listNetworks", "id", nil},
	"cloudstack_network_acl":       {"listNetworkACLLists", "id", nil},
	"cloudstack_security_group":    {"listSecurityGroups", "id", nil},
	"cloudstack_ssh_keypair":       {"listSSHKeyPairs", "name", nil},
	"cloudstack_template":          {"listTemplates", "id", []string{"templatefilter", "self"}},
	"cloudstack_user_data":         {"listUserData", "id", nil},
	"cloudstack_volume":            {"listVolumes", "id", nil},
	"cloudstack_volume_snapshot":   {"listSnapshots", "id", nil},
	"cloudstack_vpc":               {"listVPCs", "id", nil},
}

// ListedBy tells Test how to look for a type after the destroy, as in ListedBy("cloudstack_firewall", "listFirewallRules", "ipaddressid").
func (c *Cloud) ListedBy(resourceType, command, idParam string, params ...string) {
	if c.listers == nil {
		c.listers = map[string]lister{}
	}
	c.listers[resourceType] = lister{command, idParam, params}
}

// Gone reports a state in which the server still lists an object that was deleted.
func Gone(state string) bool {
	return slices.Contains([]string{"Destroyed", "Expunging", "Free"}, state)
}

func (c *Cloud) destroyed(state *terraform.State) error {
	for address, resource := range state.RootModule().Resources {
		if !strings.HasPrefix(address, "cloudstack_") {
			continue
		}
		by, known := c.listers[resource.Type]
		if !known {
			by, known = commonListers[resource.Type]
		}
		if !known {
			return fmt.Errorf("cannot tell whether %s was destroyed: name its list command with Cloud.ListedBy", address)
		}
		if left, err := c.lists(by, resource.Primary.ID); err != nil {
			return err
		} else if left {
			return fmt.Errorf("%s is still on the server after destroy", address)
		}
	}
	return nil
}

func (c *Cloud) lists(by lister, id string) (bool, error) {
	for _, scope := range [][]string{nil, {"projectid", api.AnyProject}} {
		reply, err := c.try(by.command, slices.Concat(by.params, scope, []string{"listall", "true", by.idParam, id})...)
		// Not every command takes a project.
		if err != nil && (strings.Contains(err.Error(), "does not exist") || scope != nil && strings.Contains(err.Error(), "projectid")) {
			continue
		}
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(Rows[struct{ State string }](reply), func(left struct{ State string }) bool { return !Gone(left.State) }) {
			return true, nil
		}
	}
	return false, nil
}
