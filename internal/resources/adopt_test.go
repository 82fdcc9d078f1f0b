// Package resources_test holds the tests that span the resources' packages.
package resources_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestMain(m *testing.M) { acctest.Main(m) }

var listedTypes = []string{"disk", "instance", "ipaddress", "network", "security_group", "ssh_keypair", "template", "user_data", "vpc"}

// object is something made behind the provider's back, by its resource type and ID.
type object struct{ Type, ID string }

// estate makes objects of all the listed types, plain ones and ones that use many settings.
// Key pairs are known by name, so each owner's has its own.
func estate(o acctest.Owner, name string) (made []object) {
	add := func(kind, id string) string {
		made = append(made, object{kind, id})
		return id
	}
	ids := o.Estate()
	ids["disk"] = ids["volume"]
	for _, kind := range listedTypes {
		add(kind, ids[kind])
	}
	o.Create("createSSHKeyPair", "name", name)
	add("ssh_keypair", name)
	o.Do("linkUserDataToTemplate", "templateid", ids["template"], "userdataid", ids["user_data"], "userdatapolicy", "APPEND")
	add("user_data", o.Create("registerUserData", "name", "gzip", "userdata", "H4sIAAAAAAAA/w=="))

	offering := func(name string) string { return o.IDOf("listNetworkOfferings", name) }
	tier := add("network", o.CreateInZone("createNetwork", "name", "tier", "displaytext", "A tier", "vpcid", ids["vpc"],
		"gateway", "10.8.1.1", "netmask", "255.255.255.0", "networkofferingid", offering(simulator.TierNetworkOffering),
		"aclid", o.IDOf("listNetworkACLLists", simulator.AllowACL)))
	add("network", o.CreateInZone("createNetwork", "name", "l2", "displaytext", "l2", "networkofferingid", offering(simulator.L2NetworkOffering)))
	add("ipaddress", o.Create("associateIpAddress", "vpcid", ids["vpc"]))
	mapped := add("ipaddress", o.Create("associateIpAddress", "vpcid", ids["vpc"]))

	template := o.IDOf("listTemplates", acctest.Template, "templatefilter", "featured", "showunique", "true")
	// No host of a test server can boot by UEFI.
	custom := add("instance", o.CreateInZone("deployVirtualMachine", "startvm", strconv.FormatBool(!acctest.Live()),
		"name", "custom", "displayname", "Custom one", "group", "apps",
		"templateid", template, "networkids", tier+","+ids["network"], "keypairs", "web,"+name,
		"serviceofferingid", o.IDOf("listServiceOfferings", simulator.CustomOffering),
		"details[0].cpuNumber", "2", "details[0].cpuSpeed", "1000", "details[0].memory", "1024", "boottype", "UEFI", "bootmode", "SECURE",
		"userdataid", ids["user_data"], "userdatadetails[0].a", "1", "userdatadetails[0].b", "2"))
	o.Do("enableStaticNat", "ipaddressid", mapped, "virtualmachineid", custom, "networkid", tier)
	attached := add("disk", o.CreateInZone("createVolume", "name", "data", "size", "12", "diskofferingid", o.IDOf("listDiskOfferings", simulator.CustomDisk)))
	o.Do("attachVolume", "id", attached, "virtualmachineid", custom)
	add("instance", o.Instance("stopped", ids["network"], "startvm", "false", "userdata", "H4sIAAAAAAAA/w=="))
	add("instance", o.Create("deployVirtualMachine", "name", name, "templateid", template, "securitygroupids", ids["security_group"],
		"zoneid", o.IDOf("listZones", simulator.SecurityGroupZone), "serviceofferingid", o.IDOf("listServiceOfferings", simulator.SmallOffering)))
	o.Do("destroyVirtualMachine", "id", o.Instance("destroyed", ids["network"]))
	return made
}

// estates returns a user's cloud, with one estate outside the project and one inside.
func estates(t *testing.T) (cloud *acctest.Cloud, own, shared []object) {
	cloud = acctest.Alone(t, simulator.Options{}).As(simulator.User)
	return cloud, estate(acctest.Owner{Cloud: cloud}, "own"), estate(cloud.InProject(), "shared")
}

// adopts checks that the generated configuration imports the objects and changes nothing, now or later.
func adopts(t *testing.T, cloud *acctest.Cloud, w *acctest.Workspace, count int) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Log(w.Read("generated.tf"))
		}
	}()
	cloud.ResetCalls()
	if output, want := w.Apply(), fmt.Sprintf("%d imported, 0 added, 0 changed, 0 destroyed", count); !strings.Contains(output, want) {
		t.Fatalf("apply did not report %s:\n%s", want, output)
	}
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
	w.PlansEmpty()
}

