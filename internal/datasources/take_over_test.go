package datasources_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Every attribute that 0.6.0 reported must keep its value, or what refers to it would change.
func TestTakeOverReportsWhatTheReleaseDid(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{})
	o := acctest.Owner{Cloud: cloud}
	ids := o.Estate()
	cloud.InProject().Estate()
	o.Machine("web-2", ids["network"])
	o.Create("createSSHKeyPair", "name", "web-2")
	cloud.Do("createProject", "name", "second", "displaytext", "Second")
	sources := map[string][]string{
		"instance.newest":        {filter("display_name", "web"), filter("service_offering_name", "Small"), filter("cpu_used", "")},
		"instance.nic":           {filter("name", "ignored"), `nic { ip_address = "10.1.1.10" }`},
		"template.own":           {filter("name", "web"), set("template_filter", "self")},
		"template.featured":      {filter("os_type_name", "CentOS"), set("template_filter", "featured")},
		"zone.last":              {filter("network_type", "Advanced")},
		"service_offering.any":   {filter("name", "Instance")},
		"network_offering.nat":   {filter("name", "WithSourceNatService")},
		"network_offering.plain": {filter("name", "^DefaultL2NetworkOffering$")},
		"vpc.own":                {filter("cidr", "10.8")},
		"vpc.project":            {filter("name", "web"), set("project", acctest.Project)},
		"ipaddress.flag":         {filter("is_source_nat", "true")},
		"ipaddress.tags":         {filter("tags", "key:role .*value:web")},
		"ssh_keypair.last":       {filter("name", "web")},
		"volume.own":             {filter("type", "DATADISK")},
		"project.owner":          {filter("account", "admin"), filter("vm_total", "^0$")},
	}
	config := `output "address" { value = data.cloudstack_instance.newest.nic[0].ip_address }` + "\n"
	for address, arguments := range sources {
		config += data(address, arguments...)
	}
	w := cloud.Workspace().Configure(config)
	w.Released().Apply()
	before := map[string]acctest.Object{}
	for address := range sources {
		before[address] = w.Object("data.cloudstack_" + address)
	}
	w.PlansEmpty()
	if output := w.Apply(); !acctest.Saying("The filters were ignored").MatchString(output) {
		t.Errorf("no warning of the filter that the nic block overrides:\n%s", output)
	}
	for address, released := range before {
		now := w.Object("data.cloudstack_" + address)
		for name := range released.Attributes {
			// 0.6.0 failed to store a template's size.
			if name != "size" {
				acctest.Equal(cloud, address+"."+name, string(now.Attributes[name]), string(released.Attributes[name]))
			}
		}
	}
	if size := before["template.own"].Text("size"); size != "" {
		t.Errorf("0.6.0 reported the size %q", size)
	}
	reports(t, w, map[string]string{"template.featured.size": "2147483648"})
}
