package infrastructure

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// switchesModel is embedded by the zone and the cluster, which can turn off a feature for all their hosts.
type switchesModel struct {
	HA        types.Bool `tfsdk:"ha_enabled"`
	OutOfBand types.Bool `tfsdk:"out_of_band_enabled"`
}

var switchArguments = args.All(onByDefault, "ha_enabled", "out_of_band_enabled")

func switchAttribute(feature, typeName string) schema.BoolAttribute {
	return attrs.OptionalComputedBool(fmt.Sprintf("Whether %s works for the hosts here that have a `cloudstack_%s`.", feature, typeName))
}

func (m *switchesModel) readSwitches(details map[string]string) {
	m.HA, m.OutOfBand = types.BoolValue(infrastructure.HighAvailability.IsOn(details)), types.BoolValue(infrastructure.OutOfBand.IsOn(details))
}

func (m *switchesModel) flipSwitches(ctx context.Context, o *kit.Operation, at infrastructure.Place, plan *switchesModel) error {
	flip := func(argument string, feature infrastructure.HostFeature, prior, planned types.Bool) error {
		if !values.IsKnown(planned) || isOn(prior) == isOn(planned) {
			return nil
		}
		return errs.OnAttribute(argument, o.Client.Infrastructure.Switch(ctx, feature, at, isOn(planned)))
	}
	if err := flip("out_of_band_enabled", infrastructure.OutOfBand, m.OutOfBand, plan.OutOfBand); err != nil {
		return err
	}
	return flip("ha_enabled", infrastructure.HighAvailability, m.HA, plan.HA)
}
