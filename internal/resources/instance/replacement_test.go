package instance_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

const newImage = `template = "other"`

// withOtherTemplate returns a workspace in a cloud that has the template of newImage.
func withOtherTemplate(cloud *acctest.Cloud) *acctest.Workspace {
	register(cloud, "other")
	return cloud.Workspace()
}

func TestThePlanNamesTheVolumesThatItErases(t *testing.T) {
	cloud := simulated(t)
	disks := []string{disk("logs", `disk_offering = "Small"`), disk("cache", `disk_offering = "Small"`),
		disk("kept", `disk_offering = "Small"`, `delete_on_termination = false`)}
	w := withOtherTemplate(cloud).Configure(config(disks...))
	w.Apply()
	for _, output := range []string{w.Run("plan", "-destroy"), w.Configure(config(append(disks, newImage)...)).Run("plan")} {
		cloud.Says(output, `Warning: Volumes of web will be erased ... "logs" (`+dataVolumes(cloud)["logs"].Id+`) ... "cache" (`)
		acctest.Equal(cloud, "warnings", strings.Count(output, "will be erased")+strings.Count(output, "similar warning"), 1)
		acctest.Equal(cloud, "names the kept volume", strings.Contains(output, `"kept" (`), false)
	}
}

func TestKeptVolumesComeBack(t *testing.T) {
	cloud := simulated(t)
	disks := []string{disk("data", `disk_offering = "Small"`, keep), block("data_disk", `disk_offering = "Small"`, keep),
		block("data_disk", `disk_offering = "Small"`, keep)}
	// The first is to be kept only from the plan that replaces the instance.
	w := withOtherTemplate(cloud).Configure(config(disk("data", `disk_offering = "Small"`), disks[1], disks[2]))
	w.Apply()
	volumes := func() (held []string) {
		for _, v := range acctest.List[cloudstack.Volume](cloud, "listVolumes", "type", "DATADISK") {
			held = append(held, fmt.Sprint(v.Id, v.Deviceid, v.Virtualmachineid == w.Object(web).Text("id"), v.Tags))
		}
		return held
	}
	first := volumes()
	for _, replace := range []func(){
		func() { w.Configure(config(append(disks, newImage)...)).Apply() },
		func() { w.Run("taint", web); w.Apply() },
		func() { w.Run("destroy", "-auto-approve", "-target="+web); w.Apply() },
		func() { elsewhere(cloud, "destroyVirtualMachine", "expunge", "true")(); w.Apply() },
	} {
		replace()
		acctest.Equal(cloud, "volumes", volumes(), first)
	}
	w.PlansEmpty()

	// A namesake in another network is another instance.
	w.Run("destroy", "-auto-approve", "-target="+web)
	stranger := cloud.Workspace().Configure(back + machine(`network_id = cloudstack_network.back.id`, disks[0]))
	cloud.Says(stranger.Apply(), `A detached volume is named "data" too ... volume_id = "`+first[0][:36])
	acctest.Equal(cloud, "took the volume", strings.Contains(stranger.Object(web).Text("data_disk"), first[0][:36]), false)
}

func TestAReplacementThatMustFailIsRefused(t *testing.T) {
	cloud := simulated(t).Needs("4.20")
	w := withOtherTemplate(cloud).Configure(config(`expunge = false`, `ip_address = "10.1.1.9"`, `delete_protection = true`))
	w.Apply()
	refused := func(message string, args ...string) {
		t.Helper()
		output, planned := w.Try("plan", args...)
		acctest.Equal(cloud, "planned", planned, false)
		cloud.Says(output, message)
	}
	refused("web has delete protection", "-replace="+web)
	refused("web has delete protection", "-destroy")
	w.Configure(config(newImage, `delete_protection = false`))
	refused("web has delete protection")
	w.Configure(config(`expunge = false`, `ip_address = "10.1.1.9"`, `delete_protection = false`)).Apply()
	refused("keeps its name", "-replace="+web)
	w.Configure(config(newImage, `expunge = false`))
	refused("keeps its name ... `expunge = true` ... `name_prefix` ... `rebuild_on_template_change")
	w.Configure(config(newImage, `expunge = false`, `name = "web2"`, `ip_address = "10.1.1.9"`))
	refused("keeps its address 10.1.1.9")
	w.Configure(back + config(newImage, `expunge = false`, `network_id = cloudstack_network.back.id`)).Run("plan")

	// The way out works in the same apply.
	w.Configure(config(newImage, `expunge = true`)).Apply()
	acctest.Equal(cloud, "template", acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Templatename, "other")
}

