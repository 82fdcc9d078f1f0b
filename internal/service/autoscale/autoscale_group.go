package autoscale

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// GroupDisabled is the state of an autoscale group that may be edited.
const GroupDisabled = "DISABLED"

const groupEnabled, groupScaling = "ENABLED", "SCALING"

// GroupIsActive reports a group that the server scales. It refuses to disable one whose create or delete broke off.
func GroupIsActive(g *cloudstack.AutoScaleVmGroup) bool {
	return g.State == groupEnabled || g.State == groupScaling
}

// enableGrace is how long after an interrupt or a timeout a group may take to be enabled again.
const enableGrace = 30 * time.Second

var scaleGroups = api.Finder[cloudstack.AutoScaleVmGroup]{
	Kind: "autoscale group", List: api.Read(api.SDK.AutoScale.ListAutoScaleVmGroups, &cloudstack.ListAutoScaleVmGroupsParams{}),
}

// findShownOrHidden finds a kind whose list has either the objects with fordisplay or those without, never both.
func findShownOrHidden[T any](ctx context.Context, c *Client, f api.Finder[T], project, id string) (object *T, hidden bool, err error) {
	if object, err = f.Find(ctx, c.API, project, id); !api.IsNotFound(err) {
		return object, false, err
	}
	f.List = f.List.With("fordisplay", "false")
	object, err = f.Find(ctx, c.API, project, id)
	return object, true, err
}

// AutoscaleGroup reads a group.
func (c *Client) AutoscaleGroup(ctx context.Context, project, id string) (*cloudstack.AutoScaleVmGroup, error) {
	listed, hidden, err := findShownOrHidden(ctx, c, scaleGroups, project, id)
	if err != nil {
		return nil, err
	}
	// Only a root administrator is sent this field.
	g := *listed
	g.Fordisplay = !hidden
	return &g, nil
}

func (c *Client) listGroups(ctx context.Context, req api.Request) ([]*cloudstack.AutoScaleVmGroup, error) {
	shown, err := api.List[cloudstack.AutoScaleVmGroup](ctx, c.API, req)
	if err != nil || !c.IsRootAdmin(ctx) {
		return shown, err
	}
	hidden, err := api.List[cloudstack.AutoScaleVmGroup](ctx, c.API, req.With("fordisplay", "false"))
	return append(shown, hidden...), err
}

// Autoscaled reports whether an autoscale group supplies a rule's members.
func (c *Client) Autoscaled(ctx context.Context, rule *cloudstack.LoadBalancerRule) (bool, error) {
	groups, err := c.listGroups(ctx, scaleGroups.List.InProject(rule.Projectid).With("lbruleid", rule.Id))
	// A role that may not list groups has none.
	if api.IsUnavailable(err) {
		return false, nil
	}
	return len(groups) > 0, err
}

// PolicyIDs returns the IDs of one of a group's lists, which nest whole policies.
func PolicyIDs(policies []*cloudstack.AutoScalePolicy) (ids []string) {
	for _, policy := range policies {
		ids = append(ids, policy.Id)
	}
	return ids
}

// GroupsWith lists the groups that have a profile, a policy or a condition.
func (c *Client) GroupsWith(ctx context.Context, project, partID string) ([]*cloudstack.AutoScaleVmGroup, error) {
	projectID, err := c.ProjectID(ctx, project)
	if err != nil {
		return nil, err
	}
	groups, err := c.listGroups(ctx, scaleGroups.List.InProject(projectID))
	return slices.DeleteFunc(groups, func(g *cloudstack.AutoScaleVmGroup) bool {
		return g.Vmprofileid != partID && !slices.ContainsFunc(slices.Concat(g.Scaleuppolicies, g.Scaledownpolicies), func(p *cloudstack.AutoScalePolicy) bool {
			return p.Id == partID || slices.Contains(ConditionIDs(p), partID)
		})
	}), err
}

// DescribeGroupsWith is GroupsWith for a warning.
func (c *Client) DescribeGroupsWith(ctx context.Context, project, partID string) (described []string) {
	groups, _ := c.GroupsWith(ctx, project, partID)
	for _, g := range groups {
		described = append(described, fmt.Sprintf("autoscale group %q (%s)", g.Name, g.Id))
	}
	return described
}

// withGroups keeps one edit from enabling a group under another, and gives work the groups as they are by then.
func (c *Client) withGroups(
	ctx context.Context, groups []*cloudstack.AutoScaleVmGroup, work func(context.Context, []*cloudstack.AutoScaleVmGroup) error,
) error {
	var now []*cloudstack.AutoScaleVmGroup
	// Edits that share several groups take their locks in the same order.
	for _, g := range slices.SortedFunc(slices.Values(groups), func(a, b *cloudstack.AutoScaleVmGroup) int { return cmp.Compare(a.Id, b.Id) }) {
		release, err := c.lockGroup(ctx, g.Id)
		if err != nil {
			return err
		}
		defer release()
		if g, err = c.AutoscaleGroup(ctx, g.Projectid, g.Id); err == nil {
			now = append(now, g)
		} else if !api.IsNotFound(err) {
			return err
		}
	}
	return work(ctx, now)
}

func (c *Client) lockGroup(ctx context.Context, id string) (release func(), err error) {
	return c.API.Lock(ctx, "autoscale group "+id)
}

