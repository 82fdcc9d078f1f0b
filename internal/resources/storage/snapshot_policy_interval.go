package storage

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/storage"
)

// guessedIDKey marks, in private state, a policy that 0.6.0 made. That release stores the ID of the last policy that the
// volume lists. From CloudStack 4.22 that is the oldest, so all of a volume's resources hold the ID and the values of its first.
const guessedIDKey private.Key[bool] = "guessed_id"

// fromLegacy holds until the first refresh. Only the state of 0.6.0 has a volume and lacks its zone.
func (m *policyModel) fromLegacy() bool { return m.ZoneID.IsNull() && !m.VolumeID.IsNull() }

// planInterval replaces the policy for another interval, and refuses any replacement whose place on the volume is taken.
func planInterval(ctx context.Context, p *planning.Planner[policyModel]) {
	prior, plan := &p.Prior, &p.Plan
	if old := p.Predecessor(ctx, prior.ID, prior.Project); old != nil {
		if v, existing := policyInPlace(ctx, p, old.Project); existing != nil && existing.Id != old.ID {
			p.AddError(errs.OnAttribute("interval_type", fmt.Errorf("%w. This replacement would delete policy %s, and then fail."+
				" To manage the other policy instead, remove this resource from state and import the other's ID. If this plan removes the other, apply that first",
				storage.SecondPolicyError(v, existing), old.ID)))
		}
	}
	if p.Creating || strings.EqualFold(prior.Interval.ValueString(), plan.Interval.ValueString()) {
		return
	}
	guessed := prior.fromLegacy() || guessedIDKey.Get(ctx, p.Private, p.Diagnostics)
	if guessed && !p.Replacing() {
		if _, own := policyInPlace(ctx, p, prior.Project.ValueString()); own != nil && plan.describes(own) {
			plan.ID = types.StringValue(own.Id)
			p.Warn("Snapshot policy "+own.Id+" takes its place in state", fmt.Sprintf("Release 0.6.0 made this %s policy, but stored the ID of the volume's"+
				" %s one. This update corrects the state, and deletes neither.", own.Interval(), prior.Interval.ValueString()))
			return
		}
	}
	p.RequiresReplaceIf(true, "interval_type")
}

// policyInPlace finds the policy that the planned volume has of the planned interval, if that can be known.
func policyInPlace(ctx context.Context, p *planning.Planner[policyModel], project string) (*cloudstack.Volume, *storage.SnapshotPolicy) {
	if !values.IsSet(p.Plan.VolumeID) || !values.IsSet(p.Plan.Interval) {
		return nil, nil
	}
	v, err := p.Client.Storage.Volume(ctx, project, p.Plan.VolumeID.ValueString())
	if p.AddError(errs.OnAttribute("volume_id", err)) {
		return nil, nil
	}
	existing, err := p.Client.Storage.SnapshotPolicyOf(ctx, v, p.Plan.Interval.ValueString())
	p.AddError(err)
	return v, existing
}

// describes reports a policy that is just what creating the model would have made.
func (m *policyModel) describes(policy *storage.SnapshotPolicy) bool {
	return m.MaxSnaps.ValueInt64() == int64(policy.Maxsnaps) && m.Schedule.ValueString() == policy.Schedule && m.Timezone.ValueString() == policy.Timezone
}
