package network

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type aclModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.ProjectModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	VPCID       types.String `tfsdk:"vpc_id"`
}

var networkACL = &lifecycle.Definition[aclModel, network.ACL]{
	Name: "network_acl",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "An ACL list of a VPC. `cloudstack_network_acl_ruleset` fills it, and a tier takes it as `acl_id`.",
			Attributes: map[string]schema.Attribute{
				"name":        attrs.Required("Name of the list.", validate.NotEmpty),
				"description": attrs.OptionalComputed("Description of the list."),
				"vpc_id":      attrs.RequiredID("The ID of the VPC."),
			},
		}
	},
	Arguments: args.Table{"name": {Edit: args.InPlace}, "description": {Edit: args.InPlace, DefaultFrom: "name"}, "vpc_id": {Edit: args.Replaces}},
	Commands: kit.Commands{
		Create: []string{"createNetworkACLList", "listNetworkACLLists"}, Delete: []string{"deleteNetworkACLList"},
		Edit: map[string][]string{"updateNetworkACLList": {"name", "description"}},
	},
	Owner: func(acl *network.ACL) traits.Holder {
		return traits.Holder{ProjectID: acl.VPC.Projectid, Project: acl.VPC.Project}
	},
	Inherits: true,
	Create: func(ctx context.Context, o *kit.Operation, m *aclModel) (*api.Creation[network.ACL], error) {
		parent, err := traits.InheritFromVPC(ctx, o.Client, &m.Project, m.VPCID)
		if err != nil {
			return nil, err
		}
		name := m.Name.ValueString()
		return o.Client.Networks.CreateNetworkACL(ctx, parent, name, cmp.Or(m.Description.ValueString(), name))
	},
	Find: func(ctx context.Context, o *kit.Operation, m *aclModel) (*network.ACL, error) {
		return o.Client.Networks.ACLWithVPC(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *aclModel, acl *network.ACL) {
		m.ID, m.Name = types.StringValue(acl.Id), types.StringValue(acl.Name)
		m.Description, m.VPCID = values.String(m.Description, acl.Description), values.String(m.VPCID, acl.Vpcid)
	},
	Update: updateACL,
	Delete: func(ctx context.Context, o *kit.Operation, m *aclModel) error {
		return o.Client.Networks.DeleteNetworkACL(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *aclModel) ([]string, error) {
		acl, err := o.Client.Networks.ACLWithVPC(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return nil, err
		}
		return o.Client.Networks.ACLContents(ctx, acl)
	},
	Users: &lifecycle.Users[aclModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *aclModel) []string {
			return o.Client.Networks.Tiers(ctx, m.Project.ValueString(), m.VPCID.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.ACL, error) {
		return o.Client.Networks.SearchNetworkACLs(ctx, s)
	},
	Label:   func(acl *network.ACL) string { return acl.VPC.Name + "/" + acl.Name },
	Narrows: listing.WithinZone,
}

func updateACL(ctx context.Context, o *kit.Operation, m, plan *aclModel) error {
	p := &cloudstack.UpdateNetworkACLListParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	if !edits.Any {
		return nil
	}
	return o.Client.Networks.UpdateNetworkACL(ctx, p)
}
