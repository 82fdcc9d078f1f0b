package instance_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/userdata"
)

// blank is what an instance holds after a caller who may not reset user data has removed it.
const blank = "\n"

// importsAs checks the user data that an import of the instance finds: the hash of its content, and its ID.
func importsAs(cloud *acctest.Cloud, content, id string) {
	if content != "" {
		content = userdata.Content(content).Hash()
	}
	w := cloud.Workspace().Configure(machine("network_id = null"))
	w.Run("import", web, held(cloud).Id)
	acctest.Equal(cloud, "imported user data", []string{w.Object(web).Text("user_data"), w.Object(web).Text("userdata_id")}, []string{content, id})
}

func TestAUserSwitchesAndRemovesUserData(t *testing.T) {
	cloud := stockUser(t)
	const one, two, own = "#cloud-config\nhostname: one\n", "#cloud-config\nhostname: two\n", "#!/bin/own"
	first := cloud.Make("registerUserData", "name", "one", "userdata", encoded(one), "params", "a")
	second := cloud.Make("registerUserData", "name", "two", "userdata", encoded(two))
	w := cloud.Workspace().Configure(config("user_data = " + quoted(own)))
	w.Apply()
	becomes := func(content string, arguments ...string) (output string) {
		t.Helper()
		cloud.ResetCalls()
		output = w.Configure(config(arguments...)).Apply()
		acctest.Equal(cloud, "user data, stops and state", fmt.Sprint(heldUserData(cloud), calls(cloud, "stopVirtualMachine"), held(cloud).State),
			fmt.Sprint(content, 1, "Running"))
		w.PlansEmpty()
		return output
	}
	becomes(one, "userdata_id = "+quoted(first), `userdata_details = { a = "secret" }`)
	acctest.Equal(cloud, "variables", heldVariables(cloud), map[string]string{"a": "secret"})

	becomes(two, "userdata_id = "+quoted(second))
	acctest.Equal(cloud, "the removed variable", heldVariables(cloud)["a"], "")
	importsAs(cloud, "", second)
	cloud.Do("deleteUserData", "id", first)

	cloud.Says(becomes(own, "user_data = "+quoted(own)), "Warning: The old user data cannot be deleted yet ... "+second)
	importsAs(cloud, own, "")
	becomes(blank)
	importsAs(cloud, "", "")

	// What is set elsewhere stays, as long as the configuration says nothing of user data.
	elsewhere(cloud, "updateVirtualMachine", "userdataid", second)()
	w.Applies("0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "user data", heldUserData(cloud), two)
	acctest.Equal(cloud, "registered content is in state", strings.Contains(w.Read(acctest.StateFile), "hostname: two"), false)
}

func TestAUsersRemovalBringsBackTheTemplatesUserData(t *testing.T) {
	cloud := stockUser(t)
	template := register(cloud, "other")
	linkUserData(cloud, "templateid", template)
	w := cloud.Workspace()
	addsAndRemoves := func(left string) {
		t.Helper()
		w.Configure(config(newImage, `user_data = "#!/bin/own"`)).Apply()
		w.Configure(config(newImage)).Apply()
		acctest.Equal(cloud, "user data", heldUserData(cloud), left)
		w.PlansEmpty()
	}
	addsAndRemoves("#!/bin/linked")
	cloud.Do("deleteTemplate", "id", template, "forced", "true")
	addsAndRemoves(blank)
}

func TestUserDataThatIsTooLongCostsNoRestart(t *testing.T) {
	cloud := stockUser(t)
	w := cloud.Workspace().Configure(config(`user_data = "#!/bin/short"`))
	w.Apply()
	const long = `user_data = format("#%29999s", "")`
	w.Configure(config(long)).Fails("apply", "40000 characters in base64 ... vm.userdata.max.length ... base64gzip()")
	acctest.Equal(cloud, "stops", calls(cloud, "stopVirtualMachine"), 0)
	acctest.Equal(cloud, "user data", []string{heldUserData(cloud), w.Object(web).Text("user_data")}, []string{"#!/bin/short", "#!/bin/short"})
	cloud.Says(w.Configure(config(long, `user_data_replace_on_change = true`)).Run("plan"), "may refuse this much user data")
}

func TestLongUserDataIsTakenWhereTheLimitIsRaised(t *testing.T) {
	cloud := served(t, simulator.Options{Settings: map[string]string{"vm.userdata.max.length": "65536"}}).As(simulator.User)
	w := cloud.Workspace().Configure(config())
	w.Apply()
	w.Configure(config(`user_data = format("#%29999s", "")`)).Apply()
	acctest.Equal(cloud, "length and stops", []int{len(heldUserData(cloud)), calls(cloud, "stopVirtualMachine")}, []int{30000, 1})
	w.PlansEmpty()
}
