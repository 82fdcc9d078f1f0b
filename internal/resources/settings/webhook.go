package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/settings"
)

type webhookModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	Name            types.String `tfsdk:"name"`
	Description     types.String `tfsdk:"description"`
	URL             types.String `tfsdk:"payload_url"`
	Secret          types.String `tfsdk:"secret_key"`
	SecretWriteOnly types.String `tfsdk:"secret_key_wo"`
	SecretVersion   types.Int64  `tfsdk:"secret_key_wo_version"`
	Verify          types.Bool   `tfsdk:"ssl_verification"`
	Scope           types.String `tfsdk:"scope"`
	Enabled         types.Bool   `tfsdk:"enabled"`
}

const localScope, domainScope, globalScope = "Local", "Domain", "Global"

var webhookScopes = []string{localScope, domainScope, globalScope}

// enabledFacts are those of the argument `enabled`, for an object that is made to be used.
var enabledFacts = args.Facts{Edit: args.InPlace, Default: types.BoolValue(true)}

// isOn reads that argument, which is unknown in the plan of a new object that omits it.
func isOn(enabled types.Bool) bool { return !enabled.Equal(types.BoolValue(false)) }

var webhook = &lifecycle.Definition[webhookModel, cloudstack.Webhook]{
	Name:   "webhook",
	Since:  "4.20",
	Schema: webhookSchema,
	Arguments: args.Join(args.All(args.Facts{Edit: args.InPlace}, "name", "description", "payload_url"), args.Table{
		"secret_key":       {Edit: args.InPlace, WriteOnly: true},
		"ssl_verification": {Edit: args.InPlace, Omitted: args.Planned},
		"scope":            {Edit: args.InPlace, Default: types.StringValue(localScope)},
		"enabled":          enabledFacts,
	}),
	Commands: kit.Commands{
		Create: []string{"createWebhook", "listWebhooks"}, Delete: []string{"deleteWebhook"},
		Edit: map[string][]string{
			"updateWebhook": {"name", "description", "payload_url", "secret_key", "secret_key_wo_version", "ssl_verification", "scope", "enabled"},
		},
	},
	Owner: func(w *cloudstack.Webhook) traits.Holder {
		return traits.Holder{ProjectID: w.Projectid, Project: w.Project, Account: w.Account, DomainID: w.Domainid}
	},
	Create: createWebhook,
	Find: func(ctx context.Context, o *kit.Operation, m *webhookModel) (*cloudstack.Webhook, error) {
		return o.Client.Settings.Webhook(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*webhookModel).fromAPI,
	Update:  updateWebhook,
	Delete: func(ctx context.Context, o *kit.Operation, m *webhookModel) error {
		return o.Client.Settings.DeleteWebhook(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Validate: func(config *webhookModel, diags *diag.Diagnostics) {
		if config.Verify.ValueBool() && values.IsSet(config.URL) && !config.isHTTPS() {
			errs.Add(diags, "Invalid ssl_verification", errs.OnAttribute("ssl_verification",
				errors.New("only an https URL has a certificate to verify. Use one in `payload_url`, or omit this argument")))
		}
	},
	Plan: planWebhook,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Webhook, error) {
		return o.Client.Settings.SearchWebhooks(ctx, s)
	},
}

// webAddress does not quote the URL, whose path is often a token.
var webAddress = validate.String("must be an http or https URL", func(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return errors.New("it must be a URL that begins with https:// or http://, and has a host")
	}
	return nil
})

func webhookSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A webhook: CloudStack posts each event within its scope to a URL, as JSON.",
		Attributes: map[string]schema.Attribute{
			"name":        attrs.Required("Name of the webhook.", validate.NotEmpty),
			"description": attrs.Optional("Description of the webhook.", validate.FitsParameter),
			"payload_url": attrs.Required("The URL to post to, unique among the owner's webhooks. The management server must be able to resolve its host.",
				validate.NotEmpty, webAddress, validate.FitsParameter),
			"secret_key": attrs.Secret("The key with which CloudStack signs each delivery, in the header `X-CS-Signature`."+
				" An import does not read it.", validate.FitsParameter),
			"ssl_verification": attrs.OptionalComputedBool("Whether the receiver's certificate is verified." +
				" Defaults to true for an https URL. For an http URL it can only be false."),
			"scope": attrs.OptionalWord("Whose events are sent: `Local` for the owner's, `Domain` for those of the owner's domain, or `Global` for all."+
				" For `Domain` the owner must be an administrator's account, and for `Global` a root administrator's.", webhookScopes...),
			"enabled": attrs.OptionalComputedBool("Whether events are sent."),
		},
	}
}

