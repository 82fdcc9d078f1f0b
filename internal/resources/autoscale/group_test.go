package autoscale_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// tier is a running group, whose parts a test edits through the local values.
const tier = `
provider "cloudstack" {
  project     = %q
  zone        = "Sandbox-simulator"
  max_retries = 0
}
locals {
  v = merge({ high = 80, low = 20, duration = 60, max = 4, cleanup = true, state = "enable", user_data = "#cloud-config\n", port = 80, refresh = null }, { %s })
}
resource "cloudstack_network" "web" {
  name             = "web"
  cidr             = "10.1.1.0/24"
  network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"
  source_nat_ip    = true
}
resource "cloudstack_loadbalancer_rule" "web" {
  name          = "web"
  ip_address_id = cloudstack_network.web.source_nat_ip_id
  algorithm     = "roundrobin"
  public_port   = local.v.port
  private_port  = 80
  member_ids    = []
}
data "cloudstack_counter" "cpu" {
  name = "VM CPU - average percentage"
  filter {
    name  = "counter_provider"
    value = "^VirtualRouter$"
  }
}
resource "cloudstack_condition" "cpu" {
  for_each            = { scaleup = ["GT", local.v.high], scaledown = ["LT", local.v.low] }
  counter_id          = data.cloudstack_counter.cpu.id
  relational_operator = each.value[0]
  threshold           = each.value[1]
}
resource "cloudstack_autoscale_policy" "cpu" {
  for_each      = cloudstack_condition.cpu
  name          = each.key
  action        = each.key
  duration      = local.v.duration
  condition_ids = [each.value.id]
}
resource "cloudstack_autoscale_vm_profile" "web" {
  service_offering   = "Small Instance"
  template           = "CentOS 5.6 (64-bit) no GUI (Simulator)"
  user_data          = local.v.user_data
  counter_param_list = { snmpport = 161 }
}
resource "cloudstack_autoscale_vm_group" "web" {
  name                 = "web"
  lbrule_id            = cloudstack_loadbalancer_rule.web.id
  vm_profile_id        = cloudstack_autoscale_vm_profile.web.id
  min_members          = 2
  max_members          = local.v.max
  scaleup_policy_ids   = [cloudstack_autoscale_policy.cpu["scaleup"].id]
  scaledown_policy_ids = [cloudstack_autoscale_policy.cpu["scaledown"].id]
  cleanup              = local.v.cleanup
  state                = local.v.state
  refresh_trigger      = local.v.refresh
}
`

type running struct {
	*acctest.Cloud
	w       *acctest.Workspace
	project string
	in      []string
}

func prepare(t *testing.T) running {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	project := cloud.ProjectOr(simulator.Project)
	return running{cloud, cloud.Workspace(), project, []string{"projectid", cloud.IDOf("listProjects", project)}}
}

func run(t *testing.T, edits string) running {
	r := prepare(t)
	r.with(edits).Apply()
	return r
}

// grown waits for the members, which a real server starts at its monitor's next round.
func (r running) grown() running {
	r.Await("the group's members", func() bool {
		g := r.group()
		return g.State == "ENABLED" && g.Availablevirtualmachinecount == g.Minmembers
	})
	return r
}

// slowDown makes the simulator take its time, as a real server does.
func (r running) slowDown(vm, other time.Duration) {
	if r.Server != nil {
		r.SetJobTimes(vm, other)
	}
}

func (r running) with(edits string) *acctest.Workspace {
	return r.w.Configure(fmt.Sprintf(tier, r.project, edits))
}

func (r running) group() cloudstack.AutoScaleVmGroup {
	return acctest.One[cloudstack.AutoScaleVmGroup](r.Cloud, "listAutoScaleVmGroups", r.in...)
}

func (r running) members() []api.Named {
	return acctest.List[api.Named](r.Cloud, "listVirtualMachines", r.in...)
}

const everything = `high = 70, low = 10, duration = 120, max = 6, user_data = "#!/bin/sh\n"`

func TestEveryPartOfARunningGroupChangesInOneApply(t *testing.T) {
	r := run(t, "").grown()
	r.w.PlansEmpty()
	members := r.members()
	// Slow jobs make the edits of the two conditions and the profile overlap.
	r.slowDown(0, 30*time.Millisecond)
	r.with(everything).Applies("0 added, 6 changed, 0 destroyed")
	r.w.PlansEmpty()
	g := r.group()
	acctest.Equal(r.Cloud, "group", fmt.Sprint(g.State, g.Maxmembers, g.Scaleuppolicies[0].Duration, g.Scaledownpolicies[0].Conditions[0].Threshold),
		"ENABLED6 120 10")
	acctest.Equal(r.Cloud, "members", r.members(), members)

	r.with(everything + ", user_data = null").Applies("0 added, 1 changed, 0 destroyed")
	r.w.PlansEmpty()
	acctest.Equal(r.Cloud, "user data", acctest.One[cloudstack.AutoScaleVmProfile](r.Cloud, "listAutoScaleVmProfiles", r.in...).Userdata, "Cg==")
}

func TestAGroupIsEnabledAgainWhateverFails(t *testing.T) {
	r := run(t, "").grown()
	for _, command := range []string{"updateCondition", "updateAutoScalePolicy", "updateAutoScaleVmProfile", "updateAutoScaleVmGroup", "disableAutoScaleVmGroup"} {
		remove := r.Inject(simulator.Fault{Match: simulator.Command(command), Code: 530, Text: "out of order", AfterActing: strings.HasPrefix(command, "disable")})
		r.with(everything).Fails("apply", "out of order")
		remove()
		r.FinishJobs()
		acctest.Equal(r.Cloud, "state after "+command, r.group().State, "ENABLED")
		r.with("").Apply()
	}

	remove := r.Inject(simulator.Fault{Match: simulator.Command("enableAutoScaleVmGroup"), Code: 530})
	r.with("high = 70").Fails("apply", `autoscale group "web" ... may still be. Apply again to enable it`)
	remove()
	r.w.Apply()
	acctest.Equal(r.Cloud, "state", r.group().State, "ENABLED")
}

