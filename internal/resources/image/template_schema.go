package image

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	defaultReadySeconds = 300
	allZones            = "all"
	allZonesID          = "-1"
)

type templateModel struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID                  types.String `tfsdk:"id"`
	Name                types.String `tfsdk:"name"`
	DisplayText         types.String `tfsdk:"display_text"`
	Format              types.String `tfsdk:"format"`
	Hypervisor          types.String `tfsdk:"hypervisor"`
	OSType              types.String `tfsdk:"os_type"`
	URL                 types.String `tfsdk:"url"`
	Project             types.String `tfsdk:"project"`
	Zone                types.String `tfsdk:"zone"`
	DynamicallyScalable types.Bool   `tfsdk:"is_dynamically_scalable"`
	Extractable         types.Bool   `tfsdk:"is_extractable"`
	Featured            types.Bool   `tfsdk:"is_featured"`
	Public              types.Bool   `tfsdk:"is_public"`
	PasswordEnabled     types.Bool   `tfsdk:"password_enabled"`
	ForCKS              types.Bool   `tfsdk:"for_cks"`
	Ready               types.Bool   `tfsdk:"is_ready"`
	ReadyTimeout        types.Int64  `tfsdk:"is_ready_timeout"`
	Link                types.List   `tfsdk:"userdata_link"`
}

func (r *templateResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A template, downloaded from a URL. Creation waits until it is ready.",
		Attributes: map[string]schema.Attribute{
			"id":           attrs.ID(),
			"name":         attrs.Required("The name.", validate.NotEmpty),
			"display_text": attrs.OptionalComputed("The description. Defaults to the name."),
			"format": attrs.Required("The image's format: `OVA`, `QCOW2`, `RAW`, `VHD` or `VMDK`.",
				stringvalidator.OneOf("OVA", "QCOW2", "RAW", "VHD", "VMDK")),
			"hypervisor": attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.Required("The hypervisor, such as `KVM`.", validate.NotEmpty), modify.IgnoreCase)),
			"os_type":    attrs.Required("The description or ID of the guest OS type.", validate.NotEmpty),
			"url": attrs.OptionalComputed("Where the server downloads the image. Required, except for an imported template: one made from"+
				" a volume or a snapshot has none. Changing it forces a replacement.", validate.NotEmpty),
			"project": attrs.Project(),
			"zone": attrs.OptionalComputed("The name or ID of the zone, or `all`. Defaults to the provider's `zone`, or else to `all`," +
				" which only a root administrator may use. Changing it forces a replacement."),
			"is_dynamically_scalable": attrs.OptionalComputedBool("Whether the image has the tools that resizing a running instance needs."),
			"is_extractable":          attrs.OptionalComputedBool("Whether the image may be downloaded from the cloud."),
			"is_featured":             attrs.OptionalComputedBool("Whether the template is featured. Only a root administrator can set it."),
			"is_public":               attrs.OptionalComputedBool("Whether every account may use the template."),
			"password_enabled":        attrs.OptionalComputedBool("Whether the image takes its password from the cloud."),
			"for_cks":                 attrs.OptionalComputedBool("Whether Kubernetes clusters may use the template. Needs CloudStack 4.21."),
			"is_ready":                attrs.ComputedBool("Whether the download is complete."),
			"is_ready_timeout": schema.Int64Attribute{
				MarkdownDescription: "Seconds to wait for the download, unless `timeouts.create` is set. Defaults to 300.",
				Optional:            true, Computed: true,
				Validators:    []validator.Int64{int64validator.AtLeast(0)},
				PlanModifiers: []planmodifier.Int64{modify.DefaultInt64(defaultReadySeconds)},
			},
			"tags":     attrs.Tags(),
			"tags_all": attrs.TagsAll(),
		},
		Blocks: map[string]schema.Block{"userdata_link": linkBlock(), "timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *templateModel) fromAPI(provider *kit.Provider, t *cloudstack.Template) {
	m.ID, m.Name = types.StringValue(t.Id), types.StringValue(t.Name)
	m.DisplayText, m.Format = values.String(m.DisplayText, t.Displaytext), types.StringValue(t.Format)
	m.Hypervisor = values.StringIgnoreCase(m.Hypervisor, t.Hypervisor)
	m.OSType = values.NameOrID(m.OSType, api.Named{ID: t.Ostypeid, Name: t.Ostypename})
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: t.Projectid, Name: t.Project})
	// A copy in another zone may be the row that the server lists, so a known zone stays.
	if !values.IsSet(m.Zone) {
		m.Zone = values.String(m.Zone, zoneOf(t).Name)
	}
	if m.URL.IsNull() {
		m.URL = values.String(m.URL, t.Url)
	}
	m.DynamicallyScalable, m.Extractable = types.BoolValue(t.Isdynamicallyscalable), types.BoolValue(t.Isextractable)
	m.Featured, m.Public = types.BoolValue(t.Isfeatured), types.BoolValue(t.Ispublic)
	m.PasswordEnabled, m.ForCKS, m.Ready = types.BoolValue(t.Passwordenabled), types.BoolValue(t.Forcks), types.BoolValue(t.Isready)
	m.ReadyTimeout = values.Coalesce(m.ReadyTimeout, types.Int64Value(defaultReadySeconds))
	m.Link = readLink(m.Link, t)
	provider.ReadTags(&m.TagsModel, api.TagMap(t.Tags))
}

func zoneOf(t *cloudstack.Template) api.Named {
	if t.CrossZones {
		return api.Named{ID: allZonesID, Name: allZones}
	}
	return api.Named{ID: t.Zoneid, Name: t.Zonename}
}
