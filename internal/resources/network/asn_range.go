package network

import (
	"context"
	"fmt"
	"math"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// maxASNRangeSize keeps a range from stalling the server, which writes a row for each number in one transaction.
const maxASNRangeSize = 1 << 16

var isASNumber = int64validator.Between(1, math.MaxUint32)

type asnRangeModel struct {
	lifecycle.IDModel
	ZoneID types.String `tfsdk:"zone_id"`
	Start  types.Int64  `tfsdk:"start_asn"`
	End    types.Int64  `tfsdk:"end_asn"`
}

var asnRange = &lifecycle.Definition[asnRangeModel, cloudstack.ASNRange]{
	Name:  "asn_range",
	Since: "4.20",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A range of AS numbers of a zone, of which each network or VPC with dynamic routing gets one." +
				" The ranges of a zone cannot overlap, and one cannot be deleted while any of its numbers is in use.",
			Attributes: map[string]schema.Attribute{
				"zone_id":   attrs.RequiredID("The ID of the zone."),
				"start_asn": attrs.RequiredInt64("The first number of the range.", isASNumber),
				"end_asn":   attrs.RequiredInt64(fmt.Sprintf("The last number of the range. A new range holds at most %d numbers.", maxASNRangeSize), isASNumber),
			},
		}
	},
	Arguments: args.All(args.Facts{Edit: args.Replaces}, "zone_id", "start_asn", "end_asn"),
	Commands:  kit.Commands{Create: []string{"createASNRange", "listASNRanges"}, Delete: []string{"deleteASNRange"}},
	Validate: func(config *asnRangeModel, diags *diag.Diagnostics) {
		if size, known := config.size(); known && size < 1 {
			errs.Add(diags, "Invalid end_asn", errs.OnAttribute("end_asn", fmt.Errorf("%s comes before `start_asn`, %s", config.End, config.Start)))
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *asnRangeModel) (*api.Creation[cloudstack.ASNRange], error) {
		return o.Client.Networks.CreateASNRange(ctx, m.ZoneID.ValueString(), m.Start.ValueInt64(), m.End.ValueInt64())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *asnRangeModel) (*cloudstack.ASNRange, error) {
		return o.Client.Networks.ASNRange(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *asnRangeModel, held *cloudstack.ASNRange) {
		m.ID, m.ZoneID = types.StringValue(held.Id), types.StringValue(held.Zoneid)
		m.Start, m.End = types.Int64Value(held.Startasn), types.Int64Value(held.Endasn)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *asnRangeModel) error {
		return o.Client.Networks.DeleteASNRange(ctx, m.ID.ValueString())
	},
	Plan: planASNRange,
	Users: &lifecycle.Users[asnRangeModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *asnRangeModel) []string {
			return o.Client.Networks.ASNRangeUsers(ctx, m.ID.ValueString())
		},
		Consequence: mustBeDestroyedFirst + " To get more numbers, add a second range.",
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.ASNRange, error) {
		return o.Client.Networks.SearchASNRanges(ctx, s)
	},
	Label:   asnRangeLabel,
	Narrows: listing.WithinZone,
}

func asnRangeLabel(held *cloudstack.ASNRange) string {
	return fmt.Sprintf("%d-%d", held.Startasn, held.Endasn)
}

func (m *asnRangeModel) size() (numbers int64, known bool) {
	return m.End.ValueInt64() - m.Start.ValueInt64() + 1, values.IsKnown(m.Start) && values.IsKnown(m.End)
}

func planASNRange(ctx context.Context, p *planning.Planner[asnRangeModel]) {
	plan := &p.Plan
	switch size, known := plan.size(); {
	case !known:
	case p.Creating && size > maxASNRangeSize:
		p.AddError(errs.OnAttribute("end_asn", fmt.Errorf("the range holds %d numbers, and the server would stall while it writes a row for each."+
			" Give it at most %d, and add further ranges as they are needed", size, maxASNRangeSize)))
	case p.Replacing():
		refuseClash(p, "start_asn", neighboursIn(ctx, plan.ZoneID, p.Client.Networks.SearchASNRanges), func(other *cloudstack.ASNRange) string {
			if other.Id == p.Prior.ID.ValueString() || other.Endasn < plan.Start.ValueInt64() || other.Startasn > plan.End.ValueInt64() {
				return ""
			}
			return fmt.Sprintf("the range %s (%s)", asnRangeLabel(other), other.Id)
		})
	}
}
