package infrastructure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

var imageStores = api.Finder[cloudstack.ImageStore]{
	Kind: "secondary storage", Unowned: true, List: api.Read(api.SDK.ImageStore.ListImageStores, &cloudstack.ListImageStoresParams{}),
}

// ImageStore reads secondary storage.
func (c *Client) ImageStore(ctx context.Context, id string) (*cloudstack.ImageStore, error) {
	return imageStores.Find(ctx, c.API, "", id)
}

// SearchImageStores lists secondary storage.
func (c *Client) SearchImageStores(ctx context.Context, s api.Search) ([]*cloudstack.ImageStore, error) {
	return api.Searcher[cloudstack.ImageStore]{List: imageStores.List}.Search(ctx, c.API, s)
}

// AddImageStore adds secondary storage, whose name defaults to its URL.
func (c *Client) AddImageStore(ctx context.Context, p *cloudstack.AddImageStoreParams) (*api.Creation[cloudstack.ImageStore], error) {
	req := api.Write(api.SDK.ImageStore.AddImageStore, p)
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.ImageStore]{
		Description: "secondary storage",
		Candidates:  imageStores.List.WithOptional("name", cmp.Or(req.Params.Get("name"), req.Params.Get("url"))),
		Unique:      true,
	})
}

// DeleteImageStore removes secondary storage that holds nothing of a tenant's.
func (c *Client) DeleteImageStore(ctx context.Context, id, zoneID string) error {
	err := imageStores.Remove(ctx, c.API, "", id, api.Write(api.SDK.ImageStore.DeleteImageStore, api.SDK.ImageStore.NewDeleteImageStoreParams(id)))
	if !api.IsRefusal(err, "active templates") {
		return err
	}
	var images []string
	listsByStore := c.Require(ctx, "4.19", "listing images by store") == nil
	for kind, list := range map[string]api.Request{"template": catalog.ListTemplates("all"), "ISO": catalog.ListISOs("all")} {
		if list = list.WithOptional("zoneid", zoneID); listsByStore {
			list = list.With("imagestoreid", id)
		}
		images = append(images, core.DescribeEverywhere(ctx, c.Client, list, func(t *cloudstack.Template) string {
			if t.Templatetype == "SYSTEM" || t.Templatetype == "BUILTIN" || t.Account == SystemAccount && t.Format != "ISO" {
				return ""
			}
			return fmt.Sprintf("%s %q (%s)", kind, t.Name, t.Id)
		})...)
	}
	if slices.Sort(images); len(images) == 0 {
		return err
	}
	return fmt.Errorf("%w\n\nIt holds %s. The server copies images for all zones to every store. deleteTemplate or deleteIso"+
		" with `zoneid=%s` removes only this zone's copy", err, core.Enumerate(images), zoneID)
}

// UpdateImageStore renames a store, or opens or closes it to new content.
func (c *Client) UpdateImageStore(ctx context.Context, p *cloudstack.UpdateImageStoreParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.ImageStore.UpdateImageStore, p))
}
