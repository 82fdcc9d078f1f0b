package network_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnIgnoredEditIsAnErrorAndStateHoldsTheServersValue(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("front", "10.1.1.0/24", `display_text = "old"`))
	w.Apply()
	obey := cloud.Ignore("updateNetwork")
	w.Configure(acctest.Network("front", "10.1.1.0/24", `display_text = "new"`, `tags = { a = "1" }`)).Fails("apply", "The server ignored `display_text`")
	held := w.Object("cloudstack_network.front")
	acctest.Equal(cloud, "state", []string{held.Text("display_text"), held.Status}, []string{"old", ""})
	obey()
	w.Apply()
	w.PlansEmpty()
}

func TestAnArgumentIgnoredAtCreationIsAWarning(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	obey := cloud.Ignore("createTags")
	w := cloud.Workspace().Configure(acctest.Network("front", "10.1.1.0/24", `tags = { a = "1" }`))
	cloud.Says(w.Apply(), "Warning: The server ignored `tags`")
	acctest.Equal(cloud, "status", w.Object("cloudstack_network.front").Status, "")
	obey()
	cloud.Says(w.Apply(), "0 added, 1 changed, 0 destroyed")
}

func TestAFailedReadBackDoesNotTaintANewObject(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Code: 530, Text: "no database", Match: func(call simulator.Call) bool {
		return call.Command == "listNetworks" && call.Params.Has("id")
	}})
	w := cloud.Workspace().Configure(acctest.Network("front", "10.1.1.0/24"))
	cloud.Says(w.Apply(), "Warning: Cannot read back ... no database")
	held := w.Object("cloudstack_network.front")
	acctest.Equal(cloud, "state", []string{held.Text("gateway"), held.Status}, []string{"10.1.1.1", ""})
}

func TestAMissingParentDoesNotRemoveItsChildFromState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	vpc := acctest.Owner{Cloud: cloud}.CreateInZone("createVPC", "name", "a", "displaytext", "a", "cidr", "10.8.0.0/16",
		"vpcofferingid", cloud.IDOf("listVPCOfferings", simulator.VPCOffering))
	w := cloud.Workspace().Configure(fmt.Sprintf(`
resource "cloudstack_network_acl" "it" {
  name   = "it"
  vpc_id = %q
}
resource "cloudstack_network_acl_ruleset" "it" {
  acl_id = cloudstack_network_acl.it.id
  rule {
    rule_number = 1
    protocol    = "all"
    cidr_list   = ["10.0.0.0/8"]
  }
}`, vpc))
	w.Apply()
	cloud.Inject(simulator.Fault{Match: simulator.Command("listVPCs"), Handler: func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"listvpcsresponse":{}}`)
	}})
	w.Fails("apply", "Cannot read cloudstack_network_acl ... VPC "+vpc+" does not exist")
	output, _ := w.Try("destroy", "-auto-approve", "-refresh=false")
	cloud.Says(output, "Cannot delete cloudstack_network_acl_ruleset")
	acctest.Equal(cloud, "in state", len(w.Objects("cloudstack_network_acl.it"))+len(w.Objects("cloudstack_network_acl_ruleset.it")), 2)
}

func TestAnEmptyZoneMeansTheProviders(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	resources := fmt.Sprintf(`
resource "cloudstack_network" "it" {
  name             = "it"
  network_offering = %q
  zone             = ""
}
resource "cloudstack_vpc" "it" {
  name         = "it"
  cidr         = "10.8.0.0/16"
  vpc_offering = %q
  zone         = ""
}
resource "cloudstack_instance" "it" {
  service_offering = %q
  template         = %q
  network_id       = cloudstack_network.it.id
  zone             = ""
}
resource "cloudstack_disk" "it" {
  name          = "it"
  disk_offering = "Small"
  zone          = ""
}
resource "cloudstack_volume" "it" {
  name             = "it"
  disk_offering_id = %q
  zone_id          = ""
}
resource "cloudstack_template" "it" {
  name       = "it"
  format     = "VHD"
  hypervisor = "Simulator"
  os_type    = %q
  url        = "http://images.example.com/it.vhd"
  zone       = ""
}`, simulator.IsolatedNetworkOffering, simulator.VPCOffering, simulator.SmallOffering, acctest.Template,
		cloud.IDOf("listDiskOfferings", simulator.SmallDisk), simulator.OSType)
	w := cloud.Workspace().Configure(resources)
	w.Fails("plan", "`zone` must be set, here or on the provider", "`zone_id` must be set")
	w.Configure(fmt.Sprintf("provider \"cloudstack\" { zone = %q }\n", acctest.Zone) + resources).Apply()
	w.PlansEmpty()
	w.Apply("-refresh-only")
	for _, kind := range []string{"network", "vpc", "instance", "disk", "template"} {
		acctest.Equal(cloud, "the zone of the "+kind, w.Object("cloudstack_"+kind+".it").Text("zone"), acctest.Zone)
	}
}
