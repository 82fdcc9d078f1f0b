package identity

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// AccountContents names what the deletion of an account would erase, other than the user that is given.
func (c *Client) AccountContents(ctx context.Context, a *cloudstack.Account, firstUserID string) ([]string, error) {
	owned := func(kind string, list api.Request) core.Content {
		return core.Content{Kind: kind, List: list.With("listall", "true").OwnedBy(api.Owner{Account: a.Name, DomainID: a.Domainid})}
	}
	contents := []core.Content{
		owned("template", catalog.ListTemplates("self")), owned("ISO", catalog.ListISOs("self")),
		owned("bucket", api.Read(api.SDK.ObjectStore.ListBuckets, &cloudstack.ListBucketsParams{})),
		owned("key pair", api.Read(api.SDK.SSH.ListSSHKeyPairs, &cloudstack.ListSSHKeyPairsParams{})),
	}
	for _, kind := range []string{"instance", "volume", "snapshot", "network", "VPC", "security group", "affinity group", "user data", "customer gateway"} {
		contents = append(contents, owned(kind, catalog.Lists()[kind]))
	}
	// The lists also hold what the account may only use. A root volume goes by its instance, and the server makes the default group.
	held, err := c.Contents(ctx, func(kind string, row *core.Held) bool {
		return row.Account == a.Name && row.Type != "ROOT" && (kind != "security group" || row.Name != "default")
	}, contents...)
	for _, user := range a.User {
		if user.Id != firstUserID {
			held = append(held, fmt.Sprintf("user %q", user.Username))
		}
	}
	return held, err
}
