package infrastructure

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// accessModel is embedded by pools, and by the hosts and places that may connect to them.
type accessModel struct {
	AccessGroups types.Set `tfsdk:"storage_access_groups"`
}

const accessArgument = "storage_access_groups"

var accessFacts = args.Facts{Edit: args.InPlace, Default: types.SetValueMust(types.StringType, nil), Since: "4.21"}

// inheritedAccess ends the description for a place that lies within another.
const inheritedAccess = " Leave out the groups that it inherits from the zone, the pod or the cluster above it: the server refuses or drops those."

func accessGroups(description string) schema.SetAttribute {
	attribute := attrs.OptionalSet(description, validate.NotEmpty, validate.NoComma)
	attribute.Computed, attribute.PlanModifiers = true, []planmodifier.Set{setplanmodifier.UseStateForUnknown()}
	return attribute
}

func hostAccessGroups(note string) schema.SetAttribute {
	return accessGroups("Storage access groups, which let hosts connect to the pools that have one of them." + note)
}

func (m *accessModel) readGroups(reported string) {
	m.AccessGroups = values.StringSet(m.AccessGroups, values.SplitList(reported))
}

// setGroups is for a create.
func (m *accessModel) setGroups(set func([]string)) {
	if values.IsSet(m.AccessGroups) {
		set(values.ToSlice(m.AccessGroups))
	}
}

func (m *accessModel) updateGroups(ctx context.Context, o *kit.Operation, at infrastructure.Place, plan *accessModel) error {
	groups := values.ToSlice(plan.AccessGroups)
	if values.SameElements(values.ToSlice(m.AccessGroups), groups) {
		return nil
	}
	return errs.OnAttribute(accessArgument, o.Client.Infrastructure.SetStorageAccess(ctx, at, groups))
}