func TestNothingIsErasedWhileADestroyedInstanceHoldsTheName(t *testing.T) {
	// An ordinary user does not see destroyed instances.
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
	w := cloud.Workspace().Configure(config(disk("data", `disk_offering = "Small"`)))
	w.Apply()
	id, volume := held(cloud).Id, dataVolumes(cloud)["data"].Id
	cloud.Do("destroyVirtualMachine", "id", id)
	cloud.Says(w.Run("plan"), "Warning: web cannot be created again yet")
	w.Fails("apply", "recoverVirtualMachine id="+id, "expungeVirtualMachine id="+id)
	cloud.Do("recoverVirtualMachine", "id", id)
	w.Apply()
	acctest.Equal(cloud, "instance and volume", []string{dataVolumes(cloud)["data"].Virtualmachineid, dataVolumes(cloud)["data"].Id}, []string{id, volume})
	cloud.Do("destroyVirtualMachine", "id", id)
	w.Run("destroy", "-auto-approve", "-target="+web)
	acctest.Equal(cloud, "volumes after a destroy", len(dataVolumes(cloud)), 0)
}

func TestAReplacementWithMistypedNamesIsRefused(t *testing.T) {
	cloud := simulated(t)
	w := withOtherTemplate(cloud).Configure(config())
	w.Apply()
	w.Configure(config(`template = "othr"`)).Fails("plan", `no template is named "othr"; the nearest names are "other"`)
	w.Configure(config(newImage, `service_offering = "Smal Instance"`, disk("a", `disk_offering = "Smal"`))).
		Fails("plan", `"Smal Instance"; the nearest names are "Small Instance"`, `no disk offering is named "Smal"`)
	w.Configure(config(`zone = "Sandbox"`)).Fails("plan", `no zone is named "Sandbox"; the nearest names are "Sandbox-`)
}

func TestWhatToDetachIsNeverGuessed(t *testing.T) {
	cloud := resizing(t, simulated(t))
	sized := func(gib int, more ...string) string {
		return block("data_disk", append(more, `disk_offering = "Custom"`, fmt.Sprint("size = ", gib))...)
	}
	w := cloud.Workspace().Configure(config(sized(10), sized(20)))
	w.Apply()
	w.Configure(config(sized(30))).Fails("plan", "Give each block a `name`")
	w.Configure(config(sized(10, `name = "a"`), sized(20, `name = "b"`))).Apply()
	b := dataVolumes(cloud)["b"].Id
	w.Configure(config(sized(30, `name = "b"`))).Apply()
	layout(cloud, "a:10@0", "b:30@2")()
	acctest.Equal(cloud, "b", dataVolumes(cloud)["b"].Id, b)
}

func TestVolumesGrownElsewhereAreKept(t *testing.T) {
	cloud := resizing(t, simulated(t))
	sized := func(gib int, more ...string) string {
		return config(append(more, fmt.Sprint("root_disk_size = ", gib), disk("a", `disk_offering = "Custom"`, fmt.Sprint("size = ", gib)))...)
	}
	w := cloud.Workspace().Configure(sized(10))
	w.Apply()
	id := held(cloud).Id
	cloud.Do("resizeVolume", "id", rootVolume(cloud).Id, "size", "30")
	cloud.Do("resizeVolume", "id", dataVolumes(cloud)["a"].Id, "size", "30")
	cloud.Says(w.Configure(sized(20, `display_name = "edited"`)).Apply(), "The root disk of web is larger than configured",
		`The volume "a" is larger than configured`)
	w.PlansEmpty()
	layout(cloud, "a:30@1")()
	acctest.Equal(cloud, "instance", held(cloud).Id, id)
}

func TestAFailedCreateLeavesNoHarsherSetting(t *testing.T) {
	cloud := simulated(t)
	cloud.Inject(simulator.Fault{Match: simulator.Command("startVirtualMachine"), Times: 1, JobCode: 533, JobText: "Insufficient capacity"})
	w := cloud.Workspace().Configure(config(`expunge = false`, disk("kept", `disk_offering = "Small"`, `delete_on_termination = false`)))
	w.Fails("apply", "Insufficient capacity")
	w.Run("untaint", web)
	elsewhere(cloud, "startVirtualMachine")()
	w.Run("destroy", "-auto-approve", "-target="+web)
	acctest.Equal(cloud, "state", acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").State, "Destroyed")
	layout(cloud, "kept:5@0")()
}

func TestATaintedInstanceGivesUpItsNameAndStaysRecoverable(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config(`expunge = false`))
	w.Apply()
	old := held(cloud).Id
	w.Run("taint", web)
	w.Apply()
	acctest.Equal(cloud, "name", held(cloud).Name, "web")
	cloud.Do("recoverVirtualMachine", "id", old)
}

