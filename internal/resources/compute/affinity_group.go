package compute

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type affinityGroupModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Type        types.String `tfsdk:"type"`
}

var affinityGroup = &lifecycle.Definition[affinityGroupModel, cloudstack.AffinityGroup]{
	Name: "affinity_group",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "An affinity group, which keeps its instances on different hosts, or on the same one." +
				" CloudStack cannot edit a group, so every change replaces it.",
			Attributes: map[string]schema.Attribute{
				"name":        attrs.Required("Name of the group, unique in the account or project.", validate.NotEmpty),
				"description": attrs.OptionalComputed("Description of the group."),
				"type": attrs.Required("`host anti-affinity`, `host affinity`, `non-strict host anti-affinity`,"+
					" `non-strict host affinity`, or another type that the server has.", validate.NotEmpty),
			},
		}
	},
	Arguments: args.Table{"name": {Edit: args.Replaces}, "type": {Edit: args.Replaces}, "description": {Edit: args.Replaces, DefaultFrom: "name"}},
	Commands:  kit.Commands{Create: []string{"createAffinityGroup", "listAffinityGroups"}, Delete: []string{"deleteAffinityGroup"}},
	Owner: func(group *cloudstack.AffinityGroup) traits.Holder {
		return traits.Holder{ProjectID: group.Projectid, Project: group.Project, Account: group.Account, DomainID: group.Domainid}
	},
	OwnerOnly: true,
	Create: func(ctx context.Context, o *kit.Operation, m *affinityGroupModel) (*api.Creation[cloudstack.AffinityGroup], error) {
		p := &cloudstack.CreateAffinityGroupParams{}
		p.SetName(m.Name.ValueString())
		p.SetType(m.Type.ValueString())
		p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
		o.Owner.Set(p)
		creation, err := o.Client.Compute.CreateAffinityGroup(ctx, p)
		if api.IsRefusal(err, "invalid affinity group type") {
			return nil, errs.OnAttribute("type", err)
		}
		return creation, err
	},
	Find: func(ctx context.Context, o *kit.Operation, m *affinityGroupModel) (*cloudstack.AffinityGroup, error) {
		return o.Client.Compute.AffinityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *affinityGroupModel, group *cloudstack.AffinityGroup) {
		m.ID, m.Name = types.StringValue(group.Id), types.StringValue(group.Name)
		m.Type, m.Description = values.StringIgnoreCase(m.Type, group.Type), values.String(m.Description, group.Description)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *affinityGroupModel) error {
		return o.Client.Compute.DeleteAffinityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Users: &lifecycle.Users[affinityGroupModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *affinityGroupModel) []string {
			return o.Client.Compute.AffinityGroupUsers(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: "They leave the group when it is deleted, and must be restarted to join the new one.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.AffinityGroup, error) {
		return o.Client.Compute.SearchAffinityGroups(ctx, s)
	},
}
