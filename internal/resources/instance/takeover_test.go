package instance_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// releasedStack has instances as people write them for 0.6.0.
func releasedStack(edit string) string {
	return front + keysAndGroups + registered + acctest.Network("shared", "10.1.5.0/24", `project = "terraform"`) +
		acctest.Instance("plain", "front", `user_data = "#!/bin/plain"`, `tags = { a = "1" }`, `keypair = cloudstack_ssh_keypair.a.name`, `root_disk_size = 8`,
			edit) +
		acctest.Instance("coded", "front", `user_data = base64gzip("#!/bin/coded")`, `group = "blue"`, `details = { keyboard = "uk" }`,
			`affinity_group_ids = [cloudstack_affinity_group.apart.id]`, `start_vm = false`, edit) +
		acctest.Instance("word", "front", `user_data = "test"`, edit) +
		acctest.Instance("empty", "front", `user_data = ""`, `keypair = ""`, `security_group_ids = []`, `details = {}`, `tags = {}`, `host_id = ""`, edit) +
		acctest.Instance("ignoring", "shared", `project = "terraform"`, `user_data = "#!/bin/first"`, `lifecycle { ignore_changes = [user_data] }`, edit) +
		acctest.Instance("newer", "front", `userdata_id = cloudstack_user_data.boot.id`, `userdata_details = { a = "1", b = "2" }`, `disk_offering = "Small"`,
			`keypairs = [cloudstack_ssh_keypair.b.name, cloudstack_ssh_keypair.a.name]`, `uefi = true`, `boot_mode = "legacy"`, edit) +
		`output "vm" { value = cloudstack_instance.plain.ip_address }`
}

func heldContents(cloud *acctest.Cloud) map[string]string {
	contents := map[string]string{}
	for _, vm := range acctest.List[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "listall", "true", "projectid", "-1", "userdata", "true") {
		contents[vm.Name] = vm.Userdata
	}
	return contents
}

func TestTakeOverFromRelease(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).NeedsUEFI()
	w := cloud.Workspace().Configure(releasedStack(""))
	w.Legacy().Apply()
	w.Legacy().Apply("-refresh-only")
	before := heldContents(cloud)
	w.PlansEmpty()

	// The same content in another spelling, and an ignored edit, are no change either.
	respelt := strings.NewReplacer(`"#!/bin/plain"`, quoted(encoded("#!/bin/plain")), "#!/bin/first", "#!/bin/second")
	w.Configure(respelt.Replace(releasedStack(""))).PlansEmpty()

	cloud.ResetCalls()
	w.Configure(releasedStack(`display_name = "edited"`)).Apply("-refresh=false")
	w.PlansEmpty()
	acctest.Equal(cloud, "stops", calls(cloud, "stopVirtualMachine"), 0)
	acctest.Equal(cloud, "user data", heldContents(cloud), before)

	// A reset must send the content, though state has only its hash.
	w.Configure(strings.ReplaceAll(respelt.Replace(releasedStack(`display_name = "edited"`)), `lifecycle {`,
		"userdata_details = { a = \"1\" }\nlifecycle {")).Apply()
	acctest.Equal(cloud, "resets", calls(cloud, "resetUserDataForVirtualMachine"), 1)
	acctest.Equal(cloud, "user data", heldContents(cloud), before)
}

func TestTakeOverFindsUserDataChangedElsewhere(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config(`user_data = "#!/bin/own"`))
	w.Legacy().Apply()
	elsewhere(cloud, "updateVirtualMachine", "userdata", encoded("#!/bin/other"))()
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "user data", heldUserData(cloud), "#!/bin/own")
}

func TestTakeOverStateThatLacksNewerAttributes(t *testing.T) {
	cloud := simulated(t)
	cloud.Do("createSSHKeyPair", "name", "a")
	older := config(`user_data = "#!/bin/plain"`, `tags = { a = "1" }`, `keypair = "a"`, `affinity_group_names = []`)
	w := cloud.Workspace().Configure(older)
	w.Legacy().Apply()

	text := w.Read("terraform.tfstate")
	for _, name := range []string{
		"keypairs", "host_id", "cluster_id", "pod_id", "uefi", "boot_mode", "details", "properties", "nicnetworklist",
		"disk_offering", "override_disk_offering", "userdata_id", "userdata_details",
	} {
		entry := regexp.MustCompile(`"` + name + `": ?` + regexp.QuoteMeta(string(w.Object(web).Attributes[name])) + ",")
		acctest.Equal(cloud, "state has "+name, entry.MatchString(text), true)
		text = entry.ReplaceAllString(text, "")
	}
	w.Write("terraform.tfstate", text)
	w.PlansEmpty("-refresh=false")
	w.PlansEmpty()
}
