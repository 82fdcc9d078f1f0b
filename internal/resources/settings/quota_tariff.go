package settings

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type tariffModel struct {
	lifecycle.IDModel
	Name        types.String  `tfsdk:"name"`
	UsageType   types.Int64   `tfsdk:"usage_type"`
	Value       types.Float64 `tfsdk:"value"`
	Description types.String  `tfsdk:"description"`
	Start       types.String  `tfsdk:"start_date"`
	End         types.String  `tfsdk:"end_date"`
	Rule        types.String  `tfsdk:"activation_rule"`
	Currency    types.String  `tfsdk:"currency"`
	Effective   types.String  `tfsdk:"effective_date"`
	UsageName   types.String  `tfsdk:"usage_name"`
	UsageUnit   types.String  `tfsdk:"usage_unit"`
	Position    types.Int64   `tfsdk:"position"`
	Removed     types.String  `tfsdk:"removed"`
}

var isDate = validate.String("must be a date", func(value string) error {
	if _, err := time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))]); err != nil {
		return fmt.Errorf("%q is not a date such as 2030-12-31", value)
	}
	return nil
})

// isOnDate compares the moment that the server reports with a date as the user wrote it.
func isOnDate(reported, written string) bool {
	at, err := api.ParseTime(reported)
	same, _ := api.ParseTime(written)
	return written != "" && strings.HasPrefix(reported, strings.Replace(written, " ", "T", 1)) || err == nil && at.Equal(same)
}

var quotaTariff = &lifecycle.Definition[tariffModel, settings.Tariff]{
	Name:   "quota_tariff",
	Schema: tariffSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "name", "usage_type"),
		args.All(args.Facts{Edit: args.InPlace}, "value", "description", "activation_rule"),
		args.Table{
			"start_date": {Edit: args.Fixed, Omitted: args.ServerChooses, Unreported: true},
			"end_date":   {Edit: args.InPlace, Default: types.StringValue(""), Irreversible: true},
		},
	),
	Commands: kit.Commands{
		Create: []string{"quotaTariffCreate", "quotaTariffList"}, Delete: []string{"quotaTariffDelete"},
		Edit: map[string][]string{"quotaTariffUpdate": {"value", "description", "activation_rule", "end_date"}},
	},
	Create:  createTariff,
	Find:    findTariff,
	FromAPI: (*tariffModel).fromAPI,
	Update:  updateTariff,
	Delete: func(ctx context.Context, o *kit.Operation, m *tariffModel) error {
		return o.Client.Settings.DeleteTariff(ctx, m.Name.ValueString(), m.ID.ValueString())
	},
	Plan: planTariff,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*settings.Tariff, error) {
		found, err := o.Client.Settings.Tariffs(ctx, s.Name, 0)
		return slices.DeleteFunc(found, func(t *settings.Tariff) bool { return s.ID != "" && t.Id != s.ID }), err
	},
}

func tariffSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A price that the quota plugin charges for one kind of usage. The plugin must be on.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.Computed("The tariff's ID. CloudStack gives a tariff a new ID at every edit, so the provider finds it by its name."),
			"name": attrs.Required("Name of the tariff, which is unique.", validate.NotEmpty),
			"usage_type": attrs.RequiredInt64("The number of the usage type: 1 is a running instance, 2 an allocated one, 3 an address, 6 a volume.",
				int64validator.AtLeast(1)),
			"value": schema.Float64Attribute{
				MarkdownDescription: "The price of one unit, with at most five decimals.", Required: true,
				Validators: []validator.Float64{float64validator.AtLeast(0)},
			},
			"description": sdkv2.Optional("Description of the tariff."),
			"start_date":  attrs.OptionalComputed("The first day, such as `2030-01-01`, which must be in the future. Defaults to now.", isDate),
			"end_date": attrs.WithPlanModifiers(attrs.OptionalComputed("The last day on which the tariff applies."+
				" CloudStack can change this date, but cannot clear it.", isDate),
				modify.UseStateIfEquivalent("The server adds the time of day.", isOnDate)),
			"activation_rule": sdkv2.Optional("JavaScript that decides whether the tariff applies to a usage record, or computes its price." +
				" CloudStack 4.20.2, 4.22 and later take it only once `js.interpretation.enabled` is true and the management server has been restarted."),
			"currency":       attrs.Computed("The symbol of the currency."),
			"effective_date": attrs.Computed("When the tariff came or comes into force."),
			"usage_name":     attrs.Computed("The name of the usage type."),
			"usage_unit":     attrs.Computed("The unit that `value` is charged for."),
			"position":       attrs.ComputedInt64("The tariff's place in the order in which tariffs are worked out."),
			"removed":        attrs.Computed("When the tariff was deleted. It is always empty for a tariff that exists."),
		},
	}
}

