package api_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// readAll reads as a CLI does, ten at a time.
func (r *rig) readAll(project string, ids []string) {
	var group errgroup.Group
	group.SetLimit(10)
	for _, id := range ids {
		group.Go(func() error {
			volume, err := r.client.Storage.Volume(r.t.Context(), project, id)
			if err == nil && volume.Id != id {
				err = fmt.Errorf("got %s for %s", volume.Id, id)
			}
			return err
		})
	}
	must(r.t, group.Wait())
}

func TestManyReadsBecomeOneListing(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	ids := r.volumes(1100, "projectid", r.id("listProjects"))
	r.readAll(simulator.Project, ids)
	expect(t, "look-ups of the project", r.count("listProjects"), 1)
	expect(t, fmt.Sprint(len(r.Calls()), " calls are at most 16"), len(r.Calls()) <= 16, true)

	// What the listing lacks is asked for, and a write ends its use.
	late := r.volumes(1, "projectid", r.id("listProjects"))
	r.readAll(simulator.Project, late)
	_, err := r.Do(simulator.User, "deleteVolume", "id", ids[1])
	must(t, err)
	_, err = r.client.Storage.Volume(api.Afresh(t.Context()), simulator.Project, ids[1])
	expect(t, "a volume that was deleted elsewhere is gone, when read afresh", api.IsNotFound(err), true)
	must(t, r.client.Storage.DeleteVolume(t.Context(), simulator.Project, ids[0]))
	_, err = r.client.Storage.Volume(t.Context(), simulator.Project, ids[0])
	expect(t, "the deleted volume is gone", api.IsNotFound(err), true)
}

func TestAFewReadsNeverListAFleet(t *testing.T) {
	r := newRig(t, simulator.Options{Latency: 20 * time.Millisecond}, simulator.Admin)
	r.readAll("", r.volumes(2500)[:20])
	for _, call := range r.Calls() {
		if !call.Params.Has("id") && !call.Params.Has("ids") && call.Params.Get("pagesize") != "1" {
			t.Errorf("listed with %v", call.Params)
		}
	}
}

func TestOneUnknownIDDoesNotFailItsBatch(t *testing.T) {
	const unknown = "00000000-0000-0000-0000-000000000000"
	r := newRig(t, simulator.Options{Latency: 20 * time.Millisecond}, simulator.Admin)
	ids := r.volumes(9)
	batched := func(call simulator.Call) bool { return strings.Contains(call.Params.Get("ids"), unknown) }
	// Which reads share a batch is up to the scheduler, so this goes on until the unknown one has.
	for attempt := 0; !slices.ContainsFunc(r.Calls(), batched); attempt++ {
		if attempt == 100 {
			t.Fatal("the unknown ID never shared a batch")
		}
		r.client = connect(t, r.config)
		var group errgroup.Group
		for _, id := range slices.Insert(slices.Clone(ids), len(ids)/2, unknown) {
			group.Go(func() error {
				volume, err := r.client.Storage.Volume(t.Context(), "", id)
				if id == unknown && api.IsNotFound(err) || err == nil && volume.Id == id {
					return nil
				}
				return fmt.Errorf("reading %s gave %v: %w", id, volume, err)
			})
		}
		must(t, group.Wait())
	}
}

func TestAWrongScopeIsNeverADeletion(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	inProject, own := r.volumes(1, "projectid", r.id("listProjects")), r.volumes(1)
	r.readAll("", inProject)
	r.readAll("renamed since", inProject)
	r.readAll(simulator.Project, own)

	r.id("deleteVolume", "id", inProject[0])
	_, err := r.client.Storage.Volume(t.Context(), "closed to us", inProject[0])
	says(t, err, "cannot tell whether")
	expect(t, "counts as gone", api.IsNotFound(err), false)
}

func TestPaging(t *testing.T) {
	for name, c := range map[string]struct {
		count    func(page int) int
		rows     int
		complain string
	}{
		"at the server's own page size": {count: func(int) int { return 7 }, rows: 7},
		"a count that is too high":      {count: func(int) int { return 90 }, rows: 7},
		"too many rows":                 {count: func(int) int { return 1 << 30 }, complain: "past the limit"},
		"a count that keeps ahead":      {count: func(page int) int { return page*2 + 500 }, complain: "past the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			client := stub(t, api.Config{}, func(w http.ResponseWriter, r *http.Request) {
				page, _ := strconv.Atoi(r.FormValue("page"))
				page, rows := max(page, 1), ""
				for i := page*2 - 1; i <= page*2 && (i <= c.rows || c.rows == 0); i++ {
					rows += fmt.Sprintf(`,{"id":"%d"}`, i)
				}
				if rows != "" {
					rows = `,"zone":[` + rows[1:] + "]"
				}
				fmt.Fprintf(w, `{"listzonesresponse":{"count":%d%s}}`, c.count(page), rows)
			})
			zones, err := api.List[cloudstack.Zone](t.Context(), client.api, api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{}))
			if expect(t, "rows", len(zones), c.rows); c.complain != "" {
				says(t, err, c.complain)
			}
		})
	}
}

