package image

import (
	"reflect"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Disk is a volume, as its download sees it.
type Disk interface {
	cloud.Object
	CheckExtraction(*cloud.Request) error
}

// MayExtract reports whether the caller may download the image, or a root disk that was made from it.
func (t *Template) MayExtract(r *cloud.Request) bool { return t.extractable || r.Caller.Admin }

func downloadLinkPart() cloud.Part {
	const ofImage = "id:template! mode! zoneid:zone"
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "extractTemplate", Class: "template.ExtractTemplateCmd", Subject: "id", Params: ofImage, Run: forKind(false, extractImage)},
			{Name: "extractIso", Class: "iso.ExtractIsoCmd", Subject: "id", Params: ofImage, Run: forKind(true, extractImage)},
			{Name: "extractVolume", Class: "volume.ExtractVolumeCmd", Subject: "id", Params: "id:volume! mode! zoneid:zone!", Run: extractVolume},
		},
		Replies: cloud.Replies{"extractTemplate": reflect.TypeFor[linkReply]()},
	}
}

type linkReply struct {
	cloud.IdentityReply
	State string `json:"state"`
	URL   string `json:"url"`
}

func newLink() string { return "https://storage.invalid/userdata/" + uuid.NewString() }

func describeLink(key string, of *cloud.Record, link string) (cloud.Body, error) {
	return cloud.Wrap(key, linkReply{of.Identity(), "DOWNLOAD_URL_CREATED", link})
}

func extractImage(r *cloud.Request, iso bool) (cloud.Body, error) {
	t := cloud.Arg[*Template](r, "id")
	switch {
	case t.IsISO() != iso:
		return nil, cloud.Invalid("Unsupported format, could not extract the %s", kindName(iso))
	case !t.MayExtract(r):
		return nil, cloud.Invalid("Unable to extract Template %s as it's not extractable", t.Name)
	case !t.Ready() || t.direct:
		return nil, cloud.Invalid("The %s has not been downloaded ", kindName(iso))
	case t.link == "":
		t.link = newLink()
	}
	return describeLink(strings.ToLower(kindName(iso)), &t.Record, t.link)
}

// extractVolume makes a new link each time, where the server reuses one of a volume that has not changed.
func extractVolume(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[Disk](r, "id")
	if err := v.CheckExtraction(r); err != nil {
		return nil, err
	}
	return describeLink("volume", v.Row(), newLink())
}
