package image

import (
	"cmp"
	"reflect"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// An ISO is a template of another format, in the same table.
const isoFormat = "ISO"

func (t *Template) IsISO() bool { return t.format == isoFormat }

func isoPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "registerIso", Run: registerISO, AllZones: true, Params: cloud.OwnerParams + `name! displaytext!<4.19#4096 url!#2048 zoneid:zone!
			checksum directdownload:bool bootable:bool ostypeid:ostype ispublic:bool isfeatured:bool isextractable:bool
				passwordenabled:bool isdynamicallyscalable:bool arch@4.20`},
			{
				Name: "updateIso", Run: updateTemplate,
				Params: "id:template! name displaytext#4096 bootable:bool ostypeid:ostype passwordenabled:bool isdynamicallyscalable:bool arch@4.20",
			},
			{Name: "copyIso", Class: "iso.CopyIsoCmd", Subject: "id", Params: copyParams, Run: copyTemplate},
			{Name: "deleteIso", Class: "iso.DeleteIsoCmd", Subject: "id", Params: "id:template! zoneid:zone", Run: deleteISO},
			{Name: "listIsos", Params: cloud.TaggedParams + "isofilter id:template name zoneid:zone showunique:bool@4.13.2",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return listImages(r, "iso", cmp.Or(r.Text("isofilter"), "selfexecutable"))
				}},
		},
		Replies: cloud.Replies{"listIsos": reflect.TypeFor[templateReply]()},
	}
}

func registerISO(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	t := &Template{
		Record: r.Described(), format: isoFormat, Arch: defaultArch, url: r.Text("url"), checksum: r.Text("checksum"),
		direct: r.Flag("directdownload"), Bootable: r.FlagOr("bootable", true),
		OSType: &cloud.Record{Name: "None"}, Details: map[string]string{}, registered: time.Now(),
	}
	t.Owner = owner
	if t.Bootable && !r.Has("ostypeid") {
		return nil, cloud.Invalid("Please pass a valid GuestOS Id")
	}
	if err := cmp.Or(placeTemplate(r, t), checkImageURL(t.url, t.format)); err != nil {
		return nil, err
	}
	applyTraits(r, t)
	applyPermissions(r, t, owner.Admin)
	return cloud.Page(r, "iso", Templates.Insert(r, t).copies(), cloud.With(r, describeTemplate))
}

func deleteISO(r *cloud.Request) (cloud.Body, error) {
	t, err := ownTemplate(r)
	switch {
	case err != nil:
		return nil, err
	case !t.IsISO():
		return nil, cloud.Invalid("Please specify a valid iso.")
	case len(TemplateUsers.Ask(r, t)) > 0 && r.Knows(rewordedRefusals):
		return nil, cloud.Invalid("Unable to delete ISO, as it's used by other instances")
	case len(TemplateUsers.Ask(r, t)) > 0:
		return nil, cloud.Invalid("Unable to delete iso, as it's used by other vms")
	}
	if err := t.checkIdle(); err != nil {
		return nil, err
	}
	Templates.Remove(r, t)
	return cloud.Success()
}

// SystemISO registers a public ISO that the server itself needs, in one zone or else in all.
func SystemISO(c *cloud.Cloud, name, url string, in *cloud.Zone) (*Template, error) {
	if err := checkImageURL(url, isoFormat); err != nil {
		return nil, err
	}
	return Templates.Insert(c, &Template{
		Record: cloud.Record{Name: name, DisplayText: name, Owner: Default(c).Owner, Public: true},
		Zones:  infrastructure.Zones.Where(c, func(z *cloud.Zone) bool { return in == nil || z == in }), crossZones: in == nil,
		format: isoFormat, Arch: defaultArch, url: url, OSType: &cloud.Record{Name: "None"}, Details: map[string]string{}, registered: time.Now(),
	}), nil
}
