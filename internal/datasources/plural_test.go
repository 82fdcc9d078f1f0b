package datasources_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestListsLifeCycle(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	o := cloud.InProject()
	front, back := o.Network("front", "10.1.1.1", "255.255.255.0"), o.Network("back", "10.1.2.1", "255.255.255.0")
	second, first := o.Instance("web-2", front, "rootdisksize", "7"), o.Instance("web-1", front, "rootdisksize", "6")
	o.Tag("UserVm", first, "env", "live", "role", "web")
	o.Tag("UserVm", second, "env", "live", "role", "web")
	o.Tag("UserVm", o.Instance("db", back), "env", "live")
	w := cloud.Workspace().Configure(`provider "cloudstack" { project = "terraform" }` + "\n" +
		data("instances.web", `tags = { env = "live", role = "web" }`) +
		data("instances.none", set("project", "")) +
		data("networks.own", filterBlock("type", "Isolated"), set("zone", acctest.Zone)) +
		data("templates.once", set("template_filter", "featured"), filterBlock("name", "^CentOS")) +
		`output "sizes" { value = join(",", data.cloudstack_instances.web.instances[*].root_disk_size) }`)
	if output := w.Apply(); !strings.Contains(output, `sizes = "6,7"`) {
		t.Errorf("the root volumes' sizes are not 6 and 7:\n%s", output)
	}
	reports(t, w, map[string]string{
		"instances.web.ids": fmt.Sprintf("[%q,%q]", first, second), "networks.own.ids": fmt.Sprintf("[%q,%q]", back, front),
		"instances.none.ids": "[]", "instances.none.instances": "[]",
		"templates.once.ids": fmt.Sprintf("[%q]", cloud.IDOf("listTemplates", acctest.Template, "templatefilter", "featured", "showunique", "true")),
	})
}

func TestAFilterReadsEveryPage(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	ids := make([]string, 501)
	for i := range ids {
		ids[i] = cloud.Make("registerUserData", "name", fmt.Sprintf("boot-%03d", i+1),
			"userdata", base64.StdEncoding.EncodeToString(fmt.Append(nil, "#!/bin/sh\n# ", i)))
	}
	w := cloud.Workspace().Configure(data("user_data.first", filterBlock("name", "^boot-001$")) + data("user_data.last", filterBlock("name", "^boot-501$")))
	w.Apply()
	reports(t, w, map[string]string{"user_data.first.id": ids[0], "user_data.last.id": ids[500]})
}

func TestEveryPageIsRead(t *testing.T) {
	acctest.SimulatorOnly(t, "it deploys 501 instances, which takes a real server too long; TestAFilterReadsEveryPage runs there")
	cloud := acctest.New(t, simulator.Options{})
	o := acctest.Owner{Cloud: cloud}
	foundNetwork := o.Network("large", "10.1.0.1", "255.255.252.0")
	ids := make([]string, 501)
	for i := range ids {
		ids[i] = o.Instance(fmt.Sprintf("vm-%03d", i+1), foundNetwork, "startvm", "false")
	}
	w := cloud.Workspace()
	for _, step := range []struct {
		config, address, want string
		machines, volumes     int
	}{
		{data("instance.a", filterBlock("name", "^vm-501$")), "instance.a.id", ids[500], 2, 1},
		{data("instance.a", set("name", "vm-501")), "instance.a.id", ids[500], 1, 1},
		{data("instances.a", filterBlock("name", "^vm-(001|501)$")), "instances.a.ids", fmt.Sprintf("[%q,%q]", ids[0], ids[500]), 2, 2},
	} {
		cloud.ResetCalls()
		w.Configure(step.config).Apply()
		reports(t, w, map[string]string{step.address: step.want})
		calls := map[string]int{}
		for _, call := range cloud.Calls() {
			calls[call.Command]++
		}
		acctest.Equal(cloud, "calls for "+step.config, calls, map[string]int{"listVirtualMachines": step.machines, "listVolumes": step.volumes})
	}
}

func TestALookUpAsksAgainBeforeItFindsNothing(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	id := cloud.Make("createAffinityGroup", "name", "late", "type", "host affinity")
	// This stands for a listing that an earlier look-up made, before something else made the group.
	cloud.Inject(simulator.Fault{Match: simulator.Command("listAffinityGroups"), Times: 1, Handler: func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"listaffinitygroupsresponse":{}}`)
	}})
	w := cloud.Workspace().Configure(data("affinity_group.it", filterBlock("name", "^late$")))
	w.Apply()
	reports(t, w, map[string]string{"affinity_group.it.id": id})
}
