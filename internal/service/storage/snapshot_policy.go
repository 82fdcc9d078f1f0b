package storage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// SnapshotIntervals are in the order of the numbers by which the server reports them.
var SnapshotIntervals = []string{"HOURLY", "DAILY", "WEEKLY", "MONTHLY"}

// SnapshotPolicy is the SDK's reply with its zones typed.
type SnapshotPolicy struct {
	cloudstack.SnapshotPolicy
	// Zones always has the volume's own, on servers that report any.
	Zones []api.Named `json:"zone"`
	// Volume is in no reply. It is set where the volume has been read, which tells the policy's zone and project.
	Volume *cloudstack.Volume `json:"-"`
}

// Interval names the policy's interval.
func (p *SnapshotPolicy) Interval() string {
	if p.Intervaltype < 0 || p.Intervaltype >= len(SnapshotIntervals) {
		return fmt.Sprint(p.Intervaltype)
	}
	return SnapshotIntervals[p.Intervaltype]
}

var listSnapshotPolicies = api.Read(api.SDK.Snapshot.ListSnapshotPolicies, &cloudstack.ListSnapshotPoliciesParams{})

// scopedPolicies is the release from which policies are listed by owner. Before it the command has no scopes, and no listing across volumes.
const scopedPolicies = "4.22"

// SnapshotPolicy reads a policy.
func (c *Client) SnapshotPolicy(ctx context.Context, project, id string) (policy *SnapshotPolicy, _ error) {
	const kind = "snapshot policy"
	server, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	if server.AtLeast(scopedPolicies) {
		policy, err = api.Finder[SnapshotPolicy]{Kind: kind, List: listSnapshotPolicies}.Find(ctx, c.API, project, id)
	} else {
		policy, err = api.ByID[SnapshotPolicy](ctx, c.API, listSnapshotPolicies, id)
	}
	if err == nil && policy == nil || api.IsRefusal(err, "Unable to find a volume") {
		return nil, &api.NotFoundError{Kind: kind, ID: id}
	}
	return policy, err
}

func (c *Client) policiesOf(ctx context.Context, volume *cloudstack.Volume) (api.Request, error) {
	ofVolume := listSnapshotPolicies.With("volumeid", volume.Id)
	server, err := c.Capabilities(ctx)
	if err == nil && server.AtLeast(scopedPolicies) {
		ofVolume = ofVolume.InProject(volume.Projectid)
	}
	return ofVolume, err
}

// SnapshotPolicyOf finds a volume's policy of an interval. It is nil if there is none.
func (c *Client) SnapshotPolicyOf(ctx context.Context, volume *cloudstack.Volume, interval string) (*SnapshotPolicy, error) {
	ofVolume, err := c.policiesOf(ctx, volume)
	if err != nil {
		return nil, err
	}
	existing, err := api.List[SnapshotPolicy](ctx, c.API, ofVolume)
	if at := slices.IndexFunc(existing, func(policy *SnapshotPolicy) bool { return strings.EqualFold(policy.Interval(), interval) }); at >= 0 {
		return existing[at], nil
	}
	return nil, err
}

// SearchSnapshotPolicies lists the policies of the volumes in a scope, each with its volume. A policy has no name.
func (c *Client) SearchSnapshotPolicies(ctx context.Context, s api.Search) ([]*SnapshotPolicy, error) {
	if s.Name != "" {
		return nil, nil
	}
	scope := api.Search{ProjectID: s.ProjectID, Account: s.Account, DomainID: s.DomainID, AllAccounts: s.AllAccounts}
	inZone := scope
	inZone.ZoneID = s.ZoneID
	volumes, err := c.SearchVolumes(ctx, inZone)
	if err != nil {
		return nil, err
	}
	policies, err := c.policiesIn(ctx, scope, volumes)
	byID := map[string]*cloudstack.Volume{}
	for _, volume := range volumes {
		byID[volume.Id] = volume
	}
	for _, policy := range policies {
		policy.Volume = byID[policy.Volumeid]
	}
	return slices.DeleteFunc(policies, func(policy *SnapshotPolicy) bool {
		return policy.Volume == nil || s.ID != "" && policy.Id != s.ID || !api.Carries(policy.Tags, s.Tags)
	}), err
}

