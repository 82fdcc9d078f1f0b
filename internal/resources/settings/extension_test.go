package settings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/settings"
)

var withExtensions = contract.Since("4.21.0.0")

// parent makes an object that goes when the test ends.
type parent func(create, remove string, params ...string) string

// extension makes a disabled one, for which the server writes no file.
func (made parent) extension(name string) string {
	return made("createExtension", "deleteExtension", "name", name, "type", "Orchestrator", "state", "Disabled")
}

// clusters makes a disabled zone, and returns what makes a cluster there.
func (made parent) clusters(name func() string) func(hypervisor string) string {
	zone := made("createZone", "deleteZone", "name", name(), "networktype", "Advanced", "dns1", "9.9.9.9", "internaldns1", "9.9.9.9")
	pod := made("createPod", "deletePod", "name", name(), "zoneid", zone, "gateway", "10.20.0.1", "netmask", "255.255.255.0", "startip", "10.20.0.100")
	return func(hypervisor string) string {
		return made("addCluster", "deleteCluster", "clustername", name(), "zoneid", zone, "podid", pod, "clustertype", "CloudManaged", "hypervisor", hypervisor)
	}
}

var detailsSample = contract.Values(`{ url = "first-address" }`, `{ url = "second-address", token = "second-token" }`)

func TestExtensionContract(t *testing.T) {
	type extension = settings.Extension
	contract.Run(t, "cloudstack_extension", func(s *contract.Site) contract.Spec[extension] {
		name := s.Name("Driver")
		file := "/" + strings.ToLower(name) + "/bin/run.sh"
		return contract.Spec[extension]{
			Find: contract.Named[extension](s, "listExtensions"),
			Facts: func(e extension) []string {
				return []string{e.Description, e.State, fmt.Sprint(e.Details, e.PreparesVM, strings.HasSuffix(e.FullPath, file))}
			},
			Config: contract.Args("name", name, "path", "bin/run.sh"),
			Create: contract.Stage{Config: `details = { a = "1", b = "2" }`, Facts: []string{"", "Enabled", "map[a:1 b:2] false true"}},
			Edit: contract.Stage{
				Config: contract.Args("description", "One", "enabled", "false", "orchestrator_requires_prepare_vm", "true"),
				Facts:  []string{"One", "Disabled", "map[] true true"},
			},
			Drift:  func(e extension) { s.Do("updateExtension", "id", e.ID, "state", "Enabled", "details[0].c", "3") },
			Delete: func(e extension) { s.Do("deleteExtension", "id", e.ID, "cleanup", "true") },
			Samples: contract.Samples{
				"name":        contract.Texts(name, s.Name("other")),
				"description": contract.Texts("One", "Two"),
				"type":        contract.Untried("the server has one type"),
				"path":        contract.Texts("bin/run.sh", "run.py"),
				"details":     detailsSample,
				"enabled":     contract.Values("false", "true"),

				"orchestrator_requires_prepare_vm": contract.Flag(),
			},
		}
	}, contract.ForRootAdmins(), withExtensions)
}

func TestExtensionRegistrationContract(t *testing.T) {
	type registration = settings.Registration
	contract.Run(t, "cloudstack_extension_registration", func(s *contract.Site) contract.Spec[registration] {
		extension := func() string { return parent(s.Parent).extension(s.ParentName()) }
		extensionID, cluster := extension(), parent(s.Parent).clusters(s.ParentName)
		clusterID := cluster("External")
		return contract.Spec[registration]{
			Find: func() map[string]registration {
				found := map[string]registration{}
				for _, held := range contract.One[settings.Extension](s, "listExtensions", "id", extensionID).Clusters {
					found[extensionID+":"+held.ClusterID] = *held
				}
				return found
			},
			Facts:  func(held registration) []string { return []string{fmt.Sprint(held.Details)} },
			Config: contract.Args("extension_id", extensionID, "cluster_id", clusterID),
			Create: contract.Stage{Facts: []string{"map[]"}},
			Edit:   contract.Stage{Config: `details = { a = "1", b = "2" }`, Facts: []string{"map[a:1 b:2]"}},
			Drift:  func(registration) { s.Do("updateCluster", "id", clusterID, "externaldetails[0].c", "3") },
			Delete: func(registration) {
				s.Do("unregisterExtension", "extensionid", extensionID, "resourceid", clusterID, "resourcetype", "Cluster")
			},
			Samples: contract.Samples{
				"extension_id": contract.Another(extensionID, extension),
				"cluster_id":   contract.Another(clusterID, func() string { return cluster("External") }),
				"details":      detailsSample,
			},
		}
	}, contract.ForRootAdmins(), withExtensions)
}

