package instance_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestAnUpdateErasesNoDataDisk(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config(disk("a", `disk_offering = "Medium"`)))
	w.Apply()
	first := dataVolumes(cloud)["a"].Id
	cloud.Says(w.Configure(config(disk("b", `disk_offering = "Small"`))).Apply(), `The data disk "a" of web will be detached and kept ... `+first)
	layout(cloud, "a:20@0", "b:5@1")()
	w.Configure(config()).Apply()
	layout(cloud, "a:20@0", "b:5@0")()
	w.PlansEmpty()
}

func TestAnUnnamedDiskIsSparedByTheEditThatReplacesItsInstance(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config(block("data_disk", `disk_offering = "Small"`)))
	w.Apply()
	volume := w.Object(web).Text("data_disk.0.volume_id")
	w.Configure(config(block("data_disk", `disk_offering = "Small"`, `delete_on_termination = false`))).Apply("-replace=" + web)
	acctest.Equal(cloud, "the volume", w.Object(web).Text("data_disk.0.volume_id"), volume)
}

func TestARecoverableInstanceKeepsItsDataDiskThroughAnApply(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config("name = null", `name_prefix = "web-"`, disk("a", `disk_offering = "Small"`)))
	w.Apply()
	id, volume := w.Object(web).Text("id"), dataVolumes(cloud)["a"].Id
	cloud.Do("destroyVirtualMachine", "id", id)
	w.Fails("apply", "was destroyed elsewhere ... recoverVirtualMachine id="+id)
	cloud.Do("recoverVirtualMachine", "id", id)
	w.Apply()
	acctest.Equal(cloud, "what is attached", []string{dataVolumes(cloud)["a"].Id, dataVolumes(cloud)["a"].Virtualmachineid}, []string{volume, id})
}

func TestAMistypedIDDoesNotCostTheInstance(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config())
	w.Apply()
	const nothing = "00000000-0000-4000-8000-000000000000"
	w.Configure(config(`properties = { a = "1" }`, block("data_disk", "snapshot_id = "+quoted(nothing)))).Fails("plan", "snapshot "+nothing+" does not exist")
}
