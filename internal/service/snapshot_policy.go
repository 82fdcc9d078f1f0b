package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// SnapshotIntervals are in the order of the numbers by which the server reports them.
var SnapshotIntervals = []string{"HOURLY", "DAILY", "WEEKLY", "MONTHLY"}

// SnapshotPolicy is the SDK's reply with its zones typed.
type SnapshotPolicy struct {
	cloudstack.SnapshotPolicy
	// Zones always has the volume's own, on servers that report any.
	Zones []Named `json:"zone"`
}

// Interval names the policy's interval.
func (p *SnapshotPolicy) Interval() string {
	if p.Intervaltype < 0 || p.Intervaltype >= len(SnapshotIntervals) {
		return fmt.Sprint(p.Intervaltype)
	}
	return SnapshotIntervals[p.Intervaltype]
}

var listSnapshotPolicies = encode(sdk.Snapshot.ListSnapshotPolicies, &cloudstack.ListSnapshotPoliciesParams{})

// SnapshotPolicy reads a policy. The command has no scopes, and no listing across volumes.
func (c *Client) SnapshotPolicy(ctx context.Context, id string) (*SnapshotPolicy, error) {
	row, err := c.rowByID(ctx, listSnapshotPolicies, id)
	if err == nil && row == nil || neverExisted(err, "id") || Refused(err, "Unable to find a volume") {
		return nil, &NotFoundError{Kind: "snapshot policy", ID: id}
	}
	if err != nil {
		return nil, err
	}
	return decodeRow[SnapshotPolicy](row)
}

// CreateSnapshotPolicy gives a volume a policy. It refuses to overwrite one of
// the same interval, as the server would without a word.
func (c *Client) CreateSnapshotPolicy(ctx context.Context, volume *cloudstack.Volume, p *cloudstack.CreateSnapshotPolicyParams) (*SnapshotPolicy, error) {
	release, err := c.Lock(ctx, "policies of "+volume.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	interval, _ := p.GetIntervaltype()
	sameInterval := func(policy *SnapshotPolicy) bool { return strings.EqualFold(policy.Interval(), interval) }
	ofVolume := listSnapshotPolicies.with("volumeid", volume.Id)
	existing, err := list[SnapshotPolicy](ctx, c, ofVolume)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(existing, sameInterval); at >= 0 {
		return nil, fmt.Errorf("volume %q already has a %s policy, and can have only one: import or delete %s",
			volume.Name, existing[at].Interval(), existing[at].Id)
	}
	creation, err := create(ctx, c, encode(sdk.Snapshot.CreateSnapshotPolicy, p), trace[SnapshotPolicy]{
		describe:   fmt.Sprintf("a %s snapshot policy of volume %q", interval, volume.Name),
		candidates: ofVolume, matches: sameInterval, marked: true, unique: true,
	})
	if err != nil {
		return nil, explainUnready(volume, err)
	}
	return creation.Wait(ctx)
}

// RewriteSnapshotPolicy replaces the settings and tags of the volume's policy of that interval, which keeps its ID.
func (c *Client) RewriteSnapshotPolicy(ctx context.Context, p *cloudstack.CreateSnapshotPolicyParams) error {
	// Repeating it does no harm, so a lost answer needs no looking.
	_, err := c.change(ctx, encode(sdk.Snapshot.CreateSnapshotPolicy, p), func(context.Context) (bool, error) { return false, nil })
	return err
}

// SetSnapshotPolicyID gives a policy another ID, which only a root administrator may do.
func (c *Client) SetSnapshotPolicyID(ctx context.Context, id, customID string) error {
	p := &cloudstack.UpdateSnapshotPolicyParams{}
	p.SetId(id)
	p.SetCustomid(customID)
	_, err := c.change(ctx, encode(sdk.Snapshot.UpdateSnapshotPolicy, p), func(ctx context.Context) (bool, error) {
		_, err := c.SnapshotPolicy(ctx, id)
		if IsNotFound(err) {
			return true, nil
		}
		return false, err
	})
	return err
}

// DeleteSnapshotPolicy deletes a policy. Its snapshots stay.
func (c *Client) DeleteSnapshotPolicy(ctx context.Context, id string) error {
	p := &cloudstack.DeleteSnapshotPoliciesParams{}
	p.SetId(id)
	return c.remove(ctx, encode(sdk.Snapshot.DeleteSnapshotPolicies, p), func(ctx context.Context) error {
		_, err := c.SnapshotPolicy(ctx, id)
		return err
	})
}
