package offering

import (
	"context"
	"errors"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

// A domain administrator may make service and disk offerings for its subdomains, but lists them only with
// isrecursive. The server refuses that to ordinary users, so it is sent only after a miss.

func withSubdomains(list api.Request) api.Request { return list.With("isrecursive", "true") }

func refusesSubdomains(err error) bool { return api.IsRefusal(err, "isrecursive") }

// findOffering reads a service or disk offering with read, which is Finder.Find or Finder.FindCached.
func findOffering[T any](ctx context.Context, c *Client, kind api.Finder[T], id string,
	read func(api.Finder[T], context.Context, *api.Client, string, string) (*T, error),
) (*T, error) {
	found, err := read(kind, ctx, c.API, "", id)
	if !api.IsNotFound(err) {
		return found, err
	}
	kind.List = withSubdomains(kind.List)
	if below, unseen := read(kind, ctx, c.API, "", id); !refusesSubdomains(unseen) {
		return below, unseen
	}
	return nil, err
}

// inReach widens a kind's listing to all that the caller may have made.
func inReach[T any](ctx context.Context, c *Client, kind api.Finder[T]) api.Finder[T] {
	if c.IsDomainAdmin(ctx) {
		kind.List = withSubdomains(kind.List)
	}
	return kind
}

// offeringID resolves a name among a zone's offerings, and those of a domain administrator's subdomains last.
func (c *Client) offeringID(ctx context.Context, kind string, list api.Request, zoneID, reference string) (string, error) {
	list = list.WithOptional("zoneid", zoneID)
	id, err := c.API.Resolve(ctx, api.Catalog{Kind: kind, Lists: []api.Request{list}}, reference)
	if _, unknown := errors.AsType[*api.UnknownNameError](err); unknown && c.IsDomainAdmin(ctx) {
		return c.API.Resolve(ctx, api.Catalog{Kind: kind, Lists: []api.Request{withSubdomains(list)}}, reference)
	}
	return id, err
}

// searchOfferings likewise looks in the subdomains only if nothing else matches.
func searchOfferings[T any](ctx context.Context, c *Client, list api.Request, s api.Search) ([]*T, error) {
	found, err := api.Searcher[T]{List: list}.Search(ctx, c.API, s)
	if len(found) == 0 && err == nil && c.IsDomainAdmin(ctx) {
		return api.Searcher[T]{List: withSubdomains(list)}.Search(ctx, c.API, s)
	}
	return found, err
}

// taggedOfferings is the setting of an account that lets a domain administrator give offerings host and storage tags.
const taggedOfferings = "allow.domain.admins.to.create.tagged.offerings"

// CheckOfferingTags refuses a caller that is known not to be allowed such tags.
func (c *Client) CheckOfferingTags(ctx context.Context) error {
	if user, _ := c.Caller(ctx); c.IsDomainAdmin(ctx) {
		setting := settings.Setting{Name: taggedOfferings, Scope: "accountid", ScopeID: user.Accountid}
		if held, _ := c.Settings.Configuration(ctx, setting); held != nil && held.Value == "false" {
			return errors.New("a domain administrator can give an offering host or storage tags only once " + taggedOfferings + " is true for its account")
		}
	}
	return nil
}
