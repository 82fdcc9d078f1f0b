package storage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestDiskLifeCycleShrinksAndDetaches(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace()
	defer w.Destroy()
	applies := func(summary string, want volumeFacts, arguments ...string) {
		t.Helper()
		w.Configure(instances("", "web") + disk("spare", append(arguments, `disk_offering = "Custom"`)...)).Applies(summary)
		acctest.Equal(cloud, "volume", factsOf(cloud, w.Object("cloudstack_disk.spare").Text("id")), want)
		w.PlansEmpty()
	}
	applies("3 added", volumeFacts{Name: "spare", Offering: "Custom", GiB: 7, Instance: "web", Device: 5}, `size = 7`, attachedTo("web"), `device_id = 5`)
	detached := func(summary string, size int64) {
		t.Helper()
		applies(summary, volumeFacts{Name: "spare", Offering: "Custom", GiB: size}, fmt.Sprint("size = ", size), `shrink_ok = true`, `attach = false`, on("web"))
	}
	// A real server's Simulator hypervisor shrinks no volume that has storage, so there only the last step shrinks.
	size := int64(3)
	if acctest.Live() {
		size = 7
	}
	detached("0 added, 1 changed, 0 destroyed", size)
	cloud.Do("deleteVolume", "id", w.Object("cloudstack_disk.spare").Text("id"))
	detached("1 added, 0 changed, 0 destroyed", size)
	detached("0 added, 1 changed, 0 destroyed", 2)
}

func TestAUserIsToldInThePlanThatItsRoleCannotRenameOrProtectAVolume(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	both := func(name string) string {
		return block("disk", "a", is("name", name), inZone, small) + volume(cloud, "b", "Small", is("name", name))
	}
	w := cloud.Workspace().Configure(both("data"))
	w.Apply()
	const refused = "Your role may not call updateVolume ... "
	w.Configure(both("renamed")).Fails("plan", refused+"cloudstack_disk.a", refused+"cloudstack_volume.b")
	if cloud.AtLeast("4.20") {
		w.Configure(disk("c", small, "delete_protection = true")).Fails("plan", refused+"`delete_protection` needs")
	}
}

func TestDiskFollowsAReplacedInstanceIntoItsProject(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
	w := cloud.Workspace().Configure(instances(inProject, "one") + disk("data", small, attachedTo("one")))
	w.Apply()
	before := w.Object("cloudstack_disk.data")
	acctest.Equal(cloud, "project", before.Text("project"), acctest.Project)
	w.Apply("-replace=cloudstack_instance.one")
	now := held[cloudstack.Volume](cloud, "listVolumes", "id", before.Text("id"))
	acctest.Equal(cloud, "instance", now.Virtualmachineid, w.Object("cloudstack_instance.one").Text("id"))
	w.PlansEmpty()
	w.Destroy()
	acctest.Equal(cloud, "volumes left", len(acctest.List[cloudstack.Volume](cloud, "listVolumes", "projectid", "-1")), 0)
}

func TestDiskTakesItsInstancesProjectBeforeTheProviders(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.Make("createProject", "name", "other", "displaytext", "other")
	w := cloud.Workspace().Configure(`provider "cloudstack" { project = "other" }` + "\n" +
		instances(inProject, "one") + disk("data", small, attachedTo("one")) + disk("loose", small))
	w.Apply()
	for address, project := range map[string]string{"cloudstack_disk.data": acctest.Project, "cloudstack_disk.loose": "other"} {
		acctest.Equal(cloud, "project of "+address, held[cloudstack.Volume](cloud, "listVolumes", "id", w.Object(address).Text("id")).Project, project)
	}
	w.PlansEmpty()
}

