package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/identity"
)

// nobody is the owner of what is open to all.
var nobody api.Owner

// sameOwner compares those that something is dedicated to. An owner with neither an account nor a project is the whole domain.
func sameOwner(a, b api.Owner) bool {
	return a.ProjectID == b.ProjectID && (a.ProjectID != "" || a.DomainID == b.DomainID && strings.EqualFold(a.Account, b.Account))
}

// ownerMatches sifts a listing that has all owners' objects.
func ownerMatches(s api.Search, held api.Owner) bool {
	matches := func(wanted, held string) bool {
		return wanted == "" || wanted == api.AnyProject || strings.EqualFold(wanted, held)
	}
	return matches(s.Account, held.Account) && matches(s.DomainID, held.DomainID) && matches(s.ProjectID, held.ProjectID)
}

// CheckOwner refuses one that does not exist.
func (c *Client) CheckOwner(ctx context.Context, owner api.Owner) error {
	for kind, id := range map[string]string{"project": owner.ProjectID, "domain": owner.DomainID} {
		if id != "" && c.API.NeverExisted(ctx, catalog.Lists()[kind], id) {
			return fmt.Errorf("no %s has the ID %s", kind, id)
		}
	}
	if owner.Account == "" {
		return nil
	}
	account, err := (&identity.Client{Client: c.Client}).AccountNamed(ctx, owner.DomainID, owner.Account)
	if account == nil && err == nil {
		err = fmt.Errorf("the domain %s has no account named %q", owner.DomainID, owner.Account)
	}
	return err
}

// handOver takes something from one owner to another, by way of nobody, which is the server's only way.
// If the new owner is refused, the old one gets it back.
func (c *Client) handOver(ctx context.Context, from, to api.Owner, giveTo func(api.Owner) error) error {
	err := c.CheckOwner(ctx, to)
	if err == nil && from != nobody {
		err = giveTo(nobody)
	}
	if err != nil || to == nobody {
		return err
	}
	if err = giveTo(to); api.IsDefinite(err) && from != nobody {
		return errors.Join(err, giveTo(from))
	}
	return err
}
