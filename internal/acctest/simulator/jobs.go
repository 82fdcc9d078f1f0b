package simulator

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"
)

// Values of jobstatus.
const (
	jobPending = iota
	jobDone
	jobFailed
)

// work is what remains of a command once it has been submitted.
type work struct {
	created object // set by commands that allocate their object first
	finish  func() (body, error)
	abandon func() // tidies up when the job fails without running
}

type job struct {
	record
	work
	request *request
	subject *record
	fault   Fault

	due, completed time.Time
	status, code   int
	result         body
}

type jobBoard struct {
	machineTime, otherTime time.Duration

	byID      map[string]*job
	pending   []*job               // by due time
	busyUntil map[string]time.Time // by queue
}

// queued is an object whose jobs wait in the queue of another.
type queued interface {
	queueID() string
}

func jobCommands() []command {
	return []command{
		{name: "queryAsyncJobResult", params: "jobid!", run: queryJob},
		{name: "listAsyncJobs", params: domainParams + "startdate:date", run: listJobs},
	}
}

// prepare does the part of a command that happens before the server answers.
func (r *request) prepare() (work, error) {
	cmd := r.command
	if !cmd.lists() {
		if err := r.checkPresent(cmd.async() && (cmd.begin == nil || cmd.subject != "")); err != nil {
			return work{}, err
		}
	}
	if cmd.begin != nil {
		return cmd.begin(r)
	}
	return work{finish: func() (body, error) { return cmd.run(r) }}, nil
}

// complete runs a job, whose objects may have gone since it was submitted.
func (r *request) complete(w work) (body, error) {
	err := r.checkPresent(false)
	if w.created != nil && w.created.row().removed {
		err = invalid("unable to find %s with id %d", kinds[w.created.row().kind].noun, w.created.row().number)
	}
	if err != nil {
		w.giveUp()
		return nil, err
	}
	return w.finish()
}

func (w work) giveUp() {
	if w.abandon != nil {
		w.abandon()
	}
}

func (r *request) runNow() (body, error) {
	w, err := r.prepare()
	if err != nil {
		return nil, err
	}
	if !r.command.async() {
		return w.finish()
	}
	result, err := r.complete(w)
	if err != nil {
		return nil, asJobError(err)
	}
	return result, nil
}

type submitReply struct {
	ID    string `json:"id,omitempty"`
	JobID string `json:"jobid"`
}

func (r *request) submit(fault Fault) (body, error) {
	if !r.command.async() {
		return r.runNow()
	}
	w, err := r.prepare()
	if err != nil {
		return nil, err
	}
	j := &job{
		record: record{id: uuid.NewString(), owner: r.caller, created: time.Now(), name: r.className()},
		work:   w, request: r, fault: fault,
	}
	reply := submitReply{JobID: j.id}
	if w.created != nil {
		j.subject, reply.ID = w.created.row(), w.created.row().id
	} else if subject := arg[object](r, r.command.subject); subject != nil {
		j.subject = subject.row()
	}
	r.jobs.schedule(j)
	return encode(reply), nil
}

func (r *request) className() string {
	const prefix = "org.apache.cloudstack.api.command."
	switch {
	case r.command.admin:
		return prefix + "admin." + r.command.class
	case r.caller.admin && r.command.power:
		return prefix + "admin." + r.command.class + "ByAdmin"
	}
	return prefix + "user." + r.command.class
}

// queueID names the queue that a job waits in, or is empty.
func (j *job) queueID() string {
	if created, ok := j.work.created.(queued); ok {
		return created.queueID()
	}
	if holder, ok := arg[object](j.request, j.request.command.queue).(queued); ok {
		return holder.queueID()
	}
	return ""
}

func (b *jobBoard) schedule(j *job) {
	start, takes := j.record.created, b.otherTime
	if j.request.command.power {
		takes = b.machineTime
	}
	queue := j.queueID()
	if free := b.busyUntil[queue]; free.After(start) {
		start = free
	}
	j.due = start.Add(takes)
	if queue != "" {
		b.busyUntil[queue] = j.due
	}
	at := len(b.pending)
	for at > 0 && b.pending[at-1].due.After(j.due) {
		at--
	}
	b.pending = slices.Insert(b.pending, at, j)
	b.byID[j.id] = j
}

func (b *jobBoard) finishDue(now time.Time) {
	for len(b.pending) > 0 && !b.pending[0].due.After(now) {
		j := b.pending[0]
		b.pending = b.pending[1:]
		j.run()
	}
}

func (b *jobBoard) finishAll() {
	now := time.Now()
	for _, j := range b.pending {
		j.due = now
	}
	b.finishDue(now)
	clear(b.busyUntil)
}

type jobErrorReply struct {
	ErrorCode int    `json:"errorcode"`
	ErrorText string `json:"errortext"`
}

func (j *job) run() {
	var err error
	if j.fault.JobCode == 0 || j.fault.AfterActing {
		j.result, err = j.request.complete(j.work)
	} else {
		j.giveUp()
	}
	if j.fault.JobCode != 0 {
		err = apiError(j.fault.JobCode, "%s", j.fault.JobText)
	}
	j.status, j.completed = jobDone, j.due
	if err != nil {
		failure := asJobError(err)
		j.status, j.code, j.result = jobFailed, codeInternal, encode(jobErrorReply{failure.Code, failure.Text})
	}
	j.work, j.request = work{}, nil
}

type jobReply struct {
	JobID           string `json:"jobid"`
	AccountID       string `json:"accountid"`
	UserID          string `json:"userid"`
	Cmd             string `json:"cmd"`
	JobStatus       int    `json:"jobstatus"`
	JobProcStatus   int    `json:"jobprocstatus"`
	JobResultCode   int    `json:"jobresultcode"`
	JobResultType   string `json:"jobresulttype,omitempty"`
	JobResult       body   `json:"jobresult,omitempty"`
	JobInstanceType string `json:"jobinstancetype"`
	JobInstanceID   string `json:"jobinstanceid,omitempty"`
	Created         string `json:"created"`
	Completed       string `json:"completed,omitempty"`
}

func (j *job) reply() jobReply {
	reply := jobReply{
		JobID: j.id, AccountID: j.owner.id, UserID: j.owner.user.id, Cmd: j.name, JobStatus: j.status,
		JobResultCode: j.code, JobResult: j.result, Created: stamp(j.record.created), Completed: stamp(j.completed),
	}
	if j.result != nil {
		reply.JobResultType = "object"
	}
	if j.subject != nil && kinds[j.subject.kind].instanceType != "" {
		reply.JobInstanceType, reply.JobInstanceID = kinds[j.subject.kind].instanceType, j.subject.id
	}
	reply.JobInstanceType = cmp.Or(reply.JobInstanceType, "None")
	return reply
}

func queryJob(r *request) (body, error) {
	j := r.jobs.byID[r.text("jobid")]
	if j == nil {
		return nil, r.errNoEntity("jobid", r.text("jobid"))
	}
	if !r.caller.controls(j.owner) {
		return nil, denied("Account %s is not authorized to see job id=%s", r.caller.name, j.id)
	}
	return encode(j.reply()), nil
}

// listJobs shows pending jobs only, because finishing a job marks it removed.
func listJobs(r *request) (body, error) {
	since, _ := parseTime(r.text("startdate"), time.UTC, dateLayouts...)
	return listing[*job, jobReply]{
		key: "asyncjobs", rows: r.jobs.pending, reply: (*job).reply, scope: byOwner,
		keep: func(j *job) bool { return !j.record.created.Before(since) },
	}.answer(r)
}