func parameter(arguments ...string) string {
	return "parameter {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func TestCustomActionContract(t *testing.T) {
	type action = settings.CustomAction
	contract.Run(t, "cloudstack_custom_action", func(s *contract.Site) contract.Spec[action] {
		extension := func() string { return parent(s.Parent).extension(s.ParentName()) }
		extensionID, name := extension(), s.Name("resize")
		return contract.Spec[action]{
			Find: contract.Named[action](s, "listCustomActions", "extensionid", extensionID),
			Facts: func(a action) []string {
				return []string{fmt.Sprint(a.Enabled, a.Timeout, slices.Sorted(slices.Values(a.RoleTypes)), a.Details), a.SuccessMessage, fmt.Sprint(a.Parameters)}
			},
			Config: contract.Args("extension_id", extensionID, "name", name),
			Create: contract.Stage{
				Config: "allowed_role_types = [\"User\"]\ndetails = { a = \"1\" }\nsuccess_message = \"Done\"\n" +
					parameter(contract.Args("name", "ratio", "type", "number", "validation_format", "decimal"), `value_options = ["0.50", "1.25"]`),
				Facts: []string{"true 3 [Admin User] map[a:1]", "Done", "[{ratio NUMBER DECIMAL [0.5 1.25] false}]"},
			},
			Edit: contract.Stage{
				Config: contract.Args("timeout", "60", "enabled", "false") + parameter(contract.Args("name", "to", "type", "STRING", "required", "true")) +
					parameter(contract.Args("name", "size", "type", "NUMBER"), `value_options = ["2", "1"]`),
				Facts: []string{"false 60 [Admin] map[]", "", "[{to STRING NONE [] true} {size NUMBER NONE [2 1] false}]"},
			},
			Drift: func(a action) {
				s.Do("updateCustomAction", "id", a.ID, "allowedroletypes", "User", "cleanupparameters", "true")
			},
			Delete: func(a action) { s.Do("deleteCustomAction", "id", a.ID) },
			Samples: contract.Samples{
				"extension_id":       contract.Another(extensionID, extension),
				"name":               contract.Texts(name, s.Name("other")),
				"description":        contract.Texts("One", "Two"),
				"enabled":            contract.Values("false", "true"),
				"allowed_role_types": contract.Lists("User", "DomainAdmin"),
				"timeout":            contract.Values("30", "60"),
				"success_message":    contract.Texts("Done", "Finished"),
				"error_message":      contract.Texts("Failed", "Broke"),
				"details":            detailsSample,
				"parameter": contract.Values(
					contract.Args("name", "to", "type", "STRING", "validation_format", "EMAIL", "required", "true")+`value_options = ["a@example.com"]`,
					contract.Args("name", "ratio", "type", "NUMBER", "validation_format", "DECIMAL", "required", "false")+`value_options = ["0.5"]`),
			},
		}
	}, contract.ForRootAdmins(), withExtensions)
}

// withParents returns a cloud that has extensions, and what makes objects there under names of the test's own.
func withParents(t *testing.T) (*acctest.Cloud, parent, func() string) {
	t.Helper()
	cloud := acctest.New(t, simulator.Options{}).Needs("4.21")
	cloud.ServeInProcess()
	return cloud, func(create, remove string, params ...string) string {
		id := cloud.Make(create, params...)
		t.Cleanup(func() { cloud.Do(remove, "id", id) })
		return id
	}, func() string { return live.NewPrefix() + "parent" }
}

