package settings

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The simulator keeps webhooks. It delivers nothing, and resolves no host.

type webhook struct {
	cloud.Record
	url, secret, scope, state string
	verifies                  bool
}

var webhooks = cloud.NewTable[*webhook](&cloud.Kind{Name: "webhook", Noun: "webhook", KeepsRow: true})

const enabled, disabled = "Enabled", "Disabled"

func webhookPart() cloud.Part {
	const since, shared = "4.20.0", " description secretkey sslverification:bool scope state "
	return cloud.Part{
		Kinds: []*cloud.Kind{webhooks.Kind},
		Commands: []cloud.Command{
			{Name: "listWebhooks", Since: since, Params: cloud.ScopeParams + "id:webhook name", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*webhook, webhookReply]{Key: "webhook", Rows: webhooks.All(r), Reply: (*webhook).reply, Scope: cloud.ByOwner}.Answer(r)
			}},
			{Name: "createWebhook", Since: since, Params: cloud.OwnerParams + shared + "name! payloadurl!", Run: asInternalError(createWebhook)},
			{Name: "updateWebhook", Since: since, Params: shared + "id:webhook! name payloadurl", TakesRemoved: true, Run: asInternalError(updateWebhook)},
			{Name: "deleteWebhook", Since: since, Params: "id:webhook!", TakesRemoved: true, Run: asInternalError(deleteWebhook)},
		},
		Replies: cloud.Replies{"listWebhooks": reflect.TypeFor[webhookReply]()},
	}
}

// asInternalError gives a command's refusals the one code that the server has for all changes of webhooks.
func asInternalError(run cloud.Handler) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		if w := cloud.Arg[*webhook](r, "id"); w != nil && w.Removed {
			return nil, cloud.APIError(cloud.CodeInternal, "Unable to find the webhook with the specified ID")
		}
		reply, err := run(r)
		if refusal, refused := errors.AsType[*cloud.Error](err); refused {
			return nil, cloud.APIError(cloud.CodeInternal, "%s", refusal.Text)
		}
		return reply, err
	}
}

type webhookReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Description string `json:"description,omitempty"`
	URL         string `json:"payloadurl"`
	Secret      string `json:"secretkey,omitempty"`
	Verifies    bool   `json:"sslverification"`
	Scope       string `json:"scope"`
	State       string `json:"state"`
}

// reply shows a project's hidden account in the project's place.
func (w *webhook) reply() webhookReply {
	owner := cloud.OwnerFields{Account: w.Owner.Name, DomainID: w.Owner.Domain.ID, Domain: w.Owner.Domain.Name}
	return webhookReply{w.Identity(), owner, w.DisplayText, w.url, w.secret, w.verifies, w.scope, w.state}
}

// stateIn returns the state that a request asks for. The server takes only its own spelling.
func stateIn(r *cloud.Request, held string) (string, error) {
	state := cmp.Or(r.Text("state"), held)
	if state != enabled && state != disabled {
		return "", cloud.Invalid("Invalid state specified")
	}
	return state, nil
}

// edited returns the webhook as the request would leave it.
func (w *webhook) edited(r *cloud.Request) (next webhook, err error) {
	next = *w
	next.Name, next.url = cmp.Or(r.Text("name"), w.Name), cmp.Or(r.Text("payloadurl"), w.url)
	// The server ignores the scope that an ordinary user sends.
	if r.Caller.AnyAdmin() {
		next.scope = cmp.Or(r.Text("scope"), w.scope)
	}
	r.SetText("description", &next.DisplayText)
	r.SetText("secretkey", &next.secret)
	r.SetFlag("sslverification", &next.verifies)
	if !strings.HasPrefix(next.url, "http://") && !strings.HasPrefix(next.url, "https://") {
		next.url = "http://" + next.url
	}
	switch {
	case !slices.Contains([]string{"Local", "Domain", "Global"}, next.scope):
		return next, cloud.Invalid("Invalid scope specified")
	case next.scope == "Global" && !w.Owner.Admin || next.scope == "Domain" && !w.Owner.AnyAdmin():
		return next, cloud.Invalid("Scope %s can not be specified for owner %s", next.scope, w.Owner.Name)
	case webhooks.Any(r, func(o *webhook) bool { return o != w && o.Owner == w.Owner && strings.EqualFold(o.url, next.url) }):
		return next, cloud.Invalid("Payload URL: %s is already in use by another webhook", next.url)
	case r.Flag("sslverification") && !strings.HasPrefix(next.url, "https://"):
		return next, cloud.Invalid("SSL verification can be specified only for HTTPS URLs, %s", next.url)
	}
	next.state, err = stateIn(r, w.state)
	return next, err
}

func createWebhook(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	made, err := (&webhook{Record: cloud.Record{Owner: owner}, scope: "Local", state: enabled}).edited(r)
	if err != nil {
		return nil, err
	}
	return cloud.Wrap("webhook", webhooks.Insert(r, &made).reply())
}

func updateWebhook(r *cloud.Request) (cloud.Body, error) {
	w := cloud.Arg[*webhook](r, "id")
	next, err := w.edited(r)
	if err != nil {
		return nil, err
	}
	*w = next
	return cloud.Wrap("webhook", w.reply())
}

func deleteWebhook(r *cloud.Request) (cloud.Body, error) {
	webhooks.Remove(r, cloud.Arg[*webhook](r, "id"))
	return cloud.Success()
}
