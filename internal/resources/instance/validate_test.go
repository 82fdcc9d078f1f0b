package instance_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestBadInputIsRefusedOnTheAttribute(t *testing.T) {
	const id = `"00000000-0000-0000-0000-000000000001"`
	cases := []struct{ arguments, at, message string }{
		{`name = "1st_web"`, "name", "not a valid host name"},
		{`name = "web-"`, "name", "not a valid host name"},
		{`boot_mode = "Secure"`, "boot_mode", "when `uefi` is true"},
		{`userdata_details = { a = "1,2" }`, "userdata_details", "holds a comma"},
		{`user_data = format("#%800000s", "")`, "user_data", "1 MiB"},
		{`user_data_base64 = "#!/bin/sh"`, "user_data_base64", "not valid base64"},
		{"user_data = \"#\"\nuserdata_id = " + id, "userdata_id", "conflicts with `user_data`"},
		{"keypair = \"a\"\nkeypairs = [\"b\"]", "keypairs", "conflicts with `keypair`"},
		{"security_group_ids = [" + id + "]\nsecurity_group_names = [\"b\"]", "security_group_names", "conflicts"},
		{"affinity_group_ids = [" + id + "]\naffinity_group_names = [\"b\"]", "affinity_group_names", "conflicts"},
		{"ip_address = \"10.0.0.1\"\n" + block("network_interface", "network_id = "+id), "ip_address", "conflicts with `network_interface`"},
		{`ip_address = "10.0.0.256"`, "ip_address", "not an IPv4 address"},
		{`nicnetworklist = { nic = "1" }`, "nicnetworklist", "needs the keys"},
		{`details = { memory = "4G" }`, "details", "whole number"},
		{"memory = 512\ndetails = { memory = \"1024\" }", "memory", "conflicts with the key"},
		{`lease_duration = 3`, "lease_duration", "needs `lease_expiry_action`"},
		{`user_data_wo = "#"`, "user_data_wo", "needs `user_data_wo_version`"},
		{`tags = { a = "" }`, "tags", "between 1 and 255"},
		{block("data_disk", "size = 3"), "data_disk", "needs `disk_offering`"},
		{disk("a", `disk_offering = "Small"`) + "\n" + disk("a", `disk_offering = "Large"`), "name", "same `name`"},
	}
	var source strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&source, "resource \"cloudstack_instance\" \"case%d\" {\ntemplate = \"t\"\nservice_offering = \"s\"\n%s\n}\n", i, c.arguments)
	}
	output, _ := acctest.New(t, simulator.Options{}).Workspace().Configure(source.String()).Try("validate", "-json")
	var result struct {
		Diagnostics []struct {
			Address, Detail string
			Snippet         struct{ Code string }
		}
	}
	if err := json.Unmarshal([]byte(output), &result); err != nil {
		t.Fatal(err, output)
	}
	for i, c := range cases {
		found := false
		for _, d := range result.Diagnostics {
			found = found || d.Address == fmt.Sprint("cloudstack_instance.case", i) && strings.Contains(d.Detail, c.message) &&
				strings.HasPrefix(strings.TrimSpace(d.Snippet.Code), c.at)
		}
		if !found {
			t.Errorf("%s: no error %q on %s", c.arguments, c.message, c.at)
		}
	}
}

func TestNamesThatDoNotResolve(t *testing.T) {
	cloud := simulated(t)
	var twins []string
	for range 2 {
		twins = append(twins, cloud.Make("registerTemplate", "name", "twin", "displaytext", "twin", "format", "VHD", "hypervisor", "Simulator",
			"url", "http://images.example.com/a.vhd",
			"zoneid", cloud.IDOf("listZones", acctest.Zone), "ostypeid", acctest.List[api.Named](cloud, "listOsTypes")[0].ID))
	}
	w := cloud.Workspace()
	w.Configure(config(`service_offering = "Smal Instance"`)).Fails("apply",
		`no service offering is named "Smal Instance"; the nearest names are "Small Instance"`)
	w.Configure(config(`template = "twin"`)).Fails("apply", append(twins, "is ambiguous")...)
	w.Configure(config(`network_id = "front"`)).Fails("plan", `network_id = "front" ... "front" is not an ID`)
	w.Configure(config(`zone = null`)).Fails("plan", "`zone` must be set")
	w.Configure(config(block("data_disk", `disk_offering = "Tiny"`))).Fails("apply", `no disk offering is named "Tiny"`)
	acctest.Equal(cloud, "deployments", calls(cloud, "deployVirtualMachine"), 0)
}

func TestValuesUnknownAtPlanTime(t *testing.T) {
	cloud := simulated(t)
	late := func(generation string) string {
		return back + fmt.Sprintf(`
resource "terraform_data" "late" {
  input = { name = "web%[1]s", disks = ["a", "b%[1]s"], script = "#!/bin/%[1]s", tags = { g = "%[1]s" }, size = 1%[1]s, public = true }
}
locals { late = terraform_data.late.output }
`, generation) + config(`name = local.late.name`, `user_data = local.late.script`, `tags = local.late.tags`, `volume_tags = local.late.tags`,
			`root_disk_size = local.late.size`, `associate_public_ip_address = local.late.public`, nic("front"), nic("back"),
			"dynamic \"data_disk\" {\n for_each = local.late.disks\n content {\n name = data_disk.value\n disk_offering = \"Small\"\n}\n}")
	}
	var id string
	cloud.Test(
		created(late("1"), func() { id = held(cloud).Id }),
		edited(cloud, late("2"), 1, func() {
			acctest.Equal(cloud, "instance", []string{held(cloud).Id, held(cloud).Name, heldUserData(cloud)}, []string{id, "web2", "#!/bin/2"})
			layout(cloud, "a:5@1", "b2:5@2")()
		}),
	)
}
