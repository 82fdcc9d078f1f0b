package backup

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/storage"
)

type schedule struct {
	cloud.Record
	vm                       *instance.VM
	interval, when, timezone string
	retained                 int
	quiesce                  bool
}

var schedules = cloud.NewTable[*schedule](&cloud.Kind{Name: "backupschedule", Noun: "backup schedule"})

// Until this release an instance has one schedule, and the list returns it bare.
const severalSince = "4.20"

func schedulePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{schedules.Kind},
		Commands: []cloud.Command{
			{Name: "createBackupSchedule", Params: vmParam + "intervaltype! schedule! timezone! maxbackups:int@4.21.0 quiescevm:bool@4.21.0", Run: onVM(createSchedule)},
			{Name: "deleteBackupSchedule", Params: "virtualmachineid:vm id:backupschedule@4.21.0", Run: deleteSchedules},
			{Name: "listBackupSchedule", Params: vmParam + "projectid:project@4.22 listall:bool@4.22 page:int@4.22 pagesize:int@4.22", Run: onVM(listSchedules)},
		},
		Replies: cloud.Replies{"listBackupSchedule": reflect.TypeFor[scheduleFields]()},
	}
}

func of(vm *instance.VM) func(*schedule) bool { return func(s *schedule) bool { return s.vm == vm } }

// deletedWith matches the schedules that go when only their instance is named. In 4.20.0 that is just the first of several.
func deletedWith(r *cloud.Request, vm *instance.VM) func(*schedule) bool {
	if r.Knows("4.20.1") {
		return of(vm)
	}
	first := schedules.First(r, of(vm))
	return func(s *schedule) bool { return s == first }
}

type scheduleFields struct {
	ID       string `json:"id,omitempty"`
	VMID     string `json:"virtualmachineid"`
	Interval string `json:"intervaltype"`
	Schedule string `json:"schedule"`
	Timezone string `json:"timezone"`
	Retained *int   `json:"maxbackups,omitempty"`
	Quiesce  bool   `json:"quiescevm,omitempty"`
}

func describeSchedule(c *cloud.Cloud, s *schedule) scheduleFields {
	return scheduleFields{cloud.Newer(c, "4.21", s.ID), s.vm.ID, s.interval, s.when, s.timezone, cloud.Newer(c, "4.21", &s.retained), s.quiesce}
}

func createSchedule(r *cloud.Request, vm *instance.VM) (cloud.Body, error) {
	interval := strings.ToUpper(r.Text("intervaltype"))
	if err := cmp.Or(checkUserDriven(r, vm), storage.CheckSchedule(r.Text("schedule"), interval)); err != nil {
		return nil, err
	}
	if provider := offeringOf(r, vm).provider; provider != nas && r.Has("quiescevm") || provider == veeam && r.Integer("maxbackups") > 0 {
		return nil, cloud.Invalid("Quiesce VM and maxbackups are not supported by this backup provider")
	}
	s := schedules.First(r, func(s *schedule) bool { return s.vm == vm && (s.interval == interval || !r.Knows(severalSince)) })
	if s == nil {
		s = schedules.Insert(r, &schedule{Record: cloud.Record{Owner: vm.Owner}, vm: vm})
	}
	s.interval, s.when, s.timezone = interval, r.Text("schedule"), cloud.TimeZone(r.Text("timezone")).String()
	s.retained, s.quiesce = r.Integer("maxbackups"), r.Flag("quiescevm")
	return cloud.Wrap("backupschedule", describeSchedule(r.Cloud, s))
}

func deleteSchedules(r *cloud.Request) (cloud.Body, error) {
	one, vm := cloud.Arg[*schedule](r, "id"), cloud.Arg[*instance.VM](r, "virtualmachineid")
	doomed := deletedWith(r, vm)
	if one != nil {
		doomed = func(s *schedule) bool { return s == one }
	}
	if !schedules.Any(r, doomed) && (one != nil || !r.Knows("4.20.1")) {
		return nil, cloud.Uncaught("VM has no backup schedule defined, no need to delete anything.")
	}
	schedules.Drop(r, doomed)
	return cloud.Success()
}

func listSchedules(r *cloud.Request, vm *instance.VM) (cloud.Body, error) {
	rows := schedules.Where(r, of(vm))
	switch {
	case r.Knows("4.22"):
		return cloud.Listing[*schedule, scheduleFields]{
			Key: "backupschedule", Rows: rows, Reply: cloud.With(r.Cloud, describeSchedule), Scope: cloud.ByOwner,
		}.Answer(r)
	case len(rows) == 0:
		return nil, cloud.APIError(cloud.CodeInternal, "No backup schedule exists for the VM")
	case r.Knows(severalSince):
		return cloud.Page(r, "backupschedule", rows, cloud.With(r.Cloud, describeSchedule))
	}
	return cloud.Wrap("backupschedule", describeSchedule(r.Cloud, rows[0]))
}