func TestAnExtensionThatCannotBeEnabledIsInStateAndItsFilesStay(t *testing.T) {
	cloud, _, name := withParents(t)
	w := cloud.Workspace().Configure(block("extension.it", contract.Args("name", name())))
	stop := cloud.Inject(simulator.Fault{Match: simulator.Command("updateExtension"), Code: 530, Text: "Failed to enable extension: it as it path is not ready"})
	output, _ := w.Try("apply", "-auto-approve")
	stop()
	cloud.Says(output, "Each management server must be able to write")
	held := acctest.One[settings.Extension](cloud, "listExtensions", "id", w.Object("cloudstack_extension.it").Text("id"))
	acctest.Equal(cloud, "the state", held.State, "Disabled")

	cloud.ResetCalls()
	w.Destroy()
	var cleanups []string
	for _, call := range cloud.Calls() {
		if call.Command == "deleteExtension" {
			cleanups = append(cleanups, call.Params.Get("cleanup"))
		}
	}
	acctest.Equal(cloud, "whether the files were to go", cleanups, []string{"false"})
}

func TestARegistrationLeavesAnotherExtensionsAlone(t *testing.T) {
	cloud, made, name := withParents(t)
	ours, theirs, cluster := made.extension(name()), made.extension(name()), made.clusters(name)
	first, second := cluster("External"), cluster("External")
	with := func(clusterID string) string {
		return block("extension_registration.it", contract.Args("extension_id", ours, "cluster_id", clusterID))
	}
	send := func(command, extensionID, clusterID string) {
		cloud.Do(command, "extensionid", extensionID, "resourceid", clusterID, "resourcetype", "Cluster")
	}
	w := cloud.Workspace().Configure(with(first))
	w.Apply()
	send("registerExtension", theirs, second)
	w.Configure(with(second)).Fails("plan", "can have only one")
	w.Configure(with(cluster(simulator.Hypervisor))).Fails("plan", "needs one with External")

	send("unregisterExtension", ours, first)
	send("registerExtension", theirs, first)
	w.Configure("").Apply("-refresh=false")
	acctest.Equal(cloud, "the other extension's clusters", len(acctest.One[settings.Extension](cloud, "listExtensions", "id", theirs).Clusters), 2)
}

func TestWhatTheServerWouldRefuseOfAnExtensionFailsThePlan(t *testing.T) {
	cloud, _, _ := withParents(t)
	cloud.Workspace().Configure(block("extension.it", `name = "it"`, `path = "../run.sh"`)+
		block("custom_action.it", `name = "it"`, contract.Args("extension_id", contract.Reply{}.IDOrNone()),
			parameter(contract.Args("name", "a", "type", "DATE"), `value_options = ["x"]`),
			parameter(contract.Args("name", "b", "type", "NUMBER", "validation_format", "URL")),
			parameter(contract.Args("name", "c", "type", "NUMBER"), `value_options = ["0.5"]`),
			parameter(contract.Args("name", "a", "type", "STRING")))).
		Fails("plan", "a file in the extension's own directory", "can have options", "is for the type STRING", "allows a fraction", "declared twice")
}

func TestExtensionsAreLikeTheServer(t *testing.T) {
	contract.Compare(t, "extensions", func(s *contract.Script) {
		made, _ := s.Twice("createExtension", "name", s.Name("A b"), "type", "Orchestrator", "state", "Disabled", "description", "One",
			"path", "bin/run.py", "details[0].a", "1", "orchestratorrequirespreparevm", "false")
		id := made.IDOrNone()
		s.Send("createExtension", "name", s.Name("deep"), "type", "Orchestrator", "state", "Disabled", "path", "a/b/run.py")
		s.Twice("updateExtension", "id", id, "state", "Enabled", "description", "", "details[0].b", "2", "orchestratorrequirespreparevm", "true")
		if s.Send("listExtensions", "name", s.Name("A b")).OK {
			held := contract.One[settings.Extension](s.Site, "listExtensions", "id", id)
			s.Note("the extension", fmt.Sprint(strings.HasSuffix(held.FullPath, "/"+s.Name("a_b")+"/bin/run.py"), held.Details, held.PreparesVM))
		}
		s.Twice("updateExtension", "id", id, "cleanupdetails", "true")
		compareCustomActions(s, id)
		compareRegistrations(s, id)
		s.Twice("deleteExtension", "id", id, "cleanup", "false")
		s.Send("listExtensions", "id", id)
	}, withExtensions)
}

