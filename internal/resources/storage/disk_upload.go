package storage

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// imageExtensions holds, by format, the endings that the server demands of a URL's path.
var imageExtensions = map[string]string{"OVA": "ova|metalink", "QCOW2": "qcow2|img|metalink", "RAW": "raw|img", "VHD": "vhd", "VHDX": "vhdx"}

// isWebURL does not quote the value, which may hold a password.
var isWebURL = validate.String("must be an http or https URL", func(value string) error {
	if parsed, err := url.Parse(value); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("this is not an http or https URL")
	}
	return nil
})

// checkUpload refuses a new disk whose image the server would not take.
func (m *diskModel) checkUpload() error {
	switch {
	case values.IsEmpty(m.URL) && (values.IsSet(m.Format) || values.IsSet(m.Checksum)):
		return errs.OnAttribute("url", errors.New("`format` and `checksum` describe the image at `url`, which is not set"))
	case !values.IsSet(m.URL):
		return nil
	case values.IsSet(m.SnapshotID):
		return errs.OnAttribute("url", errors.New("a disk starts from either `url` or `snapshot_id`; omit one of them"))
	case values.IsEmpty(m.Format):
		return errs.OnAttribute("format", errors.New("`url` needs `format`"))
	case (!m.Size.IsNull() || !m.MaxIOPS.IsNull()) && !m.Attach.IsUnknown() && !m.Attach.ValueBool():
		return errs.OnAttribute("url", errors.New("the server changes the size or the IOPS of a downloaded disk only once it has been attached."+
			" Set `attach = true`, or omit `size`, `min_iops` and `max_iops`"))
	}
	extensions := imageExtensions[strings.ToUpper(m.Format.ValueString())]
	parsed, err := url.Parse(m.URL.ValueString())
	if err == nil && extensions != "" && !regexp.MustCompile(`(?i)\.(`+extensions+`)(\.(zip|bz2|gz|xz))?$`).MatchString(parsed.Path) {
		return errs.OnAttribute("url", fmt.Errorf("for the format %s, the server needs the URL's path to end in .%s, or that and .zip, .bz2, .gz or .xz",
			m.Format, strings.ReplaceAll(extensions, "|", " or .")))
	}
	return nil
}

// refuseFixedSize is for a new disk from an image, whose size no offering can fix.
func refuseFixedSize(ctx context.Context, p *planning.Planner[diskModel], offeringID string) {
	if offeringID == "" {
		return
	}
	if fixed, err := p.Client.Storage.FixedDiskSize(ctx, storage.VolumeShape{OfferingID: offeringID}); err == nil && fixed != 0 {
		p.AddError(errs.OnAttribute("disk_offering", errors.New("a disk from `url` needs a custom offering; name one, or omit `disk_offering`")))
	}
}

// upload leaves a larger size and the IOPS to the update that follows.
func upload(ctx context.Context, o *kit.Operation, m *diskModel, zoneID, offeringID string) (*api.Creation[cloudstack.Volume], error) {
	p := &cloudstack.UploadVolumeParams{}
	p.SetName(m.Name.ValueString())
	p.SetZoneid(zoneID)
	p.SetUrl(m.URL.ValueString())
	p.SetFormat(strings.ToUpper(m.Format.ValueString()))
	o.Owner.Set(p)
	values.SetNonEmpty(offeringID, p.SetDiskofferingid)
	values.SetString(m.Checksum, p.SetChecksum)
	creation, err := o.Client.Storage.UploadVolume(ctx, p)
	if err != nil {
		return nil, err
	}
	v, err := creation.Wait(ctx)
	if err == nil && values.IsKnown(m.Size) && m.Size.ValueInt64() < storage.GiB(v) {
		return discardCopy(ctx, o, v, "image")
	}
	return ended(creation.ID, v, errs.OnAttribute("url", err)), nil
}
