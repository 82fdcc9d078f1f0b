package cloud

import (
	"cmp"
	"reflect"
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

// Work is what remains of a command once it has been submitted.
type Work struct {
	Created Object // set by commands that allocate their object first
	Finish  func() (Body, error)
	Abandon func() // tidies up when the job fails without running
	Locks   Object // what the job holds in the server's table of locks
}

// JobFault makes a job fail, unless its Code is 0.
type JobFault struct {
	Code        int
	Text        string
	AfterActing bool // the job does its work first
}

type job struct {
	Record
	Work
	request *Request
	subject *Record
	fault   JobFault

	due, completed time.Time
	status, code   int
	result         Body
}

type jobBoard struct {
	vmTime, otherTime time.Duration

	byID      map[string]*job
	pending   []*job               // by due time
	busyUntil map[string]time.Time // by queue
	lockWaits int
	chores    []chore
}

// lockSleep is how long a caller that finds an object locked sleeps before it tries again.
const lockSleep = 5 * time.Second

// LockWaits counts the requests that have found their object locked.
func (c *Cloud) LockWaits() int { return c.jobs.lockWaits }

// Queued is an object whose jobs wait in the queue of another.
type Queued interface {
	QueueID() string
}

func jobPart() Part {
	return Part{
		Commands: []Command{
			{Name: "queryAsyncJobResult", Params: "jobid!", Run: queryJob},
			{Name: "listAsyncJobs", Params: DomainParams + "startdate:date", Run: listJobs},
		},
		Replies: Replies{"queryAsyncJobResult": reflect.TypeFor[jobReply]()},
	}
}

// prepare does the part of a command that happens before the server answers.
func (r *Request) prepare() (Work, error) {
	cmd := r.command
	if !cmd.lists() {
		if err := r.checkPresent(cmd.Async() && (cmd.Begin == nil || cmd.Subject != "")); err != nil {
			return Work{}, err
		}
	}
	if cmd.Begin != nil {
		return cmd.Begin(r)
	}
	return Work{Finish: func() (Body, error) { return cmd.Run(r) }}, nil
}

// complete runs a job, whose objects may have gone since it was submitted.
func (r *Request) complete(w Work) (Body, error) {
	err := r.checkPresent(false)
	if w.Created != nil && w.Created.Row().Removed {
		err = Invalid("unable to find %s with id %d", w.Created.Row().Kind.Noun, w.Created.Row().Number)
	}
	if err != nil {
		w.giveUp()
		return nil, err
	}
	return r.inView(w.Finish())
}

func (w Work) giveUp() {
	if w.Abandon != nil {
		w.Abandon()
	}
}

// RunNow runs the command and its job at once.
func (r *Request) RunNow() (Body, error) {
	w, err := r.prepare()
	if err != nil {
		return nil, err
	}
	if !r.command.Async() {
		return r.inView(w.Finish())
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

// Submit runs a synchronous command, or schedules the job of an asynchronous one.
func (r *Request) Submit(fault JobFault) (Body, error) {
	if !r.command.Async() {
		return r.RunNow()
	}
	w, err := r.prepare()
	if err != nil {
		return nil, err
	}
	j := &job{
		Record: Record{ID: uuid.NewString(), Owner: r.Caller, Created: time.Now(), Name: r.className()},
		Work:   w, request: r, fault: fault,
	}
	reply := submitReply{JobID: j.ID}
	if w.Created != nil {
		j.subject, reply.ID = w.Created.Row(), w.Created.Row().ID
	} else if subject := Arg[Object](r, r.command.Subject); subject != nil {
		j.subject = subject.Row()
	}
	r.jobs.schedule(j)
	return Encode(reply), nil
}

func (r *Request) className() string {
	const prefix = "org.apache.cloudstack.api.command."
	switch {
	case r.command.Admin:
		return prefix + "admin." + r.command.Class
	case r.Caller.Admin && r.command.Power:
		return prefix + "admin." + r.command.Class + "ByAdmin"
	}
	return prefix + "user." + r.command.Class
}

// QueueID names the queue that a job waits in, or is empty.
func (j *job) QueueID() string {
	if created, ok := j.Work.Created.(Queued); ok {
		return created.QueueID()
	}
	if holder, ok := Arg[Object](j.request, j.request.command.Queue).(Queued); ok {
		return holder.QueueID()
	}
	return ""
}

func (b *jobBoard) schedule(j *job) {
	start, takes := j.Record.Created, b.otherTime
	if j.request.command.Power {
		takes = b.vmTime
	}
	if j.Locks != nil && slices.ContainsFunc(b.pending, func(other *job) bool { return other.Locks == j.Locks }) {
		b.lockWaits++
		start = start.Add(lockSleep)
	}
	queue := j.QueueID()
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
	b.byID[j.ID] = j
}

// SetJobTimes says how long power jobs and other jobs take from now on.
func (c *Cloud) SetJobTimes(vm, other time.Duration) { c.jobs.vmTime, c.jobs.otherTime = vm, other }

// FinishDueJobs runs the jobs whose time has come.
func (c *Cloud) FinishDueJobs(now time.Time) { c.jobs.finishDue(now) }

// FinishJobs runs all pending jobs.
func (c *Cloud) FinishJobs() { c.jobs.finishAll() }

func (b *jobBoard) finishDue(now time.Time) {
	b.runChores(now)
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
	b.finishChores()
}

type jobErrorReply struct {
	ErrorCode int    `json:"errorcode"`
	ErrorText string `json:"errortext"`
}

func (j *job) run() {
	var err error
	if j.fault.Code == 0 || j.fault.AfterActing {
		j.result, err = j.request.complete(j.Work)
	} else {
		j.giveUp()
	}
	if j.fault.Code != 0 {
		err = APIError(j.fault.Code, "%s", j.fault.Text)
	}
	j.status, j.completed = jobDone, j.due
	if err != nil {
		failure := asJobError(err)
		j.status, j.code, j.result = jobFailed, CodeInternal, Encode(jobErrorReply{failure.Code, failure.Text})
	}
	j.Work, j.request = Work{}, nil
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
	JobResult       Body   `json:"jobresult,omitempty"`
	JobInstanceType string `json:"jobinstancetype"`
	JobInstanceID   string `json:"jobinstanceid,omitempty"`
	Created         string `json:"created"`
	Completed       string `json:"completed,omitempty"`
}

func (j *job) reply() jobReply {
	reply := jobReply{
		JobID: j.ID, AccountID: j.Owner.ID, UserID: j.Owner.User.ID, Cmd: j.Name, JobStatus: j.status,
		JobResultCode: j.code, JobResult: j.result, Created: Stamp(j.Record.Created), Completed: Stamp(j.completed),
	}
	if j.result != nil {
		reply.JobResultType = "object"
	}
	if j.subject != nil && j.subject.Kind.InstanceType != "" {
		reply.JobInstanceType, reply.JobInstanceID = j.subject.Kind.InstanceType, j.subject.ID
	}
	reply.JobInstanceType = cmp.Or(reply.JobInstanceType, "None")
	return reply
}

func queryJob(r *Request) (Body, error) {
	j := r.jobs.byID[r.Text("jobid")]
	if j == nil {
		return nil, r.ErrNoEntity("jobid", r.Text("jobid"))
	}
	if !r.Caller.Controls(j.Owner) {
		return nil, Denied("Account %s is not authorized to see job id=%s", r.Caller.Name, j.ID)
	}
	return Encode(j.reply()), nil
}

// listJobs shows pending jobs only, because finishing a job marks it removed.
func listJobs(r *Request) (Body, error) {
	since, _ := ParseDate(r.Text("startdate"), time.UTC)
	return Listing[*job, jobReply]{
		Key: "asyncjobs", Rows: r.jobs.pending, Reply: (*job).reply, Scope: ByOwner,
		Keep: func(j *job) bool { return !j.Record.Created.Before(since) },
	}.Answer(r)
}
