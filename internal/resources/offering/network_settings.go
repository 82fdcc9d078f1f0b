package offering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/offering"
)

// networkSettings say where a network offering is used, and how its routers and switches are set up.
type networkSettings struct {
	ZoneIDs          types.List   `tfsdk:"zone_id"`
	Tags             types.String `tfsdk:"tags"`
	Availability     types.String `tfsdk:"availability"`
	RouterOfferingID types.String `tfsdk:"service_offering_id"`
	Details          types.Map    `tfsdk:"details"`
}

const optional, required = "Optional", "Required"

var networkSettingArguments = args.Table{
	"zone_id":             keptScope,
	"tags":                {Edit: args.InPlace, Default: types.StringValue("")},
	"availability":        {Edit: args.InPlace, Default: types.StringValue(optional)},
	"service_offering_id": {Edit: args.Replaces, Omitted: args.Planned},
	"details":             replacesOr(values.StringMap(nil)),
}

// balancerDetails name the provider of Lb.
var balancerDetails = []string{"InternalLbProvider", "PublicLbProvider"}

func networkSettingAttributes() map[string]schema.Attribute {
	keys := append([]string{
		"PromiscuousMode", "MacAddressChanges", "ForgedTransmits", "MacLearning", "pvlanType", "RelatedNetworkOffering",
		"servicepackageuuid", "servicepackagedescription",
	}, balancerDetails...)
	return map[string]schema.Attribute{
		"zone_id": attrs.OptionalComputedList(zonesText+keptScopeText, validate.ID),
		"tags":    keptTags("The tag of the physical network that its networks go on, in a zone that has several for guests."),
		"availability": attrs.OptionalWord("`Optional`, or `Required` for the offering of the network that CloudStack makes for an account that has none."+
			" A cloud has only one of those, which must be `Isolated` and have `SourceNat`.", optional, required),
		"service_offering_id": attrs.OptionalComputed("The ID of the system offering that sizes the router. Defaults to the server's. Removing it is an error.",
			validate.ID),
		"details": attrs.OptionalComputedMap("Further settings, such as the security policy of a port group on VMware."+
			" The keys are `"+strings.Join(keys, "`, `")+"`.",
			mapvalidator.KeysAre(stringvalidator.OneOf(keys...)), mapvalidator.ValueStringsAre(validate.NotEmpty)),
	}
}

func (s *networkSettings) settingsFromAPI(o *cloudstack.NetworkOffering) {
	s.ZoneIDs, s.Tags = values.StringList(s.ZoneIDs, values.SplitList(o.Zoneid)), values.CommaList(s.Tags, o.Tags)
	s.Availability = values.StringIgnoreCase(s.Availability, o.Availability)
	s.RouterOfferingID, s.Details = values.String(s.RouterOfferingID, o.Serviceofferingid), values.Map(s.Details, offering.NetworkDetails(o))
}

func (s *networkSettings) setSettings(p *cloudstack.CreateNetworkOfferingParams) {
	setIDs(s.ZoneIDs, p.SetZoneid)
	values.SetString(s.Tags, p.SetTags)
	values.SetString(s.Availability, p.SetAvailability)
	values.SetString(s.RouterOfferingID, p.SetServiceofferingid)
	p.SetDetails(values.ToMap(s.Details))
}

func (s *networkSettings) changeSettings(edits *values.Changes, plan *networkSettings, p *cloudstack.UpdateNetworkOfferingParams) {
	editScope(edits, s.ZoneIDs, plan.ZoneIDs, allZones, p.SetZoneid)
	edits.String(s.Tags, plan.Tags, p.SetTags)
	if values.IsSet(plan.Availability) {
		edits.String(s.Availability, plan.Availability, p.SetAvailability)
	}
}

// planNetworkSettings goes after the rest, since checkRequired asks whether the offering is replaced.
func planNetworkSettings(ctx context.Context, p *planning.Planner[networkModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	clearTags(config.Tags, prior.Tags, &plan.Tags)
	// Naming the server's default is not the same as naming none, which lets an account's setting choose. The reply does not tell them apart.
	p.RefuseRemovalIf(true, "service_offering_id")
	planKeptScope(ctx, p, "zone_id", config.ZoneIDs, prior.ZoneIDs, &plan.ZoneIDs)
	if p.Creating {
		p.AddError(config.checkDetails())
		p.AddError(errs.OnAttribute("service_offering_id", checkRouterOffering(ctx, p.Operation, config.RouterOfferingID)))
	}
	if strings.EqualFold(config.Availability.ValueString(), required) {
		p.AddError(errs.OnAttribute("availability", checkRequired(ctx, p)))
	}
}

func (m *networkModel) checkDetails() error {
	for _, key := range balancerDetails {
		named := values.ToMap(m.Details)[key]
		if named != "" && m.knowsServices() && (!m.has("Lb") || !strings.EqualFold(named, cmp.Or(m.providerOf("Lb"), m.router()))) {
			return errs.OnAttribute("details", fmt.Errorf("`%s` must name the offering's provider of `Lb`, which %q is not", key, named))
		}
	}
	return nil
}

func checkRouterOffering(ctx context.Context, o *kit.Operation, id types.String) error {
	if !values.IsSet(id) {
		return nil
	}
	held, err := o.Client.Offerings.SystemOffering(ctx, id.ValueString())
	if api.IsNotFound(err) || err == nil && !strings.EqualFold(held.Systemvmtype, routerKind) {
		return fmt.Errorf("no system offering for `%s` has the ID %s", routerKind, id)
	}
	return nil
}

// checkRequired minds another required offering only in a replacement. Elsewhere the same plan may make that one optional, and a refusal costs nothing.
func checkRequired(ctx context.Context, p *planning.Planner[networkModel]) error {
	plan := &p.Plan
	if p.Creating {
		// The plan of a new offering does not know the providers that the configuration omits.
		plan = &p.Config
	}
	if plan.knowsServices() && !plan.ForNSX.ValueBool() && !plan.GuestType.IsUnknown() && (!plan.isGuestType("Isolated") || !plan.has("SourceNat")) {
		return errors.New("only an `Isolated` offering with `SourceNat` can be `Required`")
	}
	if !p.Replacing() {
		return nil
	}
	all, _ := p.Client.Offerings.SearchNetworkOfferings(ctx, api.Search{})
	for _, other := range all {
		if other.Availability == required && other.Id != p.Prior.ID.ValueString() {
			return fmt.Errorf("only one offering can be `Required`, and %q is: make that one `Optional` first", other.Name)
		}
	}
	return nil
}