// policiesIn asks each of the scope's volumes, unless the server lists policies by owner.
func (c *Client) policiesIn(ctx context.Context, scope api.Search, volumes []*cloudstack.Volume) (all []*SnapshotPolicy, _ error) {
	server, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	if server.AtLeast(scopedPolicies) {
		return api.Searcher[SnapshotPolicy]{List: listSnapshotPolicies}.Search(ctx, c.API, scope)
	}
	for _, volume := range volumes {
		policies, err := api.List[SnapshotPolicy](ctx, c.API, listSnapshotPolicies.With("volumeid", volume.Id))
		if err != nil {
			return nil, err
		}
		all = append(all, policies...)
	}
	return all, nil
}

// SecondPolicyError refuses a policy of an interval that the volume has already.
func SecondPolicyError(volume *cloudstack.Volume, existing *SnapshotPolicy) error {
	return fmt.Errorf("volume %q already has a %s policy, and can have only one: import or delete %s", volume.Name, existing.Interval(), existing.Id)
}

// CreateSnapshotPolicy gives a volume a policy. It refuses to overwrite one of
// the same interval, as the server would without a word.
func (c *Client) CreateSnapshotPolicy(ctx context.Context, volume *cloudstack.Volume, p *cloudstack.CreateSnapshotPolicyParams) (*SnapshotPolicy, error) {
	release, err := c.API.Lock(ctx, "policies of "+volume.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	interval, _ := p.GetIntervaltype()
	sameInterval := func(policy *SnapshotPolicy) bool { return strings.EqualFold(policy.Interval(), interval) }
	ofVolume, err := c.policiesOf(ctx, volume)
	if err != nil {
		return nil, err
	}
	existing, err := c.SnapshotPolicyOf(ctx, volume, interval)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		return nil, SecondPolicyError(volume, existing)
	}
	creation, err := api.Create(ctx, c.API, api.Write(api.SDK.Snapshot.CreateSnapshotPolicy, p), api.Recovery[SnapshotPolicy]{
		Description: fmt.Sprintf("a %s snapshot policy of volume %q", interval, volume.Name),
		Candidates:  ofVolume, Matches: sameInterval, OnlyNew: true, Parent: volume.Id, Unique: true,
	})
	if err != nil {
		return nil, explainUnready(volume, err)
	}
	return creation.Wait(ctx)
}

// RewriteSnapshotPolicy replaces the settings and tags of the volume's policy of that interval, which keeps its ID.
func (c *Client) RewriteSnapshotPolicy(ctx context.Context, p *cloudstack.CreateSnapshotPolicyParams) error {
	// Repeating it does no harm, so a lost answer needs no looking.
	_, err := c.API.Change(ctx, api.Write(api.SDK.Snapshot.CreateSnapshotPolicy, p), func(context.Context) (bool, error) { return false, nil })
	return err
}

// SetSnapshotPolicyID gives a policy another ID, which only a root administrator may do.
func (c *Client) SetSnapshotPolicyID(ctx context.Context, project, id, customID string) error {
	p := &cloudstack.UpdateSnapshotPolicyParams{}
	p.SetId(id)
	p.SetCustomid(customID)
	_, err := c.API.Change(ctx, api.Write(api.SDK.Snapshot.UpdateSnapshotPolicy, p), func(ctx context.Context) (bool, error) {
		_, err := c.SnapshotPolicy(ctx, project, id)
		if api.IsNotFound(err) {
			return true, nil
		}
		return false, err
	})
	return err
}

// DeleteSnapshotPolicy deletes a policy. Its snapshots stay.
func (c *Client) DeleteSnapshotPolicy(ctx context.Context, project, id string) error {
	p := &cloudstack.DeleteSnapshotPoliciesParams{}
	p.SetId(id)
	return c.API.Remove(ctx, api.Write(api.SDK.Snapshot.DeleteSnapshotPolicies, p), func(ctx context.Context) error {
		_, err := c.SnapshotPolicy(ctx, project, id)
		return err
	})
}
