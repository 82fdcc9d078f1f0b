package autoscale_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func profile(more string) string {
	return acctest.Block("autoscale_vm_profile.it",
		contract.Args("zone", simulator.Zone, "template", simulator.Template, "service_offering", simulator.SmallOffering), more)
}

// The lists leave out what is hidden, which must not read as deleted.
func TestAHiddenProfileStaysInState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(profile("display = false\nuser_data_wo = \"#!secret\"\nuser_data_wo_version = 1"))
	w.Apply()
	w.PlansEmpty()
	hidden := acctest.One[cloudstack.AutoScaleVmProfile](cloud, "listAutoScaleVmProfiles", "fordisplay", "false")
	acctest.Equal(cloud, "user data", hidden.Userdata, "IyFzZWNyZXQ=")
	acctest.Equal(cloud, "in state", regexp.MustCompile("#!secret|IyFzZWNyZXQ").MatchString(w.Read(acctest.StateFile)), false)
	w.Configure(profile("display = true")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "shown", len(acctest.List[api.Named](cloud, "listAutoScaleVmProfiles")), 1)
}

func TestMetadataNeedsARootAdministrator(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace()
	w.Configure(profile(`metadata = { a = "1" }`)).Fails("plan", "Your role may not call addResourceDetail")
	w.Configure(profile("")).Apply()
	acctest.Equal(cloud, "autoscale_user_id", w.Object("cloudstack_autoscale_vm_profile.it").Text("autoscale_user_id"), "")
	w.Configure(profile(`metadata = { a = "1" }`)).Fails("plan", "Your role may not call addResourceDetail")

	cloud.As(simulator.Admin)
	w.Configure(profile(`metadata = { a = "1", b = "2" }`)).Apply()
	w.Configure(profile(`metadata = { b = "3", c = "4" }`)).Apply()
	id := w.Object("cloudstack_autoscale_vm_profile.it").Text("id")
	details := acctest.List[struct{ Key, Value string }](cloud, "listResourceDetails", "resourcetype", "AutoScaleVmProfile", "resourceid", id)
	acctest.Equal(cloud, "metadata", fmt.Sprint(details), "[{b 3} {c 4}]")

	cloud.As(simulator.User)
	w.PlansEmpty()
	w.Configure(profile(`metadata = {}`)).Fails("plan", "Your role may not call removeResourceDetail")
}