func TestDiskFailuresLeaveTheTruthInState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20")
	const data = "cloudstack_disk.data"
	w := cloud.Workspace()
	var protection string
	configure := func(arguments ...string) *acctest.Workspace {
		return w.Configure(instances("", "one") + disk("data", append(arguments, attachedTo("one"), `reattach_on_change = true`, protection)...))
	}
	failOnce := func(command string) {
		cloud.Inject(simulator.Fault{Match: simulator.Command(command), Times: 1, JobCode: 530, JobText: "the pool is busy"})
	}

	failOnce("attachVolume")
	configure(small).Fails("apply", "the pool is busy")
	acctest.Equal(cloud, "status", w.Object(data).Status, "tainted")
	protection = `delete_protection = true`
	configure(small, `device_id = 2`).Apply()
	id := w.Object(data).Text("id")
	want := volumeFacts{Name: "data", Offering: "Small", GiB: 5, Instance: "one", Device: 2, Protected: true}

	failOnce("resizeVolume")
	configure(small, `size = 9`).Fails("apply", "the pool is busy")
	acctest.Equal(cloud, "after a refused resize", factsOf(cloud, id), want)
	acctest.Equal(cloud, "size in state", w.Object(data).Text("size"), "5")

	cloud.ResetCalls()
	configure(`disk_offering = "Medium"`).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"detachVolume", "resizeVolume", "attachVolume"})
	want.Offering, want.GiB = "Medium", 20

	configure(`disk_offering = "Medium"`, `size = 19`).Fails("plan", "from 20 to 19 GiB ... `shrink_ok = true`")
	configure(small).Fails("apply", "from 20 to 5 GiB ... `shrink_ok = true`")
	configure(small, `size = 20`, `shrink_ok = true`).Fails("apply", "would first cut the volume")
	w.Fails("destroy", "`delete_protection = false`")
	acctest.Equal(cloud, "after the refusals", factsOf(cloud, id), want)
}

func TestStorageRefusesBadInputWhilePlanning(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.18.0.0"})
	const id = `"8a4e7c1c-6d0b-4f6e-9d57-0c1f6a1b2c3d"`
	w := cloud.Workspace()
	w.Configure(disk("a", small, `delete_protection = true`)+disk("b")+disk("c", small, `attach = true`)+block("bucket", "f", `name = "logs"`)+
		block("volume", "d", `name = "d"`, "disk_offering_id = "+id)+
		block("snapshot_policy", "e", "volume_id = "+id, daily, `max_snaps = 1`, `schedule = "02:30"`, utc, "zone_ids = ["+id+"]"),
	).Fails("plan", "`delete_protection` needs CloudStack 4.20", "needs `disk_offering`", "needs `virtual_machine_id`",
		"`zone_id` must be set", "`zone_ids` needs CloudStack 4.19", "gives 30 as the hour", "cloudstack_bucket needs CloudStack 4.19")
	w.Configure(block("snapshot_policy", "a", `volume_id = "data"`, daily, `max_snaps = 1`, `schedule = "30"`, `timezone = "Berlin"`)).
		Fails("validate", "has no hour", "is not a time zone")
	w.Configure(block("snapshot_policy", "a", `volume_id = "data"`, daily, `max_snaps = 1`, `schedule = "30:02"`, utc)).Fails("plan", "is not an ID")
	w.Configure(disk("a", `disk_offering = "Custom"`)+disk("b", small, `size = 2`)).Fails("apply", "Set `size`", "gives 5 GiB")
	acctest.Equal(cloud, "volumes made", len(acctest.List[cloudstack.Volume](cloud, "listVolumes")), 0)
}

func TestTwoHundredDisksAreRefreshedInBulk(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	cloud.InProject().LiftLimits()
	const count = 200
	zone, offering, project := cloud.IDOf("listZones", acctest.Zone), cloud.IDOf("listDiskOfferings", "Small"), cloud.IDOf("listProjects", acctest.Project)
	// Writing the state is far quicker than applying it.
	objects := make([]string, count)
	for i := range objects {
		id := cloud.Make("createVolume", "name", "data", "zoneid", zone, "diskofferingid", offering, "projectid", project)
		objects[i] = fmt.Sprintf(`{"index_key":%d,"schema_version":0,"attributes":{"id":%q,"project":%q}}`, i, id, acctest.Project)
	}
	w := cloud.Workspace().Configure(disk("data", small, inProject, fmt.Sprint("count = ", count)))
	w.Write("terraform.tfstate", `{"version":4,"terraform_version":"1.0.0","resources":[{"mode":"managed","type":"cloudstack_disk","name":"data",`+
		`"provider":"provider[\"`+acctest.Registry()+`/cloudstack/cloudstack\"]","instances":[`+strings.Join(objects, ",")+`]}]}`)
	cloud.ResetCalls()
	w.PlansEmpty()
	t.Logf("%d calls", len(cloud.Calls()))
	if calls := len(cloud.Calls()); calls > 15 {
		t.Errorf("planning %d disks took %d calls, want at most 15", count, calls)
	}
}
