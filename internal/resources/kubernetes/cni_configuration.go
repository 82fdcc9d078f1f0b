package kubernetes

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/userdata"
)

type cniModel struct {
	lifecycle.IDModel
	traits.OwnerByIDModel
	traits.TimeoutsModel
	Name    types.String `tfsdk:"name"`
	Content types.String `tfsdk:"cni_config"`
	Params  types.Set    `tfsdk:"params"`
}

var cniConfiguration = &lifecycle.Definition[cniModel, cloudstack.UserData]{
	Name:      "cni_configuration",
	Schema:    cniSchema,
	Arguments: args.All(args.Facts{Edit: args.Replaces}, "name", "cni_config", "params"),
	Commands:  kit.Commands{Create: []string{"registerCniConfiguration", "listCniConfiguration"}, Delete: []string{"deleteCniConfiguration"}},
	Since:     "4.21",
	Owner: func(c *cloudstack.UserData) traits.Holder {
		return traits.Holder{ProjectID: c.Projectid, Project: c.Project, Account: c.Account, DomainID: c.Domainid}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *cniModel) (*api.Creation[cloudstack.UserData], error) {
		content := userdata.Parse(m.Content.ValueString()).Base64()
		return o.Client.Kubernetes.RegisterCNIConfiguration(ctx, o.Owner, m.Name.ValueString(), content, values.ToSlice(m.Params))
	},
	Find: func(ctx context.Context, o *kit.Operation, m *cniModel) (*cloudstack.UserData, error) {
		return o.Client.Kubernetes.CNIConfiguration(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*cniModel).fromAPI,
	Delete: func(ctx context.Context, o *kit.Operation, m *cniModel) error {
		return o.Client.Kubernetes.DeleteCNIConfiguration(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	},
	Users: &lifecycle.Users[cniModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *cniModel) []string {
			return o.Client.Kubernetes.CNIConfigurationUsers(ctx, m.ID.ValueString())
		},
		Consequence: "A cluster cannot change its configuration, so each must be replaced too, with all its nodes.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.UserData, error) {
		return o.Client.Kubernetes.SearchCNIConfigurations(ctx, s)
	},
}

func cniSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Cloud-init commands that install a Kubernetes cluster's network plugin.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.Required("Name of the configuration. It must differ from the names of the owner's registered user data.", validate.NotEmpty),
			"cni_config": attrs.WithPlanModifiers(
				attrs.Required("The content, as text or in base64.", validate.NotEmpty, validate.UserDataSize), modify.SameUserData),
			"params": sdkv2.OptionalSet("The variables that clusters fill through `cni_config_details`.", validate.NotEmpty, validate.NoComma),
		},
	}
}

func (m *cniModel) fromAPI(c *cloudstack.UserData) {
	m.ID, m.Name, m.Params = types.StringValue(c.Id), types.StringValue(c.Name), values.StringSet(m.Params, values.SplitList(c.Params))
	m.Content = values.Stable(m.Content, c.Userdata)
	// As in 0.6.0, state names the owner even if that is the caller.
	m.Account, m.DomainID = values.Stable(m.Account, c.Account), values.Stable(m.DomainID, c.Domainid)
}
