package provider_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/provider"
)

var keepsAll = regexp.MustCompile(`No changes|0 to add, \d+ to change, 0 to destroy`)

func idsIn(w *acctest.Workspace) map[string][]string {
	ids := map[string][]string{}
	for address, objects := range w.State() {
		for _, object := range objects {
			ids[address] = append(ids[address], object.Text("id"))
		}
	}
	return ids
}

// Native code makes the objects, and their state goes to 0.6.0's code and back. That code
// may plan an update that never settles, but must neither lose an object nor replace it.
func TestTheSwitchTo060sCodeAndBackKeepsEveryType(t *testing.T) {
	acctest.SimulatorOnly(t, "the stack adds hosts and a Kubernetes cluster")
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.0.0", Settings: simulator.On(simulator.Quota)})
	source, err := os.ReadFile(filepath.Join("testdata", "sent_back.tf"))
	must(t, err)
	w.Configure(string(source)).Apply()
	made := idsIn(w)
	switchable, _ := legacy.Choose(strings.Join(provider.NativeResources(), ","))
	for _, name := range switchable.Resources {
		acctest.Equal(cloud, "the stack has a "+name, len(made[name+".it"]) > 0, true)
	}

	cloud.ResetCalls()
	old := w.SentBack(switchable.Resources...)
	old.Apply("-refresh-only")
	if plan := old.Run("plan"); !keepsAll.MatchString(plan) || strings.Contains(plan, "# cloudstack_domain.it will") {
		t.Errorf("0.6.0's code would not keep every object, or would update the domain:\n%s", plan)
	}
	acctest.Equal(cloud, "the IDs after a refresh by 0.6.0's code", idsIn(w), made)
	w.PlansEmpty()
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)

	w.Destroy()
	left := idsIn(w)
	maps.DeleteFunc(left, func(address string, _ []string) bool { return strings.HasPrefix(address, "data.") })
	acctest.Equal(cloud, "left in state", left, nil)
	acctest.Equal(cloud, "left on the server", count(cloud, "listZones", "name", "west")+count(cloud, "listVirtualMachines")+count(cloud, "listVPCs"), 0)
}
