package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type configurationModel struct {
	lifecycle.IDModel
	Name           types.String `tfsdk:"name"`
	Value          types.String `tfsdk:"value"`
	ValueWriteOnly types.String `tfsdk:"value_wo"`
	ValueVersion   types.Int64  `tfsdk:"value_wo_version"`
	AccountID      types.String `tfsdk:"account_id"`
	ClusterID      types.String `tfsdk:"cluster_id"`
	DomainID       types.String `tfsdk:"domain_id"`
	ImageStoreID   types.String `tfsdk:"image_store_uuid"`
	StoreID        types.String `tfsdk:"store_id"`
	ZoneID         types.String `tfsdk:"zone_id"`
	Category       types.String `tfsdk:"category"`
	Description    types.String `tfsdk:"description"`
	Dynamic        types.Bool   `tfsdk:"is_dynamic"`
	Scope          types.String `tfsdk:"scope"`
}

// scope is an argument that names the object which a setting is for.
type scope struct {
	argument, param, noun string
	id                    *types.String
}

func (m *configurationModel) scopes() []scope {
	return []scope{
		{"account_id", "accountid", "account", &m.AccountID},
		{"cluster_id", "clusterid", "cluster", &m.ClusterID},
		{"domain_id", "domainid", "domain", &m.DomainID},
		{"image_store_uuid", "imagestoreuuid", "image store", &m.ImageStoreID},
		{"store_id", "storageid", "storage pool", &m.StoreID},
		{"zone_id", "zoneid", "zone", &m.ZoneID},
	}
}

// setsValue is false for a resource that only reads the setting.
func (m *configurationModel) setsValue() bool { return !m.Value.IsNull() || !m.ValueVersion.IsNull() }

// named returns the scopes that are set, or may be.
func (m *configurationModel) named() []scope {
	return slices.DeleteFunc(m.scopes(), func(s scope) bool { return values.IsEmpty(*s.id) })
}

// setting goes by the ID, since 0.6.0 recorded a new name and went on with the old one.
func (m *configurationModel) setting() settings.Setting {
	s := settings.Setting{Name: cmp.Or(m.ID.ValueString(), m.Name.ValueString())}
	for _, in := range m.named() {
		s.Scope, s.ScopeID = in.param, in.id.ValueString()
	}
	return s
}

// setting is what the server shows under a name. shown is nil for a hidden one.
type setting struct {
	name  string
	shown *settings.Configuration
}

var configuration = &lifecycle.Definition[configurationModel, setting]{
	Name:   "configuration",
	Schema: configurationSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.InPlace}, "name", "account_id", "cluster_id", "domain_id", "image_store_uuid", "store_id", "zone_id"),
		args.Table{"value": {Edit: args.InPlace, WriteOnly: true}},
	),
	// A setting without a value is only read, so the plan asks for the commands that change it.
	Commands:    kit.Commands{Create: []string{"listConfigurations"}},
	Create:      createSetting,
	Find:        findSetting,
	FromAPI:     (*configurationModel).fromAPI,
	Complete:    readValue,
	Update:      updateSetting,
	Delete:      restoreValue,
	Plan:        planConfiguration,
	PlanDestroy: planReset,
	Import:      importConfiguration,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) (found []*setting, _ error) {
		all, err := o.Client.Settings.SearchConfigurations(ctx, s)
		for _, shown := range all {
			found = append(found, &setting{shown.Name, shown})
		}
		return found, err
	},
	Label: func(held *setting) string { return held.name },
}

func configurationSchema() schema.Schema {
	attributes := map[string]schema.Attribute{
		"id":   attrs.Computed("Name of the setting."),
		"name": attrs.Required("The setting's name.", validate.NotEmpty),
		"value": attrs.Optional("The value; `\"\"` blanks it. When omitted, the setting is neither changed nor reset." +
			" CloudStack does not report settings of the categories `Secure` and `Hidden`, so changes made to them outside Terraform are not detected."),
		"category":    attrs.Computed("The setting's category."),
		"description": attrs.Computed("What the setting does."),
		"is_dynamic":  attrs.ComputedBool("Whether a change takes effect without a restart of the management server."),
		"scope":       attrs.Computed("The kind of object that the value is for, if it is not global."),
	}
	for _, in := range new(configurationModel).scopes() {
		attributes[in.argument] = sdkv2.Optional("The ID of the "+in.noun+" that the value is for.", validate.IDOrKey)
	}
	return schema.Schema{Attributes: attributes, MarkdownDescription: "A global setting, or its value for one zone, cluster, store, domain or account." +
		"\n\nDestroying the resource restores the value that the setting had when the resource was created or imported." +
		" If that value is unknown, as for a secret setting or in state from an earlier release, the setting is reset to CloudStack's default." +
		" Changing `name` or the scope sets the new setting first, and then restores the old one in the same way.\n\nWith the stock role, a domain" +
		" administrator may set a value but not reset it. To destroy such a resource, remove `value` first."}
}

