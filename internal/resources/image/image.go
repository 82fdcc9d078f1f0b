package image

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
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
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	traits.TagsModel
	Name                types.String `tfsdk:"name"`
	DisplayText         types.String `tfsdk:"display_text"`
	OSType              types.String `tfsdk:"os_type"`
	URL                 types.String `tfsdk:"url"`
	Zone                types.String `tfsdk:"zone"`
	Zones               types.Set    `tfsdk:"zones"`
	Checksum            types.String `tfsdk:"checksum"`
	ActualChecksum      types.String `tfsdk:"actual_checksum"`
	Arch                types.String `tfsdk:"arch"`
	Size                types.Int64  `tfsdk:"size"`
	Direct              types.Bool   `tfsdk:"direct_download"`
	DynamicallyScalable types.Bool   `tfsdk:"is_dynamically_scalable"`
	Extractable         types.Bool   `tfsdk:"is_extractable"`
	Featured            types.Bool   `tfsdk:"is_featured"`
	Public              types.Bool   `tfsdk:"is_public"`
	PasswordEnabled     types.Bool   `tfsdk:"password_enabled"`
	Ready               types.Bool   `tfsdk:"is_ready"`
}

var imageArguments = args.Join(
	args.All(args.Facts{Edit: args.InPlace, Default: types.BoolValue(false)},
		"is_dynamically_scalable", "is_extractable", "is_featured", "is_public", "password_enabled"),
	args.Table{
		"name":            {Edit: args.InPlace},
		"display_text":    {Edit: args.InPlace, DefaultFrom: "name"},
		"zone":            {Edit: args.Decided, Omitted: args.Planned},
		"zones":           {Edit: args.Decided},
		"checksum":        {Edit: args.Fixed, Unreported: true},
		"arch":            {Edit: args.InPlace, Default: types.StringValue("x86_64"), Since: "4.20"},
		"direct_download": {Edit: args.Replaces, Default: types.BoolValue(false)},
	},
)

const fixedInProjects = " On a project's image, only an administrator can change it, and only from CloudStack 4.19.1."

func imageAttributes(own map[string]schema.Attribute) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"name":         attrs.Required("Name of the image.", validate.NotEmpty),
		"display_text": attrs.OptionalComputed("Description of the image."),
		"zone": attrs.OptionalComputed("The name or ID of the zone, or `all`. Defaults to the provider's `zone`, or else to `all`." +
			" Only a root administrator's own account can have an image in all zones, unless the cloud has region-wide secondary storage." +
			" Changing it forces a replacement."),
		"zones":    zonesAttribute(),
		"checksum": attrs.Optional("The checksum that the download must have, such as `{SHA-256}` and its digits."),
		"actual_checksum": attrs.Computed("The digits of the checksum that the server holds, without their algorithm." +
			" It works one out for a download that has none."),
		"size": attrs.ComputedInt64("The size in bytes. For a template, this is that of the root disk which it gives."),
		"arch": attrs.OptionalWord("The processor architecture: `x86_64`, `aarch64` or `i686`."+
			" Where it is omitted, a template made from a root disk has that of the disk's own template.", "x86_64", "aarch64", "i686"),
		"direct_download":         attrs.OptionalComputedBool("Whether KVM hosts download the image themselves, without secondary storage, as an edge zone needs."),
		"is_dynamically_scalable": attrs.OptionalComputedBool("Whether the image has the tools that resizing a running instance needs."),
		"is_extractable":          attrs.OptionalComputedBool("Whether the image may be downloaded from the cloud." + fixedInProjects),
		"is_featured":             attrs.OptionalComputedBool("Whether the image is listed as featured. Only a public image can be." + fixedInProjects),
		"is_public":               attrs.OptionalComputedBool("Whether every account may use the image." + fixedInProjects),
		"password_enabled":        attrs.OptionalComputedBool("Whether the image takes its password from the cloud."),
		"is_ready":                attrs.ComputedBool("Whether the download is complete."),
	}
	maps.Copy(attributes, own)
	return attributes
}

