package image

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// DownloadLink has the server offer an image for download. It hands out the same link until that expires.
func (c *Client) DownloadLink(ctx context.Context, k *Kind, id string) (string, error) {
	link, err := c.extract(ctx, k.extract.With("id", id))
	if api.IsRefusal(err, "not extractable") {
		err = fmt.Errorf("%w. Set `is_extractable = true` on the %s", err, k)
	}
	return link, err
}

// VolumeDownloadLink is DownloadLink for a volume, which the server first copies to secondary storage.
func (c *Client) VolumeDownloadLink(ctx context.Context, v *cloudstack.Volume) (string, error) {
	link, err := c.extract(ctx, api.Write(api.SDK.Volume.ExtractVolume, &cloudstack.ExtractVolumeParams{}).With("id", v.Id).With("zoneid", v.Zoneid))
	if api.IsRefusal(err, "not allowed to be extracted") {
		err = fmt.Errorf("%w. A root disk can be downloaded only if its template has `is_extractable = true`", err)
	}
	return link, err
}

func (c *Client) extract(ctx context.Context, req api.Request) (string, error) {
	link, err := api.Run[struct{ URL string }](ctx, c.API, req.With("mode", "HTTP_DOWNLOAD"))
	if err != nil {
		return "", err
	}
	if link.URL == "" {
		return "", fmt.Errorf("%s succeeded, but gave no link", req.Command)
	}
	return link.URL, nil
}
