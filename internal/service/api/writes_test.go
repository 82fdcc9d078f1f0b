package api_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

func expiring(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func (r *rig) likeVolume() *cloudstack.CreateVolumeParams {
	p := &cloudstack.CreateVolumeParams{}
	p.SetName("v0")
	p.SetZoneid(r.id("listZones", "name", simulator.Zone))
	p.SetDiskofferingid(r.id("listDiskOfferings", "name", simulator.SmallDisk))
	return p
}

// createAll makes like volumes at once, and returns their distinct IDs.
func (r *rig) createAll(count int) map[string]bool {
	var group errgroup.Group
	var mu sync.Mutex
	ids, p := map[string]bool{}, r.likeVolume()
	for range count {
		group.Go(func() error {
			creation, err := r.client.Storage.CreateVolume(r.t.Context(), p)
			if err != nil {
				return err
			}
			volume, err := creation.Wait(r.t.Context())
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				ids[volume.Id] = true
			}
			return err
		})
	}
	must(r.t, group.Wait())
	return ids
}

// endJobsWhen has jobs stay pending until the condition holds for a call, and take no time from then on.
func (r *rig) endJobsWhen(due func(simulator.Call) bool) {
	r.SetJobTimes(time.Hour, time.Hour)
	r.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if due(call) {
			r.SetJobTimes(0, 0)
			r.FinishJobs()
		}
		return false
	}})
}

func TestJobsShareOnePoll(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	r.endJobsWhen(func(call simulator.Call) bool {
		return call.Command == "listAsyncJobs" && r.count("createVolume") == 20 && r.count("listAsyncJobs") >= 3
	})
	expect(t, "volumes", len(r.createAll(20)), 20)
	// The first job is asked for directly, for however long it is alone.
	shared := r.Calls()[slices.IndexFunc(r.Calls(), simulator.Command("listAsyncJobs")):]
	queries := len(slices.DeleteFunc(shared, func(call simulator.Call) bool { return call.Command != "queryAsyncJobResult" }))
	expect(t, fmt.Sprint(queries, " queries are about one for each job"), queries <= 22, true)
}

func TestJobsEndThoughTheirListingIsDenied(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	r.endJobsWhen(simulator.Command("listAsyncJobs"))
	r.Inject(simulator.Fault{Match: simulator.Command("listAsyncJobs"), Code: 432, Text: "not available for the user"})
	expect(t, "volumes", len(r.createAll(3)), 3)
}

func TestATenMinuteJobCostsFewPolls(t *testing.T) {
	polls := 0
	for age := time.Duration(0); age < 10*time.Minute; age += api.PollInterval(age) {
		polls++
	}
	expect(t, fmt.Sprint(polls, " polls are at most 45"), polls <= 45, true)
}

func TestLostAnswersNeitherOrphanNorDouble(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	// The lost creates' jobs are still pending when they are looked for.
	r.endJobsWhen(func(simulator.Call) bool { return r.count("createVolume") == 10 })
	namesake := r.volumes(1)[0]
	r.Inject(simulator.Fault{Match: simulator.Command("createVolume"), Drop: true, AfterActing: true, Times: 3})
	r.Inject(simulator.Fault{Match: simulator.Command("createVolume"), Drop: true, Times: 2})
	ids := r.createAll(8)
	held, err := r.client.Storage.SearchVolumes(t.Context(), api.Search{})
	must(t, err)
	expect(t, "made", len(ids), 8)
	expect(t, "on the server", len(held), 9)
	expect(t, "adopted the namesake", ids[namesake], false)
}

func TestACreateThatMayStillRunIsNotResent(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	r.Inject(simulator.Fault{Match: simulator.Command("createVolume"), Handler: func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusGatewayTimeout)
	}})
	_, err := r.client.Storage.CreateVolume(t.Context(), r.likeVolume())
	says(t, err, "may still be working", `look for a volume named "v0"`)
	expect(t, "requests", r.count("createVolume"), 1)
}

