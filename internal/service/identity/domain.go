package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

var domains = api.Finder[cloudstack.Domain]{
	Kind: "domain", Unowned: true, Missing: "doesn't exist",
	List: api.Read(api.SDK.Domain.ListDomains, &cloudstack.ListDomainsParams{}).With("listall", "true"),
}

// Domain reads a domain.
func (c *Client) Domain(ctx context.Context, id string) (*cloudstack.Domain, error) {
	return domains.Brief().Find(ctx, c.API, "", id)
}

// DomainWithTotals also has the server count what the domain holds.
func (c *Client) DomainWithTotals(ctx context.Context, id string) (*cloudstack.Domain, error) {
	return domains.Find(ctx, c.API, "", id)
}

// DomainID resolves a domain's name or ID. A caller that may not list domains can still name its own.
func (c *Client) DomainID(ctx context.Context, reference string) (string, error) {
	id, err := c.API.Resolve(ctx, api.Catalog{Kind: "domain", Lists: []api.Request{domains.Brief().List}}, reference)
	if api.IsUnavailable(err) {
		if user, _ := c.Caller(ctx); user != nil && strings.EqualFold(user.Domain, reference) {
			return user.Domainid, nil
		}
	}
	return id, err
}

// DomainOrOwn returns the given ID, or else that of the caller's domain. The
// server's own default is ROOT, where a domain's administrator may make nothing.
func (c *Client) DomainOrOwn(ctx context.Context, id string) (string, error) {
	if id != "" {
		return id, nil
	}
	user, err := c.Caller(ctx)
	if user == nil {
		return "", err
	}
	return user.Domainid, nil
}

// CreateDomain creates a domain. Unless the request chooses its ID, a random one proves a lost create ours.
func (c *Client) CreateDomain(ctx context.Context, p *cloudstack.CreateDomainParams) (*api.Creation[cloudstack.Domain], error) {
	chosen, _ := p.GetDomainid()
	id := cmp.Or(chosen, uuid.NewString())
	name, _ := p.GetName()
	return api.Create(ctx, c.API, api.Write(api.SDK.Domain.CreateDomain, p).With("domainid", id), api.Recovery[cloudstack.Domain]{
		Description: fmt.Sprintf("a domain named %q", name),
		Candidates:  domains.List.With("name", name),
		Matches:     func(d *cloudstack.Domain) bool { return d.Id == id },
		Marked:      chosen == "",
		Unique:      true,
	})
}

// UpdateDomain changes a domain's name or network domain.
func (c *Client) UpdateDomain(ctx context.Context, p *cloudstack.UpdateDomainParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Domain.UpdateDomain, p))
}

// MoveDomain gives a domain another parent.
func (c *Client) MoveDomain(ctx context.Context, id, parentID string) error {
	req := api.Write(api.SDK.Domain.MoveDomain, &cloudstack.MoveDomainParams{}).With("domainid", id).With("parentdomainid", parentID)
	before, err := c.Domain(ctx, id)
	if err != nil {
		return err
	}
	if _, err = domains.Change(ctx, c.API, "", id, req, func(d *cloudstack.Domain) bool { return d.Parentdomainid == parentID }); err != nil {
		return err
	}
	// The reply has the new path even where the move is lost.
	after, err := c.Domain(ctx, id)
	if err == nil && after.Parentdomainid == before.Parentdomainid {
		return fmt.Errorf("the server reported the move, but the domain is still %s. %s", after.Path, lostMove)
	}
	return err
}

const lostMove = "A defect of CloudStack, seen in 4.22.1, undoes a move if there is an account anywhere under the old or the new parent, as there always is" +
	" under ROOT. Keep the parent, or make a new domain"

// CheckDomainMove refuses a move that the server's release is known to lose.
func (c *Client) CheckDomainMove(ctx context.Context, parentIDs ...string) error {
	if server, err := c.Capabilities(ctx); err != nil || !server.KnownToBe("4.22.1") || server.AtLeast("4.22.2") {
		return nil //nolint:nilerr // The apply checks the move itself.
	}
	for _, id := range parentIDs {
		if inhabited, _ := c.API.Any(ctx, catalog.Accounts.List.With("domainid", id).With("isrecursive", "true")); inhabited {
			return errors.New("this server would undo the move. " + lostMove)
		}
	}
	return nil
}

// DeleteDomain deletes a domain that is empty or, with cleanup, all that is in it too.
func (c *Client) DeleteDomain(ctx context.Context, id string, cleanup bool) error {
	req := api.Write(api.SDK.Domain.DeleteDomain, api.SDK.Domain.NewDeleteDomainParams(id)).With("cleanup", strconv.FormatBool(cleanup))
	err := domains.Remove(ctx, c.API, "", id, req)
	if !api.IsRefusal(err, "Duplicate entry") {
		return err
	}
	// The database keys a deleted domain by its name and the second of its deletion, and a namesake has just taken this one.
	select {
	case <-time.After(time.Second):
		return domains.Remove(ctx, c.API, "", id, req)
	case <-ctx.Done():
		return err
	}
}

// SearchDomains lists the domains within the caller's reach.
func (c *Client) SearchDomains(ctx context.Context, s api.Search) ([]*cloudstack.Domain, error) {
	return api.Searcher[cloudstack.Domain]{List: domains.List}.Search(ctx, c.API, s)
}