func compareCustomActions(s *contract.Script, extensionID string) {
	of := func(params ...string) []string { return append(params, "extensionid", extensionID) }
	made, _ := s.Twice("addCustomAction", of("name", s.Name("a"), "description", "One", "allowedroletypes", "User", "details[0].a", "1", "successmessage", "Done",
		"parameters[0].name", "z", "parameters[0].type", "number", "parameters[0].validationformat", "decimal", "parameters[0].valueoptions", "0.50, 1.25",
		"parameters[1].name", "y", "parameters[1].type", "string", "parameters[1].required", "true", "parameters[1].valueoptions", "b,a")...)
	id := made.IDOrNone()
	note := func() {
		if made.OK {
			a := contract.One[settings.CustomAction](s.Site, "listCustomActions", "id", id)
			s.Note("the action", fmt.Sprint(a.Enabled, a.Timeout, slices.Sorted(slices.Values(a.RoleTypes)), a.Details, a.Parameters))
		}
	}
	note()
	s.Send("runCustomAction", "customactionid", id, "resourceid", extensionID)
	s.Send("addCustomAction", of("name", "a/b")...)
	s.Send("addCustomAction", of("name", s.Name("b"), "parameters[0].name", "z", "parameters[0].type", "DATE", "parameters[0].valueoptions", "a")...)
	s.Send("listCustomActions", "name", s.Name("a"))
	s.Send("deleteExtension", "id", extensionID)
	s.Twice("updateCustomAction", "id", id, "description", "", "successmessage", "", "allowedroletypes", "DomainAdmin", "enabled", "true", "timeout", "9",
		"cleanupdetails", "true", "cleanupparameters", "true")
	note()
	s.Send("runCustomAction", "customactionid", id, "resourceid", extensionID, "parameters[0].a", "1")
	s.Twice("deleteCustomAction", "id", id)
	s.Send("listCustomActions", "id", id)
	s.Send("updateCustomAction", "id", id, "timeout", "9")
}

func compareRegistrations(s *contract.Script, extensionID string) {
	on := func(extensionID, clusterID string, more ...string) []string {
		return append(more, "extensionid", extensionID, "resourceid", clusterID, "resourcetype", "Cluster")
	}
	if !s.RootAdmin() {
		s.Send("registerExtension", on(extensionID, extensionID)...)
		s.Send("unregisterExtension", on(extensionID, extensionID)...)
		return
	}
	other, cluster := parent(s.Parent).extension(s.ParentName()), parent(s.Parent).clusters(s.ParentName)
	clusterID := cluster("External")
	s.Send("registerExtension", on(extensionID, cluster(simulator.Hypervisor))...)
	s.Send("updateCluster", "id", clusterID, "externaldetails[0].a", "1")
	s.Twice("registerExtension", on(extensionID, clusterID, "details[0].a", "1")...)
	s.Send("registerExtension", on(other, clusterID)...)
	s.Do("updateCluster", "id", clusterID, "externaldetails[0].b", "2")
	s.Note("the details", contract.One[settings.Extension](s.Site, "listExtensions", "id", extensionID).Clusters[0].Details)
	s.Send("deleteExtension", "id", extensionID)
	s.Twice("unregisterExtension", on(other, clusterID)...)
	s.Note("clusters after another extension was unregistered", len(contract.One[settings.Extension](s.Site, "listExtensions", "id", extensionID).Clusters))
}
