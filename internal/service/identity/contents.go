package identity

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// AccountContents names what the deletion of an account would erase, other than the user that is given.
func (c *Client) AccountContents(ctx context.Context, a *cloudstack.Account, firstUserID string) ([]string, error) {
	held, err := c.contentsOf(ctx, api.Owner{Account: a.Name, DomainID: a.Domainid}, func(row *core.Held) bool { return row.Account == a.Name })
	for _, user := range a.User {
		if user.Id != firstUserID {
			held = append(held, fmt.Sprintf("user %q", user.Username))
		}
	}
	return held, err
}

// ProjectContents names what a project owns. Even without cleanup, the server would erase some of that, such as its snapshots.
func (c *Client) ProjectContents(ctx context.Context, id string) ([]string, error) {
	return c.contentsOf(ctx, api.Owner{ProjectID: id}, func(row *core.Held) bool { return row.ProjectID == id })
}

// DomainOfferings names the offerings that the server deletes with a domain, even without cleanup.
func (c *Client) DomainOfferings(ctx context.Context, id string) ([]string, error) {
	lists := catalog.Lists()
	contents := []core.Content{
		{Kind: "service offering", List: lists["service offering"].With("domainid", id)},
		{Kind: "disk offering", List: lists["disk offering"].With("domainid", id)},
		{Kind: "network offering", List: lists["network offering"]}, {Kind: "VPC offering", List: lists["VPC offering"]},
	}
	return c.Contents(ctx, func(kind string, row *core.Held) bool {
		// It deletes an unused network or VPC offering even if other domains have it too.
		return row.DomainID == id || (kind == "network offering" || kind == "VPC offering") && strings.Contains(row.DomainID, id)
	}, contents...)
}

func (c *Client) contentsOf(ctx context.Context, owner api.Owner, owns func(*core.Held) bool) ([]string, error) {
	owned := func(kind string, list api.Request) core.Content {
		return core.Content{Kind: kind, List: list.With("listall", "true").OwnedBy(owner)}
	}
	contents := []core.Content{
		owned("template", catalog.ListTemplates("self")), owned("ISO", catalog.ListISOs("self")),
		owned("bucket", api.Read(api.SDK.ObjectStore.ListBuckets, &cloudstack.ListBucketsParams{})),
		owned("key pair", api.Read(api.SDK.SSH.ListSSHKeyPairs, &cloudstack.ListSSHKeyPairsParams{})),
	}
	for _, kind := range []string{"instance", "volume", "snapshot", "network", "VPC", "security group", "affinity group", "user data", "customer gateway"} {
		contents = append(contents, owned(kind, catalog.Lists()[kind]))
	}
	// The lists also hold what the owner may only use. A root volume goes by its instance, and the server makes the default group.
	return c.Contents(ctx, func(kind string, row *core.Held) bool {
		return owns(row) && row.Type != "ROOT" && (kind != "security group" || row.Name != "default")
	}, contents...)
}
