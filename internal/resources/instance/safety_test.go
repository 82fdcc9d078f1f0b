package instance_test

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func gzipped(t *testing.T, level int, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, level)
	if _, err := w.Write([]byte(content)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return quoted(encoded(packed.String()))
}

func TestGzipUserDataInOtherBytesChangesNothing(t *testing.T) {
	cloud, script := served(t, simulator.Options{}), strings.Repeat("#!/bin/sh\necho hello\n", 20)
	w := cloud.Workspace().Configure(config("user_data_base64 = " + gzipped(t, gzip.BestCompression, script)))
	w.Apply()
	w.Configure(config("user_data_base64 = " + gzipped(t, gzip.NoCompression, script))).PlansEmpty()
	cloud.Says(w.Configure(config("user_data_base64 = "+gzipped(t, gzip.NoCompression, script+"x"))).Run("plan"), "web will be restarted")
}

func TestUserDataFromElsewhereIsNeitherPrintedNorRemoved(t *testing.T) {
	const secret = "#!/bin/sh\necho set-in-the-ui\n"
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(config())
	w.Apply()
	whileStopped(cloud, "updateVirtualMachine", "userdata", encoded(secret))()
	w.PlansEmpty()

	id := held(cloud).Id
	w.Run("state", "rm", web)
	output := w.Configure(config() + "import {\nto = " + web + "\nid = " + quoted(id) + "\n}\n").Apply()
	output += w.Configure(config(`display_name = "edited"`)).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "what the instance has", heldUserData(cloud), secret)
	acctest.Equal(cloud, "whether it shows", strings.Contains(output+w.Read(acctest.StateFile), "set-in-the-ui"), false)

	w.Configure(config(`display_name = "edited"`, `user_data = ""`)).Apply()
	acctest.Equal(cloud, "what is left", strings.TrimSpace(heldUserData(cloud)), "")
}

const keeps = "delete_on_termination = false"

func TestAnotherStateDoesNotTakeAKeptVolumeToEraseIt(t *testing.T) {
	cloud := served(t, simulator.Options{})
	first := cloud.Workspace().Configure(config(disk("data", `disk_offering = "Small"`, keeps)))
	first.Apply()
	kept := dataVolumes(cloud)["data"].Id
	first.Destroy()
	second := cloud.Workspace().Configure(config(disk("data", `disk_offering = "Small"`)))
	second.Apply()
	second.Destroy()
	acctest.Equal(cloud, "the volume that is left", dataVolumes(cloud)["data"].Id, kept)
}

func fleet(keys, diskName string, more ...string) string {
	return config(append(more, "for_each = toset("+keys+")", "name = null", `name_prefix = "web-"`,
		block("data_disk", "name = "+diskName, `disk_offering = "Small"`, keeps))...)
}

func volumesByKey(w *acctest.Workspace) (ids []string) {
	for _, object := range w.Objects(web) {
		ids = append(ids, object.Text("data_disk.0.volume_id"))
	}
	return ids
}

func TestGeneratedNamesTakeKeptVolumesBackByTheirOwnNames(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(fleet(`["a", "b"]`, "each.key"))
	w.Apply()
	before := volumesByKey(w)
	w.Configure(fleet(`["a", "b"]`, "each.key", `properties = { new = "1" }`)).Applies("2 added, 0 changed, 2 destroyed")
	acctest.Equal(cloud, "the volumes after both were replaced", volumesByKey(w), before)

	w.Configure(fleet(`["a"]`, "each.key", `properties = { new = "1" }`)).Apply()
	w.Configure(fleet(`["a", "c"]`, "each.key", `properties = { new = "1" }`)).Apply()
	acctest.Equal(cloud, "whether the new key has the old one's data", slices.Contains(volumesByKey(w), before[1]), false)
}

func TestAReplacementThatCouldOnlyGuessItsVolumeIsRefused(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(fleet(`["a"]`, "null"))
	w.Apply()
	name, before := w.Objects(web)[0].Text("data_disk.0.name"), volumesByKey(w)
	w.Configure(fleet(`["a"]`, "null", `properties = { new = "1" }`)).Fails("plan", "Give the block `name = "+quoted(name))
	w.Configure(fleet(`["a"]`, quoted(name), `properties = { new = "1" }`)).Apply()
	acctest.Equal(cloud, "the volume", volumesByKey(w), before)
}

