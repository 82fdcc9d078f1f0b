package image

import (
	"cmp"
	"context"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	allZones   = "all"
	allZonesID = "-1"
)

// imageModel is what templates and ISOs, which the server keeps alike, have in common.
type imageModel struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	DisplayText types.String `tfsdk:"display_text"`
	OSType      types.String `tfsdk:"os_type"`
	URL         types.String `tfsdk:"url"`
	Project     types.String `tfsdk:"project"`
	kit.AccountModel
	Zone                types.String `tfsdk:"zone"`
	DynamicallyScalable types.Bool   `tfsdk:"is_dynamically_scalable"`
	Extractable         types.Bool   `tfsdk:"is_extractable"`
	Featured            types.Bool   `tfsdk:"is_featured"`
	Public              types.Bool   `tfsdk:"is_public"`
	PasswordEnabled     types.Bool   `tfsdk:"password_enabled"`
	Ready               types.Bool   `tfsdk:"is_ready"`
}

const fixedInProjects = " On a project's image, only an administrator can change it, and only from CloudStack 4.19.1."

func imageAttributes(own map[string]schema.Attribute) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"id":           attrs.ID(),
		"name":         attrs.Required("The name.", validate.NotEmpty),
		"display_text": attrs.OptionalComputed("The description. Defaults to the name."),
		"project":      attrs.Project(),
		"account":      attrs.Account(),
		"domain_id":    attrs.DomainID(),
		"zone": attrs.OptionalComputed("The name or ID of the zone, or `all`. Defaults to the provider's `zone`, or else to `all`." +
			" An image in all zones must belong to a root administrator's account, so not to a project, unless the cloud has a store for the whole region." +
			" Changing it forces a replacement."),
		"is_dynamically_scalable": attrs.OptionalComputedBool("Whether the image has the tools that resizing a running instance needs."),
		"is_extractable":          attrs.OptionalComputedBool("Whether the image may be downloaded from the cloud." + fixedInProjects),
		"is_featured":             attrs.OptionalComputedBool("Whether the image is listed as featured, which it is only while it is public." + fixedInProjects),
		"is_public":               attrs.OptionalComputedBool("Whether every account may use the image." + fixedInProjects),
		"password_enabled":        attrs.OptionalComputedBool("Whether the image takes its password from the cloud."),
		"is_ready":                attrs.ComputedBool("Whether the download is complete."),
		"tags":                    attrs.Tags(),
		"tags_all":                attrs.TagsAll(),
	}
	maps.Copy(attributes, own)
	return attributes
}

func (m *imageModel) fromAPI(provider *kit.Provider, t *cloudstack.Template) {
	m.ID, m.Name, m.DisplayText = types.StringValue(t.Id), types.StringValue(t.Name), values.String(m.DisplayText, t.Displaytext)
	m.OSType = values.NameOrID(m.OSType, api.Named{ID: t.Ostypeid, Name: t.Ostypename})
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: t.Projectid, Name: t.Project})
	// A copy in another zone may be the row that the server lists, so a known zone stays.
	m.Zone = values.Stable(m.Zone, zoneOf(t).Name)
	if m.URL.IsNull() {
		m.URL = values.String(m.URL, t.Url)
	}
	m.DynamicallyScalable, m.Extractable = types.BoolValue(t.Isdynamicallyscalable), types.BoolValue(t.Isextractable)
	m.Featured, m.Public = types.BoolValue(t.Isfeatured), types.BoolValue(t.Ispublic)
	m.PasswordEnabled, m.Ready = types.BoolValue(t.Passwordenabled), types.BoolValue(t.Isready)
	provider.ReadTags(&m.TagsModel, api.TagMap(t.Tags))
}

func zoneOf(t *cloudstack.Template) api.Named {
	if t.CrossZones {
		return api.Named{ID: allZonesID, Name: allZones}
	}
	return api.Named{ID: t.Zoneid, Name: t.Zonename}
}

func imageZone(t *cloudstack.Template) (id, name string)          { return zoneOf(t).ID, zoneOf(t).Name }
func imageProject(t *cloudstack.Template) (id, name string)       { return t.Projectid, t.Project }
func imageAccount(t *cloudstack.Template) (domainID, name string) { return t.Domainid, t.Account }
func imageOSType(t *cloudstack.Template) (id, name string)        { return t.Ostypeid, t.Ostypename }

// warnIfUnresolved checks the names that a replacement needs.
func warnIfUnresolved[M any](ctx context.Context, p *kit.Planner[M], config, plan *imageModel) {
	zone := plan.Zone
	if zone.ValueString() == allZones {
		zone = types.StringNull()
	}
	p.WarnIfMisplaced(ctx, plan.Project, zone)
	p.WarnIfUnresolved(ctx, "os_type", config.OSType, p.Client.Images.OSTypeID)
}

// settings and permissions are parameters that the commands of both kinds share.
type (
	settings interface {
		SetName(string)
		SetDisplaytext(string)
		SetOstypeid(string)
		SetIsdynamicallyscalable(bool)
		SetPasswordenabled(bool)
	}
	permissions interface {
		SetIspublic(bool)
		SetIsfeatured(bool)
		SetIsextractable(bool)
	}
	download interface {
		settings
		permissions
		SetUrl(string)
		SetZoneid(string)
		api.OwnedParams
	}
)

// setSettings fills in the arguments in which plan differs from m.
func (m *imageModel) setSettings(ctx context.Context, client *service.Client, plan *imageModel, p settings) (edits values.Changes, err error) {
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	edits.Bool(m.DynamicallyScalable, plan.DynamicallyScalable, p.SetIsdynamicallyscalable)
	edits.Bool(m.PasswordEnabled, plan.PasswordEnabled, p.SetPasswordenabled)
	edits.String(m.OSType, plan.OSType, func(string) { _, err = kit.Resolve(ctx, "os_type", plan.OSType, client.Images.OSTypeID, p.SetOstypeid) })
	return edits, err
}

func (m *imageModel) setPermissions(plan *imageModel, p permissions) (edited bool) {
	var edits values.Changes
	edits.Bool(m.Public, plan.Public, p.SetIspublic)
	edits.Bool(m.Featured, plan.Featured, p.SetIsfeatured)
	edits.Bool(m.Extractable, plan.Extractable, p.SetIsextractable)
	return edits.Any
}

// describe fills in the settings of a new image.
func (m *imageModel) describe(ctx context.Context, client *service.Client, p settings) error {
	_, err := new(imageModel).setSettings(ctx, client, m, p)
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	return err
}

// setDownload fills in the registration of an image in a zone, and returns the project's ID.
func (m *imageModel) setDownload(ctx context.Context, provider *kit.Provider, zone types.String, p download) (string, error) {
	p.SetUrl(m.URL.ValueString())
	values.SetBool(m.Extractable, p.SetIsextractable)
	values.SetBool(m.Featured, p.SetIsfeatured)
	values.SetBool(m.Public, p.SetIspublic)
	if zone = provider.ZoneOrDefault(zone); inAllZones(zone) {
		zone = types.StringValue(allZonesID)
	}
	_, zoneErr := kit.Resolve(ctx, "zone", zone, provider.Client.Infrastructure.ZoneID, p.SetZoneid)
	m.Named().Set(p)
	projectID, projectErr := kit.Resolve(ctx, "project", m.Project, provider.Client.ProjectID, p.SetProjectid)
	return projectID, cmp.Or(zoneErr, m.describe(ctx, provider.Client, p), projectErr)
}