func TestNamePrefixAllowsCreateBeforeDestroy(t *testing.T) {
	cloud := simulated(t)
	const first = `lifecycle { create_before_destroy = true }`
	w := withOtherTemplate(cloud).Configure(config(first))
	w.Apply()
	w.Configure(config(first, newImage)).Fails("apply", "already exists in the network domain ... `name_prefix`")
	w.Configure(config(first, `name_prefix = "web-"`)).Fails("plan", "`name_prefix` conflicts with `name`")
	cloud.ResetCalls()
	w.Configure(config(first, newImage, `name = null`, `name_prefix = "web-"`)).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"deployVirtualMachine", "destroyVirtualMachine"})
	acctest.Equal(cloud, "name "+held(cloud).Name, regexp.MustCompile(`^web-[0-9a-f]{8}$`).MatchString(held(cloud).Name), true)
	w.PlansEmpty()
}

func TestRebuildKeepsAllButTheRootDisk(t *testing.T) {
	for _, version := range []string{"4.18.0.0", newest} {
		t.Run(version, func(t *testing.T) {
			cloud := resizing(t, acctest.New(t, simulator.Options{Version: version}))
			with := func(more ...string) string {
				return config(append(more, `rebuild_on_template_change = true`, `associate_public_ip_address = true`, `volume_tags = { a = "1" }`,
					disk("a", `disk_offering = "Small"`))...)
			}
			w := withOtherTemplate(cloud).Configure(with())
			w.Apply()
			root := rootVolume(cloud).Id
			cloud.Do("resizeVolume", "id", root, "size", "30")
			kept := func() string {
				vm := held(cloud)
				return fmt.Sprint(vm.Id, vm.State, vm.Nic, vm.Publicip, dataVolumes(cloud)["a"].Id, storage.GiB(rootVolume(cloud)), api.TagMap(rootVolume(cloud).Tags))
			}
			before := kept()
			w.Configure(with(newImage, `allow_stop_for_update = false`)).Fails("plan", "must be stopped to change `template`")
			cloud.Inject(simulator.Fault{Match: simulator.Command("restoreVirtualMachine"), Times: 1, JobCode: 530, JobText: "no storage"})
			w.Configure(with(newImage, `user_data = "#!/bin/new"`)).Fails("apply", "no storage")
			acctest.Equal(cloud, "after a failure", []string{kept(), w.Object(web).Text("template")}, []string{before, acctest.Template})
			cloud.Says(w.Apply(), "Warning: The root disk of web will be erased", "0 added, 1 changed, 0 destroyed")
			acctest.Equal(cloud, "rebuilt", []string{kept(), held(cloud).Templatename, heldUserData(cloud)}, []string{before, "other", "#!/bin/new"})
			acctest.Equal(cloud, "a new root volume", w.Object(web).Text("root_volume_id") == rootVolume(cloud).Id && rootVolume(cloud).Id != root, true)
			w.PlansEmpty()
		})
	}
}

func TestScriptsInOtherEncodingsReachTheGuestAsTheyAre(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace()
	for _, script := range []string{"#!/bin/sh\necho caf\xe9\n", "\xff\xfe#\x00p\x00s\x001\x00\r\x00\n\x00"} {
		w.Write("script", script)
		w.Configure(config(`user_data = filebase64("script")`)).Apply()
		acctest.Equal(cloud, "user data", heldUserData(cloud), script)
	}
	w.PlansEmpty()
}

// An earlier release took such base64 for text, and encoded it again.
func TestAScriptThatWasEncodedTwiceRestartsNothing(t *testing.T) {
	cloud := simulated(t)
	script := encoded("#!/bin/sh\necho caf\xe9\n")
	edited := func(arguments string) string { return config(fmt.Sprintf("user_data = %q\n%s", script, arguments)) }
	w := cloud.Workspace().Configure(edited(""))
	w.Apply()
	cloud.Do("updateVirtualMachine", "id", held(cloud).Id, "userdata", encoded(script))
	w.PlansEmpty()

	w.Configure(edited("allow_stop_for_update = false\n" + `tags = { role = "web" }`)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "user data", heldUserData(cloud), script)
	w.PlansEmpty()
}

func TestAKeptVolumeIsNeverTakenInSilence(t *testing.T) {
	cloud := served(t, simulator.Options{})
	network := "network_id = " + quoted(acctest.Owner{Cloud: cloud}.Network("lan", "10.1.1.1", "255.255.255.0"))
	keeping := func(naming string) string {
		return machine(network, naming, block("data_disk", `disk_offering = "Small"`, `delete_on_termination = false`))
	}
	leave := func(naming string) (volumeID string) {
		w := cloud.Workspace().Configure(keeping(naming))
		w.Apply()
		defer w.Destroy()
		return w.Object(web).Text("data_disk.0.volume_id")
	}
	// Nothing ties an instance with a generated name to one that was destroyed for good.
	for _, naming := range []string{"name = null", "name = null\nname_prefix = \"web-\""} {
		left := leave(naming)
		acctest.Equal(cloud, "a stranger took the volume", leave(naming) == left, false)
	}

	kept := leave(`name = "web"`)
	cloud.Says(cloud.Workspace().Configure(keeping(`name = "web"`)).Run("plan"), "Warning: A new instance takes the kept volume ... "+kept)
}
