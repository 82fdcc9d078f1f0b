package actions_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// customActionOn makes an action with a required password, and an instance. It returns the action's ID, and a configuration that runs it.
func customActionOn(cloud *acctest.Cloud) (id, instanceID string, config func(parameters string) string) {
	extensionID := cloud.Make("createExtension", "name", "lab", "type", "Orchestrator", "state", "Disabled")
	id = cloud.Make("addCustomAction", "extensionid", extensionID, "name", "unlock", "enabled", "true", "allowedroletypes", "User",
		"parameters[0].name", "phrase", "parameters[0].type", "STRING", "parameters[0].validationformat", "PASSWORD", "parameters[0].required", "true")
	owner := acctest.Owner{Cloud: cloud.As(simulator.User)}
	instanceID = owner.Instance("db", owner.Network("db", "10.1.1.1", "255.255.255.0"))
	return id, instanceID, func(parameters string) string {
		return fmt.Sprintf("action \"cloudstack_run_custom_action\" \"it\" {\nconfig {\n%sparameters = %s\n}\n}\n",
			contract.Args("custom_action_id", id, "virtual_machine_id", instanceID), parameters)
	}
}

func runsCustomAction(w *acctest.Workspace) (output string, succeeded bool) {
	return w.Try("apply", "-auto-approve", "-invoke=action.cloudstack_run_custom_action.it")
}

func TestACustomActionThatCannotRunSaysWhy(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	acctest.SimulatorOnly(t, "nothing removes its extension from a live cloud")
	cloud := acctest.New(t, simulator.Options{})
	id, _, config := customActionOn(cloud)
	w := cloud.Workspace()
	refused := func(parameters, message string) {
		output, succeeded := runsCustomAction(w.Configure(config(parameters)))
		acctest.Equal(cloud, "whether it succeeded", succeeded, false)
		cloud.Says(output, message)
	}
	refused("{}", `needs the parameter "phrase"`)
	refused(`{ phrase = "a", frase = "b" }`, "has no parameter named frase")
	refused(`{ phrase = "a" }`, "needs one that an extension drives")
	for message, edit := range map[string][]string{
		"is disabled": {"enabled", "false", "allowedroletypes", "User"}, "lack the type of your role": {"allowedroletypes", "Admin"},
	} {
		cloud.As(simulator.Admin).Do("updateCustomAction", append(edit, "id", id)...)
		cloud.As(simulator.User)
		refused(`{ phrase = "a" }`, message)
	}
}

func TestACustomActionReportsItsProgramsOutcomeWithoutPasswords(t *testing.T) {
	acctest.TerraformOnly(t, "actions")
	acctest.SimulatorOnly(t, "the replies for an instance that an extension drives are put in")
	cloud := acctest.New(t, simulator.Options{})
	_, instanceID, config := customActionOn(cloud)
	answer := func(command, body string) (stop func()) {
		return cloud.Inject(simulator.Fault{Match: simulator.Command(command), Handler: func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"%sresponse":%s}`, strings.ToLower(command), body)
		}})
	}
	answer("listVirtualMachines", fmt.Sprintf(`{"count":1,"virtualmachine":[{"id":%q,"name":"db","state":"Running","hypervisor":"External"}]}`, instanceID))
	w := cloud.Workspace().Configure(config(`{ phrase = "open-sesame" }`))
	for _, success := range []bool{true, false} {
		stop := answer("runCustomAction", fmt.Sprintf(`{"customactionresult":{"success":%t,"result":{"message":"Ended","details":"tried open-sesame"}}}`, success))
		cloud.ResetCalls()
		output, succeeded := runsCustomAction(w)
		stop()
		acctest.Equal(cloud, "whether it succeeded", succeeded, success)
		cloud.Says(output, "Ended", "tried (hidden)")
		var sent []string
		for _, call := range cloud.Calls() {
			if call.Command == "runCustomAction" {
				sent = append(sent, call.Params.Get("resourceid"), call.Params.Get("parameters[0].phrase"))
			}
		}
		acctest.Equal(cloud, "what was sent", sent, []string{instanceID, "open-sesame"})
	}
}
