package autoscale

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var (
	counters = api.Finder[cloudstack.Counter]{
		Kind: "counter", List: api.Read(api.SDK.AutoScale.ListCounters, &cloudstack.ListCountersParams{}), Unowned: true,
	}
	conditions    = api.Finder[cloudstack.Condition]{Kind: "condition", List: api.Read(api.SDK.AutoScale.ListConditions, &cloudstack.ListConditionsParams{})}
	scalePolicies = api.Finder[cloudstack.AutoScalePolicy]{
		Kind: "autoscale policy", List: api.Read(api.SDK.AutoScale.ListAutoScalePolicies, &cloudstack.ListAutoScalePoliciesParams{}),
	}
)

// Counter reads a measure that conditions can test.
func (c *Client) Counter(ctx context.Context, id string) (*cloudstack.Counter, error) {
	return counters.Find(ctx, c.API, "", id)
}

// CountersRepeat is the release from which the server takes a counter that it has or had under another name.
const CountersRepeat = "4.22"

// CreateCounter adds a measure for all accounts.
func (c *Client) CreateCounter(ctx context.Context, name, provider, source, value string) (*api.Creation[cloudstack.Counter], error) {
	req := api.Write(api.SDK.AutoScale.CreateCounter, api.SDK.AutoScale.NewCreateCounterParams(name, provider, source, value))
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.Counter]{
		Description: fmt.Sprintf("a counter named %q", name),
		Candidates:  counters.List.With("name", name),
		Matches:     func(found *cloudstack.Counter) bool { return found.Name == name && found.Value == value },
	})
	if api.IsRefusal(err, "Entity already exists") {
		return nil, fmt.Errorf("%w\nBefore CloudStack %s, no two counters may share a provider, a source and a value,"+
			" even if one has been deleted", err, CountersRepeat)
	}
	return creation, err
}

// DeleteCounter deletes a counter that no condition tests.
func (c *Client) DeleteCounter(ctx context.Context, id string) error {
	return adviseIfInUse(counters.Remove(ctx, c.API, "", id, api.Write(api.SDK.AutoScale.DeleteCounter, api.SDK.AutoScale.NewDeleteCounterParams(id))))
}

// SearchCounters lists counters.
func (c *Client) SearchCounters(ctx context.Context, s api.Search) ([]*cloudstack.Counter, error) {
	return api.Searcher[cloudstack.Counter]{List: counters.List}.Search(ctx, c.API, s)
}

// adviseIfInUse explains why an apply fails that both drops an object and edits its user.
func adviseIfInUse(err error) error {
	if api.IsRefusal(err, "in use") {
		return fmt.Errorf("%w\nIt is deleted before what uses it is updated, unless it has `create_before_destroy`. Set that, or apply the update first", err)
	}
	return err
}

// Condition reads a test of a counter.
func (c *Client) Condition(ctx context.Context, project, id string) (*cloudstack.Condition, error) {
	return conditions.Find(ctx, c.API, project, id)
}

// CreateCondition makes a test of a counter.
func (c *Client) CreateCondition(
	ctx context.Context, owner api.Owner, counterID, operator string, threshold int64,
) (*api.Creation[cloudstack.Condition], error) {
	req := api.Write(api.SDK.AutoScale.CreateCondition, api.SDK.AutoScale.NewCreateConditionParams(counterID, operator, threshold)).OwnedBy(owner)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.Condition]{
		Description: fmt.Sprintf("a condition %s %d on counter %s", operator, threshold, counterID),
		Candidates:  conditions.List.InScopeOf(req).With("counterid", counterID),
		Matches: func(found *cloudstack.Condition) bool {
			return found.Threshold == threshold && strings.EqualFold(found.Relationaloperator, operator)
		},
	})
}

