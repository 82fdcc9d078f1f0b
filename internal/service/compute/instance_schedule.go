package compute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

const parallelScheduleSearches = 8

var listInstances = api.Read(api.SDK.VirtualMachine.ListVirtualMachines, &cloudstack.ListVirtualMachinesParams{}).With("details", "min")

func listSchedules(instanceID string) api.Request {
	return api.Read(api.SDK.VirtualMachine.ListVMSchedule, api.SDK.VirtualMachine.NewListVMScheduleParams(instanceID))
}

// InstanceSchedule reads one of an instance's schedules.
func (c *Client) InstanceSchedule(ctx context.Context, instanceID, id string) (*cloudstack.VMSchedule, error) {
	schedule, err := api.ByID[cloudstack.VMSchedule](ctx, c.API, listSchedules(instanceID), id)
	if schedule != nil {
		return schedule, nil
	}
	gone := err == nil
	// The server's words for an expunged instance vary.
	if _, refused := errors.AsType[*api.Error](err); refused && !gone {
		_, instanceErr := c.Instances.Instance(ctx, "", instanceID)
		gone = api.IsNotFound(instanceErr)
	}
	if gone {
		return nil, &api.NotFoundError{Kind: "schedule", ID: id}
	}
	return nil, err
}

// SearchInstanceSchedule finds a schedule whose instance is not known. The server
// lists schedules only by instance, so this asks each instance until one has it.
func (c *Client) SearchInstanceSchedule(ctx context.Context, id string) (*cloudstack.VMSchedule, error) {
	var found atomic.Pointer[cloudstack.VMSchedule]
	for _, scope := range []string{"", api.AnyProject} {
		vms, err := api.List[api.Named](ctx, c.API, listInstances.InProject(scope))
		if err != nil {
			return nil, err
		}
		group, searching := errgroup.WithContext(ctx)
		group.SetLimit(parallelScheduleSearches)
		for _, vm := range vms {
			if found.Load() != nil || searching.Err() != nil {
				break
			}
			group.Go(func() error {
				schedule, err := c.InstanceSchedule(searching, vm.ID, id)
				if api.IsNotFound(err) {
					return nil
				}
				found.CompareAndSwap(nil, schedule)
				return err
			})
		}
		if err := group.Wait(); found.Load() != nil {
			return found.Load(), nil
		} else if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, api.ContextError(ctx)
		}
	}
	return nil, &api.NotFoundError{Kind: "schedule", ID: id}
}

// SearchInstanceSchedules lists the schedules of the instances in a scope, by asking each instance. A schedule has no name.
func (c *Client) SearchInstanceSchedules(ctx context.Context, s api.Search) ([]*cloudstack.VMSchedule, error) {
	if err := c.Require(ctx, "4.19", "a search for schedules"); err != nil || s.Name != "" {
		return nil, err
	}
	id := s.ID
	s.ID = ""
	vms, err := api.Searcher[cloudstack.VirtualMachine]{List: listInstances, Gone: catalog.Instances.Gone}.Search(ctx, c.API, s)
	if err != nil {
		return nil, err
	}
	found := make([][]*cloudstack.VMSchedule, len(vms))
	group, searching := errgroup.WithContext(ctx)
	group.SetLimit(parallelScheduleSearches)
	for i, vm := range vms {
		group.Go(func() (err error) {
			found[i], err = api.List[cloudstack.VMSchedule](searching, c.API, listSchedules(vm.Id))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Concat(found...), func(schedule *cloudstack.VMSchedule) bool { return id != "" && schedule.Id != id }), nil
}

// CreateInstanceSchedule gives an instance a schedule.
func (c *Client) CreateInstanceSchedule(ctx context.Context, p *cloudstack.CreateVMScheduleParams) (*api.Creation[cloudstack.VMSchedule], error) {
	req := api.Write(api.SDK.VirtualMachine.CreateVMSchedule, p)
	instanceID, action := req.Params.Get("virtualmachineid"), req.Params.Get("action")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.VMSchedule]{
		Description: fmt.Sprintf("a new %s schedule of instance %s", action, instanceID),
		Candidates:  listSchedules(instanceID),
		Parent:      instanceID,
		Matches: func(s *cloudstack.VMSchedule) bool {
			return strings.EqualFold(s.Action, action) && SameCron(s.Schedule, req.Params.Get("schedule"))
		},
	})
}

// SameCron compares cron expressions, ignoring spacing and letter case.
func SameCron(a, b string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(a), " "), strings.Join(strings.Fields(b), " "))
}

// UpdateInstanceSchedule changes a schedule.
func (c *Client) UpdateInstanceSchedule(ctx context.Context, p *cloudstack.UpdateVMScheduleParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VirtualMachine.UpdateVMSchedule, p))
}

// DeleteInstanceSchedule deletes a schedule.
func (c *Client) DeleteInstanceSchedule(ctx context.Context, instanceID, id string) error {
	p := api.SDK.VirtualMachine.NewDeleteVMScheduleParams(instanceID)
	p.SetId(id)
	return c.API.Remove(ctx, api.Write(api.SDK.VirtualMachine.DeleteVMSchedule, p), func(ctx context.Context) error {
		_, err := c.InstanceSchedule(ctx, instanceID, id)
		return err
	})
}