// whileDisabled edits a profile, a policy or a condition, which the server allows only while its groups are disabled.
func (c *Client) whileDisabled(ctx context.Context, project, partID string, edit func(context.Context) error) error {
	groups, err := c.GroupsWith(ctx, project, partID)
	if err != nil {
		return err
	}
	return c.withGroups(ctx, groups, func(ctx context.Context, now []*cloudstack.AutoScaleVmGroup) error { return c.pause(ctx, now, edit) })
}

// pause disables the groups for an edit, and enables again those that were, whatever fails.
func (c *Client) pause(ctx context.Context, groups []*cloudstack.AutoScaleVmGroup, edit func(context.Context) error) error {
	if len(groups) == 0 {
		return edit(ctx)
	}
	g := groups[0]
	if !GroupIsActive(g) {
		return c.pause(ctx, groups[1:], edit)
	}
	if err := c.awaitScaling(ctx, g); err != nil {
		return err
	}
	// A call to disable may have acted though it failed.
	err := c.disableGroup(ctx, g.Id)
	if err == nil {
		err = c.pause(ctx, groups[1:], edit)
	}
	ctx, cancel := api.WithGracePeriod(ctx, enableGrace)
	defer cancel()
	if stuck := c.enableGroup(ctx, g); stuck != nil && !api.IsNotFound(stuck) {
		return errors.Join(err, fmt.Errorf("autoscale group %q (%s) was disabled for this change, and may still be. Apply again to enable it: %w",
			g.Name, g.Id, stuck))
	}
	return err
}

// awaitScaling comes before a group is disabled. That would not stop the scaling, but hide it.
func (c *Client) awaitScaling(ctx context.Context, g *cloudstack.AutoScaleVmGroup) error {
	scaling := false
	err := c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		now, err := c.AutoscaleGroup(ctx, g.Projectid, g.Id)
		if err == nil {
			scaling = now.State == groupScaling
		}
		return err == nil && !scaling, err
	})
	if err != nil && scaling {
		return fmt.Errorf("autoscale group %q is still scaling. If a restart of the server has left it so, disable it in CloudStack: %w", g.Name, err)
	}
	return err
}

func (c *Client) disableGroup(ctx context.Context, id string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.AutoScale.DisableAutoScaleVmGroup, api.SDK.AutoScale.NewDisableAutoScaleVmGroupParams(id)))
}

// enableGroup passes over the refusal of a group that is enabled already, and scaling.
func (c *Client) enableGroup(ctx context.Context, g *cloudstack.AutoScaleVmGroup) error {
	err := c.API.Do(ctx, api.Idempotent(api.SDK.AutoScale.EnableAutoScaleVmGroup, api.SDK.AutoScale.NewEnableAutoScaleVmGroupParams(g.Id)))
	if err == nil {
		return nil
	}
	now, unseen := c.AutoscaleGroup(ctx, g.Projectid, g.Id)
	if api.IsNotFound(unseen) || unseen == nil && now.State == groupScaling {
		return unseen
	}
	return err
}

// CreateAutoscaleGroup puts a group behind a rule. It starts enabled.
func (c *Client) CreateAutoscaleGroup(
	ctx context.Context, rule *cloudstack.LoadBalancerRule, p *cloudstack.CreateAutoScaleVmGroupParams,
) (*api.Creation[cloudstack.AutoScaleVmGroup], error) {
	req := api.Write(api.SDK.AutoScale.CreateAutoScaleVmGroup, p)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.AutoScaleVmGroup]{
		Description: fmt.Sprintf("an autoscale group behind the load balancer rule %q", rule.Name),
		Candidates:  scaleGroups.List.InProject(rule.Projectid).With("lbruleid", rule.Id).WithOptional("fordisplay", req.Params.Get("fordisplay")),
		Parent:      rule.Id,
		Unique:      true,
	})
}

// UpdateAutoscaleGroup makes the changes, if there are any, and leaves the group enabled or not.
func (c *Client) UpdateAutoscaleGroup(ctx context.Context, project, id string, p *cloudstack.UpdateAutoScaleVmGroupParams, enabled bool) error {
	release, err := c.lockGroup(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	g, err := c.AutoscaleGroup(ctx, project, id)
	if err != nil {
		return err
	}
	if !enabled && g.State != GroupDisabled {
		if err := c.awaitScaling(ctx, g); err != nil {
			return err
		}
		if err := c.disableGroup(ctx, id); err != nil {
			return err
		}
		g.State = GroupDisabled
	}
	req := api.Idempotent(api.SDK.AutoScale.UpdateAutoScaleVmGroup, p)
	edit := func(ctx context.Context) error { return c.API.Do(ctx, req.With("id", id)) }
	if slices.ContainsFunc([]string{"minmembers", "maxmembers", "interval", "scaleuppolicyids", "scaledownpolicyids"}, req.Params.Has) {
		err = c.pause(ctx, []*cloudstack.AutoScaleVmGroup{g}, edit)
	} else if len(req.Params) > 0 {
		err = edit(ctx)
	}
	if err == nil && enabled && g.State == GroupDisabled {
		return c.enableGroup(ctx, g)
	}
	return err
}

// SearchAutoscaleGroups lists the groups that are not hidden.
func (c *Client) SearchAutoscaleGroups(ctx context.Context, s api.Search) ([]*cloudstack.AutoScaleVmGroup, error) {
	found, err := api.Searcher[cloudstack.AutoScaleVmGroup]{List: scaleGroups.List}.Search(ctx, c.API, s)
	for _, g := range found {
		g.Fordisplay = true
	}
	return found, err
}
