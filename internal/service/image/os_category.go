package image

import (
	"context"
	"fmt"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// OSCategoryKind is the kind of the catalog that resolves a category's name.
const OSCategoryKind = "OS category"

var osCategories = api.Finder[cloudstack.OsCategory]{
	Kind: OSCategoryKind, List: api.Read(api.SDK.GuestOS.ListOsCategories, &cloudstack.ListOsCategoriesParams{}), Unowned: true,
}

// OSCategory reads a category of OS types.
func (c *Client) OSCategory(ctx context.Context, id string) (*cloudstack.OsCategory, error) {
	return osCategories.Find(ctx, c.API, "", id)
}

// OSCategoryID resolves a category's name or ID.
func (c *Client) OSCategoryID(ctx context.Context, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: OSCategoryKind, Lists: []api.Request{osCategories.List}}, reference)
}

// SearchOSCategories lists categories.
func (c *Client) SearchOSCategories(ctx context.Context, s api.Search) ([]*cloudstack.OsCategory, error) {
	return api.Searcher[cloudstack.OsCategory]{List: osCategories.List}.Search(ctx, c.API, s)
}

// AddOSCategory adds a category, whose name the server does not hold unique. The SDK lacks this command and the next two.
func (c *Client) AddOSCategory(ctx context.Context, name string, featured bool) (*api.Creation[cloudstack.OsCategory], error) {
	req := api.Request{Command: "addOsCategory"}.With("name", name).With("isfeatured", strconv.FormatBool(featured))
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.OsCategory]{
		Description: fmt.Sprintf("an OS category named %q", name),
		Candidates:  osCategories.List.With("name", name),
		Matches:     func(found *cloudstack.OsCategory) bool { return found.Name == name },
	})
}

// UpdateOSCategory sets both settings of a category.
func (c *Client) UpdateOSCategory(ctx context.Context, id, name string, featured bool) error {
	req := api.Request{Command: "updateOsCategory"}.With("id", id).With("name", name).With("isfeatured", strconv.FormatBool(featured))
	_, err := osCategories.Change(ctx, c.API, "", id, req, func(now *cloudstack.OsCategory) bool { return now.Name == name && now.Isfeatured == featured })
	return err
}

// DeleteOSCategory deletes a category, unless it has OS types.
func (c *Client) DeleteOSCategory(ctx context.Context, id string) error {
	err := osCategories.Remove(ctx, c.API, "", id, api.Request{Command: "deleteOsCategory"}.With("id", id))
	if !api.IsRefusal(err, "guest OS exist") {
		return err
	}
	held := core.DescribeAll(ctx, c.Client, osTypes.List.With("oscategoryid", id), func(t *cloudstack.OsType) string { return strconv.Quote(t.Description) })
	if len(held) == 0 {
		return err
	}
	return fmt.Errorf("%w\nIt holds %s. With `create_before_destroy`, the types in this configuration move to their new category first", err, core.Enumerate(held))
}