const snapshotOfData = `
resource "cloudstack_volume_snapshot" "data" { volume_id = cloudstack_instance.web.data_disk[0].volume_id }
`

func TestTheSnapshotOfAKeptDiskOutlivesTheInstance(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(config(disk("data", `disk_offering = "Small"`, keeps)) + snapshotOfData)
	w.Apply()
	cloud.Says(w.Apply("-replace="+web), "1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
}

func TestARestoreDoesNotCostItsOwnSnapshot(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(config(disk("data", `disk_offering = "Small"`)) + snapshotOfData)
	w.Apply()
	restored := config(disk("restored", "snapshot_id = "+quoted(w.Object("cloudstack_volume_snapshot.data").Text("id"))))
	w.Configure(restored+snapshotOfData).Fails("plan", "would delete that snapshot first")
	w.Configure(restored + `
resource "cloudstack_volume_snapshot" "data" {
  volume_id = cloudstack_instance.web.data_disk[0].volume_id
  lifecycle { ignore_changes = [volume_id] }
}`).Applies("0 added, 1 changed, 0 destroyed")
}

func TestAVolumeMovesBetweenInstancesInOneApply(t *testing.T) {
	cloud := served(t, simulator.Options{})
	shared := acctest.Block("disk.shared", `name = "shared"`, `disk_offering = "Small"`, "zone = "+quoted(acctest.Zone))
	attached := block("data_disk", "volume_id = cloudstack_disk.shared.id")
	w := cloud.Workspace().Configure(shared + config(attached) + acctest.Instance("other", "front"))
	w.Apply()
	w.Configure(shared + config() + acctest.Instance("other", "front", attached)).Apply()
	acctest.Equal(cloud, "its instance", dataVolumes(cloud)["shared"].Vmname, "other")

	cloud.ResetCalls()
	w.Configure(shared+config()+acctest.Instance("other", "front", attached)+acctest.Instance("third", "front", attached)).
		Fails("apply", "attached to another instance, other")
	acctest.Equal(cloud, "deployments", calls(cloud, "deployVirtualMachine"), 0)
}

func TestAnInstanceIsNotDestroyedForANetworkThatItWouldBlock(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(config("expunge = false"))
	w.Apply()
	moved := acctest.Network("front", "10.1.9.0/24")
	w.Configure(moved+machine("expunge = false")).Fails("plan", `replaces the network "front" ... Set `+"`expunge = true`")
	w.Configure(moved + machine()).Applies("2 added, 0 changed, 2 destroyed")
}

func TestANewKeyUnderTheSameNameIsRefusedWhileInstancesHaveTheOld(t *testing.T) {
	cloud := served(t, simulator.Options{})
	stack := func(name string) string {
		return acctest.Block("ssh_keypair.ops", "name = "+quoted(name)) + config("keypair = cloudstack_ssh_keypair.ops.name")
	}
	w := cloud.Workspace().Configure(stack("ops"))
	w.Apply()
	output, _ := w.Try("plan", "-replace=cloudstack_ssh_keypair.ops")
	cloud.Says(output, `would not reach instance "web" ... Change `+"`name`")
	w.Configure(stack("ops-2")).Apply()
	acctest.Equal(cloud, "the instance's key pair", held(cloud).Keypairs, "ops-2")
}

func TestAReplacedStaticNATKeepsItsFirewall(t *testing.T) {
	cloud := served(t, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("front", "10.1.1.0/24", "source_nat_ip = true") + machine() +
		acctest.Block("ipaddress.web", "network_id = cloudstack_network.front.id") +
		acctest.Block("static_nat.web", "ip_address_id = cloudstack_ipaddress.web.id", "virtual_machine_id = cloudstack_instance.web.id") +
		acctest.Block("firewall.web", "ip_address_id = cloudstack_ipaddress.web.id", `tags = { team = "web" }`,
			block("rule", `protocol = "tcp"`, `cidr_list = ["10.0.0.0/8"]`, `ports = ["80", "443"]`)))
	w.Apply()
	w.Apply("-replace=" + web)
	acctest.Equal(cloud, "open ports", len(acctest.List[cloudstack.FirewallRule](cloud, "listFirewallRules")), 2)
	w.PlansEmpty()
}
