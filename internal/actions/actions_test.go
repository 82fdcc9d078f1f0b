package actions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const declared = `
resource "cloudstack_disk" "data" {
  name               = "data"
  disk_offering      = "Small"
  zone               = cloudstack_instance.web.zone
  attach             = true
  virtual_machine_id = cloudstack_instance.web.id
}
action "cloudstack_instance_reboot" "it" {
  config { virtual_machine_id = cloudstack_instance.web.id }
}
action "cloudstack_instance_start" "it" {
  config { virtual_machine_id = cloudstack_instance.web.id }
}
action "cloudstack_instance_stop" "it" {
  config { virtual_machine_id = cloudstack_instance.web.id }
}
action "cloudstack_network_restart" "it" {
  config { network_id = cloudstack_network.lan.id }
}
action "cloudstack_network_restart" "idle" {
  config { network_id = cloudstack_network.idle.id }
}
action "cloudstack_volume_create_snapshot" "it" {
  config {
    volume_id = cloudstack_disk.data.id
    name      = "before"
  }
}
resource "terraform_data" "trigger" {
  lifecycle {
    action_trigger {
      events = [after_create]
      actions = [
        action.cloudstack_instance_start.it, action.cloudstack_instance_reboot.it, action.cloudstack_network_restart.it,
        action.cloudstack_network_restart.idle, action.cloudstack_volume_create_snapshot.it, action.cloudstack_instance_stop.it,
      ]
    }
  }
}
`

func TestActionsRunAndReportProgress(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	const inProject = `project = "terraform"`
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24", inProject) + acctest.Network("idle", "10.1.2.0/24", inProject) +
		acctest.Instance("web", "lan", inProject) + declared)
	says := func(output string, messages ...string) {
		t.Helper()
		for _, message := range messages {
			if !strings.Contains(output, message) {
				t.Errorf("the output lacks %q:\n%s", message, output)
			}
		}
	}
	state := func() string {
		return acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "projectid", api.AnyProject).State
	}
	w.Apply("-target=cloudstack_disk.data", "-target=cloudstack_network.idle")
	cloud.ResetCalls()
	says(w.Apply(), "Instance web is already Running", "Rebooting instance web", "Network lan has restarted", "Network idle is not in use",
		"Taking snapshot", "Snapshot before is BackedUp", "Stopping instance web", "Instance web is Stopped")
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"rebootVirtualMachine", "restartNetwork", "createSnapshot", "stopVirtualMachine"})
	acctest.Equal(cloud, "snapshot", acctest.One[cloudstack.Snapshot](cloud, "listSnapshots", "projectid", api.AnyProject).Volumename, "data")
	acctest.Equal(cloud, "state", state(), "Stopped")

	refusal, succeeded := w.Try("apply", "-auto-approve", "-invoke=action.cloudstack_instance_reboot.it")
	says(refusal, "instance web is Stopped, and must be Running")
	acctest.Equal(cloud, "rebooting a stopped instance succeeds", succeeded, false)
	says(w.Apply("-invoke=action.cloudstack_instance_start.it"), "Starting instance web")
	acctest.Equal(cloud, "state", state(), "Running")
}

func TestRebuildReplacesOnlyTheRootVolume(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24") +
		acctest.Instance("web", "lan", `root_disk_size = 12`, `volume_tags = { backup = "daily" }`) + `
action "cloudstack_instance_rebuild" "it" {
  config { virtual_machine_id = cloudstack_instance.web.id }
}`)
	w.Apply()
	cloud.Inject(simulator.Fault{Match: simulator.Command("restoreVirtualMachine"), Drop: true, AfterActing: true, Times: 1})
	cloud.ResetCalls()
	cloud.Says(w.Apply("-invoke=action.cloudstack_instance_rebuild.it"), "The root disk of instance ... will be erased", "Instance web is rebuilt")
	root := acctest.One[cloudstack.Volume](cloud, "listVolumes", "virtualmachineid", w.Object("cloudstack_instance.web").Text("id"))
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"restoreVirtualMachine", "createTags"})
	acctest.Equal(cloud, "tags", api.TagMap(root.Tags), map[string]string{"backup": "daily"})
	acctest.Equal(cloud, "a new root volume of the old size", root.Id != w.Object("cloudstack_instance.web").Text("root_volume_id") && root.Size == 12<<30, true)
	w.PlansEmpty()
}

func TestATierIsNotRestartedWithCleanup(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	cloud := acctest.New(t, simulator.Options{})
	owner := acctest.Owner{Cloud: cloud}
	vpc := owner.CreateInZone("createVPC", "name", "main", "displaytext", "main", "cidr", "10.0.0.0/16",
		"vpcofferingid", cloud.IDOf("listVPCOfferings", simulator.VPCOffering))
	tier := owner.CreateInZone("createNetwork", "name", "web", "displaytext", "web", "vpcid", vpc, "gateway", "10.0.1.1", "netmask", "255.255.255.0",
		"networkofferingid", cloud.IDOf("listNetworkOfferings", simulator.TierNetworkOffering))
	owner.Instance("web", tier)
	restarting := func(id string) *acctest.Workspace {
		return cloud.Workspace().Configure(fmt.Sprintf(`
resource "terraform_data" "tier" { input = %q }
action "cloudstack_network_restart" "it" {
  config {
    network_id = %s
    cleanup    = true
  }
}
resource "terraform_data" "trigger" {
  depends_on = [terraform_data.tier]
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.cloudstack_network_restart.it]
    }
  }
}`, tier, id))
	}
	const refusal = `network "web" is a tier, whose routers are those of VPC "main"`
	restarting("terraform_data.tier.input").Fails("plan", refusal)
	restarting("terraform_data.tier.output").Fails("apply", refusal)
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)
}
