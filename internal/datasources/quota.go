package datasources

import (
	"context"
	"crypto/sha1" //nolint:gosec // See quotaDigest.
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type (
	quotaSource        struct{ kit.DataSource }
	quotaEnabledSource struct{ kit.DataSource }
	tariffsSource      struct{ kit.DataSource }
)

// quotaDigest gives the ID that 0.6.0 gave, from pairs of a label and an argument.
func quotaDigest(text string, pairs ...string) types.String {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			text += "-" + pair[0] + "-" + pair[1]
		}
	}
	return types.StringValue(fmt.Sprintf("%x", sha1.Sum([]byte(text)))) //nolint:gosec // It is only a name.
}

// NewQuotaEnabled returns the cloudstack_quota_enabled data source.
func NewQuotaEnabled() datasource.DataSource {
	return &quotaEnabledSource{kit.DataSource{Name: "quota_enabled"}}
}

type quotaEnabledModel struct {
	ID      types.String `tfsdk:"id"`
	Enabled types.Bool   `tfsdk:"enabled"`
}

func (d *quotaEnabledSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: "Tells whether the quota plugin is on.", Attributes: map[string]schema.Attribute{
		"id":      schema.StringAttribute{MarkdownDescription: "Always `quota-enabled`.", Computed: true},
		"enabled": schema.BoolAttribute{MarkdownDescription: "Whether the plugin is on.", Computed: true},
	}}
}

func (d *quotaEnabledSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	report(ctx, req, resp, "state of the quota plugin", func(ctx context.Context, m *quotaEnabledModel) error {
		on, err := d.Client.Settings.QuotaEnabled(ctx)
		m.ID, m.Enabled = types.StringValue("quota-enabled"), types.BoolValue(on)
		return err
	})
}

// NewQuota returns the cloudstack_quota data source.
func NewQuota() datasource.DataSource { return &quotaSource{kit.DataSource{Name: "quota"}} }

type quotaModel struct {
	ID       types.String `tfsdk:"id"`
	Account  types.String `tfsdk:"account"`
	DomainID types.String `tfsdk:"domain_id"`
	Quotas   types.List   `tfsdk:"quotas"`
}

type summary = cloudstack.QuotaSummary

var quotaRows = lookup.Rows("quotas", "One summary for each account.",
	lookup.String("account_id", "The account's ID.", func(s *summary) string { return s.Accountid }),
	lookup.String("account", "The account's name.", func(s *summary) string { return s.Account }),
	lookup.String("domain_id", "The ID of the account's domain.", func(s *summary) string { return s.Domainid }),
	lookup.String("domain", "The name of the account's domain.", func(s *summary) string { return s.Domain }),
	lookup.Float64("quota_value", "What the account has used in the current period.", func(s *summary) float64 { return s.Quota }),
	lookup.Bool("quota_enabled", "Whether quotas are enforced on the account.", func(s *summary) bool { return s.Quotaenabled }),
)

func (d *quotaSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists what the quota plugin has charged to accounts. All but root administrators see only their own.",
		Attributes: map[string]schema.Attribute{
			"id":        digestID,
			"account":   optional("Keeps only the accounts of this name."),
			"domain_id": optional("Keeps only the accounts of the domain with this ID.", validate.IDOrKey),
			"quotas":    quotaRows.Schema(),
		},
	}
}

func (d *quotaSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	report(ctx, req, resp, "quotas", func(ctx context.Context, m *quotaModel) error {
		of := api.Owner{Account: m.Account.ValueString(), DomainID: m.DomainID.ValueString()}
		found, err := d.Client.Settings.QuotaSummaries(ctx, of)
		m.ID, m.Quotas = quotaDigest("quota-summary", "account", of.Account, "domain", of.DomainID), quotaRows.List(found)
		return err
	})
}

// NewQuotaTariff returns the cloudstack_quota_tariff data source.
func NewQuotaTariff() datasource.DataSource {
	return &tariffsSource{kit.DataSource{Name: "quota_tariff"}}
}

type tariffsModel struct {
	ID        types.String `tfsdk:"id"`
	Name      types.String `tfsdk:"name"`
	UsageType types.Int64  `tfsdk:"usage_type"`
	Tariffs   types.List   `tfsdk:"tariffs"`
}

type tariff = settings.Tariff

var tariffRows = lookup.Rows("tariffs", "The tariffs.",
	lookup.String("id", "ID of the account.", func(t *tariff) string { return t.Id }),
	lookup.String("name", "Name of the account.", func(t *tariff) string { return t.Name }),
	lookup.String("description", "Description of the account.", func(t *tariff) string { return t.Description }),
	lookup.Int64("usage_type", "The number of the usage type.", func(t *tariff) int { return t.UsageType }),
	lookup.String("usage_name", "The name of the usage type.", func(t *tariff) string { return t.UsageName }),
	lookup.String("usage_unit", "The unit that the price is charged for.", func(t *tariff) string { return t.UsageUnit }),
	lookup.Float64("tariff_value", "The price of one unit.", func(t *tariff) float64 { return t.TariffValue }),
	lookup.String("currency", "The symbol of the currency.", func(t *tariff) string { return t.Currency }),
	lookup.String("effective_date", "When it came or comes into force.", func(t *tariff) string { return t.EffectiveDate }),
	lookup.String("end_date", "When it ends.", func(t *tariff) string { return t.EndDate }),
	lookup.String("removed", "When it was withdrawn, if it was.", func(t *tariff) string { return t.Removed }),
	lookup.String("activation_rule", "The JavaScript that decides whether it applies.", func(t *tariff) string { return t.ActivationRule }),
	lookup.Int64("position", "Its place in the order in which tariffs are worked out.", func(t *tariff) int { return t.Position }),
)

func (d *tariffsSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: "Lists the quota plugin's tariffs.", Attributes: map[string]schema.Attribute{
		"id":         digestID,
		"name":       optional("Keeps only the tariff of this name."),
		"usage_type": schema.Int64Attribute{MarkdownDescription: "Keeps only the tariffs for the usage type of this number.", Optional: true},
		"tariffs":    tariffRows.Schema(),
	}}
}

func (d *tariffsSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	report(ctx, req, resp, "tariffs", func(ctx context.Context, m *tariffsModel) error {
		found, err := d.Client.Settings.Tariffs(ctx, m.Name.ValueString(), m.UsageType.ValueInt64())
		usageType := ""
		if m.UsageType.ValueInt64() != 0 {
			usageType = m.UsageType.String()
		}
		m.ID, m.Tariffs = quotaDigest("quota-tariff", "name", m.Name.ValueString(), "usagetype", usageType), tariffRows.List(found)
		return err
	})
}
