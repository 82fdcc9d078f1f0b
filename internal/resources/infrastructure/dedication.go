package infrastructure

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type dedicationModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	traits.AccountModel
	ZoneID    types.String `tfsdk:"zone_id"`
	PodID     types.String `tfsdk:"pod_id"`
	ClusterID types.String `tfsdk:"cluster_id"`
	HostID    types.String `tfsdk:"host_id"`
	GroupID   types.String `tfsdk:"affinity_group_id"`
	Force     types.Bool   `tfsdk:"force_destroy"`
}

var dedication = &lifecycle.Definition[dedicationModel, infrastructure.Dedication]{
	Name:   "dedication",
	Schema: dedicationSchema,
	Arguments: args.Join(
		args.All(replaces, "zone_id", "pod_id", "cluster_id", "host_id"),
		args.All(inPlace, "domain_id", "account"),
		args.Table{"force_destroy": {Edit: args.Local}},
	),
	Commands: kit.Commands{
		Create: []string{"listDedicatedHosts"}, Delete: []string{"listDedicatedHosts"},
		With: map[string][]string{"dedicateZone": {"zone_id"}, "dedicatePod": {"pod_id"}, "dedicateCluster": {"cluster_id"}, "dedicateHost": {"host_id"}},
	},
	Validate: validateDedication,
	Plan:     planDedication,
	Create:   createDedication,
	Find: func(ctx context.Context, o *kit.Operation, m *dedicationModel) (*infrastructure.Dedication, error) {
		place, err := m.place()
		if err != nil {
			return nil, err
		}
		return o.Client.Infrastructure.Dedication(ctx, place, m.ID.ValueString())
	},
	FromAPI: (*dedicationModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *dedicationModel) error {
		if !plan.GroupID.IsUnknown() {
			return nil
		}
		return m.giveTo(ctx, o, plan.owner(), plan.Force)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *dedicationModel) error {
		return m.giveTo(ctx, o, api.Owner{}, m.Force)
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.Dedication, error) {
		return o.Client.Infrastructure.SearchDedications(ctx, s)
	},
	Narrows: listing.WithinAccount,
	Label:   func(d *infrastructure.Dedication) string { return string(d.Level) + " " + d.ID },
}

func dedicationSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Reserves a zone, a pod, a cluster or a host for a domain, or for one account. It needs exactly one of the four IDs." +
			" The owner's instances run there if they are in the affinity group `affinity_group_id`.\n\n" +
			"Inside a place that is dedicated to a domain, only that domain, its subdomains and their accounts can have dedications." +
			" Give the inner one `depends_on`: an outer dedication is refused if the server would absorb an inner one of the same owner.\n\n" +
			"A change of the owner releases the place and dedicates it again, so it is open to all for a moment." +
			" If the server refuses the new owner, the old one gets it back. For a zone, use either this or `domain_id` on `cloudstack_zone`.",
		Attributes: map[string]schema.Attribute{
			"zone_id":    attrs.Optional("The ID of the zone to dedicate.", validate.ID),
			"pod_id":     attrs.Optional("The ID of the pod to dedicate.", validate.ID),
			"cluster_id": attrs.Optional("The ID of the cluster to dedicate.", validate.ID),
			"host_id":    attrs.Optional("The ID of the host to dedicate.", validate.ID),
			"domain_id":  attrs.RequiredID("The ID of the domain that the place is for, or of the account's domain."),
			"account": attrs.WithPlanModifiers(attrs.Optional("The account that the place is for. Without it, the place is for the whole domain.",
				validate.FitsParameter), modify.IgnoreCase),
			"affinity_group_id": attrs.Computed("The ID of the affinity group that all the owner's dedications share." +
				" The server makes it with the first, and deletes it with the last."),
			"force_destroy": schema.BoolAttribute{
				MarkdownDescription: "Whether the owner's last dedication may end while the affinity group has instances. They keep running," +
					" and leave the group. Apply it before the destroy.",
				Optional: true,
			},
		},
	}
}

func (m *dedicationModel) placeIDs() map[infrastructure.Level]*types.String {
	return map[infrastructure.Level]*types.String{
		infrastructure.ZoneLevel: &m.ZoneID, infrastructure.PodLevel: &m.PodID, infrastructure.ClusterLevel: &m.ClusterID, infrastructure.HostLevel: &m.HostID,
	}
}

// place goes by the ID only in an import, since that is provisional while a create is under way.
func (m *dedicationModel) place() (infrastructure.Place, error) {
	for level, id := range m.placeIDs() {
		if values.IsSet(*id) {
			return placeOf(level, *id), nil
		}
	}
	return infrastructure.ParsePlace(m.ID.ValueString())
}

func (m *dedicationModel) owner() api.Owner {
	return api.Owner{Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
}

func (m *dedicationModel) fromAPI(d *infrastructure.Dedication) {
	m.ID, m.GroupID, *m.placeIDs()[d.Level] = types.StringValue(d.Key()), types.StringValue(d.AffinityGroupID), types.StringValue(d.ID)
	m.DomainID, m.Account = types.StringValue(d.Owner.DomainID), values.StringIgnoreCase(m.Account, d.Owner.Account)
}

func validateDedication(config *dedicationModel, diags *diag.Diagnostics) {
	var given, possible int
	for _, id := range config.placeIDs() {
		if values.IsSet(*id) {
			given++
		}
		if !values.IsEmpty(*id) {
			possible++
		}
	}
	if given > 1 || possible == 0 {
		diags.AddError("A dedication is for one place", "Set exactly one of `zone_id`, `pod_id`, `cluster_id` and `host_id`.")
	}
}

func planDedication(ctx context.Context, p *planning.Planner[dedicationModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.Creating {
		return
	}
	changesOwner := values.HasChange(prior.DomainID, plan.DomainID) || values.HasChange(prior.Account, plan.Account)
	if changesOwner {
		plan.GroupID = types.StringUnknown()
	}
	if !p.Replacing() {
		return
	}
	if changesOwner {
		checkNewOwner(ctx, p, plan.AccountModel)
	}
	if place, err := plan.place(); err == nil && place.Key() != prior.ID.ValueString() {
		if held, _ := p.Client.Infrastructure.DedicationOf(ctx, place); held != nil {
			p.AddError(errs.OnAttribute(string(place.Level)+"_id", fmt.Errorf("the %s is dedicated already. %s", place.Level, applyThatFirst)))
		}
	}
}

func createDedication(ctx context.Context, o *kit.Operation, m *dedicationModel) (*api.Creation[infrastructure.Dedication], error) {
	place, err := m.place()
	if err != nil {
		return nil, err
	}
	if held, err := o.Client.Infrastructure.DedicationOf(ctx, place); held != nil || err != nil {
		return nil, cmp.Or(err, fmt.Errorf("the %s is dedicated already. To manage that dedication, import %s", place.Level, place.Key()))
	}
	return o.Client.Infrastructure.Dedicate(ctx, place, m.owner())
}

func (m *dedicationModel) giveTo(ctx context.Context, o *kit.Operation, owner api.Owner, force types.Bool) error {
	place, err := m.place()
	if err == nil {
		// A provisional ID may stand for a job that failed, and then the place's dedication is somebody else's.
		_, err = o.Client.Infrastructure.Dedication(ctx, place, m.ID.ValueString())
	}
	if err == nil {
		err = o.Client.Infrastructure.Rededicate(ctx, place, owner, force.ValueBool())
	}
	if errors.Is(err, infrastructure.ErrGroupInUse) {
		return fmt.Errorf("%w, or apply `force_destroy = true`", err)
	}
	return err
}
