package storage

import (
	"context"
	"maps"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

var snapshotPolicy = &lifecycle.Definition[policyModel, storage.SnapshotPolicy]{
	Name:   "snapshot_policy",
	Schema: policySchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.InPlace}, "max_snaps", "schedule", "timezone"),
		args.All(args.Facts{Edit: args.Decided}, "interval_type", "custom_id"),
		args.Table{"volume_id": {Edit: args.Replaces}, "zone_ids": {Edit: args.InPlace, Omitted: args.Planned, Since: "4.19"}},
	),
	Commands: kit.Commands{
		Create: []string{"createSnapshotPolicy", "listSnapshotPolicies"}, Delete: []string{"deleteSnapshotPolicies"},
		Edit: map[string][]string{"createSnapshotPolicy": {"max_snaps", "schedule", "timezone", "zone_ids"}},
	},
	Tags:    &traits.Tagging[storage.SnapshotPolicy]{Kind: "SnapshotPolicy", Of: func(policy *storage.SnapshotPolicy) []cloudstack.Tags { return policy.Tags }},
	Create:  createPolicy,
	Finish:  setCustomID,
	Find:    findPolicy,
	FromAPI: (*policyModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *policyModel) error {
		err := updatePolicy(ctx, o, m, plan)
		if err == nil {
			guessedIDKey.Remove(ctx, o.Private, o.Diagnostics)
		}
		return err
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *policyModel) error {
		return o.Client.Storage.DeleteSnapshotPolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Validate: func(config *policyModel, diags *diag.Diagnostics) { diags.Append(config.checkSchedule().Errors()...) },
	Plan:     planPolicy,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*storage.SnapshotPolicy, error) {
		return o.Client.Storage.SearchSnapshotPolicies(ctx, s)
	},
	Narrows: listing.WithinProject | listing.WithinAccount | listing.WithinZone,
}

// request carries the tags too, since rewriting a policy drops those it had.
func (m *policyModel) request() *cloudstack.CreateSnapshotPolicyParams {
	p := &cloudstack.CreateSnapshotPolicyParams{}
	p.SetVolumeid(m.VolumeID.ValueString())
	p.SetIntervaltype(strings.ToUpper(m.Interval.ValueString()))
	values.SetInt(m.MaxSnaps, p.SetMaxsnaps)
	p.SetSchedule(m.Schedule.ValueString())
	p.SetTimezone(m.Timezone.ValueString())
	if values.IsSet(m.ZoneIDs) {
		p.SetZoneids(values.ToSlice(m.ZoneIDs))
	}
	if tags := m.All(); len(tags) > 0 {
		p.SetTags(tags)
	}
	return p
}

func createPolicy(ctx context.Context, o *kit.Operation, m *policyModel) (*api.Creation[storage.SnapshotPolicy], error) {
	v, err := o.Client.Storage.Volume(ctx, o.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("volume_id", err)
	}
	policy, err := o.Client.Storage.CreateSnapshotPolicy(ctx, v, m.request())
	if err != nil {
		return nil, err
	}
	policy.Volume = v
	return api.Made(policy.Id, policy), nil
}

func setCustomID(ctx context.Context, o *kit.Operation, _, plan *policyModel, policy *storage.SnapshotPolicy) error {
	custom := plan.CustomID.ValueString()
	if !api.IsID(custom) {
		return nil
	}
	if err := o.Client.Storage.SetSnapshotPolicyID(ctx, policy.Volume.Projectid, policy.Id, custom); err != nil {
		return errs.OnAttribute("custom_id", err)
	}
	policy.Id = custom
	return nil
}

// findPolicy reads the volume too, unless state already says where that is.
func findPolicy(ctx context.Context, o *kit.Operation, m *policyModel) (*storage.SnapshotPolicy, error) {
	if m.fromLegacy() {
		guessedIDKey.Set(ctx, o.Private, true, o.Diagnostics)
	}
	policy, err := o.Client.Storage.SnapshotPolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && m.ZoneID.IsNull() {
		policy.Volume, err = o.Client.Storage.Volume(ctx, o.DefaultProject.ValueString(), policy.Volumeid)
	}
	return policy, err
}

func updatePolicy(ctx context.Context, o *kit.Operation, m, plan *policyModel) error {
	// The plan has found that state holds the ID of another policy.
	if !m.ID.Equal(plan.ID) {
		own, err := o.Client.Storage.SnapshotPolicy(ctx, m.Project.ValueString(), plan.ID.ValueString())
		if err != nil {
			return err
		}
		m.fromAPI(own)
		traits.ReadTags(o.Provider, &m.TagsModel, api.TagMap(own.Tags))
	}
	newZones := values.HasChange(m.ZoneIDs, plan.ZoneIDs)
	if !newZones && m.MaxSnaps.Equal(plan.MaxSnaps) && m.Schedule.Equal(plan.Schedule) && m.Timezone.Equal(plan.Timezone) {
		return nil
	}
	// Rewriting a policy that has been deleted would make another, which state would not know.
	held, err := findPolicy(ctx, o, m)
	if err != nil {
		return err
	}
	m.fromAPI(held)
	p := plan.request()
	if newZones && !values.IsSet(plan.ZoneIDs) {
		// The server takes no zones to mean no change.
		p.SetZoneids([]string{m.ZoneID.ValueString()})
	}
	// The tags that the provider ignores must outlast the rewrite too.
	tags := api.TagMap(held.Tags)
	maps.DeleteFunc(tags, func(key, _ string) bool { return !o.Client.IgnoredTags.Has(key) })
	if len(tags) > 0 {
		maps.Copy(tags, plan.All())
		p.SetTags(tags)
	}
	if err := o.Client.Storage.RewriteSnapshotPolicy(ctx, p); err != nil {
		return err
	}
	m.TagsModel = plan.TagsModel
	return nil
}
