package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// VolumeUploaded is the state of a volume whose image is on secondary storage. Its first attachment moves it to a pool.
const VolumeUploaded = "Uploaded"

// Downloading reports a volume whose image the server is still fetching.
func Downloading(v *cloudstack.Volume) bool {
	return slices.Contains([]string{"NotUploaded", "UploadNotStarted", "Uploading", "UploadOp", "UploadInProgress"}, v.State)
}

func idOfVolume(v *cloudstack.Volume) string { return v.Id }

// UploadVolume has the server make a volume from an image at a URL. The download outlasts the job, so the wait covers both.
func (c *Client) UploadVolume(ctx context.Context, p *cloudstack.UploadVolumeParams) (*api.Creation[cloudstack.Volume], error) {
	req := api.Write(api.SDK.Volume.UploadVolume, p)
	name := req.Params.Get("name")
	begun, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.Volume]{
		Description: fmt.Sprintf("a volume named %q", name),
		Candidates:  catalog.Volumes.List.InScopeOf(req).With("name", name),
		IDInResult:  idOfVolume,
	})
	if err != nil {
		return nil, err
	}
	return api.Then(begun, func(ctx context.Context, v *cloudstack.Volume, err error) (*cloudstack.Volume, error) {
		if err != nil {
			return nil, err
		}
		switch v, err = c.DownloadedVolume(ctx, v.Projectid, v.Id); {
		case api.IsNotFound(err):
			begun.ID = ""
			return nil, errors.New("the download failed, and the server has removed the volume. Check the URL and the checksum")
		case err != nil:
			return nil, err
		case v.State != VolumeUploaded && v.State != VolumeReady:
			return nil, fmt.Errorf("the download ended in the state %s: %s", v.State, strings.TrimSpace(v.Status))
		}
		return v, nil
	}), nil
}

// DownloadedVolume reads a volume once its download has ended, whether or not that succeeded.
func (c *Client) DownloadedVolume(ctx context.Context, project, id string) (v *cloudstack.Volume, _ error) {
	err := c.API.Poll(ctx, func(ctx context.Context) (_ bool, err error) {
		v, err = c.Volume(ctx, project, id)
		return err == nil && !Downloading(v), err
	})
	return v, err
}

// OwnVolume is Volume for an ID in state, which is provisional if an upload was cut short.
func (c *Client) OwnVolume(ctx context.Context, project, id string) (*cloudstack.Volume, error) {
	return core.FindSettled(ctx, c.Client, catalog.Volumes, project, id, idOfVolume)
}
