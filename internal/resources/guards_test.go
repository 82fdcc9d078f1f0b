package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestADeletionTakesNothingAlongWithoutForce(t *testing.T) {
	t.Parallel()
	vpc := func(more string) string {
		return inZone + resourceBlock("vpc", `name = "vpc"`, `cidr = "10.8.0.0/16"`, fmt.Sprintf("vpc_offering = %q", simulator.VPCOffering), more)
	}
	for kind, c := range map[string]struct {
		config func(force string) string
		// add puts something on the object by hand, which the refusal must call by the name.
		add  func(cloud *acctest.Cloud, w *acctest.Workspace, id string)
		name string
	}{
		"ipaddress": {
			func(force string) string {
				return acctest.Network("front", "10.1.1.0/24") + acctest.Instance("web", "front") +
					resourceBlock("ipaddress", `network_id = cloudstack_instance.web.network_id`, force)
			},
			func(cloud *acctest.Cloud, w *acctest.Workspace, id string) {
				cloud.Do("createPortForwardingRule", "ipaddressid", id, "protocol", "tcp", "publicport", "22", "privateport", "22",
					"virtualmachineid", w.Object("cloudstack_instance.web").Text("id"))
			},
			"port forward",
		},
		"vpc": {
			vpc,
			func(cloud *acctest.Cloud, _ *acctest.Workspace, id string) {
				cloud.Do("createNetworkACLList", "name", "theirs", "vpcid", id)
			},
			`network ACL "theirs"`,
		},
		"network_acl": {
			func(force string) string {
				return vpc("") + resourceBlock("network_acl", `name = "acl"`, `vpc_id = cloudstack_vpc.it.id`, force)
			},
			func(cloud *acctest.Cloud, _ *acctest.Workspace, id string) {
				cloud.Do("createNetworkACL", "aclid", id, "protocol", "all", "action", "deny")
			},
			"ACL rule",
		},
		"security_group": {
			func(force string) string { return resourceBlock("security_group", `name = "web"`, force) },
			func(cloud *acctest.Cloud, _ *acctest.Workspace, id string) {
				cloud.Do("authorizeSecurityGroupIngress", "securitygroupid", id, "protocol", "tcp", "startport", "22", "endport", "22", "cidrlist", "10.0.0.0/8")
			},
			"tcp rule",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			cloud, address := acctest.New(t, simulator.Options{}), "cloudstack_"+kind+".it"
			w := cloud.Workspace().Configure(c.config(""))
			w.Apply()
			id := w.Object(address).Text("id")
			c.add(cloud, w, id)
			output, _ := w.Try("apply", "-auto-approve", "-replace="+address)
			cloud.Says(output, "that would also erase "+c.name+" ... `force_destroy = true`")
			acctest.Equal(cloud, "the ID", w.Object(address).Text("id"), id)
			w.Configure(c.config("force_destroy = true")).Applies("0 added, 1 changed, 0 destroyed")
			w.Destroy()
		})
	}
}

func tenant(more ...string) string {
	return resourceBlock("domain", `name = "acme"`, `cleanup = true`) +
		resourceBlock("account", append(more, `username = "ada"`, `first_name = "A"`, `last_name = "B"`, `email = "a@example.com"`,
			`password = "Pass-1234"`, `account_type = 0`, `domain_id = cloudstack_domain.it.id`)...)
}

func TestATenantIsErasedOnlyWithForce(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(tenant()).Apply()
	ofAda := []string{"account", "ada", "domainid", w.Object("cloudstack_domain.it").Text("id")}
	cloud.Do("createVolume", append(ofAda, "name", "theirs", "zoneid", cloud.IDOf("listZones", acctest.Zone),
		"diskofferingid", cloud.IDOf("listDiskOfferings", "Small"))...)
	for _, replaced := range []string{"cloudstack_account.it", "cloudstack_domain.it"} {
		output, _ := w.Try("apply", "-auto-approve", "-replace="+replaced)
		cloud.Says(output, "cloudstack_account.it ... be replaced", `that would also erase volume "theirs"`)
		acctest.Equal(cloud, "the volume", acctest.One[api.Named](cloud, "listVolumes", ofAda...).Name, "theirs")
	}
	w.Configure(tenant("force_destroy = true")).Apply()
	cloud.Says(w.Destroy(), `Account "ada" will be erased`)
}

func TestAnImportedObjectIsNotRemadeUnderTheAdministrator(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(tenant()).Apply()
	domainID := w.Object("cloudstack_domain.it").Text("id")
	id := cloud.Make("createAffinityGroup", "name", "apart", "type", "host affinity", "account", "ada", "domainid", domainID)
	group := func(more ...string) string {
		return tenant() + resourceBlock("affinity_group", append(more, `name = "apart"`, `type = "host affinity"`)...)
	}
	w.Configure(group()).Run("import", "cloudstack_affinity_group.it", id)
	w.PlansEmpty()
	output, _ := w.Try("plan", "-replace=cloudstack_affinity_group.it")
	cloud.Says(output, `belongs to the account "ada" ... domain_id = "`+domainID)
	w.Configure(group(`account = cloudstack_account.it.account`, `domain_id = cloudstack_domain.it.id`)).Apply("-replace=cloudstack_affinity_group.it")
	acctest.Equal(cloud, "the tenant's group", acctest.One[api.Named](cloud, "listAffinityGroups", "account", "ada", "domainid", domainID).ID,
		w.Object("cloudstack_affinity_group.it").Text("id"))
	w.Destroy()
}

func TestNobodyGetsMoreRightsThanWritten(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(tenant(fmt.Sprintf("role_id = %q", cloud.IDOf("listRoles", "Root Admin")))).Fails("plan", "more rights than `account_type = 0` says")

	user := func(account, domainID string) string {
		return tenant() + resourceBlock("user", `username = "bea"`, `first_name = "B"`, `last_name = "C"`, `email = "b@example.com"`,
			`password = "Pass-1234"`, "account = "+account, "domain_id = "+domainID)
	}
	w.Configure(user("cloudstack_account.it.account", "cloudstack_domain.it.id")).Apply()
	root := cloud.IDOf("listDomains", "ROOT")
	w.Configure(user(`"admin"`, fmt.Sprintf("%q", root))).Fails("plan", "moves a user only within its domain")

	keys := user("cloudstack_account.it.account", "cloudstack_domain.it.id") + resourceBlock("user_keys", "user_id = cloudstack_user.it.id", `rotation = "1"`)
	userID := w.Object("cloudstack_user.it").Text("id")
	held := func() string { return string(cloud.Do("getUserKeys", "id", userID)) }
	cloud.Do("registerUserKeys", "id", userID)
	inUse := held()
	w.Configure(keys).Fails("apply", "the user has API keys, which new ones would revoke")
	w.Run("import", "cloudstack_user_keys.it", userID)
	w.Apply()
	acctest.Equal(cloud, "the keys are those in use", held() == inUse, true)
	w.Configure(strings.Replace(keys, `rotation = "1"`, `rotation = "2"`, 1)).Apply()
	acctest.Equal(cloud, "the keys are those in use", held() == inUse, false)
	w.Destroy()
}
