package compute_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	morning = "cloudstack_instance_schedule.morning"
	web     = "cloudstack_instance.web"
	onWeb   = "virtual_machine_id = " + web + ".id"
	atEight = "action = \"start\"\nschedule = \"0 8 * * mon-fri\""
	utc     = `timezone = "UTC"`
	inTokyo = "action = \"START\"\nschedule = \"30 7 * * *\"\ntimezone = \"Asia/Tokyo\"\nenabled = false\ndescription = \"two\""
	dates   = "start_date = \"2090-01-01 08:00:00\"\nend_date = \"2091-01-01 08:00:00\""
)

func schedule(label string, arguments ...string) string {
	return fmt.Sprintf("resource \"cloudstack_instance_schedule\" %q {\n%s\n}\n", label, strings.Join(arguments, "\n"))
}

func webInstance(scope string) string {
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

func TestInstanceScheduleContract(t *testing.T) {
	type schedule = cloudstack.VMSchedule
	contract.Run(t, "cloudstack_instance_schedule", func(s *contract.Site) contract.Spec[schedule] {
		network := s.Network(1)
		instance := s.Instance(network)
		return contract.Spec[schedule]{
			Find:   contract.Children[schedule](s, "listVMSchedule", "virtualmachineid", instance),
			Facts:  func(v schedule) []string { return scheduleFacts(t, v) },
			Config: contract.Args("virtual_machine_id", instance) + dates,
			Create: contract.Stage{
				Config: contract.Args("action", "start", "schedule", "0 8 * * mon-fri", "timezone", "UTC", "description", "one"),
				Facts:  []string{"START", "0 8 * * mon-fri", "UTC", "true", "one", "2090-01-01 08:00:00", "2091-01-01 08:00:00"},
			},
			Edit: contract.Stage{
				Config: inTokyo,
				Facts:  []string{"START", "30 7 * * *", "Asia/Tokyo", "false", "two", "2089-12-31 23:00:00", "2090-12-31 23:00:00"},
			},
			Drift: func(v schedule) {
				s.Do("updateVMSchedule", "id", v.Id, "enabled", "true", "schedule", "0 0 * * *", "startdate", "2080-01-01 00:00:00")
			},
			Delete:       func(v schedule) { s.Do("deleteVMSchedule", "virtualmachineid", instance, "id", v.Id) },
			ImportPrefix: instance,
			Respelt:      []string{"action"},
			Samples: contract.Samples{
				"virtual_machine_id": contract.Lazy(func() contract.Sample { return contract.Texts(instance, s.Instance(network)) }),
				"action":             contract.Texts("start", "stop"),
				"schedule":           contract.Texts("0 8 * * *", "30 7 * * *"),
				"timezone":           contract.Texts("UTC", "Asia/Tokyo"),
				"enabled":            contract.Flag(),
				"description":        contract.Texts("one", "two"),
				"start_date":         contract.Texts("2090-01-01 08:00:00", "2090-06-01 08:00:00"),
				"end_date":           contract.Texts("2091-01-01 08:00:00", "2092-01-01 08:00:00"),
			},
		}
	}, contract.Since("4.19.0.0"))
}

func scheduleFacts(t *testing.T, s cloudstack.VMSchedule) []string {
	return []string{s.Action, s.Schedule, s.Timezone, fmt.Sprint(s.Enabled), s.Description, inUTC(t, s.Startdate), inUTC(t, s.Enddate)}
}

func TestScheduleLifeCycleDropsTheEndOnlyWhenTold(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.19")
	w := cloud.Workspace()
	defer w.Destroy()
	w.Configure(webInstance("") + schedule("morning", onWeb, inTokyo, dates)).Apply()
	const start = `start_date = "2090-01-01 08:00:00"`
	w.Configure(webInstance("")+schedule("morning", onWeb, inTokyo, start)).Fails("plan", "`end_date` cannot be removed")
	w.Configure(webInstance("") + schedule("morning", onWeb, inTokyo, start, `end_date = ""`)).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "schedule", scheduleFacts(t, acctest.One[cloudstack.VMSchedule](cloud, "listVMSchedule", "virtualmachineid", w.Object(web).Text("id"))),
		[]string{"START", "30 7 * * *", "Asia/Tokyo", "false", "two", "2089-12-31 23:00:00", ""})
	w.PlansEmpty()
}

func TestScheduleInAProjectOutlivesItsStartAndItsInstance(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).Needs("4.19").As(simulator.User)
	config := func(start string) string {
		return webInstance(`project = "terraform"`) + schedule("morning", onWeb, atEight, utc, `start_date = "`+start+`"`)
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
}

func TestScheduleRefusesWhilePlanning(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.18.0.0"})
	const anywhere = `virtual_machine_id = "8a4e7c1c-6d0b-4f6e-9d57-0c1f6a1b2c3d"`
	cron := func(label, expression string) string {
		return schedule(label, anywhere, utc, `action = "stop"`, fmt.Sprintf("schedule = %q", expression))
	}
	past := schedule("a", anywhere, atEight, utc, `start_date = "2021-01-01 00:00:00"`, `end_date = "2020-01-01 00:00:00"`)
	w := cloud.Workspace()
	w.Configure(past).Fails("plan", "cloudstack_instance_schedule needs CloudStack 4.19")
	acctest.Simulator(t, simulator.Options{}).Workspace().Configure(past).Fails("plan", "is before `start_date`", "`end_date` has passed")
	w.Configure(cron("a", "0 0 8 * * *")+cron("b", "0 24 * * *")+cron("c", "*/0 1 * * *")+
		schedule("d", anywhere, atEight, `timezone = "Tokyo"`, `end_date = "tomorrow"`)).
		Fails("validate", "has 6 fields", "not valid as the hour", "not valid as the minute", "is not a time zone", "is not a date")
	w.Configure(cron("a", "*/15 8-18/2 L JAN,3 ?") + cron("b", "0 0 ? * FRI#2") + cron("c", "0 0 15W * 7") +
		schedule("d", anywhere, atEight, `timezone = "GMT+05:30"`) + schedule("e", anywhere, atEight, `timezone = "IST"`)).Run("validate")
}

// The instances are asked side by side, so `make race` runs this under the race detector.
func TestScheduleIsFoundAmongInstances(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).Needs("4.19").As(simulator.User)
	o := cloud.InProject()
	network := o.Network("lan", "10.1.1.1", "255.255.255.0")
	var instances []string
	for i := range 5 {
		instances = append(instances, o.Instance(fmt.Sprint("web", i), network))
	}
	id := cloud.Make("createVMSchedule", "virtualmachineid", instances[2], "action", "stop", "schedule", "0 8 * * *", "timezone", "UTC")
	w := cloud.Workspace().Configure(schedule("morning", onWeb, atEight, utc) + webInstance(""))
	w.Run("import", morning, id)
	acctest.Equal(cloud, "instance", w.Object(morning).Text("virtual_machine_id"), instances[2])
}
