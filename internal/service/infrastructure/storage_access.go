package infrastructure

import (
	"context"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// StorageLevel is a pool of primary storage, which has storage access groups as the places above a host do.
const StorageLevel Level = "storage"

// SetStorageAccess replaces an object's storage access groups. The SDK lacks the command.
func (c *Client) SetStorageAccess(ctx context.Context, p Place, groups []string) error {
	configure := command(func() api.Request { return api.Request{Command: "configureStorageAccess"} })
	// A repeat does no harm, so a lost request is always sent again.
	_, err := c.API.Change(ctx, configure.at(p).With("storageaccessgroups", strings.Join(groups, ",")), func(context.Context) (bool, error) { return false, nil })
	return err
}
