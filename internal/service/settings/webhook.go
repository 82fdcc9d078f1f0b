package settings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var webhooks = api.Finder[cloudstack.Webhook]{Kind: "webhook", List: api.Read(api.SDK.Webhook.ListWebhooks, &cloudstack.ListWebhooksParams{})}

// Webhook reads a webhook, its secret key included.
func (c *Client) Webhook(ctx context.Context, project, id string) (*cloudstack.Webhook, error) {
	held, err := webhooks.Find(ctx, c.API, project, id)
	if err != nil {
		return nil, err
	}
	return held, c.nameProjects(ctx, held)
}

// nameProjects mends the owner of each project's webhook, for which the server reports only the project's hidden account.
func (c *Client) nameProjects(ctx context.Context, all ...*cloudstack.Webhook) error {
	hidden := slices.DeleteFunc(slices.Clone(all), func(w *cloudstack.Webhook) bool { return !strings.HasPrefix(w.Account, core.ProjectAccountPrefix) })
	if len(hidden) == 0 {
		return nil
	}
	projects, err := c.Identity.SearchProjects(ctx, api.Search{AllAccounts: true})
	if err != nil {
		return err
	}
	for _, w := range hidden {
		at := slices.IndexFunc(projects, func(p *cloudstack.Project) bool { return p.Projectaccountname == w.Account && p.Domainid == w.Domainid })
		if at < 0 {
			return fmt.Errorf("webhook %q belongs to the account %s of a project that the server does not list for you", w.Name, w.Account)
		}
		w.Account, w.Projectid, w.Project = "", projects[at].Id, projects[at].Name
	}
	return nil
}

// CreateWebhook creates a webhook. An owner has one for each URL, whatever their names.
func (c *Client) CreateWebhook(ctx context.Context, p *cloudstack.CreateWebhookParams) (*api.Creation[cloudstack.Webhook], error) {
	req := api.Write(api.SDK.Webhook.CreateWebhook, p)
	name := req.Params.Get("name")
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.Webhook]{
		Description: fmt.Sprintf("a webhook named %q", name),
		Candidates:  webhooks.List.InScopeOf(req).With("name", name),
		Matches:     func(w *cloudstack.Webhook) bool { return w.Payloadurl == req.Params.Get("payloadurl") },
		Unique:      true,
	})
	if err != nil {
		return nil, err
	}
	// The answer does not name a project, so the webhook is left to be read.
	return api.Made[cloudstack.Webhook](creation.ID, nil), nil
}

// UpdateWebhook changes a webhook. An empty description or secret key clears it.
func (c *Client) UpdateWebhook(ctx context.Context, p *cloudstack.UpdateWebhookParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Webhook.UpdateWebhook, p))
}

// DeleteWebhook deletes a webhook.
func (c *Client) DeleteWebhook(ctx context.Context, project, id string) error {
	return webhooks.Remove(ctx, c.API, project, id, api.Write(api.SDK.Webhook.DeleteWebhook, api.SDK.Webhook.NewDeleteWebhookParams(id)))
}

// SearchWebhooks lists webhooks.
func (c *Client) SearchWebhooks(ctx context.Context, s api.Search) ([]*cloudstack.Webhook, error) {
	found, err := api.Searcher[cloudstack.Webhook]{List: webhooks.List}.Search(ctx, c.API, s)
	if err != nil {
		return nil, err
	}
	return found, c.nameProjects(ctx, found...)
}
