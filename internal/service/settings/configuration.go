package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Setting is a global setting, or with a Scope, its override for one object.
type Setting struct {
	Name string
	// Scope is the parameter that names the object, such as zoneid.
	Scope, ScopeID string
}

// imageStoreScope is imagestoreid in a reset, which ignores this name and resets the global value.
const imageStoreScope = "imagestoreuuid"

func (s Setting) on(req api.Request) api.Request {
	return req.With("name", s.Name).WithOptional(s.Scope, s.ScopeID)
}

// Configuration is what the server shows of a setting. The SDK's struct mistypes fields that we do not need.
type Configuration struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	Category    string `json:"category"`
	Description string `json:"description"`
	Scope       string `json:"scope"`
	// Type is String, Boolean, Number, Decimal, Range or the like.
	Type    string `json:"type"`
	Dynamic bool   `json:"isdynamic"`
}

var listConfigurations = api.Read(api.SDK.Configuration.ListConfigurations, &cloudstack.ListConfigurationsParams{})

// ErrScopeGone reports a setting whose zone, cluster, account, domain or store no longer exists.
var ErrScopeGone = errors.New("the object that the setting is for does not exist")

// scopeIsGone asks for the object itself. For a deleted one the settings' commands fail in several ways, or show the inherited value.
func (c *Client) scopeIsGone(ctx context.Context, s Setting) (bool, error) {
	var err error
	switch {
	case !api.IsID(s.ScopeID):
	case s.Scope == "zoneid":
		_, err = c.Infrastructure.Zone(ctx, s.ScopeID)
	case s.Scope == "clusterid":
		_, err = catalog.HostClusters.Find(ctx, c.API, "", s.ScopeID)
	case s.Scope == "storageid":
		_, err = catalog.Pools.Find(ctx, c.API, "", s.ScopeID)
	case s.Scope == imageStoreScope:
		_, err = c.Infrastructure.ImageStore(ctx, s.ScopeID)
	case s.Scope == "domainid":
		_, err = c.Identity.Domain(ctx, s.ScopeID)
	case s.Scope == "accountid":
		// A project's account is not listed either, so only the refusal tells.
		if _, err = api.List[cloudstack.Account](ctx, c.API, catalog.Accounts.List.With("id", s.ScopeID)); api.IsRefusal(err, catalog.Accounts.Missing) {
			return true, nil
		}
	}
	if api.IsNotFound(err) || api.IsDefinite(err) {
		return api.IsNotFound(err), nil
	}
	return false, err
}

// checkScope returns ErrScopeGone in place of a command's outcome, if the object is gone.
func (c *Client) checkScope(ctx context.Context, s Setting, outcome error) error {
	// An apply reads each setting several times, and the object costs the server more than the setting does.
	_, seen := c.liveScopes.Load(s.ScopeID)
	if s.ScopeID == "" || outcome == nil && seen || outcome != nil && !api.IsDefinite(outcome) {
		return outcome
	}
	gone, unsure := c.scopeIsGone(ctx, s)
	if !gone && unsure == nil {
		c.liveScopes.Store(s.ScopeID, true)
	}
	if gone || api.IsRefusal(outcome, "entity does not exist") {
		return fmt.Errorf("%w (%s)", ErrScopeGone, s.ScopeID)
	}
	return cmp.Or(outcome, unsure)
}

// Configuration reads the value in effect. It is nil for a setting that is hidden, or that the server or the scope lacks.
func (c *Client) Configuration(ctx context.Context, s Setting) (*Configuration, error) {
	// The server matches parts of names.
	found, err := api.Children(ctx, c.API, listConfigurations.WithOptional(s.Scope, s.ScopeID), "name", s.Name, func([]*Configuration) bool { return true })
	if err = c.checkScope(ctx, s, err); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(found, func(held *Configuration) bool { return strings.EqualFold(held.Name, s.Name) }); at >= 0 {
		return found[at], nil
	}
	return nil, nil
}

// SetConfiguration gives a setting a value.
func (c *Client) SetConfiguration(ctx context.Context, s Setting, value string) error {
	err := c.API.Do(ctx, s.on(api.Idempotent(api.SDK.Configuration.UpdateConfiguration, &cloudstack.UpdateConfigurationParams{})).With("value", value))
	if s.ScopeID == "" || !api.IsDefinite(err) || api.IsUnavailable(err) {
		return err
	}
	// The server refuses the wrong kind of object with an internal error, for some settings.
	scoped, unseen := c.Configuration(ctx, s)
	if errors.Is(unseen, ErrScopeGone) {
		return unseen
	}
	if global, _ := c.Configuration(ctx, Setting{Name: s.Name}); scoped == nil && unseen == nil && global != nil {
		return fmt.Errorf("%w: %w", ErrWrongScope, err)
	}
	return err
}

// ErrWrongScope reports a setting that is global only, or is for another kind of object.
var ErrWrongScope = errors.New("the setting takes no value for this kind of object")

// ResetConfiguration drops an override, or gives a global setting its shipped value.
func (c *Client) ResetConfiguration(ctx context.Context, s Setting) error {
	named := s
	if s.Scope == imageStoreScope {
		named.Scope = "imagestoreid"
	}
	err := c.API.Do(ctx, named.on(api.Idempotent(api.SDK.Configuration.ResetConfiguration, &cloudstack.ResetConfigurationParams{})))
	if err == nil || api.IsRefusal(err, "doesn't exist") || errors.Is(c.checkScope(ctx, s, err), ErrScopeGone) {
		return nil
	}
	return err
}

// SearchConfigurations lists the global settings that are not hidden. A setting's ID is its name.
func (c *Client) SearchConfigurations(ctx context.Context, s api.Search) ([]*Configuration, error) {
	found, err := api.Searcher[Configuration]{List: listConfigurations}.Search(ctx, c.API, api.Search{Name: cmp.Or(s.Name, s.ID)})
	return slices.DeleteFunc(found, func(held *Configuration) bool { return s.ID != "" && !strings.EqualFold(held.Name, s.ID) }), err
}
