package resources_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// Nothing orders the two resources, so the CLI plans them at the same time. The project's refresh is held back, so that the disk comes first.
func TestAProjectRenamedThroughAVariableKeepsItsDisk(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).Needs("4.19")
	named := func(name string, more ...string) string {
		return inZone + fmt.Sprintf("locals { name = %q }\n", name) + resourceBlock("project", `name = local.name`) +
			resourceBlock("disk", append(more, `name = "data"`, `disk_offering = "Small"`, `project = local.name`)...)
	}
	w := cloud.Workspace().Configure(named("first-name", `depends_on = [cloudstack_project.it]`))
	w.Apply()
	disk := w.Object("cloudstack_disk.it").Text("id")

	w.Configure(named("second-name"))
	remove := cloud.Inject(simulator.Fault{Times: 1, Match: simulator.Command("listProjects"), Handler: func(reply http.ResponseWriter, _ *http.Request) {
		time.Sleep(500 * time.Millisecond)
		reply.WriteHeader(http.StatusServiceUnavailable)
	}})
	cloud.Says(w.Run("plan"), "0 to add, 2 to change, 0 to destroy")
	remove()
	w.Applies("0 added, 2 changed, 0 destroyed")
	acctest.Equal(cloud, "the disk", w.Object("cloudstack_disk.it").Text("id"), disk)
	w.PlansEmpty()

	// A name that this plan gives to nothing is a mistake, and is not worth the disk either.
	w.Configure(strings.Replace(named("second-name"), "project = local.name", `project = "secund-name"`, 1)).Fails("plan", `no project is named "secund-name"`)
	w.Configure(named("second-name", `depends_on = [cloudstack_project.it]`)).Apply()
	w.Destroy()
}