// importConfiguration takes a name, which an argument such as ,zone_id=ID may follow.
func importConfiguration(ctx context.Context, _ *kit.Operation, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var rest string
	req.ID, rest, _ = strings.Cut(req.ID, ",")
	byName := lifecycle.Resource{Name: "configuration"}
	if byName.ImportState(ctx, req, resp); rest == "" {
		return
	}
	argument, id, _ := strings.Cut(rest, "=")
	if id == "" || !slices.ContainsFunc(new(configurationModel).scopes(), func(s scope) bool { return s.argument == argument }) {
		resp.Diagnostics.AddError("Cannot import cloudstack_configuration", fmt.Sprintf("Expected an argument such as zone_id=ID after the comma, got %q.", rest))
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(argument), id)...)
}

// sameValue allows for the server's trimming, and its spelling of booleans, numbers and nothing.
func sameValue(written string, held *settings.Configuration) bool {
	written = strings.TrimSpace(written)
	lower, value := strings.ToLower(written), held.Value
	return written == value || lower == value && (value == "true" || value == "false") || lower == "null" && value == "" ||
		held.Type != "String" && sameNumber(written, value)
}

// sameNumber compares decimals at the single precision in which the server parses an object's value, and prints it again.
func sameNumber(written, held string) bool {
	precision := 64
	if strings.Contains(held, ".") {
		precision = 32
	}
	a, errA := strconv.ParseFloat(written, precision)
	b, errB := strconv.ParseFloat(held, precision)
	return errA == nil && errB == nil && a == b
}

func planConfiguration(ctx context.Context, p *planning.Planner[configurationModel]) {
	prior, plan := &p.Prior, &p.Plan
	if named := slices.DeleteFunc(plan.named(), func(s scope) bool { return s.id.IsUnknown() }); len(named) > 1 {
		first, second := named[0].argument, named[1].argument
		p.AddError(errs.OnAttribute(second, fmt.Errorf("a value is for one object: set only one of `%s` and `%s`", first, second)))
	}
	plan.ID = plan.Name
	moves := !p.Creating && (plan.Name.IsUnknown() || plan.setting() != prior.setting())
	if plan.setsValue() && (moves || !prior.Value.Equal(plan.Value) || !prior.ValueVersion.Equal(plan.ValueVersion)) {
		planValue(ctx, p, moves)
	}
	if moves {
		plan.Category, plan.Description, plan.Dynamic, plan.Scope = types.StringUnknown(), types.StringUnknown(), types.BoolUnknown(), types.StringUnknown()
		if !p.Imported(ctx) {
			planReset(ctx, p)
		}
	}
}

const resetCommand = "resetConfiguration"

// planValue tells a caller that may set a value and never drop it, as the stock domain administrator, before it sets the first.
func planValue(ctx context.Context, p *planning.Planner[configurationModel], moves bool) {
	allowed := p.RequireCommand(ctx, p.Diagnostics, path.Root("value"), "updateConfiguration")
	if allowed && (moves || !p.Prior.setsValue()) && p.Client.Denies(ctx, resetCommand) {
		p.Warn("Your role can set "+p.Plan.Name.String()+", but not reset it", "It lacks "+resetCommand+", so a plan that destroys this is refused. "+wayOut)
	}
}

const wayOut = "To leave the value on the server, apply the resource without `value` first. To drop it, use the keys of a root administrator."