func (m *tariffModel) fromAPI(t *settings.Tariff) {
	m.ID, m.Name, m.UsageType = types.StringValue(t.Id), types.StringValue(t.Name), types.Int64Value(int64(t.UsageType))
	if m.Value.IsNull() || m.Value.ValueFloat64() != t.TariffValue {
		m.Value = types.Float64Value(t.TariffValue)
	}
	m.Description, m.Rule = values.String(m.Description, t.Description), values.String(m.Rule, t.ActivationRule)
	if !isOnDate(t.EndDate, m.End.ValueString()) {
		m.End = values.String(m.End, t.EndDate)
	}
	m.Currency, m.Effective, m.Removed = types.StringValue(t.Currency), types.StringValue(t.EffectiveDate), types.StringValue(t.Removed)
	m.UsageName, m.UsageUnit, m.Position = types.StringValue(t.UsageName), types.StringValue(t.UsageUnit), types.Int64Value(int64(t.Position))
}

func (m *tariffModel) differsFrom(plan *tariffModel) bool {
	return plan.Value.IsUnknown() || m.Value.ValueFloat64() != plan.Value.ValueFloat64() ||
		values.HasChange(m.Description, plan.Description) || values.HasChange(m.Rule, plan.Rule) || values.HasChange(m.End, plan.End)
}

// checkPrice refuses what the server's column cannot hold: it has ten digits before the point, and rounds to five after it.
func checkPrice(value types.Float64) error {
	written := strconv.FormatFloat(value.ValueFloat64(), 'f', -1, 64)
	if whole, decimals, _ := strings.Cut(written, "."); len(whole) > 10 || len(decimals) > 5 {
		return errs.OnAttribute("value", fmt.Errorf("the server keeps ten digits before the point and five after it, so it cannot charge %s", written))
	}
	return nil
}

// checkToCome refuses a day that is over in every time zone. The server would too, but only once a replaced tariff is gone.
func checkToCome(argument string, date types.String) error {
	written := date.ValueString()
	day, err := time.Parse(time.DateOnly, written[:min(len(written), len(time.DateOnly))])
	if err == nil && time.Since(day) > 36*time.Hour {
		return errs.OnAttribute(argument, fmt.Errorf("%s is past, and a new tariff cannot start or end in the past: remove the date, or set a later one", date))
	}
	return nil
}

func planTariff(ctx context.Context, p *planning.Planner[tariffModel]) {
	if p.AddError(checkPrice(p.Plan.Value)); p.Creating {
		p.AddError(p.Client.Settings.CheckQuota(ctx))
		p.AddError(checkToCome("start_date", p.Config.Start))
		p.AddError(checkToCome("end_date", p.Config.End))
	}
	if p.Creating || p.Replacing() {
		return
	}
	if p.Prior.differsFrom(&p.Plan) {
		p.Plan.ID = types.StringUnknown()
	}
}

func createTariff(ctx context.Context, o *kit.Operation, m *tariffModel) (*api.Creation[settings.Tariff], error) {
	p := &cloudstack.QuotaTariffCreateParams{}
	p.SetName(m.Name.ValueString())
	values.SetInt(m.UsageType, p.SetUsagetype)
	values.SetString(m.Description, p.SetDescription)
	values.SetString(m.Start, p.SetStartdate)
	values.SetString(m.End, p.SetEnddate)
	values.SetString(m.Rule, p.SetActivationrule)
	creation, err := o.Client.Settings.CreateTariff(ctx, p, m.Value.ValueFloat64())
	return creation, lifecycle.AdviseImport("name", err)
}

func findTariff(ctx context.Context, o *kit.Operation, m *tariffModel) (*settings.Tariff, error) {
	t, err := o.Client.Settings.Tariff(ctx, m.Name.ValueString(), m.ID.ValueString())
	// No edit changes the usage type, so such a namesake is somebody else's.
	if err == nil && values.IsKnown(m.UsageType) && m.UsageType.ValueInt64() != int64(t.UsageType) {
		return nil, &api.NotFoundError{Kind: "tariff", ID: m.ID.ValueString()}
	}
	return t, err
}

func updateTariff(ctx context.Context, o *kit.Operation, m, plan *tariffModel) error {
	if !m.differsFrom(plan) {
		return nil
	}
	var edits values.Changes
	p := &cloudstack.QuotaTariffUpdateParams{}
	p.SetName(m.Name.ValueString())
	edits.String(m.Description, plan.Description, p.SetDescription)
	edits.String(m.Rule, plan.Rule, p.SetActivationrule)
	edits.String(m.End, plan.End, p.SetEnddate)
	if err := o.Client.Settings.UpdateTariff(ctx, p, plan.Value.ValueFloat64()); err != nil {
		return err
	}
	// The identity needs the new ID too.
	t, err := findTariff(ctx, o, m)
	if err == nil {
		m.fromAPI(t)
	}
	return err
}
