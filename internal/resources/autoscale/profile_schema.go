package autoscale

import (
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/userdata"
)

type profileModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	traits.ZoneModel
	ownerModel
	Offering          types.String `tfsdk:"service_offering"`
	Template          types.String `tfsdk:"template"`
	GracePeriod       types.String `tfsdk:"destroy_vm_grace_period"`
	DeployParams      types.Map    `tfsdk:"other_deploy_params"`
	CounterParams     types.Map    `tfsdk:"counter_param_list"`
	UserData          types.String `tfsdk:"user_data"`
	UserDataWriteOnly types.String `tfsdk:"user_data_wo"`
	UserDataVersion   types.Int64  `tfsdk:"user_data_wo_version"`
	UserDataID        types.String `tfsdk:"user_data_id"`
	Variables         types.Map    `tfsdk:"user_data_details"`
	UserID            types.String `tfsdk:"autoscale_user_id"`
	Display           types.Bool   `tfsdk:"display"`
	Metadata          types.Map    `tfsdk:"metadata"`
}

func seconds(duration string) int {
	parsed, _ := time.ParseDuration(duration)
	return int(parsed.Seconds())
}

var (
	isDuration = validate.String("must be a duration", func(value string) error {
		if parsed, err := time.ParseDuration(value); err != nil || parsed < 0 {
			return fmt.Errorf("%q is not a duration such as 90s or 2m", value)
		}
		return nil
	})
	sameSeconds = modify.UseStateIfEquivalent("Any spelling of a duration will do.", func(prior, configured string) bool {
		return seconds(prior) == seconds(configured)
	})

	isStorableMap = []validator.Map{mapvalidator.KeysAre(validate.Storable), mapvalidator.ValueStringsAre(validate.Storable)}
)

var profileArguments = args.Join(
	args.All(args.Facts{Edit: args.InPlace}, "service_offering", "template", "user_data_details"),
	args.All(args.Facts{Edit: args.Decided, Default: values.StringMap(nil), Irreversible: true}, "other_deploy_params", "counter_param_list"),
	args.Table{
		"destroy_vm_grace_period": {Edit: args.InPlace, Default: types.StringValue("2m0s")},
		"user_data":               {Edit: args.InPlace, WriteOnly: true},
		"user_data_id":            {Edit: args.InPlace, Since: "4.18.1"},
		"autoscale_user_id":       {Edit: args.InPlace, Default: types.StringValue(""), Irreversible: true},
		"display":                 displayFacts,
		"metadata":                {Edit: args.InPlace, Default: values.StringMap(nil)},
	},
)

func validateProfile(m *profileModel, diags *diag.Diagnostics) {
	if values.IsSet(m.UserDataID) && (values.IsSet(m.UserData) || values.IsSet(m.UserDataWriteOnly)) {
		diags.AddAttributeError(path.Root("user_data_id"), "Invalid user_data_id", "The server takes either `user_data` or `user_data_id`; omit one of them.")
	}
}

func profileSchema() schema.Schema {
	const notEmptied = " CloudStack cannot clear this map, so setting it to `{}` forces a replacement."
	return schema.Schema{
		MarkdownDescription: "An autoscale profile: the template, offering and user data of a group's instances." +
			" A change applies only to instances that are created later," +
			" unless the group's `refresh_trigger` changes too." + editsPause,
		Attributes: map[string]schema.Attribute{
			"service_offering": attrs.Required("The name or ID of a service offering of fixed size.", validate.NotEmpty),
			"template":         attrs.Required("The name or ID of the template.", validate.NotEmpty),
			"destroy_vm_grace_period": attrs.WithPlanModifiers(
				attrs.OptionalComputed("How long an instance may finish its connections before it is expunged.", isDuration), sameSeconds),
			"other_deploy_params": attrs.OptionalComputedMap("Further parameters for the instances: `rootdisksize`, `overridediskofferingid`,"+
				" `diskofferingid`, `disksize`, `keypairs`, `networkids`, `securitygroupids` or `affinitygroupids`."+notEmptied, isStorableMap...),
			"counter_param_list": attrs.OptionalComputedMap("How SNMP counters are read, such as `snmpcommunity` and `snmpport`."+notEmptied, isStorableMap...),
			"user_data": attrs.WithPlanModifiers(sdkv2.Optional("The instances' user data, as text or in base64."+
				" CloudStack cannot clear it, so removing the argument leaves one empty line as the user data.", validate.UserDataSize), modify.SameUserData),
			"user_data_id":      sdkv2.Optional("The ID of registered user data, in place of `user_data`.", validate.ID),
			"user_data_details": sdkv2.OptionalMap("Values for the variables of `user_data_id`."),
			"autoscale_user_id": attrs.OptionalComputed("The ID of the user whose keys a NetScaler scales with.", validate.ID),
			"display":           displayAttribute(),
			"metadata": attrs.OptionalComputedMap("Free-form keys and values, which CloudStack calls resource details."+
				" Keys that were never set here are left alone. With the stock roles, only a root administrator may set or remove them.", validate.Tags()...),
		},
	}
}

// profile adds the names that the server's reply lacks. That of a deleted offering or template is empty.
type profile struct {
	*autoscale.AutoscaleProfile
	offering, template, zone api.Named
	// merges is set if the template adds user data of its own.
	merges bool
}

func (m *profileModel) fromAPI(p *profile) {
	m.ID, m.UserID = types.StringValue(p.Id), values.String(m.UserID, p.Autoscaleuserid)
	m.Offering, m.Template = values.NameOrID(m.Offering, p.offering), values.NameOrID(m.Template, p.template)
	if !values.IsSet(m.GracePeriod) || seconds(m.GracePeriod.ValueString()) != p.Expungevmgraceperiod {
		m.GracePeriod = types.StringValue((time.Duration(p.Expungevmgraceperiod) * time.Second).String())
	}
	m.DeployParams = values.Map(m.DeployParams, p.Otherdeployparams)
	// 0.6.0 sent these without their names.
	if _, garbled := p.CounterParams["null"]; !garbled {
		m.CounterParams = values.Map(m.CounterParams, p.CounterParams)
	}
	// 0.6.0 stored false for every profile, so that alone proves no drift.
	if p.Hidden || !values.IsKnown(m.Display) {
		m.Display = types.BoolValue(!p.Hidden)
	}
	m.readAccount(p.Account, p.Domainid)
}

// readUserData leaves out content that the configuration does not hold, which may be somebody's write-only secret.
func (m *profileModel) readUserData(p *profile, importing bool) {
	content, _ := userdata.Decode(p.Userdata)
	switch {
	case !m.UserDataVersion.IsNull():
	case values.IsSet(m.UserDataID) || importing && p.Userdataid != "":
		m.UserDataID, m.UserData = values.String(m.UserDataID, p.Userdataid), values.String(m.UserData, "")
		if variables, garbled := userdata.ParseVariables(p.Userdatadetails); !garbled {
			m.Variables = values.Map(m.Variables, variables)
		}
	case p.merges || m.UserData.ValueString() == p.Userdata:
	case content.Equal(blankUserData):
		m.UserData = values.String(m.UserData, "")
	case userdata.IsWriteOnly(p.Userdatadetails):
		m.UserData = values.String(m.UserData, "")
	case importing || values.IsSet(m.UserData):
		m.UserData = values.UserData(m.UserData, content)
	}
}

// blankUserData stands for none, since the server ignores an empty value.
var blankUserData = userdata.Content("\n")
