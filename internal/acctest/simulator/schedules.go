package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Time zones must not depend on the machine.

	"github.com/robfig/cron/v3"
)

// schedule is a timed power action. The simulator stores it and never carries it out.
type schedule struct {
	record
	machine      *machine
	action, cron string
	timezone     *time.Location
	start, end   time.Time
	enabled      bool
}

func scheduleCommands() []command {
	const since, params = "4.19.0", " description enabled:bool startdate:date enddate:date "
	return []command{
		{name: "createVMSchedule", since: since, params: params + "virtualmachineid:vm! action! schedule! timezone!", run: createSchedule},
		{name: "updateVMSchedule", since: since, params: params + "id:schedule! schedule timezone", run: updateSchedule},
		{name: "deleteVMSchedule", since: since, params: "virtualmachineid:vm! id:schedule ids:[]schedule", run: deleteSchedules},
		{name: "listVMSchedule", since: since, params: pageParams + "virtualmachineid:vm! id:schedule action enabled:bool", run: listSchedules},
	}
}

// timeZone falls back to GMT, as Java does.
func timeZone(name string) *time.Location {
	if location, err := time.LoadLocation(name); err == nil && name != "" && name != "Local" {
		return location
	}
	return time.FixedZone("GMT", 0)
}

type scheduleReply struct {
	ID          string `json:"id"`
	MachineID   string `json:"virtualmachineid"`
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
		s.id, s.machine.id, s.displayText, s.cron, s.timezone.String(), s.action, s.enabled, stamp(s.start), stamp(s.end), stamp(s.created),
	}
}

// applySchedule sets what both creating and updating take. Dates are wall-clock times in the
// schedule's zone.
func (r *request) applySchedule(s *schedule) error {
	r.setText("schedule", &s.cron)
	r.setFlag("enabled", &s.enabled)
	if r.has("timezone") {
		s.timezone = timeZone(r.text("timezone"))
	}
	if _, err := cron.ParseStandard(s.cron); err != nil || len(strings.Fields(s.cron)) != 5 {
		return invalid("Invalid cron format: %s", s.cron)
	}
	s.displayText = cmp.Or(strings.TrimSpace(r.text("description")), s.displayText, s.action+" - "+s.cron)
	for name, date := range map[string]*time.Time{"startdate": &s.start, "enddate": &s.end} {
		if parsed, given := parseTime(r.text(name), s.timezone, dateLayouts...); given {
			if *date = parsed; parsed.Before(r.now()) {
				return invalid("Invalid value for %s. It can't be before current time", strings.Replace(name, "date", " date", 1))
			}
		}
	}
	if !s.end.IsZero() && s.end.Before(s.start) {
		return invalid("Invalid value for end date. Start date can't be after end date")
	}
	return nil
}

func createSchedule(r *request) (body, error) {
	m := arg[*machine](r, "virtualmachineid")
	s := &schedule{
		record: record{owner: m.owner}, machine: m, start: r.now().Add(time.Minute),
		action: oneOf(r.text("action"), "START", "STOP", "REBOOT", "FORCE_STOP", "FORCE_REBOOT"),
	}
	if s.action == "" {
		return nil, invalid("Invalid value for action: %s", r.text("action"))
	}
	if err := r.applySchedule(s); err != nil {
		return nil, err
	}
	return wrap("vmschedule", insert(r.cloud, &m.schedules, "schedule", s).reply())
}

func updateSchedule(r *request) (body, error) {
	s := arg[*schedule](r, "id")
	next := *s
	if err := r.applySchedule(&next); err != nil {
		return nil, err
	}
	*s = next
	return wrap("vmschedule", s.reply())
}

func deleteSchedules(r *request) (body, error) {
	m, doomed := arg[*machine](r, "virtualmachineid"), slices.Concat(args[*schedule](r, "id"), args[*schedule](r, "ids"))
	if len(doomed) == 0 {
		return nil, invalid("Either id or ids parameter must be specified")
	}
	before := len(m.schedules)
	if drop(r.cloud, &m.schedules, func(s *schedule) bool { return slices.Contains(doomed, s) }); len(m.schedules) == before {
		return nil, apiError(codeInternal, "Failed to delete VM Schedules")
	}
	return success()
}

func listSchedules(r *request) (body, error) {
	m, err := r.listedMachine()
	if err != nil {
		return nil, err
	}
	return listing[*schedule, scheduleReply]{key: "vmschedule", rows: m.schedules, reply: (*schedule).reply, fields: fields[*schedule]{
		"virtualmachineid": func(s *schedule) string { return s.machine.id },
		"action":           func(s *schedule) string { return s.action },
		"enabled":          func(s *schedule) string { return strconv.FormatBool(s.enabled) },
	}}.answer(r)
}
