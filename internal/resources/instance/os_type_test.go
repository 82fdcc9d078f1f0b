package instance_test

import (
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTheOSTypeIsSetBeforeTheFirstStartAndGoesBackToTheTemplates(t *testing.T) {
	cloud := stockUser(t, simulator.UsersMayExpunge)
	usual := acctest.One[cloudstack.Template](cloud, "listTemplates", "templatefilter", "featured", "showunique", "true", "name", acctest.Template).Ostypeid
	other := acctest.List[cloudstack.OsType](cloud, "listOsTypes")
	chosen := other[slices.IndexFunc(other, func(os cloudstack.OsType) bool { return os.Id != usual })]
	w := cloud.Workspace().Configure(config(`os_type = "No such system"`))
	w.Fails("apply", `no OS type is named "No such system"`)
	cloud.ResetCalls()
	w.Configure(config(withID("os_type", chosen.Description))).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"deployVirtualMachine", "updateVirtualMachine", "startVirtualMachine"})
	acctest.Equal(cloud, "OS type", held(cloud).Ostypeid, chosen.Id)
	w.Configure(config(withID("os_type", chosen.Id))).PlansEmpty()
	w.Configure(config()).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "OS type", held(cloud).Ostypeid, usual)
	w.PlansEmpty()
}
