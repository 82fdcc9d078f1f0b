package instance

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// schedule is a timed power action. The simulator stores it and never carries it out.
type schedule struct {
	cloud.Record
	vm           *VM
	action, cron string
	timezone     *time.Location
	start, end   time.Time
	enabled      bool
}

var scheduleKind = &cloud.Kind{Name: "schedule", Noun: "VM schedule", KeepsRow: true}

func schedulePart() cloud.Part {
	const since, params = "4.19.0", " description enabled:bool startdate:date enddate:date "
	return cloud.Part{
		Kinds: []*cloud.Kind{scheduleKind},
		Commands: []cloud.Command{
			{Name: "createVMSchedule", Since: since, Params: params + "virtualmachineid:vm! action! schedule! timezone!", Run: createSchedule},
			{Name: "updateVMSchedule", Since: since, Params: params + "id:schedule! schedule timezone", Run: updateSchedule},
			{Name: "deleteVMSchedule", TakesRemoved: true, Since: since, Params: "virtualmachineid:vm! id:schedule ids:[]schedule", Run: deleteSchedules},
			{Name: "listVMSchedule", Since: since, Params: cloud.PageParams + "virtualmachineid:vm! id:schedule action enabled:bool", Run: listSchedules},
		},
		Replies: cloud.Replies{"listVMSchedule": reflect.TypeFor[scheduleReply]()},
	}
}

type scheduleReply struct {
	ID          string `json:"id"`
	VMID        string `json:"virtualmachineid"`
	Description string `json:"description"`
	Schedule    string `json:"schedule"`
	Timezone    string `json:"timezone"`
	Action      string `json:"action"`
	Enabled     bool   `json:"enabled"`
	StartDate   string `json:"startdate"`
	EndDate     string `json:"enddate,omitempty"`
	Created     string `json:"created"`
}

func (s *schedule) reply() scheduleReply {
	return scheduleReply{
		s.ID, s.vm.ID, s.DisplayText, s.cron, s.timezone.String(), s.action, s.enabled, cloud.Stamp(s.start), cloud.Stamp(s.end), cloud.Stamp(s.Created),
	}
}

// applySchedule sets what both creating and updating take. Dates are wall-clock times in the
// schedule's zone.
func applySchedule(r *cloud.Request, s *schedule) error {
	r.SetText("schedule", &s.cron)
	r.SetFlag("enabled", &s.enabled)
	if r.Has("timezone") {
		s.timezone = cloud.TimeZone(r.Text("timezone"))
	}
	if _, err := cron.ParseStandard(s.cron); err != nil || len(strings.Fields(s.cron)) != 5 {
		return cloud.Invalid("Invalid cron format: %s", s.cron)
	}
	s.DisplayText = cmp.Or(strings.TrimSpace(r.Text("description")), s.DisplayText, s.action+" - "+s.cron)
	for name, date := range map[string]*time.Time{"startdate": &s.start, "enddate": &s.end} {
		if parsed, given := cloud.ParseDate(r.Text(name), s.timezone); given {
			if *date = parsed; parsed.Before(r.Now()) {
				return cloud.Invalid("Invalid value for %s. It can't be before current time", strings.Replace(name, "date", " date", 1))
			}
		}
	}
	if !s.end.IsZero() && s.end.Before(s.start) {
		return cloud.Invalid("Invalid value for end date. Start date can't be after end date")
	}
	return nil
}

func createSchedule(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	s := &schedule{
		Record: cloud.Record{Owner: vm.Owner}, vm: vm, start: r.Now().Add(time.Minute),
		action: cloud.OneOf(r.Text("action"), "START", "STOP", "REBOOT", "FORCE_STOP", "FORCE_REBOOT"),
	}
	if s.action == "" {
		return nil, cloud.Invalid("Invalid value for action: %s", r.Text("action"))
	}
	if err := applySchedule(r, s); err != nil {
		return nil, err
	}
	return cloud.Wrap("vmschedule", cloud.Insert(r.Cloud, &vm.schedules, scheduleKind, s).reply())
}

func updateSchedule(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*schedule](r, "id")
	next := *s
	if err := applySchedule(r, &next); err != nil {
		return nil, err
	}
	*s = next
	return cloud.Wrap("vmschedule", s.reply())
}

func deleteSchedules(r *cloud.Request) (cloud.Body, error) {
	vm, doomed := cloud.Arg[*VM](r, "virtualmachineid"), slices.Concat(cloud.Args[*schedule](r, "id"), cloud.Args[*schedule](r, "ids"))
	if len(doomed) == 0 {
		return nil, cloud.Invalid("Either id or ids parameter must be specified")
	}
	// The server counts the rows of schedules that were deleted before, too.
	if !slices.ContainsFunc(doomed, func(s *schedule) bool { return s.vm == vm }) {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to delete VM Schedules")
	}
	cloud.Drop(r.Cloud, &vm.schedules, func(s *schedule) bool { return slices.Contains(doomed, s) })
	return cloud.Success()
}

func listSchedules(r *cloud.Request) (cloud.Body, error) {
	vm, err := listedVM(r)
	if err != nil {
		return nil, err
	}
	return cloud.Listing[*schedule, scheduleReply]{Key: "vmschedule", Rows: cloud.NewestFirst(vm.schedules), Reply: (*schedule).reply,
		Fields: cloud.Fields[*schedule]{
			"virtualmachineid": func(s *schedule) string { return s.vm.ID },
			"action":           func(s *schedule) string { return s.action },
			"enabled":          func(s *schedule) string { return strconv.FormatBool(s.enabled) },
		}}.Answer(r)
}