// UpdateCondition changes a test, with its groups disabled meanwhile.
func (c *Client) UpdateCondition(ctx context.Context, project, id, operator string, threshold int64) error {
	return c.whileDisabled(ctx, project, id, func(ctx context.Context) error {
		return c.API.Do(ctx, api.Idempotent(api.SDK.AutoScale.UpdateCondition, api.SDK.AutoScale.NewUpdateConditionParams(id, operator, threshold)))
	})
}

// DeleteCondition deletes a condition that no policy has.
func (c *Client) DeleteCondition(ctx context.Context, project, id string) error {
	return adviseIfInUse(conditions.Remove(ctx, c.API, project, id, api.Write(api.SDK.AutoScale.DeleteCondition, api.SDK.AutoScale.NewDeleteConditionParams(id))))
}

// SearchConditions lists conditions.
func (c *Client) SearchConditions(ctx context.Context, s api.Search) ([]*cloudstack.Condition, error) {
	return api.Searcher[cloudstack.Condition]{List: conditions.List, Lacks: []string{"name"}}.Search(ctx, c.API, s)
}

// ConditionUsers describes the policies that have a condition.
func (c *Client) ConditionUsers(ctx context.Context, projectID, id string) []string {
	return core.DescribeAll(ctx, c.Client, scalePolicies.List.InProject(projectID).With("conditionid", id), func(p *cloudstack.AutoScalePolicy) string {
		return fmt.Sprintf("autoscale policy %q (%s)", p.Name, p.Id)
	})
}

// ConditionIDs returns those of a policy, whose reply nests whole conditions.
func ConditionIDs(p *cloudstack.AutoScalePolicy) (ids []string) {
	for _, condition := range p.Conditions {
		ids = append(ids, condition.Id)
	}
	return ids
}

// AutoscalePolicy reads a policy.
func (c *Client) AutoscalePolicy(ctx context.Context, project, id string) (*cloudstack.AutoScalePolicy, error) {
	return scalePolicies.Find(ctx, c.API, project, id)
}

// CreateAutoscalePolicy makes a policy for the owner of its conditions, of which first is one.
func (c *Client) CreateAutoscalePolicy(
	ctx context.Context, first *cloudstack.Condition, p *cloudstack.CreateAutoScalePolicyParams,
) (*api.Creation[cloudstack.AutoScalePolicy], error) {
	name, _ := p.GetName()
	action, _ := p.GetAction()
	return api.Create(ctx, c.API, api.Write(api.SDK.AutoScale.CreateAutoScalePolicy, p), api.Recovery[cloudstack.AutoScalePolicy]{
		Description: "an autoscale policy with condition " + first.Id,
		Candidates:  scalePolicies.List.InProject(first.Projectid).With("conditionid", first.Id),
		Matches: func(found *cloudstack.AutoScalePolicy) bool {
			return strings.EqualFold(found.Action, action) && (name == "" || found.Name == name)
		},
	})
}

// UpdateAutoscalePolicy changes a policy, with its groups disabled meanwhile.
func (c *Client) UpdateAutoscalePolicy(ctx context.Context, project string, p *cloudstack.UpdateAutoScalePolicyParams) error {
	id, _ := p.GetId()
	return c.whileDisabled(ctx, project, id, func(ctx context.Context) error {
		return c.API.Do(ctx, api.Idempotent(api.SDK.AutoScale.UpdateAutoScalePolicy, p))
	})
}

// DeleteAutoscalePolicy deletes a policy that no group has.
func (c *Client) DeleteAutoscalePolicy(ctx context.Context, project, id string) error {
	req := api.Write(api.SDK.AutoScale.DeleteAutoScalePolicy, api.SDK.AutoScale.NewDeleteAutoScalePolicyParams(id))
	return adviseIfInUse(scalePolicies.Remove(ctx, c.API, project, id, req))
}

// SearchAutoscalePolicies lists policies.
func (c *Client) SearchAutoscalePolicies(ctx context.Context, s api.Search) ([]*cloudstack.AutoScalePolicy, error) {
	return api.Searcher[cloudstack.AutoScalePolicy]{List: scalePolicies.List}.Search(ctx, c.API, s)
}
