package autoscale

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

func (c *Client) groupMembers(ctx context.Context, g *cloudstack.AutoScaleVmGroup) ([]*cloudstack.VirtualMachine, error) {
	req := catalog.Instances.List.InProject(g.Projectid).With("userdata", "false").With("autoscalevmgroupid", g.Id)
	members, err := api.List[cloudstack.VirtualMachine](ctx, c.API, req)
	// For a role that may not list instances, the server's own refusal has to do.
	if api.IsUnavailable(err) {
		return nil, nil
	}
	return members, err
}

// GroupInstances describes all that a group's deletion would expunge. The group's own count leaves out stopped instances.
func (c *Client) GroupInstances(ctx context.Context, g *cloudstack.AutoScaleVmGroup) (described []string, _ error) {
	members, err := c.groupMembers(ctx, g)
	for _, vm := range members {
		described = append(described, fmt.Sprintf("%q (%s)", vm.Name, vm.State))
	}
	return described, err
}

// CheckRemovable refuses a group whose instances are to be spared, since the server deletes none that has any.
func CheckRemovable(g *cloudstack.AutoScaleVmGroup, members []string, cleanup bool) error {
	if cleanup || len(members) == 0 {
		return nil
	}
	return fmt.Errorf("autoscale group %q has %d instance(s), and the server deletes it only together with them: %s."+
		" To allow that, apply `cleanup = true` first, without the change that destroys the group", g.Name, len(members), core.Enumerate(members))
}

// betweenMembers is how long the server may take from one instance's start to making the next.
const betweenMembers = 20 * time.Second

// awaitMembers outwaits a scaling that began before the group was disabled, which only its instances show.
// The server starts them one after another up to the minimum, so below that a pause proves little.
func (c *Client) awaitMembers(ctx context.Context, g *cloudstack.AutoScaleVmGroup) error {
	lastStart := time.Now()
	return c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		members, err := c.groupMembers(ctx, g)
		if err != nil || slices.ContainsFunc(members, func(vm *cloudstack.VirtualMachine) bool { return vm.State == "Starting" }) {
			lastStart = time.Now()
			return false, err
		}
		return len(members) == 0 || len(members) >= g.Minmembers || time.Since(lastStart) > betweenMembers, nil
	})
}

// DeleteAutoscaleGroup deletes a group, and with cleanup expunges its instances. It first brings the group
// to rest, since the server would go on to start instances for a deleted one.
func (c *Client) DeleteAutoscaleGroup(ctx context.Context, project, id string, cleanup bool) error {
	release, err := c.lockGroup(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	g, err := c.AutoscaleGroup(ctx, project, id)
	if err != nil {
		return err
	}
	if !cleanup {
		members, err := c.GroupInstances(ctx, g)
		if err := cmp.Or(err, CheckRemovable(g, members, cleanup)); err != nil {
			return err
		}
	}
	p := api.SDK.AutoScale.NewDeleteAutoScaleVmGroupParams(id)
	p.SetCleanup(cleanup)
	return c.pause(ctx, []*cloudstack.AutoScaleVmGroup{g}, func(ctx context.Context) error {
		if err := c.awaitMembers(ctx, g); err != nil {
			return fmt.Errorf("waiting for the instances of autoscale group %q to start: %w", g.Name, err)
		}
		return c.API.Remove(ctx, api.Write(api.SDK.AutoScale.DeleteAutoScaleVmGroup, p), func(ctx context.Context) error {
			_, err := c.AutoscaleGroup(ctx, project, id)
			return err
		})
	})
}
