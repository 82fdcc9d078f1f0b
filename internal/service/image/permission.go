package image

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Permission lets an account, or else a project, use an image. The server lists an account only by its name.
type Permission struct{ ImageID, Account, ProjectID string }

// Grantee is the project's ID, or else the account's name.
func (p *Permission) Grantee() string { return cmp.Or(p.ProjectID, p.Account) }

// ID joins the image's ID and the grantee.
func (p *Permission) ID() string { return p.ImageID + ":" + p.Grantee() }

// IsForOwnerOf reports a permission that would go to the image's own account or project.
func (p *Permission) IsForOwnerOf(t *cloudstack.Template) bool {
	if t.Projectid != "" {
		return p.ProjectID == t.Projectid
	}
	return strings.EqualFold(p.Account, t.Account)
}

// Permissions lists those on an image, without the owner, whom the server adds for a private one.
func (c *Client) Permissions(ctx context.Context, k *Kind, t *cloudstack.Template) ([]*Permission, error) {
	listed, err := api.SharedRun[cloudstack.TemplatePermission](ctx, c.API, k.listGrants.With("id", t.Id))
	if api.IsServerFailure(err) {
		return nil, fmt.Errorf("%w\nCloudStack cannot list the permissions of %s %q once an account or a project that has one is deleted. If that happened,"+
			" run `%s id=%s op=reset`. That ends all its permissions and makes it private, and the next apply restores what is configured",
			err, k, t.Name, k.updateGrants.Command, t.Id)
	}
	if err != nil {
		return nil, err
	}
	var held []*Permission
	for _, name := range listed.Account {
		held = append(held, &Permission{ImageID: t.Id, Account: name})
	}
	for _, id := range listed.Projectids {
		held = append(held, &Permission{ImageID: t.Id, ProjectID: id})
	}
	return slices.DeleteFunc(held, func(p *Permission) bool { return p.IsForOwnerOf(t) }), nil
}

// Permission finds one by its grantee. It is nil if there is none.
func (c *Client) Permission(ctx context.Context, k *Kind, t *cloudstack.Template, grantee string) (*Permission, error) {
	all, err := c.Permissions(ctx, k, t)
	if at := slices.IndexFunc(all, func(p *Permission) bool { return strings.EqualFold(p.Grantee(), grantee) }); at >= 0 {
		return all[at], nil
	}
	return nil, err
}

// Grant adds a permission. It changes nothing for one that exists.
func (c *Client) Grant(ctx context.Context, k *Kind, p *Permission) error {
	return c.API.Do(ctx, k.change("add", p))
}

// Revoke ends one permission. The server's other way, a reset, would end them all and make the image private.
func (c *Client) Revoke(ctx context.Context, k *Kind, p *Permission) error {
	return c.API.Do(ctx, k.change("remove", p))
}

func (k *Kind) change(op string, p *Permission) api.Request {
	return k.updateGrants.With("id", p.ImageID).With("op", op).WithOptional("accounts", p.Account).WithOptional("projectids", p.ProjectID)
}

// SearchPermissions lists those on the images that a search finds.
func (c *Client) SearchPermissions(ctx context.Context, k *Kind, s api.Search) (found []*Permission, _ error) {
	s.ID, s.Name = "", ""
	images, err := api.Searcher[cloudstack.Template]{List: k.own.With("showunique", "true")}.Search(ctx, c.API, s)
	for _, t := range images {
		// The server refuses to list the permissions of some of its own images.
		if t.Account == "system" {
			continue
		}
		held, err := c.Permissions(ctx, k, t)
		if err != nil {
			return nil, err
		}
		found = append(found, held...)
	}
	return found, err
}

// LacksAccount reports that the domain of an image has no account of a name. A user cannot list accounts,
// but the listing of an account's images refuses an unknown name in other words than a neighbour's.
func (c *Client) LacksAccount(ctx context.Context, k *Kind, t *cloudstack.Template, name string) bool {
	_, err := c.API.Any(ctx, k.own.OwnedBy(api.Owner{Account: name, DomainID: t.Domainid}))
	return api.IsRefusal(err, "find account")
}
