package compute_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	morning = "cloudstack_instance_schedule.morning"
	web     = "cloudstack_instance.web"
	onWeb   = "virtual_machine_id = " + web + ".id"
	atEight = "action = \"start\"\nschedule = \"0 8 * * mon-fri\""
	utc     = `timezone = "UTC"`
	dates   = "start_date = \"2090-01-01 08:00:00\"\nend_date = \"2091-01-01 08:00:00\""
)

func schedule(label string, arguments ...string) string {
	return fmt.Sprintf("resource \"cloudstack_instance_schedule\" %q {\n%s\n}\n", label, strings.Join(arguments, "\n"))
}

func machine(scope string) string {
	return acctest.Network("lan", "10.1.1.0/24", scope) + acctest.Instance("web", "lan", scope)
}

func inUTC(t *testing.T, date string) string {
	t.Helper()
	if date == "" {
		return ""
	}
	at, err := time.Parse("2006-01-02T15:04:05-0700", date)
	if err != nil {
		t.Fatal(err)
	}
	return at.UTC().Format(time.DateTime)
}

func TestScheduleLifeCycle(t *testing.T) {
	cloud := acctest.New(t)
	holds := func(want string) resource.TestCheckFunc {
		return acctest.Then(func() {
			s := acctest.One[cloudstack.VMSchedule](cloud, "listVMSchedule", "virtualmachineid", cloud.ID(web))
			acctest.Equal(cloud, "schedule", strings.Join([]string{
				s.Action, s.Schedule, s.Timezone, fmt.Sprint(s.Enabled), s.Description, inUTC(t, s.Startdate), inUTC(t, s.Enddate),
			}, "|"), want)
		})
	}
	const edits = "action = \"START\"\nschedule = \"30 7 * * *\"\ntimezone = \"Asia/Tokyo\"\nenabled = false\ndescription = \"two\""
	const edited = "START|30 7 * * *|Asia/Tokyo|false|two|2089-12-31 23:00:00|"
	config := machine("") + schedule("morning", onWeb, edits, dates)
	holdsEdits := holds(edited + "2090-12-31 23:00:00")
	byBothIDs := acctest.Imported(morning, "action")
	byBothIDs.ImportStateIdFunc = func(*terraform.State) (string, error) { return cloud.ID(web) + "/" + cloud.ID(morning), nil }
	cloud.Test(
		resource.TestStep{
			Config: machine("") + schedule("morning", onWeb, atEight, utc, dates, `description = "one"`),
			Check:  holds("START|0 8 * * mon-fri|UTC|true|one|2090-01-01 08:00:00|2091-01-01 08:00:00"),
		},
		resource.TestStep{Config: config, ConfigPlanChecks: acctest.InPlace(morning), Check: holdsEdits},
		byBothIDs,
		acctest.ImportedByIdentity(morning),
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("updateVMSchedule", "id", cloud.ID(morning), "enabled", "true", "schedule", "0 0 * * *", "startdate", "2080-01-01 00:00:00")
			},
			Config: config, ConfigPlanChecks: acctest.InPlace(morning), Check: holdsEdits,
		},
		resource.TestStep{
			PreConfig: func() { cloud.Do("deleteVMSchedule", "virtualmachineid", cloud.ID(web), "id", cloud.ID(morning)) },
			Config:    config, ConfigPlanChecks: acctest.Plans(plancheck.ResourceActionCreate, morning), Check: holdsEdits,
		},
		resource.TestStep{
			Config:           machine("") + schedule("morning", onWeb, edits, `start_date = "2090-01-01 08:00:00"`),
			ConfigPlanChecks: acctest.Plans(plancheck.ResourceActionReplace, morning), Check: holds(edited),
		},
	)
}

func TestScheduleInAProjectOutlivesItsStartAndItsMachine(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{}).As(simulator.User)
	config := func(start string) string {
		return machine(`project = "terraform"`) + schedule("morning", onWeb, atEight, utc, `start_date = "`+start+`"`)
	}
	startsSoon := func(w *acctest.Workspace) {
		s := acctest.One[cloudstack.VMSchedule](cloud, "listVMSchedule", "virtualmachineid", w.Object(web).Text("id"))
		acctest.Equal(cloud, "starts soon", inUTC(t, s.Startdate) < time.Now().UTC().Add(time.Hour).Format(time.DateTime), true)
		w.PlansEmpty()
	}
	w := cloud.Workspace()
	w.Configure(config("2090-01-01 00:00:00")).Apply()
	w.Configure(config("2020-01-01 00:00:00")).Apply()
	startsSoon(w)
	cloud.Do("destroyVirtualMachine", "id", w.Object(web).Text("id"), "expunge", "true")
	w.Apply()
	startsSoon(w)

	adopting := cloud.Workspace().Configure(fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", morning, w.Object(morning).Text("id")))
	adopting.Run("plan", "-generate-config-out=generated.tf")
	if plan := adopting.Run("plan"); !strings.Contains(plan, "1 to import, 0 to add, 0 to change, 0 to destroy") {
		t.Errorf("the import by bare ID plans a change:\n%s", plan)
	}
}

func TestScheduleRefusesWhilePlanning(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{Version: "4.18.0.0"})
	const anywhere = `virtual_machine_id = "8a4e7c1c-6d0b-4f6e-9d57-0c1f6a1b2c3d"`
	cron := func(label, expression string) string {
		return schedule(label, anywhere, utc, `action = "stop"`, fmt.Sprintf("schedule = %q", expression))
	}
	w := cloud.Workspace()
	w.Configure(schedule("a", anywhere, atEight, utc, `start_date = "2021-01-01 00:00:00"`, `end_date = "2020-01-01 00:00:00"`)).
		Fails("plan", "cloudstack_instance_schedule needs CloudStack 4.19", "is before `start_date`", "`end_date` has passed")
	w.Configure(cron("a", "0 0 8 * * *")+cron("b", "0 24 * * *")+cron("c", "*/0 1 * * *")+schedule("d", anywhere, atEight, `timezone = "Tokyo"`, `end_date = "tomorrow"`)).
		Fails("validate", "has 6 fields", "not valid as the hour", "not valid as the minute", "is not a time zone", "is not a date")
	w.Configure(cron("a", "*/15 8-18/2 L JAN,3 ?") + cron("b", "0 0 ? * FRI#2") + cron("c", "0 0 15W * 7") +
		schedule("d", anywhere, atEight, `timezone = "GMT+05:30"`) + schedule("e", anywhere, atEight, `timezone = "IST"`)).Run("validate")
}
