package instance_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestRemovedArgumentsGoBackToTheirDefaults(t *testing.T) {
	cloud := served(t, simulator.Options{}).Needs("4.20").NeedsUEFI()
	w := cloud.Workspace()
	leaves := func(want string, arguments ...string) {
		t.Helper()
		w.Configure(config(append(arguments, `service_offering = "HA Instance"`)...)).Apply()
		vm := held(cloud)
		acctest.Equal(cloud, "instance", fmt.Sprintf("%s %q %t %t %q", vm.Displayname, vm.Group, vm.Deleteprotection, vm.Haenable, uefiMode(vm)), want)
		w.PlansEmpty()
	}
	leaves(`Shown "blue" true false "secure"`,
		`display_name = "Shown"`, `group = "blue"`, `delete_protection = true`, `ha_enabled = false`, `uefi = true`, `boot_mode = "Secure"`)
	leaves(`Shown "" true false "legacy"`, `display_name = "Shown"`, `group = ""`, `delete_protection = true`, `ha_enabled = false`, `uefi = true`)
	leaves(`web "red" false true ""`, `group = "red"`)
	leaves(`web "" false true ""`)

	// What is not configured any more is left alone.
	elsewhere(cloud, "updateVirtualMachine", "displayname", "Theirs", "group", "theirs", "haenable", "false")()
	w.PlansEmpty()
}

func TestARemovalNeverReplacesTheInstance(t *testing.T) {
	cloud := served(t, simulator.Options{})
	cloud.Do("createSSHKeyPair", "name", "a")
	w := cloud.Workspace().Configure(config(`keypair = "a"`, `root_disk_size = 50`, `disk_offering = "Small"`))
	w.Apply()
	w.Configure(config()).Fails("plan", "`keypair` cannot be removed", "`root_disk_size` cannot be removed", "`disk_offering` cannot be removed")
	w.Configure(config(`keypair = "a"`, `root_disk_size = 0`, `disk_offering = ""`)).PlansEmpty()
	cloud.Says(w.Configure(config(`keypair = ""`)).Run("plan"), "1 to add, 0 to change, 1 to destroy")
}

func TestIgnoredTagsAreNeitherReadNorDeleted(t *testing.T) {
	cloud := served(t, simulator.Options{})
	ignoring := func(arguments ...string) string {
		return "provider \"cloudstack\" {\n ignore_tags { key_prefixes = [\"billing-\", \"terraform-\"] }\n}\n" +
			config(append(arguments, disk("data", `disk_offering = "Small"`, keep))...)
	}
	w := cloud.Workspace().Configure(ignoring(`tags = { a = "1" }`))
	w.Apply()
	acctest.Owner{Cloud: cloud}.Tag("UserVm", held(cloud).Id, "billing-unit", "7")
	w.PlansEmpty()
	w.Configure(ignoring(`tags = {}`)).Apply()
	acctest.Equal(cloud, "tags", api.TagMap(held(cloud).Tags), map[string]string{"billing-unit": "7"})
	w.Apply("-replace=" + web)
	acctest.Equal(cloud, "marks on a volume that was taken back", len(dataVolumes(cloud)["data"].Tags), 0)
	w.Configure(ignoring(`volume_tags = { billing-unit = "1" }`)).Fails("plan", "`ignore_tags` covers the key")
}

func TestTheImportMarkOfTheFirstReleaseStillCounts(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(config())
	w.Apply()
	marked := encoded(fmt.Sprintf(`{"instance":%q}`, base64.StdEncoding.EncodeToString([]byte(`{"imported":true}`))))
	w.Write(acctest.StateFile, regexp.MustCompile(`"private": ?"[^"]*"`).ReplaceAllString(w.Read(acctest.StateFile), `"private": `+quoted(marked)))
	w.Configure(config(`properties = { a = "1" }`))
	for _, refresh := range []string{"-refresh=false", "-refresh=true"} {
		cloud.Says(w.Run("plan", refresh), "0 to add, 1 to change, 0 to destroy")
	}
}

func TestAnAdministratorAdoptsATenantsInstance(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud := acctest.Alone(t, simulator.Options{})
	owner := acctest.Owner{Cloud: cloud.As(simulator.User)}
	id := owner.Instance("web", owner.Network("lan", "10.1.1.1", "255.255.255.0"))
	tenant := held(owner.Cloud)
	w := cloud.As(simulator.Admin).Workspace().Configure("")
	w.Write("main.tfquery.hcl", fmt.Sprintf("list \"cloudstack_instance\" \"all\" {\n provider = cloudstack\n config {\n account = %q\n domain_id = %q\n }\n}\n",
		tenant.Account, tenant.Domainid))
	acctest.Equal(cloud, "listed", strings.Contains(w.Run("query"), id), true)
	w.Configure(machine("network_id = null", "expunge = null") + importOf(id)).Apply()
	acctest.Equal(cloud, "account", w.Object(web).Text("account"), tenant.Account)
}
