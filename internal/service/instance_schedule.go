package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/sync/errgroup"
)

const parallelScheduleSearches = 8

func listSchedules(instanceID string) request {
	return encode(sdk.VirtualMachine.ListVMSchedule, sdk.VirtualMachine.NewListVMScheduleParams(instanceID))
}

// InstanceSchedule reads one of a machine's schedules.
func (c *Client) InstanceSchedule(ctx context.Context, instanceID, id string) (*cloudstack.VMSchedule, error) {
	row, err := c.rowByID(ctx, listSchedules(instanceID), id)
	if row != nil {
		return decodeRow[cloudstack.VMSchedule](row)
	}
	gone := err == nil || neverExisted(err, "id")
	// The server's words for an expunged machine vary.
	if _, refused := errors.AsType[*APIError](err); refused && !gone {
		_, machineErr := c.Instance(ctx, "", instanceID)
		gone = IsNotFound(machineErr)
	}
	if gone {
		return nil, &NotFoundError{Kind: "schedule", ID: id}
	}
	return nil, err
}

// SearchInstanceSchedule finds a schedule whose machine is not known. The server
// lists schedules only by machine, so this asks each machine until one has it.
func (c *Client) SearchInstanceSchedule(ctx context.Context, id string) (*cloudstack.VMSchedule, error) {
	var found atomic.Pointer[cloudstack.VMSchedule]
	for _, scope := range []string{"", AnyProject} {
		machines, err := list[Named](ctx, c, request{command: instances.list.command}.with("details", "min").inProject(scope))
		if err != nil {
			return nil, err
		}
		group, searching := errgroup.WithContext(ctx)
		group.SetLimit(parallelScheduleSearches)
		for _, machine := range machines {
			if found.Load() != nil || searching.Err() != nil {
				break
			}
			group.Go(func() error {
				schedule, err := c.InstanceSchedule(searching, machine.ID, id)
				if IsNotFound(err) {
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
			return nil, stopped(ctx)
		}
	}
	return nil, &NotFoundError{Kind: "schedule", ID: id}
}

// CreateInstanceSchedule gives a machine a schedule.
func (c *Client) CreateInstanceSchedule(ctx context.Context, p *cloudstack.CreateVMScheduleParams) (*Creation[cloudstack.VMSchedule], error) {
	req := encode(sdk.VirtualMachine.CreateVMSchedule, p)
	instanceID, action := req.params.Get("virtualmachineid"), req.params.Get("action")
	return create(ctx, c, req, trace[cloudstack.VMSchedule]{
		describe:   fmt.Sprintf("a new %s schedule of machine %s", action, instanceID),
		candidates: listSchedules(instanceID),
		matches: func(s *cloudstack.VMSchedule) bool {
			return strings.EqualFold(s.Action, action) && SameCron(s.Schedule, req.params.Get("schedule"))
		},
	})
}

// SameCron compares cron expressions, ignoring spacing and letter case.
func SameCron(a, b string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(a), " "), strings.Join(strings.Fields(b), " "))
}

// UpdateInstanceSchedule changes a schedule.
func (c *Client) UpdateInstanceSchedule(ctx context.Context, p *cloudstack.UpdateVMScheduleParams) (*cloudstack.VMSchedule, error) {
	return run[cloudstack.VMSchedule](ctx, c, encode(sdk.VirtualMachine.UpdateVMSchedule, p))
}

// DeleteInstanceSchedule deletes a schedule.
func (c *Client) DeleteInstanceSchedule(ctx context.Context, instanceID, id string) error {
	p := sdk.VirtualMachine.NewDeleteVMScheduleParams(instanceID)
	p.SetId(id)
	return c.remove(ctx, encode(sdk.VirtualMachine.DeleteVMSchedule, p), func(ctx context.Context) error {
		_, err := c.InstanceSchedule(ctx, instanceID, id)
		return err
	})
}
