package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var imageStores = api.Finder[cloudstack.ImageStore]{
	Kind: "secondary storage", Unowned: true, List: api.Read(sdk.ImageStore.ListImageStores, &cloudstack.ListImageStoresParams{}),
}

// ImageStore reads secondary storage.
func (c *Client) ImageStore(ctx context.Context, id string) (*cloudstack.ImageStore, error) {
	return imageStores.Find(ctx, c.api, "", id)
}

// AddImageStore adds secondary storage, whose name defaults to its URL.
func (c *Client) AddImageStore(ctx context.Context, p *cloudstack.AddImageStoreParams) (*api.Creation[cloudstack.ImageStore], error) {
	req := api.Write(sdk.ImageStore.AddImageStore, p)
	return api.Create(ctx, c.api, req, api.Recovery[cloudstack.ImageStore]{
		Description: "secondary storage",
		Candidates:  imageStores.List.WithOptional("name", cmp.Or(req.Params.Get("name"), req.Params.Get("url"))),
		Unique:      true,
	})
}

// DeleteImageStore removes secondary storage that holds nothing of a tenant's.
func (c *Client) DeleteImageStore(ctx context.Context, id, zoneID string) error {
	err := imageStores.Remove(ctx, c.api, "", id, api.Write(sdk.ImageStore.DeleteImageStore, sdk.ImageStore.NewDeleteImageStoreParams(id)))
	if !api.IsRefusal(err, "active templates") {
		return err
	}
	var images []string
	listsByStore := c.Require(ctx, "4.19", "listing images by store") == nil
	for kind, list := range map[string]api.Request{"template": listTemplates("all"), "ISO": listISOs("all")} {
		if list = list.WithOptional("zoneid", zoneID); listsByStore {
			list = list.With("imagestoreid", id)
		}
		images = append(images, describeEverywhere(ctx, c, list, func(t *cloudstack.Template) string {
			if t.Templatetype == "SYSTEM" || t.Templatetype == "BUILTIN" || t.Account == systemAccount && t.Format != "ISO" {
				return ""
			}
			return fmt.Sprintf("%s %q (%s)", kind, t.Name, t.Id)
		})...)
	}
	if slices.Sort(images); len(images) == 0 {
		return err
	}
	return fmt.Errorf("%w\n\nIt holds %s. The server copies images for all zones to every store. deleteTemplate or deleteIso"+
		" with `zoneid=%s` removes only this zone's copy", err, Enumerate(images), zoneID)
}
