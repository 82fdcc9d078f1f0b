package compute

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type instanceGroupModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel

	Name types.String `tfsdk:"name"`
}

var instanceGroup = &lifecycle.Definition[instanceGroupModel, cloudstack.InstanceGroup]{
	Name: "instance_group",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "An instance group, which labels the instances that name it in their `group`. Deleting it leaves them in no group." +
				" An instance makes a missing group by itself, so refer to this resource's `name`, which has it created first.",
			Attributes: map[string]schema.Attribute{
				// The server refuses a new name that differs from the old only in letter case.
				"name": attrs.WithPlanModifiers(attrs.Required("Name of the group, unique in the account or project.", validate.NotEmpty), modify.IgnoreCase),
			},
		}
	},
	Arguments: args.Table{"name": {Edit: args.InPlace}},
	Commands: kit.Commands{
		Create: []string{"createInstanceGroup", "listInstanceGroups"}, Delete: []string{"deleteInstanceGroup"},
		Edit: map[string][]string{"updateInstanceGroup": {"name"}},
	},
	Owner: func(group *cloudstack.InstanceGroup) traits.Holder {
		return traits.Holder{ProjectID: group.Projectid, Project: group.Project, Account: group.Account, DomainID: group.Domainid}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *instanceGroupModel) (*api.Creation[cloudstack.InstanceGroup], error) {
		creation, err := o.Client.Compute.CreateInstanceGroup(ctx, o.Owner, m.Name.ValueString())
		return creation, adviseOnTakenGroup(err)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *instanceGroupModel) (*cloudstack.InstanceGroup, error) {
		return o.Client.Compute.InstanceGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *instanceGroupModel, group *cloudstack.InstanceGroup) {
		m.ID, m.Name = types.StringValue(group.Id), values.StringIgnoreCase(m.Name, group.Name)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *instanceGroupModel) error {
		if plan.Name.Equal(m.Name) {
			return nil
		}
		return adviseOnTakenGroup(o.Client.Compute.RenameInstanceGroup(ctx, m.ID.ValueString(), plan.Name.ValueString()))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *instanceGroupModel) error {
		return o.Client.Compute.DeleteInstanceGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Users: &lifecycle.Users[instanceGroupModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *instanceGroupModel) []string {
			return o.Client.Compute.InstanceGroupUsers(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: "They leave the group when it is deleted. The next apply puts those that name it into a group again.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.InstanceGroup, error) {
		return o.Client.Compute.SearchInstanceGroups(ctx, s)
	},
}

func adviseOnTakenGroup(err error) error {
	if api.IsRefusal(err, "already exists") {
		err = fmt.Errorf("%w. An instance's `group` makes a group too, and that outlasts the instance", err)
	}
	return lifecycle.AdviseImport("name", err)
}
