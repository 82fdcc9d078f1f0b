package image

import (
	"cmp"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

const defaultPolicy = "ALLOWOVERRIDE"

type linkModel struct {
	ID     types.String `tfsdk:"userdata_id"`
	Policy types.String `tfsdk:"userdata_policy"`
	Name   types.String `tfsdk:"userdata_name"`
	Params types.String `tfsdk:"userdata_params"`
}

// noLink gives the block's type, which a model that holds nothing yet does not know.
var noLink = types.ListNull(linkBlock().NestedObject.Type())

func (l linkModel) equal(other linkModel) bool {
	return l.ID.Equal(other.ID) && l.Policy.Equal(other.Policy)
}

func linkBlock() schema.ListNestedBlock {
	return schema.ListNestedBlock{
		MarkdownDescription: "Registered user data that instances made from this template receive.",
		Validators:          []validator.List{listvalidator.SizeAtMost(1)},
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"userdata_id": attrs.Required("The ID of the user data.", validate.NotEmpty, validate.ID),
			"userdata_policy": schema.StringAttribute{
				MarkdownDescription: "What an instance's own user data does: it takes this data's place (`ALLOWOVERRIDE`, the default)," +
					" follows it (`APPEND`), or is refused (`DENYOVERRIDE`).",
				Optional: true, Computed: true, Default: stringdefault.StaticString(defaultPolicy),
				Validators: []validator.String{stringvalidator.OneOfCaseInsensitive(defaultPolicy, "APPEND", "DENYOVERRIDE")},
			},
			"userdata_name":   schema.StringAttribute{MarkdownDescription: "The name of the user data.", Computed: true},
			"userdata_params": schema.StringAttribute{MarkdownDescription: "Its variables, joined by commas.", Computed: true},
		}},
	}
}

// linkOf returns the block, or a zero one if there is none.
func linkOf(block types.List) linkModel {
	if links := values.Blocks[linkModel](block); len(links) > 0 {
		return links[0]
	}
	return linkModel{}
}

func readLink(prior types.List, t *cloudstack.Template) types.List {
	if t.Userdataid == "" {
		return values.BlockList[linkModel](noLink, nil)
	}
	return values.BlockList(noLink, []linkModel{{
		ID:     types.StringValue(t.Userdataid),
		Policy: values.StringIgnoreCase(linkOf(prior).Policy, cmp.Or(t.Userdatapolicy, defaultPolicy)),
		Name:   types.StringValue(t.Userdataname),
		Params: types.StringValue(t.Userdataparams),
	}})
}

// planLink keeps what is known of the linked data for as long as it is the same data.
func planLink(prior, planned types.List) types.List {
	if !values.IsSet(planned) {
		return planned
	}
	was, link := linkOf(prior), linkOf(planned)
	link.Name, link.Params = types.StringUnknown(), types.StringUnknown()
	if link.ID.Equal(was.ID) {
		link.Name, link.Params = was.Name, was.Params
	}
	return values.BlockList(planned, []linkModel{link})
}