func TestADisabledGroupStaysSo(t *testing.T) {
	r := run(t, `state = "disable"`)
	r.ResetCalls()
	r.with(everything + `, state = "disable"`).Apply()
	acctest.Equal(r.Cloud, "enabled", slices.Contains(r.Changes(), "enableAutoScaleVmGroup"), false)
	r.with("").Apply()
	acctest.Equal(r.Cloud, "disabled", r.group().State == "DISABLED", false)
}

func TestThePlanSaysWhatBecomesOfTheMembers(t *testing.T) {
	r := run(t, "cleanup = false").grown()
	r.w.Fails("destroy", `"web" has 2 instance(s)`, "apply `cleanup = true` first")
	r.with("port = 81").Fails("plan", "apply `cleanup = true` first")
	r.with("duration = 20").Fails("plan", "measures every 30 seconds")
	r.with("max = 1").Fails("validate", "2 is more than `max_members`")
	acctest.Equal(r.Cloud, "state", r.group().State, "ENABLED")
	r.with("").Apply()
	r.Says(r.with("port = 81").Run("plan"), `The instances of autoscale group "web" will be expunged`)
	r.w.Destroy()
	acctest.Equal(r.Cloud, "members", r.members(), nil)
}

func TestDataSourcesFindAGroupAndItsParts(t *testing.T) {
	r := run(t, "").grown()
	r.w.Write("data.tf", `
data "cloudstack_autoscale_vm_group" "it" { name = "web" }
data "cloudstack_autoscale_vm_profile" "it" { id = data.cloudstack_autoscale_vm_group.it.vm_profile_id }
data "cloudstack_autoscale_policy" "it" { id = one(data.cloudstack_autoscale_vm_group.it.scaleup_policy_ids) }
data "cloudstack_condition" "it" { id = one(data.cloudstack_autoscale_policy.it.condition_ids) }
`)
	r.w.Apply()
	for attribute, want := range map[string]string{
		"autoscale_vm_group available_virtual_machine_count": "2", "autoscale_vm_profile counter_param_list": `{"snmpport":"161"}`,
		"autoscale_vm_profile destroy_vm_grace_period": "2m0s", "autoscale_policy action": "SCALEUP", "condition threshold": "80", "condition project_id": r.in[1],
	} {
		kind, name, _ := strings.Cut(attribute, " ")
		acctest.Equal(r.Cloud, attribute, strings.Join(strings.Fields(r.w.Object("data.cloudstack_"+kind+".it").Text(name)), ""), want)
	}
}

func TestAGroupThatIsScalingLeavesNoInstanceBehind(t *testing.T) {
	t.Parallel()
	for name, hidden := range map[string]bool{"in sight": false, "disabled meanwhile": true} {
		t.Run(name, func(t *testing.T) {
			r := prepare(t)
			r.slowDown(4*time.Second, 0)
			r.with("").Apply()
			r.Await("the first member", func() bool { return len(r.members()) > 0 })
			if hidden {
				r.Do("disableAutoScaleVmGroup", "id", r.group().Id)
			}
			r.w.Apply("-destroy", "-target=cloudstack_autoscale_vm_group.web")
			r.FinishJobs()
			acctest.Equal(r.Cloud, "members", r.members(), nil)
			r.w.Destroy()
		})
	}
}

func TestStoppedMembersCountToo(t *testing.T) {
	r := run(t, "").grown()
	r.with(`state = "disable", cleanup = false`).Apply()
	for _, member := range r.members() {
		r.Do("stopVirtualMachine", "id", member.ID)
	}
	acctest.Equal(r.Cloud, "the server's count", r.group().Availablevirtualmachinecount, 0)
	r.with(`state = "disable", cleanup = false, port = 81`).Fails("plan", `"web" has 2 instance(s)`, r.members()[0].Name)
	r.with(`state = "disable"`).Apply()
	r.Says(r.w.Destroy(), `The instances of autoscale group "web" will be expunged`)
}

func TestARefreshReplacesEveryMemberAndNeverRunsShort(t *testing.T) {
	r := run(t, "").grown()
	old := r.members()
	r.with(`refresh = "v2", state = "disable"`).Fails("plan", "a disabled group makes no instances")

	runningAtEachDestroy := make(chan int, len(old))
	r.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if call.Command == "destroyVirtualMachine" {
			runningAtEachDestroy <- len(acctest.List[api.Named](r.Cloud, "listVirtualMachines", append(r.in, "state", "Running")...))
		}
		return false
	}})
	r.Says(r.with(`refresh = "v2", user_data = "#!/bin/new"`).Apply(), `The instances of autoscale group "web" will be replaced`)
	acctest.Equal(r.Cloud, "instances that were destroyed", len(runningAtEachDestroy), len(old))
	for range len(runningAtEachDestroy) {
		acctest.Equal(r.Cloud, "running before a destroy", <-runningAtEachDestroy, len(old)+1)
	}
	for _, member := range acctest.List[api.Named](r.Cloud, "listVirtualMachines", append(r.in, "state", "Running")...) {
		acctest.Equal(r.Cloud, "an old instance still runs", slices.Contains(old, member), false)
	}
	g := r.grown().group()
	acctest.Equal(r.Cloud, "bounds", fmt.Sprint(g.Minmembers, g.Maxmembers), "2 4")
	r.w.PlansEmpty()
}
