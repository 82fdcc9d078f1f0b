package datasources_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Every attribute that 0.6.0 reported must keep its value, or what refers to it would change.
func TestTakeOverReportsWhatTheReleaseDid(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	o := acctest.Owner{Cloud: cloud}
	ids := o.Estate()
	cloud.InProject().Estate()
	o.Instance("web-2", ids["network"])
	o.Create("createSSHKeyPair", "name", "web-2")
	cloud.Do("createProject", "name", "second", "displaytext", "Second")
	sources := map[string][]string{
		"instance.newest":        {filterBlock("display_name", "web"), filterBlock("service_offering_name", "Small"), filterBlock("cpu_used", "")},
		"instance.nic":           {filterBlock("name", "web"), `nic { ip_address = "10.1.1.10" }`},
		"template.own":           {filterBlock("name", "web"), set("template_filter", "self")},
		"template.featured":      {filterBlock("os_type_name", "CentOS"), set("template_filter", "featured")},
		"zone.last":              {filterBlock("network_type", "Advanced")},
		"service_offering.any":   {filterBlock("name", "Instance")},
		"network_offering.nat":   {filterBlock("name", "WithSourceNatService")},
		"network_offering.plain": {filterBlock("name", "^DefaultL2NetworkOffering$")},
		"vpc.own":                {filterBlock("cidr", "10.8")},
		"vpc.project":            {filterBlock("name", "web"), set("project", acctest.Project)},
		"ipaddress.flag":         {filterBlock("is_source_nat", "true")},
		"ipaddress.tags":         {filterBlock("tags", "key:role .*value:web")},
		"ssh_keypair.last":       {filterBlock("name", "web")},
		"volume.own":             {filterBlock("type", "DATADISK")},
		"project.owner":          {filterBlock("account", "admin"), filterBlock("vm_total", "^0$")},
		"domain.root":            {filterBlock("name", "root")},
		"user.own":               {filterBlock("user_name", "adm")},
		"role.first":             {filterBlock("type", "Admin"), filterBlock("name", "Admin")},
		"limits.own":             {},
		"limits.project":         {set("type", "cpu"), set("project", cloud.IDOf("listProjects", acctest.Project))},
	}
	config := `output "address" { value = data.cloudstack_instance.newest.nic[0].ip_address }` + "\n"
	for address, arguments := range sources {
		config += data(address, arguments...)
	}
	w := cloud.Workspace().Configure(config)
	w.Legacy().Apply()
	before := map[string]acctest.Object{}
	for address := range sources {
		before[address] = w.Object("data.cloudstack_" + address)
	}
	w.PlansEmpty()
	w.Apply()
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
	featured := acctest.List[cloudstack.Template](cloud, "listTemplates",
		"templatefilter", "featured", "id", w.Object("data.cloudstack_template.featured").Text("id"))
	reports(t, w, map[string]string{"template.featured.size": fmt.Sprint(featured[0].Size)})
}
