package instance_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func allInstances(cloud *acctest.Cloud) []cloudstack.VirtualMachine {
	return acctest.List[cloudstack.VirtualMachine](cloud, "listVirtualMachines")
}

func TestOneCallInTenFails(t *testing.T) {
	cloud := acctest.New(t, slowJobs(300*time.Millisecond))
	var count, failed atomic.Int32
	cloud.Inject(simulator.Fault{
		Match: func(simulator.Call) bool { return count.Add(1)%10 == 0 },
		Handler: func(w http.ResponseWriter, r *http.Request) {
			switch failed.Add(1) % 3 {
			case 0:
				answer(429, `{"errorresponse":{"errorcode":429,"errortext":"The given user has reached his/her account api limit, please retry after 50 ms."}}`)(w, r)
			case 1:
				answer(502, "<html><title>502 Bad Gateway</title></html>")(w, r)
			default:
				answer(503, "no healthy upstream")(w, r)
			}
		},
	})
	cloud.Test(created(config(`count = 30`, `name = count.index < 15 ? "web-${count.index}" : null`, `tags = { a = "1" }`), func() {
		acctest.Equal(cloud, "instances", len(allInstances(cloud)), 30)
	}))
	acctest.Equal(cloud, "instances left", len(allInstances(cloud)), 0)
	acctest.Equal(cloud, "at least 20 calls failed", failed.Load() >= 20, true)
}

func TestLostAnswerToADeployment(t *testing.T) {
	for _, acted := range []bool{true, false} {
		t.Run(fmt.Sprint("acted=", acted), func(t *testing.T) {
			cloud := acctest.New(t, slowJobs(time.Hour))
			// The deployments are still under way when the provider looks for them.
			requests := map[bool]int{true: 3, false: 6}[acted]
			cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
				if !acctest.Live() && simulator.Command("queryAsyncJobResult", "listAsyncJobs")(call) && calls(cloud, "deployVirtualMachine") >= requests {
					cloud.SetJobTimes(0, 0)
					cloud.FinishJobs()
				}
				return false
			}})
			cloud.Inject(simulator.Fault{Match: simulator.Command("deployVirtualMachine"), Times: 3, Drop: true, AfterActing: acted})
			cloud.Test(created(config(`count = 3`, `name = count.index == 0 ? "web" : null`), func() {
				acctest.Equal(cloud, "instances", len(allInstances(cloud)), 3)
				acctest.Equal(cloud, "requests", calls(cloud, "deployVirtualMachine"), requests)
				acctest.Equal(cloud, "state", cloud.Attribute(web+".2", "state"), "Running")
			}))
		})
	}
}

func TestALostAnswerNeverAdoptsAStranger(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace()
	w.Configure(config()).Apply()
	w.Run("state", "rm", web)

	cloud.Inject(simulator.Fault{Match: simulator.Command("deployVirtualMachine"), Times: 1, Drop: true})
	w.Fails("apply", "already exists in the network domain")
	acctest.Equal(cloud, "in state", len(w.Objects(web)), 0)

	// With no way to look, the message says what to check.
	cloud.Inject(simulator.Fault{Match: simulator.Command("deployVirtualMachine"), Drop: true, AfterActing: true})
	cloud.Inject(simulator.Fault{Match: simulator.Command("listVirtualMachines"), Code: 530, Text: "database is down"})
	cloud.ResetCalls()
	w.Configure(config(`name = "other"`)).Fails("apply", `Whether the request took effect is unknown ... look for an instance named "other"`)
	acctest.Equal(cloud, "requests", calls(cloud, "deployVirtualMachine"), 1)
}

func TestFailedPollsDoNotEndTheWait(t *testing.T) {
	cloud := simulated(t)
	polls := simulator.Command("queryAsyncJobResult", "listAsyncJobs")
	cloud.Inject(simulator.Fault{Match: polls, Times: 4, Drop: true})
	cloud.Inject(simulator.Fault{Match: polls, Times: 4, Code: 530, Text: "Internal error"})
	cloud.Test(created("provider \"cloudstack\" { max_retries = 0 }\n"+config(), func() { acctest.Equal(cloud, "state", held(cloud).State, "Running") }))
}

