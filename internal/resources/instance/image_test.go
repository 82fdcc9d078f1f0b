package instance_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/storage"
)

func linkUserData(cloud *acctest.Cloud, param, id string) {
	cloud.Do("linkUserDataToTemplate", param, id, "userdataid", cloud.Make("registerUserData", "name", "linked", "userdata", encoded("#!/bin/linked")))
}

func TestANICEditKeepsTheUserData(t *testing.T) {
	cloud := served(t, simulator.Options{})
	linkUserData(cloud, "templateid", register(cloud, "other"))
	nic := func(network string) string {
		return block("network_interface", "network_id = cloudstack_network."+network+".id")
	}
	with := func(more ...string) string {
		return back + config(append(more, newImage, `user_data = "#!/bin/own"`, `group = "fleet"`)...)
	}
	w := cloud.Workspace().Configure(with(nic("front")))
	w.Apply()
	for i, nics := range [][]string{{nic("front"), nic("back")}, {nic("back"), nic("front")}, {nic("back")}} {
		w.Configure(with(append(nics, fmt.Sprintf(`display_name = "edit %d"`, i))...)).Apply()
		acctest.Equal(cloud, "user data", heldUserData(cloud), "#!/bin/own")
	}
	w.PlansEmpty()
}

func TestAnInstanceFromAnISOCanBeEdited(t *testing.T) {
	cloud := served(t, simulator.Options{})
	owner := acctest.Owner{Cloud: cloud}
	iso := owner.CreateInZone("registerIso", "name", "installer", "displaytext", "Installer", "url", "http://images.example.com/a.iso", "ostypeid",
		osTypeID(cloud))
	linkUserData(cloud, "isoid", iso)
	id := owner.CreateInZone("deployVirtualMachine", "name", "web", "templateid", iso, "hypervisor", simulator.Hypervisor, "userdata", encoded("#!/bin/own"),
		"serviceofferingid", cloud.IDOf("listServiceOfferings", simulator.SmallOffering), "diskofferingid", cloud.IDOf("listDiskOfferings", simulator.SmallDisk))
	w := cloud.Workspace().Configure(importOf(id) + machine(`template = "installer"`, `network_id = null`, `user_data = "#!/bin/own"`, `display_name = "edited"`))
	w.Applies("1 imported, 0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "instance", []string{held(cloud).Displayname, heldUserData(cloud)}, []string{"edited", "#!/bin/own"})
	w.PlansEmpty()
}

func TestATemplateThatStillDownloadsIsAwaited(t *testing.T) {
	for _, owner := range []simulator.Role{simulator.User, simulator.Outsider} {
		t.Run(string(owner), func(t *testing.T) {
			cloud := acctest.Alone(t, simulator.Options{})
			cloud.ServeInProcess()
			// The download begins when the apply first asks for it, however busy this computer is.
			cloud.As(simulator.User).Inject(simulator.Fault{Match: func(call simulator.Call) bool {
				if call.Command == "listTemplates" && calls(cloud, call.Command) == 1 {
					id := register(cloud.As(owner), "slow")
					cloud.Do("updateTemplatePermissions", "id", id, "op", "add", "accounts", simulator.UserAccount)
					cloud.As(simulator.User)
				}
				return false
			}})
			cloud.Workspace().Configure(config(`template = "slow"`)).Apply()
			acctest.Equal(cloud, "instance", []string{held(cloud).Templatename, held(cloud).State}, []string{"slow", "Running"})
		})
	}
}

func TestATemplateWhoseDownloadFailedIsNotAwaited(t *testing.T) {
	acctest.SimulatorOnly(t, "no download fails on the Simulator hypervisor")
	cloud := served(t, simulator.Options{})
	register(cloud, "missing")
	cloud.Workspace().Configure(config(`template = "missing"`)).Fails("apply", "the download failed ... 404")
}

func TestAnInstanceIsInstalledFromAnISOLifeCycle(t *testing.T) {
	cloud := served(t, simulator.Options{})
	for _, name := range []string{"installer", "drivers"} {
		acctest.Owner{Cloud: cloud}.CreateInZone("registerIso", "name", name, "displaytext", name, "url", "http://images.example.com/a.iso", "ostypeid",
			osTypeID(cloud))
	}
	installed := func(more ...string) string {
		return config(append(more, `template = "installer"`, `disk_offering = "Custom"`, `root_disk_size = 30`)...)
	}
	w := cloud.Workspace()
	w.Configure(installed()).Fails("apply", `"installer" is an ISO ... set `+"`hypervisor`")
	const hypervisor = `hypervisor = "simulator"`
	for _, iso := range []string{"installer", "drivers", ""} {
		w.Configure(installed(hypervisor, "iso = "+quoted(iso))).Apply()
		acctest.Equal(cloud, "instance", fmt.Sprint(held(cloud).Isoname, storage.GiB(rootVolume(cloud)), len(dataVolumes(cloud))), fmt.Sprint(iso, 30, 0))
	}
	w.PlansEmpty()
	acctest.Equal(cloud, "deployments and stops", []int{calls(cloud, "deployVirtualMachine"), calls(cloud, "stopVirtualMachine")}, []int{1, 0})

	cloud.ResetCalls()
	w.Configure(config(`iso = "drivers"`)).Apply()
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"destroyVirtualMachine", "deployVirtualMachine", "attachIso", "startVirtualMachine"})
	cloud.Do("detachIso", "virtualmachineid", held(cloud).Id)
	w.Applies("0 added, 1 changed")
	w.Configure(config("iso = " + quoted(held(cloud).Isoid))).PlansEmpty()
}