func TestImagesAreListedThoughEachPageCountsOnlyItsOwnJoinedRows(t *testing.T) {
	for _, c := range []struct{ images, tags int }{{1, 2}, {3, 4}, {500, 1}, {1200, 1}, {1200, 3}} {
		client := stub(t, api.Config{}, func(w http.ResponseWriter, r *http.Request) {
			page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
			size, _ := strconv.Atoi(cmp.Or(r.FormValue("pagesize"), "500"))
			var rows []string
			for i := (page - 1) * size; i < min(page*size, c.images); i++ {
				rows = append(rows, fmt.Sprintf(`{"id":"%d"}`, i))
			}
			fmt.Fprintf(w, `{"listtemplatesresponse":{"count":%d,"template":[%s]}}`, len(rows)*c.tags, strings.Join(rows, ","))
		})
		templates, err := api.List[api.Named](t.Context(), client.api, api.Request{Command: "listTemplates"})
		must(t, err)
		expect(t, fmt.Sprintf("rows of %+v", c), len(templates), c.images)
	}
}

func TestANameIsForgottenWhenItsKindChanges(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	register := func() string {
		p := api.SDK.Template.NewRegisterTemplateParams("base", "VHD", simulator.Hypervisor, "base", "http://images.example.com/a.vhd")
		p.SetZoneid("-1")
		p.SetOstypeid(r.id("listOsTypes"))
		creation, err := r.client.Images.RegisterTemplate(t.Context(), p)
		must(t, err)
		return creation.ID
	}
	for range 2 {
		id := register()
		found, err := r.client.Images.TemplateID(t.Context(), "", api.Owner{}, "base")
		must(t, err)
		expect(t, "ID", found, id)
		must(t, r.client.Images.DeleteTemplate(t.Context(), "", id))
	}
}

func TestAnOSTypeIsForgottenThoughItsCommandsHaveAnotherNoun(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.Admin)
	for range 2 {
		creation, err := r.client.Images.AddOSType(t.Context(), r.id("listOsCategories"), "Own OS")
		must(t, err)
		_, err = creation.Wait(t.Context())
		must(t, err)
		found, err := r.client.Images.OSTypeID(t.Context(), "Own OS")
		must(t, err)
		expect(t, "ID", found, creation.ID)
		_, err = r.Do(simulator.Admin, "removeGuestOs", "id", found)
		must(t, err)
	}
}

func TestVersionsCompare(t *testing.T) {
	for running, want := range map[string]bool{"4.18.2.0": false, "4.9.3": false, "4.20.0.0-SNAPSHOT": true, "4.21.0.0": true, "22.0.0": true, "acme": true} {
		expect(t, running+" is at least 4.20", (&core.Capabilities{Cloudstackversion: running}).AtLeast("4.20"), want)
	}
}

func TestAListingPastALimitIsRefusedAfterItsFirstPage(t *testing.T) {
	for complaint, c := range map[string]struct {
		count int
		rows  string
	}{
		"150000 rows, past the limit of 100000": {150_000, strings.Repeat(`{},`, 149_999) + "{}"},
		"past the limit of 256 MiB":             {400, `{"name":"` + strings.Repeat("x", 1<<20) + `"}`},
	} {
		var calls atomic.Int32
		client := stub(t, api.Config{}, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			fmt.Fprintf(w, `{"listzonesresponse":{"count":%d,"zone":[%s]}}`, c.count, c.rows)
		})
		_, err := api.List[cloudstack.Zone](t.Context(), client.api, api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{}))
		says(t, err, complaint)
		expect(t, "calls", calls.Load(), 1)
	}
}

// A real server answers like this while others make objects.
func TestAListThatGrowsWhileItIsReadIsReadAgain(t *testing.T) {
	replies := []string{`"count":2,"zone":[{"id":"1"}]`, `"count":2,"zone":[{"id":"1"}]`, `"count":2,"zone":[{"id":"2"},{"id":"1"}]`}
	var sent atomic.Int32
	c := stub(t, api.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"listzonesresponse":{%s}}`, replies[sent.Add(1)-1])
	})
	zones, err := api.List[api.Named](t.Context(), c.API, api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{}))
	must(t, err)
	expect(t, "the zones", len(zones), 2)
}

func TestCreatesOfNamelessObjectsShareOneListing(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	create := api.Write(api.SDK.AutoScale.CreateCondition, api.SDK.AutoScale.NewCreateConditionParams(r.id("listCounters", "name", simulator.CPUCounter), "GT", 5))
	candidates := api.Read(api.SDK.AutoScale.ListConditions, &cloudstack.ListConditionsParams{})
	for range 5 {
		_, err := api.Create(t.Context(), r.client.API, create, api.Recovery[api.Named]{Description: "a condition", Candidates: candidates})
		must(t, err)
	}
	expect(t, "the listings", r.count("listConditions"), 1)
}

func TestASharedListingServesUntilItIsAskedForAfresh(t *testing.T) {
	r := newRig(t, simulator.Options{}, simulator.User)
	found := func(ctx context.Context) []*cloudstack.Volume {
		volumes, err := r.client.Storage.SearchVolumes(ctx, api.Search{})
		must(t, err)
		return volumes
	}
	r.volumes(1)
	found(t.Context())[0].Name = "edited by one caller"
	r.volumes(1)
	shared := found(t.Context())
	expect(t, "the shared volumes", len(shared), 1)
	expect(t, "the name that the next caller sees", shared[0].Name, "v0")
	expect(t, "the volumes, afresh", len(found(api.Afresh(t.Context()))), 2)
}
