package autoscale

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// RefreshGroup has the server replace an enabled group's instances one at a time, and never lets fewer run than there were.
//
// The server has no such command, and takes the newest instance when it scales down. So the group's minimum is
// raised by one, and the server makes up for each old instance that retire destroys.
func (c *Client) RefreshGroup(ctx context.Context, project, id string, retire func(context.Context, *cloudstack.VirtualMachine) error) error {
	g, err := c.AutoscaleGroup(ctx, project, id)
	if err != nil {
		return err
	}
	old, err := c.groupMembers(ctx, g)
	if err != nil || len(old) == 0 {
		return err
	}
	surge := max(len(old), g.Minmembers) + 1
	err = c.whilePaused(ctx, g, func(ctx context.Context) error { return c.setBounds(ctx, g, surge, max(surge, g.Maxmembers)) })
	for i := 0; err == nil && i < len(old); i++ {
		if err = c.awaitRunning(ctx, g, old[i:], surge); err != nil {
			break
		}
		err = c.whilePaused(ctx, g, func(ctx context.Context) error {
			if err := retire(ctx, old[i]); err != nil || i < len(old)-1 {
				return err
			}
			return c.setBounds(ctx, g, g.Minmembers, g.Maxmembers)
		})
	}
	if err == nil {
		return nil
	}
	ctx, cancel := api.WithGracePeriod(ctx, enableGrace)
	defer cancel()
	return errors.Join(err, c.whilePaused(ctx, g, func(ctx context.Context) error {
		if err := c.setBounds(ctx, g, g.Minmembers, g.Maxmembers); err != nil {
			return err
		}
		// Otherwise each attempt would leave the group one instance larger.
		members, err := c.groupMembers(ctx, g)
		if err != nil || len(members) < surge {
			return err
		}
		added := slices.DeleteFunc(members, among(old))
		return retire(ctx, added[max(0, slices.IndexFunc(added, func(vm *cloudstack.VirtualMachine) bool { return vm.State != "Running" }))])
	}))
}

func among(instances []*cloudstack.VirtualMachine) func(*cloudstack.VirtualMachine) bool {
	return func(vm *cloudstack.VirtualMachine) bool {
		return slices.ContainsFunc(instances, func(other *cloudstack.VirtualMachine) bool { return other.Id == vm.Id })
	}
}

func (c *Client) whilePaused(ctx context.Context, g *cloudstack.AutoScaleVmGroup, edit func(context.Context) error) error {
	return c.withGroups(ctx, []*cloudstack.AutoScaleVmGroup{g}, func(ctx context.Context, now []*cloudstack.AutoScaleVmGroup) error {
		return c.pause(ctx, now, edit)
	})
}

func (c *Client) setBounds(ctx context.Context, g *cloudstack.AutoScaleVmGroup, least, most int) error {
	p := api.SDK.AutoScale.NewUpdateAutoScaleVmGroupParams(g.Id)
	p.SetMinmembers(least)
	p.SetMaxmembers(most)
	return c.API.Do(ctx, api.Idempotent(api.SDK.AutoScale.UpdateAutoScaleVmGroup, p))
}

// awaitRunning counts an old instance in any state, since the server replaces only a stopped one.
func (c *Client) awaitRunning(ctx context.Context, g *cloudstack.AutoScaleVmGroup, old []*cloudstack.VirtualMachine, wanted int) error {
	err := c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		members, err := c.groupMembers(ctx, g)
		members = slices.DeleteFunc(members, func(vm *cloudstack.VirtualMachine) bool { return vm.State != "Running" && !among(old)(vm) })
		return err == nil && len(members) >= wanted, err
	})
	if err != nil {
		return fmt.Errorf("waiting for autoscale group %q to start another instance: %w", g.Name, err)
	}
	return nil
}