func (m *webhookModel) isHTTPS() bool { return strings.HasPrefix(m.URL.ValueString(), "https://") }

// scope is in the server's spelling, since it takes no other.
func (m *webhookModel) scope() string {
	return values.KeepCase(webhookScopes, []string{cmp.Or(m.Scope.ValueString(), localScope)})[0]
}

func (m *webhookModel) fromAPI(w *cloudstack.Webhook) {
	m.ID, m.Name, m.URL = types.StringValue(w.Id), types.StringValue(w.Name), types.StringValue(w.Payloadurl)
	m.Description, m.Scope = values.String(m.Description, w.Description), values.StringIgnoreCase(m.Scope, w.Scope)
	m.Verify, m.Enabled = types.BoolValue(w.Sslverification), types.BoolValue(w.State == settings.Enabled)
	// The server reports the key, which never goes into state. One that differs is forgotten, so that the next apply sends ours.
	if values.IsSet(m.Secret) && m.Secret.ValueString() != w.Secretkey {
		m.Secret = types.StringNull()
	}
	if w.Secretkey == "" {
		m.SecretVersion = types.Int64Null()
	}
}

func planWebhook(ctx context.Context, p *planning.Planner[webhookModel]) {
	plan := &p.Plan
	switch {
	case !p.Config.Verify.IsNull():
	case plan.URL.IsUnknown():
		plan.Verify = types.BoolUnknown()
	default:
		plan.Verify = types.BoolValue(plan.isHTTPS())
	}
	if plan.scope() != localScope && (plan.scope() != p.Prior.scope() || p.Replacing()) {
		p.AddError(errs.OnAttribute("scope", checkScope(ctx, p)))
	}
}

// checkScope leaves an owner that it cannot look up to the apply.
func checkScope(ctx context.Context, p *planning.Planner[webhookModel]) error {
	kind := core.RootAdminAccount
	switch account, domainID := values.Coalesce(p.Config.Account, p.Prior.Account), p.Plan.DomainID; {
	case values.IsSet(p.Plan.Project):
		return fmt.Errorf("a project's webhook can have only the scope %s. Set `project = \"\"` for one of your own account", localScope)
	case values.IsEmpty(account):
		if caller, _ := p.Client.Caller(ctx); caller != nil {
			kind = caller.Accounttype
		}
	case values.IsSet(account) && values.IsSet(domainID):
		if owner, _ := p.Client.Identity.AccountNamed(ctx, domainID.ValueString(), account.ValueString()); owner != nil {
			kind = owner.Accounttype
		}
	}
	switch {
	case p.Plan.scope() == globalScope && kind != core.RootAdminAccount:
		return fmt.Errorf("the scope %s needs a root administrator's account as the owner", globalScope)
	case kind == core.UserAccount:
		return fmt.Errorf("the scope %s needs an administrator's account as the owner", domainScope)
	}
	return nil
}

func createWebhook(ctx context.Context, o *kit.Operation, m *webhookModel) (*api.Creation[cloudstack.Webhook], error) {
	p := &cloudstack.CreateWebhookParams{}
	p.SetName(m.Name.ValueString())
	p.SetPayloadurl(m.URL.ValueString())
	p.SetSslverification(m.Verify.ValueBool())
	p.SetScope(m.scope())
	p.SetState(settings.StateOf(isOn(m.Enabled)))
	values.SetString(m.Description, p.SetDescription)
	values.SetString(o.Secret("secret_key", m.Secret), p.SetSecretkey)
	o.Owner.Set(p)
	creation, err := o.Client.Settings.CreateWebhook(ctx, p)
	return creation, blameURL(err)
}

func updateWebhook(ctx context.Context, o *kit.Operation, m, plan *webhookModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateWebhookParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	edits.String(m.URL, plan.URL, p.SetPayloadurl)
	edits.String(types.StringValue(m.scope()), types.StringValue(plan.scope()), p.SetScope)
	edits.Bool(m.Verify, plan.Verify, p.SetSslverification)
	edits.Bool(m.Enabled, plan.Enabled, func(on bool) { p.SetState(settings.StateOf(on)) })
	if values.HasChange(m.Secret, plan.Secret) || !m.SecretVersion.Equal(plan.SecretVersion) {
		edits.Any = true
		p.SetSecretkey(o.Secret("secret_key", plan.Secret).ValueString())
	}
	if !edits.Any {
		return nil
	}
	return blameURL(o.Client.Settings.UpdateWebhook(ctx, p))
}

func blameURL(err error) error {
	for _, fragment := range []string{"already in use", "Unable to resolve", "Illegal host", "Invalid URL"} {
		if api.IsRefusal(err, fragment) {
			return errs.OnAttribute("payload_url", err)
		}
	}
	return err
}
