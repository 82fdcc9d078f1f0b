package infrastructure

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type outOfBandModel struct {
	hostFeatureModel
	controller
	Password          types.String `tfsdk:"password"`
	PasswordWriteOnly types.String `tfsdk:"password_wo"`
	PasswordVersion   types.Int64  `tfsdk:"password_wo_version"`
}

// controller is what one command sets together, along with the password.
type controller struct {
	Driver   types.String `tfsdk:"driver"`
	Address  types.String `tfsdk:"address"`
	Port     types.Int64  `tfsdk:"port"`
	Username types.String `tfsdk:"username"`
}

var outOfBand = hostFeature{infrastructure.OutOfBand, "out-of-band management", func(h *cloudstack.Host) (configured, enabled bool) {
	return h.Outofbandmanagement.Driver != "", h.Outofbandmanagement.Enabled
}}

var hostOutOfBand = &lifecycle.Definition[outOfBandModel, cloudstack.Host]{
	Name:   "host_out_of_band",
	Schema: outOfBandSchema,
	Arguments: args.Join(args.All(inPlace, "driver", "address", "port", "username"), args.Table{
		"host_id":  replaces,
		"password": {Edit: args.InPlace, Unreported: true, WriteOnly: true, Needed: true},
		"enabled":  inPlace,
	}),
	Commands: kit.Commands{
		Create: []string{"configureOutOfBandManagement", "listHosts"}, Delete: []string{"disableOutOfBandManagementForHost"},
		With: map[string][]string{"enableOutOfBandManagementForHost": {"enabled"}},
		Edit: map[string][]string{"configureOutOfBandManagement": {"driver", "address", "port", "username", "password", "password_wo_version"}},
	},
	Plan: func(ctx context.Context, p *planning.Planner[outOfBandModel]) {
		planFeature(ctx, p, outOfBand, &p.Prior.hostFeatureModel, &p.Plan.hostFeatureModel)
		if !p.Creating && p.Prior.controller != p.Plan.controller && p.Config.Password.IsNull() && p.Config.PasswordWriteOnly.IsNull() {
			p.AddError(errs.OnAttribute("password", errors.New("the server takes this change only along with `password` or `password_wo`")))
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *outOfBandModel) (*api.Creation[cloudstack.Host], error) {
		return outOfBand.create(ctx, o, &m.hostFeatureModel, func() error { return configureOutOfBand(ctx, o, &outOfBandModel{}, m) })
	},
	Find: func(ctx context.Context, o *kit.Operation, m *outOfBandModel) (*cloudstack.Host, error) {
		return outOfBand.find(ctx, o, &m.hostFeatureModel)
	},
	FromAPI: (*outOfBandModel).fromAPI,
	Update: func(ctx context.Context, o *kit.Operation, m, plan *outOfBandModel) error {
		return outOfBand.update(ctx, o, &m.hostFeatureModel, &plan.hostFeatureModel, func() error { return configureOutOfBand(ctx, o, m, plan) })
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *outOfBandModel) error {
		return outOfBand.delete(ctx, o, &m.hostFeatureModel)
	},
	Search:  outOfBand.search,
	Narrows: listing.WithinZone,
}

func outOfBandSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Out-of-band management of a host: how the server reaches its management controller, to read its power state and to fence it." +
			" The host's cluster and zone must have `out_of_band_enabled`, as they do by default.\n\n" +
			"Destroying this turns it off. The server cannot forget the address and the credentials until the host is removed.",
		Attributes: map[string]schema.Attribute{
			"host_id":  attrs.RequiredID("The ID of the host."),
			"driver":   attrs.WithPlanModifiers(attrs.Required("The driver, such as `ipmitool` or `redfish`.", validate.NotEmpty), modify.IgnoreCase),
			"address":  attrs.Required("The address or the name of the controller.", validate.NotEmpty, validate.FitsParameter),
			"port":     attrs.RequiredPort("The controller's port, usually 623 for IPMI and 443 for Redfish."),
			"username": attrs.Required("The user that the server logs in as.", validate.NotEmpty, validate.FitsParameter),
			"password": attrs.Secret("The password of `username`. An edit changes what the server logs in with, and not the controller's own password.",
				validate.NotEmpty),
			"enabled": attrs.BoolWithDefault("Whether the server uses the controller. Defaults to true.", true),
		},
	}
}

// fromAPI leaves out the password, of which the server reports the first letter.
func (m *outOfBandModel) fromAPI(h *cloudstack.Host) {
	held := h.Outofbandmanagement
	m.set(h, held.Enabled)
	// The server keeps any text as the port. One that is no number reads as unset.
	port, _ := strconv.Atoi(held.Port)
	m.Driver, m.Address = values.StringIgnoreCase(m.Driver, held.Driver), values.String(m.Address, held.Address)
	m.Port, m.Username = values.Int64(m.Port, port), values.String(m.Username, held.Username)
}

func configureOutOfBand(ctx context.Context, o *kit.Operation, m, plan *outOfBandModel) error {
	password := o.Secret("password", plan.Password)
	unchanged := m.controller == plan.controller && m.Password.Equal(plan.Password) && m.PasswordVersion.Equal(plan.PasswordVersion)
	// Without a password, the edit is just the removal of one, and the server keeps what it has.
	if unchanged || !values.IsSet(password) {
		return nil
	}
	p := &cloudstack.ConfigureOutOfBandManagementParams{}
	p.SetHostid(plan.HostID.ValueString())
	// The server accepts any letter case, and then finds the driver only by lower case.
	p.SetDriver(strings.ToLower(plan.Driver.ValueString()))
	p.SetAddress(plan.Address.ValueString())
	p.SetPort(strconv.FormatInt(plan.Port.ValueInt64(), 10))
	p.SetUsername(plan.Username.ValueString())
	p.SetPassword(password.ValueString())
	err := o.Client.Infrastructure.ConfigureOutOfBand(ctx, p)
	if api.IsRefusal(err, "driver is not available") {
		return errs.OnAttribute("driver", err)
	}
	if err == nil {
		m.Password, m.PasswordVersion = plan.Password, plan.PasswordVersion
	}
	return err
}