func TestAdoptionLifeCycleWithImportBlocks(t *testing.T) {
	for form, target := range map[string]string{"id": "id = %q", "identity": "identity = { id = %q }"} {
		t.Run(form, func(t *testing.T) {
			if form == "identity" {
				acctest.TerraformOnly(t, "import by identity")
			}
			cloud, own, shared := estates(t)
			var config strings.Builder
			all := slices.Concat(own, slices.DeleteFunc(shared, func(o object) bool { return slices.Contains(own, o) }))
			for i, o := range all {
				fmt.Fprintf(&config, "import {\n to = cloudstack_%s.n%d\n "+target+"\n}\n", o.Type, i, o.ID)
			}
			w := cloud.Workspace().Configure(config.String())
			w.Run("plan", "-generate-config-out=generated.tf")
			adopts(t, cloud, w, len(all))
		})
	}
}

func listBlock(kind, name, settings, config string) string {
	return fmt.Sprintf("list \"cloudstack_%s\" %q {\n provider = cloudstack\n %s\n config {\n %s\n }\n}\n", kind, name, settings, config)
}

// query runs the list blocks, and returns the IDs that each found and all that was printed.
func query(t *testing.T, w *acctest.Workspace, blocks string, args ...string) (map[string][]string, string) {
	t.Helper()
	w.Write("main.tfquery.hcl", blocks)
	output, found := w.Run("query", append(args, "-json")...), map[string][]string{}
	for line := range strings.Lines(output) {
		// Not every line is a message.
		message, _ := tfjson.UnmarshalLogMessage([]byte(line))
		if listed, ok := message.(tfjson.ListResourceFoundMessage); ok {
			address := strings.TrimPrefix(listed.ListResourceFound.Address, "list.cloudstack_")
			found[address] = append(found[address], fmt.Sprint(listed.ListResourceFound.Identity["id"]))
		}
	}
	return found, output
}

func TestAdoptionWithQuery(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud, own, shared := estates(t)
	var blocks string
	for _, kind := range listedTypes {
		blocks += listBlock(kind, "own", "", "") + listBlock(kind, "shared", "", `project = "terraform"`)
	}
	w := cloud.Workspace().Configure("")
	found, _ := query(t, w, blocks, "-generate-config-out=generated.tf")
	want := map[string][]string{}
	for name, objects := range map[string][]object{"own": own, "shared": shared} {
		for _, o := range objects {
			want[o.Type+"."+name] = append(want[o.Type+"."+name], o.ID)
		}
	}
	for _, ids := range slices.Concat(slices.Collect(maps.Values(found)), slices.Collect(maps.Values(want))) {
		slices.Sort(ids)
	}
	acctest.Equal(cloud, "listed", found, want)
	adopts(t, cloud, w, len(own)+len(shared))
}

func TestQueryNarrowsAndLimits(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	o := cloud.InProject()
	ids := o.Estate()
	ids["disk"] = ids["volume"]
	both, one := o.Instance("both", ids["network"]), o.Instance("one", ids["network"])
	o.Tag("UserVm", both, "env", "live", "role", "web")
	o.Tag("UserVm", one, "env", "live")
	blocks := listBlock("instance", "tags", "", `tags = { env = "live", role = "web" }`) +
		listBlock("instance", "limit", "limit = 2", "") + listBlock("instance", "outside", "", `project = ""`) +
		listBlock("security_group", "here", "", `tags = { role = "web" }`)
	want := map[string][]string{"instance.tags": {both}, "instance.limit": {both, one}, "security_group.here": {ids["security_group"]}}
	for _, kind := range []string{"disk", "instance", "ipaddress", "network", "template", "vpc"} {
		blocks += listBlock(kind, "here", "", fmt.Sprintf("zone = %q\n tags = { role = \"web\" }", acctest.Zone)) +
			listBlock(kind, "elsewhere", "", fmt.Sprintf("zone = %q", simulator.BasicZone)) +
			listBlock(kind, "untagged", "", `tags = { role = "none" }`)
		want[kind+".here"] = []string{ids[kind]}
	}
	want["instance.here"] = []string{both, ids["instance"]}
	w := cloud.Workspace().Configure(`provider "cloudstack" { project = "terraform" }`)
	found, output := query(t, w, blocks)
	acctest.Equal(cloud, "listed", found, want)
	if !strings.Contains(output, "3 objects of type cloudstack_instance match") {
		t.Errorf("nothing says that the limit left an instance out:\n%s", output)
	}

	for include, wantContent := range map[string]bool{"include_resource = true": true, "": false} {
		cloud.ResetCalls()
		_, output = query(t, w, listBlock("instance", "all", include, ""))
		acctest.Equal(cloud, "arguments are reported with "+include, strings.Contains(output, simulator.SmallOffering), wantContent)
		acctest.Equal(cloud, "volumes are read with "+include, slices.ContainsFunc(cloud.Calls(), simulator.Command("listVolumes")), wantContent)
	}

	w.Write("main.tfquery.hcl", listBlock("network", "typo", "", `zone = "Sandbox"`))
	w.Fails("query", `no zone is named "Sandbox"`)
}
