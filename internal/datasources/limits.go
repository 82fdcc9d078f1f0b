package datasources

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

type limitsSource struct{ kit.DataSource }

// NewLimits returns the cloudstack_limits data source.
func NewLimits() datasource.DataSource {
	return &limitsSource{kit.DataSource{Name: "limits"}}
}

type limitsModel struct {
	ID       types.String `tfsdk:"id"`
	Type     types.String `tfsdk:"type"`
	Account  types.String `tfsdk:"account"`
	DomainID types.String `tfsdk:"domain_id"`
	Project  types.String `tfsdk:"project"`
	Limits   types.List   `tfsdk:"limits"`
}

type limit = cloudstack.ResourceLimit

var limitRows = lookup.Rows("limits", "The limits. A default shows as if it were set.",
	lookup.String("resourcetype", "The number of the type.", func(l *limit) string { return l.Resourcetype }),
	lookup.String("resourcetypename", "The server's name for the type.", func(l *limit) string { return l.Resourcetypename }),
	lookup.Int64("max", "The limit, or -1 for none.", func(l *limit) int64 { return l.Max }),
	lookup.String("account", "The account that is limited, if one is.", func(l *limit) string { return l.Account }),
	lookup.String("domain", "The name of the domain.", func(l *limit) string { return l.Domain }),
	lookup.String("domain_id", "The ID of the domain.", func(l *limit) string { return l.Domainid }),
	lookup.String("project", "The name of the project that is limited, if one is.", func(l *limit) string { return l.Project }),
	lookup.String("projectid", "The ID of that project.", func(l *limit) string { return l.Projectid }),
)

func (d *limitsSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the limits of an account, a domain or a project. If you name none of these, it lists those of your own account.",
		Attributes: map[string]schema.Attribute{
			"id":        digestID,
			"type":      optional("One type to report: `"+strings.Join(identity.LimitTypes, "`, `")+"`.", stringvalidator.OneOf(identity.LimitTypes...)),
			"account":   optional("The name of the account. Needs `domain_id`."),
			"domain_id": optional("The ID of the account's domain, or alone, of the domain to report on.", validate.IDOrKey),
			"project":   optional("The name or ID of the project."),
			"limits":    limitRows.Schema(),
		},
	}
}

func (d *limitsSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	report(ctx, req, resp, "limits", d.read)
}

func (d *limitsSource) read(ctx context.Context, m *limitsModel) error {
	projectID, err := kit.Resolve(ctx, "project", m.Project, d.Client.ProjectID, nil)
	if err != nil {
		return err
	}
	owner := api.Owner{ProjectID: projectID, Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
	found, err := d.Client.Identity.Limits(ctx, owner, m.Type.ValueString())
	number := ""
	if values.IsSet(m.Type) {
		number = strconv.Itoa(slices.Index(identity.LimitTypes, m.Type.ValueString()))
	}
	m.ID, m.Limits = digest("limits", number, m.Account.ValueString(), m.DomainID.ValueString(), m.Project.ValueString()), limitRows.List(found)
	return err
}
