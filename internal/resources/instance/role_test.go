package instance_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestAnExpungeThatIsNotAllowedIsLeftToTheServer(t *testing.T) {
	const warning = "Warning: The server will not expunge at once"
	cloud := stockUser(t)
	w := withOtherTemplate(cloud).Configure(config(`ip_address = "10.1.1.9"`))
	cloud.Says(w.Apply(), warning, "allow.user.expunge.recover.vm")
	w.Configure(config(newImage, `ip_address = "10.1.1.9"`)).Fails("plan", "keeps its address 10.1.1.9 until it is expunged, which you may not do")

	// The old instance gives up its name.
	cloud.Says(w.Configure(config(newImage, `ip_address = "10.1.1.10"`)).Apply(), "web is destroyed, but not yet expunged", "1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "instance", []string{held(cloud).Name, held(cloud).Templatename}, []string{"web", "other"})
	acctest.Equal(cloud, "expunges", sent(cloud, "destroyVirtualMachine", "expunge"), []string{""})

	// A role that cannot ask beforehand learns it from the refusal.
	cloud.Inject(simulator.Fault{Match: simulator.Command("listCapabilities"), Code: 432,
		Text: "The API does not exist or is not available for the account user."})
	cloud.Says(w.Run("destroy", "-auto-approve", "-target="+web), "web is destroyed, but not yet expunged")
	acctest.Equal(cloud, "expunges", sent(cloud, "destroyVirtualMachine", "expunge"), []string{"", "true", ""})
	acctest.Equal(cloud, "instances", len(allInstances(cloud)), 0)
}

// narrowRole is what the guide lists for an instance.
var narrowRole = strings.Fields(`queryAsyncJobResult listZones listServiceOfferings listTemplates listVirtualMachines listVolumes
	deployVirtualMachine updateVirtualMachine startVirtualMachine stopVirtualMachine changeServiceForVirtualMachine destroyVirtualMachine`)

func TestANarrowRoleManagesAnInstance(t *testing.T) {
	cloud := served(t, slowJobs(600*time.Millisecond)).Needs("4.20").As(simulator.User)
	network := "network_id = " + quoted(acctest.Owner{Cloud: cloud}.Network("lan", "10.1.1.1", "255.255.255.0"))
	linkUserData(cloud, "templateid", register(cloud, "other"))
	cloud.Inject(simulator.Fault{
		Match: func(call simulator.Call) bool { return !slices.Contains(narrowRole, call.Command) },
		Code:  432, Text: "The API does not exist or is not available for the account user.",
	})
	cloud.Inject(simulator.Fault{Match: simulator.Command("deployVirtualMachine"), Times: 1, Drop: true, AfterActing: true})
	w := cloud.Workspace().Configure(machine(network, newImage, "expunge = false"))
	w.Applies("1 added")
	acctest.Equal(cloud, "state", w.Object(web).Text("state"), "Running")
	w.PlansEmpty()

	output := w.Configure(machine(network, newImage, "expunge = false", `service_offering = "Medium Instance"`, `delete_protection = true`)).Apply()
	cloud.Says(output, "`delete_protection` needs CloudStack 4.20 ... listCapabilities", "0 added, 1 changed")
	cloud.Do("updateVirtualMachine", "id", held(cloud).Id, "deleteprotection", "false")
	w.Destroy()
	acctest.Equal(cloud, "instances", len(acctest.List[api.Named](cloud, "listVirtualMachines")), 0)
}

func TestAFailureWithoutACauseSaysWhatIsKnown(t *testing.T) {
	cloud := served(t, simulator.Options{})
	fail := func(command string, code int) {
		cloud.Inject(simulator.Fault{Match: simulator.Command(command), Times: 1, JobCode: code})
	}
	w := cloud.Workspace().Configure(config())
	// A job that the proxy fails never reaches a live cloud, and so leaves no instance there.
	if !acctest.Live() {
		fail("deployVirtualMachine", 533)
		w.Fails("apply", "error 533 ... insufficient capacity ... is in state Error")
	}
	w.Apply()
	fail("stopVirtualMachine", 530)
	w.Configure(config(`power_state = "stopped"`)).Fails("apply", "error 530 ... management server's log ... is in state Running")
	fail("destroyVirtualMachine", 534)
	w.Fails("destroy", "error 534 ... unavailable ... is in state Running")
}

func TestThePlanRefusesAnEditThatTheRoleMayNotMake(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.ServeInProcess()
	role := cloud.Make("createRole", "name", "trimmed", "type", "User")
	for _, command := range []string{"stopVirtualMachine", "createVolume", "addNicToVirtualMachine", "associateIpAddress"} {
		cloud.Do("createRolePermission", "roleid", role, "rule", command, "permission", "deny")
	}
	cloud.Do("createRolePermission", "roleid", role, "rule", "*", "permission", "allow")
	account := acctest.One[struct{ User []api.Named }](cloud, "createAccount", "username", "trimmed", "roleid", role, "password", "Pass-1234",
		"email", "a@example.com", "firstname", "A", "lastname", "B")
	keys := acctest.One[struct{ APIKey, SecretKey string }](cloud, "registerUserKeys", "id", account.User[0].ID)
	cloud.Env["CLOUDSTACK_API_KEY"], cloud.Env["CLOUDSTACK_SECRET_KEY"] = keys.APIKey, keys.SecretKey

	w := cloud.Workspace().Configure(back + config())
	w.Apply()
	w.Configure(back+config(`user_data = "#!/bin/sh"`, disk("a", `disk_offering = "Small"`), nic("front"), nic("back"), `associate_public_ip_address = true`)).
		Fails("plan", "`user_data` needs the command stopVirtualMachine", "`data_disk` needs the command createVolume",
			"`network_interface` needs the command addNicToVirtualMachine", "`associate_public_ip_address` needs the command associateIpAddress")
	w.Configure(back + config(`display_name = "edited"`)).Applies("0 added, 1 changed")
}