// planReset checks the reset of the prior setting. A value that is not known yet may turn out to name the same one.
func planReset(ctx context.Context, p *planning.Planner[configurationModel]) {
	prior := &p.Prior
	if !prior.setsValue() || earlierKey.Get(ctx, p.Private, p.Diagnostics) != nil {
		return
	}
	undecided := p.Plan.Name.IsUnknown() || slices.ContainsFunc(p.Plan.scopes(), func(s scope) bool { return s.id.IsUnknown() })
	if !undecided && p.Client.Denies(ctx, resetCommand) && !p.Client.ReadOnly(ctx) {
		p.Diagnostics.AddError("Your role may not call "+resetCommand,
			"This change drops the value of "+prior.ID.String()+", which needs that command. "+wayOut)
	} else if len(prior.named()) == 0 {
		p.Warn("The global setting "+prior.ID.String()+" will be reset", "It gets the value that CloudStack ships with, and not the one that it had before."+
			" To leave it as it is, apply the resource without `value` first.")
	}
}

func createSetting(ctx context.Context, o *kit.Operation, m *configurationModel) (*api.Creation[setting], error) {
	earlier := earlierValue(ctx, o, m)
	if err := setValue(ctx, o, m); err != nil {
		// The plan knew the ID. Nothing is orphaned without it, and a tainted setting would be reset.
		m.ID = types.StringNull()
		return nil, err
	}
	earlierKey.Set(ctx, o.Private, earlier, o.Diagnostics)
	return api.Made(m.Name.ValueString(), &setting{name: m.Name.ValueString()}), nil
}

func setValue(ctx context.Context, o *kit.Operation, m *configurationModel) error {
	if !m.setsValue() {
		return nil
	}
	if err := o.Client.Settings.SetConfiguration(ctx, m.setting(), o.Secret("value", m.Value).ValueString()); err != nil {
		if errors.Is(err, settings.ErrWrongScope) || errors.Is(err, settings.ErrScopeGone) {
			return errs.OnAttribute(m.named()[0].argument, err)
		}
		return err
	}
	if held, _ := o.Client.Settings.Configuration(ctx, m.setting()); held != nil && !held.Dynamic {
		o.Diagnostics.AddWarning("The setting "+m.ID.String()+" needs a restart", "It takes effect once the management server has been restarted.")
	}
	return nil
}

func findSetting(ctx context.Context, o *kit.Operation, m *configurationModel) (*setting, error) {
	shown, err := o.Client.Settings.Configuration(ctx, m.setting())
	if errors.Is(err, settings.ErrScopeGone) || shown == nil && err == nil && o.Importing {
		return nil, &api.NotFoundError{Kind: "setting", ID: m.ID.ValueString()}
	}
	return &setting{m.ID.ValueString(), shown}, err
}

func (m *configurationModel) fromAPI(held *setting) {
	if m.ID = types.StringValue(held.name); held.shown != nil {
		m.Name, m.Category, m.Description = m.ID, types.StringValue(held.shown.Category), types.StringValue(held.shown.Description)
		m.Dynamic, m.Scope = types.BoolValue(held.shown.Dynamic), types.StringValue(held.shown.Scope)
	}
}

// readValue leaves a value out of state unless the resource manages it. The server shows a secure one only encrypted.
func readValue(ctx context.Context, o *kit.Operation, m *configurationModel, held *setting) error {
	if held.shown == nil || held.shown.Category == "Secure" {
		return nil
	}
	if o.Importing {
		earlierKey.Set(ctx, o.Private, &held.shown.Value, o.Diagnostics)
	}
	if o.Importing || !m.Value.IsNull() && !sameValue(m.Value.ValueString(), held.shown) {
		m.Value = types.StringValue(held.shown.Value)
	}
	return nil
}

// updateSetting resets nothing that was only imported: the name alone imports the global value, whatever the configuration means.
func updateSetting(ctx context.Context, o *kit.Operation, m, plan *configurationModel) error {
	moves, earlier := plan.setting() != m.setting(), earlierKey.Get(ctx, o.Private, o.Diagnostics)
	if moves || !m.setsValue() {
		earlier = earlierValue(ctx, o, plan)
	}
	err := setValue(ctx, o, plan)
	if err == nil && moves && !o.Imported(ctx) {
		err = restoreValue(ctx, o, m)
	}
	if err == nil {
		private.Imported.Remove(ctx, o.Private, o.Diagnostics)
		earlierKey.Set(ctx, o.Private, earlier, o.Diagnostics)
		*m = *plan
	}
	return err
}
