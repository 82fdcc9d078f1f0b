package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Tariff is a price of the quota plugin. Each edit gives it another ID.
type Tariff = cloudstack.QuotaTariffList

// tariffRow is a Tariff as any release sends it. Before 4.20 the ID is called uuid.
type tariffRow struct {
	Tariff
	UUID string `json:"uuid"`
}

var listTariffs = api.Read(api.SDK.Quota.QuotaTariffList, &cloudstack.QuotaTariffListParams{})

// QuotaEnabled reports whether the quota plugin is on.
func (c *Client) QuotaEnabled(ctx context.Context) (bool, error) {
	reply, err := api.Run[cloudstack.QuotaIsEnabledResponse](ctx, c.API, api.Read(api.SDK.Quota.QuotaIsEnabled, &cloudstack.QuotaIsEnabledParams{}))
	return err == nil && reply.Isenabled, err
}

var errQuotaOff = errors.New("the quota plugin is off: set quota.enable.service to true, and restart the management server")

// CheckQuota refuses a server whose quota plugin is known to be off.
func (c *Client) CheckQuota(ctx context.Context) error {
	if on, unsure := c.QuotaEnabled(ctx); unsure == nil && !on {
		return errQuotaOff
	}
	return nil
}

// explainQuota names the cause for which the server lacks the plugin's commands. Its own answer blames the keys.
func (c *Client) explainQuota(ctx context.Context, err error) error {
	if api.IsUnavailable(err) {
		return cmp.Or(c.CheckQuota(ctx), err)
	}
	return err
}

// explainRule says how to have activation rules taken. The setting is hidden, so no plan can ask for it.
func explainRule(err error) error {
	if api.IsRefusal(err, "Javascript interpretation is disabled") {
		return fmt.Errorf("%w Set js.interpretation.enabled to true, and restart the management server", err)
	}
	return err
}

// QuotaSummaries lists what accounts have been charged. The server filters only on an account with its domain.
func (c *Client) QuotaSummaries(ctx context.Context, of api.Owner) ([]*cloudstack.QuotaSummary, error) {
	server, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	req, byPath := api.Read(api.SDK.Quota.QuotaSummary, &cloudstack.QuotaSummaryParams{}).WithOptional("domainid", of.DomainID), server.KnownToBe("4.23")
	if of.DomainID != "" {
		req = req.WithOptional("account", of.Account)
	}
	if byPath {
		// From 4.23 the server otherwise lists only the caller. Earlier, this would add the accounts that have no quota records.
		req = req.With("listall", "true")
	}
	found, err := api.List[cloudstack.QuotaSummary](ctx, c.API, req)
	for _, s := range found {
		if byPath {
			s.Domain = path.Base("ROOT/" + s.Domain)
		}
	}
	return slices.DeleteFunc(found, func(s *cloudstack.QuotaSummary) bool {
		return of.Account != "" && !strings.EqualFold(s.Account, of.Account) || api.IsID(of.DomainID) && s.Domainid != of.DomainID
	}), c.explainQuota(ctx, err)
}

// Tariffs lists the tariffs of a name and a usage type, either of which may be left out.
func (c *Client) Tariffs(ctx context.Context, name string, usageType int64) ([]*Tariff, error) {
	req := listTariffs.WithOptional("name", name)
	if usageType != 0 {
		req = req.With("usagetype", strconv.FormatInt(usageType, 10))
	}
	rows, err := api.List[tariffRow](ctx, c.API, req)
	found := make([]*Tariff, len(rows))
	for i, row := range rows {
		row.Id = cmp.Or(row.Id, row.UUID)
		found[i] = &row.Tariff
	}
	return found, c.explainQuota(ctx, err)
}

// Tariff reads a tariff by its name, which is unique and outlives edits, or without one by its ID.
func (c *Client) Tariff(ctx context.Context, name, id string) (*Tariff, error) {
	found, err := c.Tariffs(ctx, name, 0)
	if at := slices.IndexFunc(found, func(t *Tariff) bool { return t.Id == id || name != "" && t.Name == name }); at >= 0 {
		return found[at], nil
	}
	return nil, cmp.Or(err, error(&api.NotFoundError{Kind: "tariff", ID: id}))
}

func price(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// CreateTariff creates a tariff.
func (c *Client) CreateTariff(ctx context.Context, p *cloudstack.QuotaTariffCreateParams, value float64) (*api.Creation[Tariff], error) {
	server, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	name, _ := p.GetName()
	recovery := api.Recovery[Tariff]{Description: fmt.Sprintf("a tariff named %q", name), Candidates: listTariffs.With("name", name), Unique: true}
	if !server.AtLeast("4.20") {
		recovery.IDField = "uuid"
	}
	creation, err := api.Create(ctx, c.API, api.Write(api.SDK.Quota.QuotaTariffCreate, p).With("value", price(value)), recovery)
	if err != nil {
		return nil, explainRule(c.explainQuota(ctx, err))
	}
	return api.Then(creation, func(_ context.Context, made *Tariff, err error) (*Tariff, error) {
		if made != nil {
			made.Id = creation.ID
		}
		return made, err
	}), nil
}

// UpdateTariff changes the tariff that the request names.
func (c *Client) UpdateTariff(ctx context.Context, p *cloudstack.QuotaTariffUpdateParams, value float64) error {
	return explainRule(c.API.Do(ctx, api.Idempotent(api.SDK.Quota.QuotaTariffUpdate, p).With("value", price(value))))
}

// DeleteTariff withdraws a tariff, under whatever ID it has by now.
func (c *Client) DeleteTariff(ctx context.Context, name, id string) error {
	held, err := c.Tariff(ctx, name, id)
	if err != nil {
		return err
	}
	return c.API.Remove(ctx, api.Write(api.SDK.Quota.QuotaTariffDelete, api.SDK.Quota.NewQuotaTariffDeleteParams(held.Id)), func(ctx context.Context) error {
		_, err := c.Tariff(ctx, "", held.Id)
		return err
	})
}
