package instance_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/userdata"
)

func TestIgnoredEditsAreNamed(t *testing.T) {
	cloud := resizing(t, simulated(t))
	w := cloud.Workspace().Configure(config(`display_name = "old"`, `user_data = "#!/bin/old"`, `root_disk_size = 8`))
	w.Apply()
	edit := config(`display_name = "new"`, `user_data = "#!/bin/new"`, `root_disk_size = 9`, `service_offering = "Medium Instance"`, `tags = { a = "1" }`)
	var obey []func()
	for _, command := range []string{"updateVirtualMachine", "changeServiceForVirtualMachine", "resizeVolume", "createTags"} {
		obey = append(obey, cloud.Ignore(command))
	}
	w.Configure(edit).Fails("apply", "ignored `display_name`", "ignored `user_data`", "ignored `root_disk_size`", "ignored `service_offering`", "ignored `tags`")
	state := w.Object(web)
	acctest.Equal(cloud, "state", []string{state.Text("display_name"), state.Text("user_data"), state.Text("root_disk_size"), state.Text("service_offering")},
		[]string{"old", userdata.Content("#!/bin/old").Hash(), "8", "Small Instance"})
	for _, each := range obey {
		each()
	}
	cloud.Says(w.Apply(), "0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "user data", heldUserData(cloud), "#!/bin/new")
	w.PlansEmpty()
}

func TestAnotherSpellingIsNotAnIgnoredEdit(t *testing.T) {
	cloud := simulated(t)
	cloud.Do("createSSHKeyPair", "name", "ops")
	cloud.Do("createAffinityGroup", "name", "apart", "type", "host anti-affinity")
	w := cloud.Workspace().Configure(config())
	w.Apply()
	w.Configure(config(`keypair = "OPS"`, `affinity_group_names = ["Apart"]`, `service_offering = "medium instance"`)).Apply()
	w.PlansEmpty()
}

func TestEmptyGroupsAddedBesideAnUnknownArgument(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure(config(`display_name = "a"`))
	w.Apply()
	// The unknown value turns out to be the old one, and then a new one.
	for _, name := range []string{"a", "b"} {
		w.Configure(fmt.Sprintf(`resource "terraform_data" %[1]q { input = %[1]q }`+"\n", name) +
			config("display_name = terraform_data."+name+".output", `security_group_ids = []`, `affinity_group_ids = []`)).Apply()
		acctest.Equal(cloud, "display name", held(cloud).Displayname, name)
		w.PlansEmpty()
	}
}