func TestAnInterruptedCreateStillReturnsItsID(t *testing.T) {
	r := newRig(t, simulator.Options{JobTime: time.Hour}, simulator.Admin)
	ctx, interrupt := context.WithCancel(t.Context())
	r.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		if call.Command == "createVolume" {
			interrupt()
		}
		return false
	}})
	creation, err := r.client.Storage.CreateVolume(ctx, r.likeVolume())
	must(t, err)
	expect(t, "ID", creation.ID, r.id("listVolumes"))
	_, err = creation.Wait(ctx)
	expect(t, "interrupted", errors.Is(err, api.ErrInterrupted), true)
}

func TestTagsReportWhatIsLeftAfterAFailure(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	object := core.Tagged{Type: "Volume", ID: r.volumes(1)[0]}
	r.Inject(simulator.Fault{Match: simulator.Command("createTags"), Drop: true, AfterActing: true, Times: 1})
	have, err := r.client.SetTags(t.Context(), object, nil, map[string]string{"a": "1", "b": "1"})
	must(t, err)
	expect(t, "requests", r.count("createTags"), 1)

	r.Inject(simulator.Fault{Match: simulator.Command("createTags"), JobCode: 530, JobText: "no"})
	have, err = r.client.SetTags(t.Context(), object, have, map[string]string{"a": "2", "b": "1"})
	says(t, err, "createTags failed in job")
	expect(t, "tags", fmt.Sprint(have), "map[b:1]")
}

func TestATagThatIsGoneAlreadyIsNoFailure(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	now, err := r.client.SetTags(t.Context(), core.Tagged{Type: "Volume", ID: r.volumes(1)[0]}, map[string]string{"a": "1"}, nil)
	must(t, err)
	expect(t, "tags", len(now), 0)
}

const deadlock = "Unable to update on DB, due to: Deadlock found when trying to get lock; try restarting transaction"

func TestACreateThatLostADeadlockIsSentAgain(t *testing.T) {
	const hidden = "Internal error executing command, please contact your system administrator"
	for name, c := range map[string]struct {
		fault          simulator.Fault
		requests, made int
		fails          bool
	}{
		"named":          {simulator.Fault{Text: deadlock, Times: 3}, 4, 1, false},
		"hidden":         {simulator.Fault{Text: hidden, Times: 1}, 2, 1, false},
		"lasting":        {simulator.Fault{Text: hidden}, 3, 0, true},
		"after the work": {simulator.Fault{Text: hidden, Times: 1, AfterActing: true}, 1, 1, true},
		"another cause":  {simulator.Fault{Text: "No capacity", Times: 1}, 1, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, simulator.Options{}, simulator.User)
			create := api.Write(api.SDK.AutoScale.CreateCondition, &cloudstack.CreateConditionParams{}).
				With("counterid", r.id("listCounters", "name", simulator.CPUCounter)).With("relationaloperator", "GT").With("threshold", "5")
			candidates := api.Read(api.SDK.AutoScale.ListConditions, &cloudstack.ListConditionsParams{})
			c.fault.Match, c.fault.Code = simulator.Command(create.Command), 530
			r.Inject(c.fault)
			_, err := api.Create(t.Context(), r.client.API, create, api.Recovery[api.Named]{Description: "a condition", Candidates: candidates})
			expect(t, "failed", err != nil, c.fails)
			expect(t, "requests", r.count(create.Command), c.requests)
			made, err := r.client.API.ListIDs(t.Context(), candidates)
			must(t, err)
			expect(t, "conditions", len(made), c.made)
		})
	}
}

func TestADeletionThatLostADeadlockIsSentAgain(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	ids := r.volumes(2)
	r.Inject(simulator.Fault{Match: simulator.Command("deleteVolume"), Code: 530, Text: deadlock, Times: 1})
	must(t, r.client.Storage.DeleteVolume(t.Context(), "", ids[0]))
	expect(t, "requests", r.count("deleteVolume"), 2)

	r.Inject(simulator.Fault{Match: simulator.Command("deleteVolume"), Code: 530, Text: deadlock})
	says(t, r.client.Storage.DeleteVolume(t.Context(), "", ids[1]), deadlock)
}