func TestAnUnfinishedDeploymentIsInState(t *testing.T) {
	// Without expunge, the unfinished instance must still make way for its replacement.
	unexpunged := config(`expunge = false`)
	for name, fail := range map[string]func(*acctest.Cloud, *acctest.Workspace){
		"failed": func(cloud *acctest.Cloud, w *acctest.Workspace) {
			cloud.Inject(simulator.Fault{Match: simulator.Command("deployVirtualMachine"), Times: 1, JobCode: 533, JobText: "Insufficient capacity"})
			w.Fails("apply", "deployVirtualMachine failed in job ... Insufficient capacity")
		},
		"timed out": func(cloud *acctest.Cloud, w *acctest.Workspace) {
			output := w.TimesOut(acctest.Occurrence{Command: "deployVirtualMachine", N: 1}, func(timeouts string) string { return config(`expunge = false`, timeouts) })
			acctest.Equal(cloud, "said so in "+output, acctest.Saying("may still be running: timed out").MatchString(output), true)
		},
		"interrupted": func(cloud *acctest.Cloud, w *acctest.Workspace) {
			// The job never ends, so a return at all shows that the interrupt ended the wait.
			cloud.SetJobTimes(time.Hour, 0)
			apply, output := w.Command("apply", "-auto-approve"), &bytes.Buffer{}
			apply.Stdout, apply.Stderr = output, output
			cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
				if call.Command == "deployVirtualMachine" && apply.ProcessState == nil {
					acctest.Equal(cloud, "signal", apply.Process.Signal(os.Interrupt), nil)
				}
				return false
			}})
			acctest.Equal(cloud, "apply failed", apply.Run() != nil, true)
			acctest.Equal(cloud, "said so in "+output.String(), strings.Contains(output.String(), "interrupted"), true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			acctest.SimulatorOnly(t, "it holds a deployment back, or has it end in state Error")
			cloud := simulated(t)
			w := cloud.Workspace()
			w.Configure(front).Apply()
			fail(cloud, w.Configure(unexpunged))
			acctest.Equal(cloud, "in state", []string{w.Object(web).Text("id"), w.Object(web).Status}, []string{held(cloud).Id, "tainted"})
			cloud.SetJobTimes(0, 0)
			cloud.FinishJobs()
			w.Configure(unexpunged).Apply()
			// One that has run is not expunged against the configuration: it gives up its name.
			acctest.Equal(cloud, "the live instance", held(cloud).Name, "web")
			acctest.Equal(cloud, "instances", len(allInstances(cloud)), map[bool]int{true: 1, false: 2}[name == "failed"])
		})
	}
}

func TestUpdateRefusedHalfway(t *testing.T) {
	cloud := resizing(t, simulated(t))
	w := cloud.Workspace()
	w.Configure(config(`user_data = "#!/bin/one"`)).Apply()
	w.Configure(config(`user_data = "#!/bin/two"`, `service_offering = "Medium Instance"`, `name = "renamed"`, `root_disk_size = 9`))
	inState := func() (values []string) {
		for _, name := range []string{"user_data", "service_offering", "name", "state"} {
			values = append(values, w.Object(web).Text(name))
		}
		return append(values, held(cloud).State)
	}

	cloud.Inject(simulator.Fault{Match: simulator.Command("changeServiceForVirtualMachine"), Times: 1, Code: 535, Text: "Maximum number of resources exceeded"})
	w.Fails("apply", "Maximum number of resources ... has since been started again")
	acctest.Equal(cloud, "after the refusal", inState(), []string{"#!/bin/one", "Small Instance", "web", "Running", "Running"})
	acctest.Equal(cloud, "the edit that went through", w.Object(web).Text("root_disk_size"), "9")

	// An instance that cannot even be started again is owed that start.
	allowStart := cloud.Inject(simulator.Fault{Match: simulator.Command("startVirtualMachine"), JobCode: 533, JobText: "Insufficient capacity"})
	w.Fails("apply", "the next apply will start it")
	acctest.Equal(cloud, "after the failed start", inState(), []string{"#!/bin/two", "Medium Instance", "renamed", "Stopped", "Stopped"})

	allowStart()
	cloud.ResetCalls()
	w.Apply()
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"startVirtualMachine"})
	w.PlansEmpty()
}

