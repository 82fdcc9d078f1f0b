package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/network"
)

type securityGroupModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.OwnerModel
	traits.TagsModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
}

var securityGroup = &lifecycle.Definition[securityGroupModel, cloudstack.SecurityGroup]{
	Name: "security_group",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A security group. `cloudstack_security_group_rule` fills it, and instances join it by name or ID.",
			Attributes: map[string]schema.Attribute{
				"name": attrs.Required("Name of the group, unique in the account or project. By default only a root administrator may rename a group;"+
					" others can apply a new name with `-replace`.", validate.NotEmpty),
				"description": attrs.OptionalComputed("Description of the group."),
			},
		}
	},
	Arguments: args.Table{"name": {Edit: args.InPlace}, "description": {Edit: args.Replaces, DefaultFrom: "name"}},
	// Users rename a group with -replace, which an error about updateSecurityGroup would stop. The plan warns instead.
	Commands: kit.Commands{Create: []string{"createSecurityGroup", "listSecurityGroups"}, Delete: []string{"deleteSecurityGroup"}},
	Owner: func(g *cloudstack.SecurityGroup) traits.Holder {
		return traits.Holder{ProjectID: g.Projectid, Project: g.Project, Account: g.Account, DomainID: g.Domainid}
	},
	Tags: &traits.Tagging[cloudstack.SecurityGroup]{Kind: "SecurityGroup", Of: func(g *cloudstack.SecurityGroup) []cloudstack.Tags { return g.Tags }},
	Create: func(ctx context.Context, o *kit.Operation, m *securityGroupModel) (*api.Creation[cloudstack.SecurityGroup], error) {
		p := &cloudstack.CreateSecurityGroupParams{}
		p.SetName(m.Name.ValueString())
		p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
		o.Owner.Set(p)
		return o.Client.Networks.CreateSecurityGroup(ctx, p)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *securityGroupModel) (*cloudstack.SecurityGroup, error) {
		return o.Client.Networks.SecurityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *securityGroupModel, g *cloudstack.SecurityGroup) {
		m.ID, m.Name, m.Description = types.StringValue(g.Id), types.StringValue(g.Name), values.String(m.Description, g.Description)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *securityGroupModel) error {
		if !values.HasChange(m.Name, plan.Name) {
			return nil
		}
		return errs.OnAttribute("name", o.Client.Networks.RenameSecurityGroup(ctx, m.ID.ValueString(), plan.Name.ValueString()))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *securityGroupModel) error {
		return o.Client.Networks.DeleteSecurityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planSecurityGroup,
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *securityGroupModel) ([]string, error) {
		g, err := o.Client.Networks.SecurityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return nil, err
		}
		return network.SecurityGroupContents(g), nil
	},
	Users: &lifecycle.Users[securityGroupModel]{
		Find: instancesInGroup, Consequence: planning.MustBeUnused + " Without that, its rules are revoked before the failure.",
	},
	// The server makes the group `default`, and will not delete it.
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.SecurityGroup, error) {
		found, err := o.Client.Networks.SearchSecurityGroups(ctx, s)
		return slices.DeleteFunc(found, func(g *cloudstack.SecurityGroup) bool { return g.Name == "default" }), err
	},
}

func instancesInGroup(ctx context.Context, o *kit.Operation, m *securityGroupModel) []string {
	return o.Client.Networks.SecurityGroupUsers(ctx, m.Project.ValueString(), m.ID.ValueString())
}

func planSecurityGroup(ctx context.Context, p *planning.Planner[securityGroupModel]) {
	if p.Replacing() {
		p.AddError(checkGroupReplacement(ctx, p.Operation, &p.Prior, &p.Plan))
	} else if !p.Creating && values.HasChange(p.Prior.Name, p.Plan.Name) && p.Client.BelowRootAdmin(ctx) {
		// A custom role may have the right.
		p.Warn("Security group "+p.Prior.Name.String()+" may not be renamed in place",
			"By default only root administrators may call updateSecurityGroup. "+network.RenameAdvice+".")
	}
}

// checkGroupReplacement refuses one that is bound to fail, since the group's rules are revoked first, which locks its instances out.
// Under the same name, the new group cannot come first either.
func checkGroupReplacement(ctx context.Context, o *kit.Operation, prior, plan *securityGroupModel) error {
	if !strings.EqualFold(prior.Name.ValueString(), plan.Name.ValueString()) || !prior.Project.Equal(plan.Project) {
		return nil
	}
	users := instancesInGroup(ctx, o, prior)
	if len(users) == 0 {
		return nil
	}
	return errs.OnAttribute("description", fmt.Errorf("the server cannot edit a description, and cannot replace security group %s, which is in use by %s."+
		" Keep the description, or give the group another `name` too and set `create_before_destroy`", prior.Name, core.Enumerate(users)))
}