// fromAPI leaves out zones, which takes a call of its own.
func (m *imageModel) fromAPI(t *cloudstack.Template) {
	m.ID, m.Name, m.DisplayText = types.StringValue(t.Id), types.StringValue(t.Name), values.String(m.DisplayText, t.Displaytext)
	m.OSType = values.NameOrID(m.OSType, osTypeOf(t))
	// A copy in another zone may be the row that the server lists, so a known zone stays.
	if m.Zone = values.Stable(m.Zone, zoneOf(t).Name); !m.Zones.IsNull() {
		m.Zone = types.StringNull()
	}
	m.Arch, m.Direct = values.StringIgnoreCase(m.Arch, t.Arch), types.BoolValue(t.Directdownload)
	m.ActualChecksum, m.Size = types.StringValue(t.Checksum), types.Int64Value(t.Size)
	if m.URL.IsNull() {
		m.URL = values.String(m.URL, t.Url)
	}
	m.DynamicallyScalable, m.Extractable = types.BoolValue(t.Isdynamicallyscalable), types.BoolValue(t.Isextractable)
	m.Featured, m.Public = types.BoolValue(t.Isfeatured), types.BoolValue(t.Ispublic)
	m.PasswordEnabled, m.Ready = types.BoolValue(t.Passwordenabled), types.BoolValue(t.Isready)
}

func zoneOf(t *cloudstack.Template) api.Named {
	if t.CrossZones {
		return api.Named{ID: allZonesID, Name: allZones}
	}
	return api.Named{ID: t.Zoneid, Name: t.Zonename}
}

func osTypeOf(t *cloudstack.Template) api.Named { return api.Named{ID: t.Ostypeid, Name: t.Ostypename} }

func tagsOf(t *cloudstack.Template) []cloudstack.Tags { return t.Tags }

func ownerOf(t *cloudstack.Template) traits.Holder {
	return traits.Holder{ProjectID: t.Projectid, Project: t.Project, Account: t.Account, DomainID: t.Domainid}
}

// zoneOrAll resolves a zone's name or ID, or the word for all zones.
func zoneOrAll(client *service.Client) kit.Resolver {
	return func(ctx context.Context, reference string) (string, error) {
		if inAllZones(types.StringValue(reference)) {
			return allZonesID, nil
		}
		return client.Infrastructure.ZoneID(ctx, reference)
	}
}

// planOSType refuses a new image of an OS type that neither exists nor comes with this plan, before the one that it replaces is destroyed.
func planOSType[M any](ctx context.Context, p *planning.Planner[M], prior, plan *imageModel) {
	if p.Creating {
		p.CheckName(ctx, planning.Reference{Argument: "os_type", Planned: &plan.OSType, Resolve: p.Client.Images.OSTypeID})
	} else {
		p.ReferenceChanged(prior.OSType, &plan.OSType, planning.Current[cloudstack.Template](p).Named(osTypeOf))
	}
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
		SetChecksum(string)
		SetArch(string)
		SetDirectdownload(bool)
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

// setArch fills in an edit of the architecture, which the server knows only in lower case.
func (m *imageModel) setArch(edits *values.Changes, plan *imageModel, set func(string)) {
	if values.IsSet(plan.Arch) {
		edits.String(m.Arch, plan.Arch, func(arch string) { set(strings.ToLower(arch)) })
	}
}

// setDownload fills in the registration of an image in its first zone.
func (m *imageModel) setDownload(ctx context.Context, o *kit.Operation, p download) error {
	zone := m.Zone
	if zones, err := resolveZones(ctx, o, m.Zones); err != nil {
		return err
	} else if len(zones) > 0 {
		zone = types.StringValue(zones[0].ID)
	}
	p.SetUrl(m.URL.ValueString())
	values.SetString(m.Checksum, p.SetChecksum)
	values.SetNonEmpty(strings.ToLower(m.Arch.ValueString()), p.SetArch)
	values.SetTrue(m.Direct, p.SetDirectdownload)
	values.SetBool(m.Extractable, p.SetIsextractable)
	values.SetBool(m.Featured, p.SetIsfeatured)
	values.SetBool(m.Public, p.SetIspublic)
	o.Owner.Set(p)
	_, zoneErr := kit.Resolve(ctx, "zone", o.ZoneOrDefault(zone), zoneOrAll(o.Client), p.SetZoneid)
	return cmp.Or(zoneErr, m.describe(ctx, o.Client, p))
}
