package settings

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var webhooks = api.Finder[cloudstack.Webhook]{Kind: "webhook", List: api.Read(api.SDK.Webhook.ListWebhooks, &cloudstack.ListWebhooksParams{})}

// Webhook reads a webhook, its secret key included.
func (c *Client) Webhook(ctx context.Context, project, id string) (*cloudstack.Webhook, error) {
	return webhooks.Find(ctx, c.API, project, id)
}

// CreateWebhook creates a webhook. An owner has one for each URL, whatever their names.
func (c *Client) CreateWebhook(ctx context.Context, p *cloudstack.CreateWebhookParams) (*api.Creation[cloudstack.Webhook], error) {
	req := api.Write(api.SDK.Webhook.CreateWebhook, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.Webhook]{
		Description: fmt.Sprintf("a webhook named %q", name),
		Candidates:  webhooks.List.InScopeOf(req).With("name", name),
		Matches:     func(w *cloudstack.Webhook) bool { return w.Payloadurl == req.Params.Get("payloadurl") },
		Unique:      true,
	})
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
	return api.Searcher[cloudstack.Webhook]{List: webhooks.List}.Search(ctx, c.API, s)
}