func TestAFailedRefreshLosesNothing(t *testing.T) {
	cloud := simulated(t)
	w := cloud.Workspace().Configure("provider \"cloudstack\" { max_retries = 1 }\n" + config())
	w.Apply()
	for message, fault := range map[string]simulator.Fault{
		"Check `api_key` and `secret_key`":  {Code: 401, Text: "unable to verify user credentials and/or request signature"},
		"(error 530, ...): Internal error":  {Code: 530, Text: "Internal error"},
		`HTTP 500 with an HTML page ... Oh`: {Handler: answer(500, "<html><h1>Oh</h1></html>")},
		`HTTP 200 with an HTML page ... in`: {Handler: answer(200, "<html><title>Sign in</title></html>")},
		"not a CloudStack API reply":        {Handler: answer(200, `{"status":{}}`)},
		"was cut short":                     {Handler: answer(200, `{"listvirtualmachinesresponse":{"count":1,"virt`)},
		"was dropped":                       {Drop: true},
		"larger than the limit of 64 MiB": {Handler: func(w http.ResponseWriter, _ *http.Request) {
			for chunk, err := bytes.Repeat([]byte(" "), 1<<20), error(nil); err == nil; _, err = w.Write(chunk) {
				continue
			}
		}},
		"does not page": {Handler: answer(200, `{"listvirtualmachinesresponse":{"count":900,"virtualmachine":[{"id":"1"}]}}`)},
	} {
		fault.Match = simulator.Command("listVirtualMachines")
		remove := cloud.Inject(fault)
		w.Fails("apply", message)
		remove()
		acctest.Equal(cloud, "in state after "+message, w.Object(web).Text("id"), held(cloud).Id)
	}
}

func TestAFleetIsReadInBulkAndDriftIsStillFound(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	cloud.InProject().LiftLimits()
	fleet := acctest.Network("front", "10.1.0.0/22", `project = "terraform"`) +
		machine(`count = 40`, `name = "web-${count.index}"`, `project = "terraform"`, `tags = { a = "1" }`)
	cloud.Test(
		resource.TestStep{Config: fleet},
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("deleteTags", "resourceids", cloud.ID(web+".37"), "resourcetype", "UserVm")
				cloud.Do("destroyVirtualMachine", "id", cloud.ID(web+".38"), "expunge", "true")
				cloud.ResetCalls()
			},
			Config: fleet,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: append(acctest.InPlace(web+"[37]").PreApply,
				acctest.Plans("Create", web+"[38]").PreApply[0],
				acctest.Planned(func() { acctest.Equal(cloud, "at most 40 calls", len(cloud.Calls()) <= 40, true) }))},
		},
	)
}

func TestADestructionOutlastsALateReportFromTheHost(t *testing.T) {
	cloud := stockUser(t)
	w := cloud.Workspace().Configure(config())
	w.Apply()
	cloud.Inject(simulator.Fault{
		Match: simulator.Command("destroyVirtualMachine"), Times: 1,
		JobCode: 530, JobText: "Unable to transition to a new state from Running via DestroyRequested",
	})
	cloud.Says(w.Run("destroy", "-auto-approve", "-target="+web), "1 destroyed")
	acctest.Equal(cloud, "destructions", calls(cloud, "destroyVirtualMachine"), 2)
}
