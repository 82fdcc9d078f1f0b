package settings_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// receiver is the web server beside a test server. CloudStack posts real events to a webhook, so no test names another host.
const receiver = "http://images.example.com/"

var withWebhooks = contract.Since("4.20.0.0")

func needsReceiver(s *contract.Site) {
	s.SkipUnless(!acctest.Live() || strings.HasPrefix(s.TemplateURL, receiver), "a web server of its own at "+receiver)
}

// cloudWithReceiver is needsReceiver for a test that is no contract.
func cloudWithReceiver(t *testing.T) *acctest.Cloud {
	t.Helper()
	if acctest.Live() && !strings.HasPrefix(live.InventoryIn(os.Getenv).TemplateURL, receiver) {
		t.Skip("needs a web server of its own at " + receiver)
	}
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20")
	cloud.ServeInProcess()
	return cloud
}

func TestWebhookContract(t *testing.T) {
	type hook = cloudstack.Webhook
	contract.Run(t, "cloudstack_webhook", func(s *contract.Site) contract.Spec[hook] {
		needsReceiver(s)
		name, renamed := s.Name("audit"), s.Name("events")
		return contract.Spec[hook]{
			Find: contract.Named[hook](s, "listWebhooks"),
			Facts: func(w hook) []string {
				return []string{w.Name, w.Payloadurl, w.Description, w.Secretkey, w.State, w.Scope, fmt.Sprint(w.Sslverification)}
			},
			Config: s.InProject(),
			Create: contract.Stage{
				Config: contract.Args("name", name, "payload_url", receiver+name, "description", "One"),
				Facts:  []string{name, receiver + name, "One", "", "Enabled", "Local", "false"},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "payload_url", receiver+renamed, "secret_key", "signing-key", "enabled", "false"),
				Facts:  []string{renamed, receiver + renamed, "", "signing-key", "Disabled", "Local", "false"},
			},
			Drift:      func(w hook) { s.Do("updateWebhook", "id", w.Id, "secretkey", "another-key", "description", "Two") },
			Delete:     func(w hook) { s.Do("deleteWebhook", "id", w.Id) },
			Unreported: []string{"secret_key"},
			Samples: contract.Samples{
				"name":             contract.Texts(name, renamed),
				"description":      contract.Texts("One", "Two"),
				"payload_url":      contract.Texts(receiver+name, receiver+renamed),
				"secret_key":       contract.Texts("first-signing-key", "second-signing-key"),
				"secret_key_wo":    contract.Texts("first-hidden-key", "second-hidden-key"),
				"enabled":          contract.Values("false", "true"),
				"ssl_verification": contract.Untried("true needs an https URL, and the receiver has none"),
				"scope":            contract.Untried("a project's webhook has one scope; TestAWebhooksScopeNeedsItsOwner has the others"),
			},
		}
	}, withWebhooks)
}

func hook(more ...string) string {
	return block("webhook.it", append(more, contract.Args("name", "audit", "payload_url", receiver+"audit", "enabled", "false"))...)
}

func TestAWebhooksKeyStaysOutOfState(t *testing.T) {
	cloud := cloudWithReceiver(t).As(simulator.User)
	w := cloud.Workspace()
	held := func() cloudstack.Webhook { return acctest.One[cloudstack.Webhook](cloud, "listWebhooks") }
	w.Configure(hook(`secret_key_wo = "hidden-signing-key"`, "secret_key_wo_version = 1") +
		"data \"cloudstack_webhooks\" \"all\" { depends_on = [cloudstack_webhook.it] }").Apply()
	acctest.Equal(cloud, "the key", held().Secretkey, "hidden-signing-key")
	acctest.Equal(cloud, "whether state has it", strings.Contains(w.Read(acctest.StateFile), "hidden-signing-key"), false)

	cloud.Do("updateWebhook", "id", held().Id, "secretkey", "")
	w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "the key after it was cleared elsewhere", held().Secretkey, "hidden-signing-key")
	w.Configure(hook()).Apply()
	acctest.Equal(cloud, "the key after its removal", held().Secretkey, "")
}

func TestAWebhooksScopeNeedsItsOwner(t *testing.T) {
	cloud := cloudWithReceiver(t)
	cloud.As(simulator.User).Workspace().Configure(hook(`scope = "Domain"`)).Fails("plan", "needs an administrator's account")
	w := cloud.As(simulator.DomainAdmin).Workspace()
	w.Configure(hook(`scope = "Global"`)).Fails("plan", "needs a root administrator's account")
	for _, step := range [][2]string{{`scope = "domain"`, "Domain"}, {"", "Local"}} {
		w.Configure(hook(step[0])).Apply()
		acctest.Equal(cloud, "the scope", acctest.One[cloudstack.Webhook](cloud, "listWebhooks").Scope, step[1])
		w.PlansEmpty()
	}
}

// This only plans, so no webhook gets the https URL.
func TestAWebhookVerifiesCertificatesByDefault(t *testing.T) {
	cloud := cloudWithReceiver(t).As(simulator.User)
	w := cloud.Workspace()
	cloud.Says(w.Configure(strings.Replace(hook(), "http:", "https:", 1)).Run("plan"), "ssl_verification = true")
	w.Configure(hook("ssl_verification = true")).Fails("plan", "only an https URL has a certificate")
	w.Configure(strings.Replace(hook(), "http://", "", 1)).Fails("plan", "begins with https:// or http://")
}

func TestWebhooksAreLikeTheServer(t *testing.T) {
	contract.Compare(t, "webhooks", func(s *contract.Script) {
		needsReceiver(s.Site)
		quiet := func(name string, more ...string) []string {
			return append(more, "name", s.Name("hook"), "payloadurl", receiver+s.Name(name), "state", "Disabled")
		}
		made, _ := s.Twice("createWebhook", quiet("a", "description", "One", "secretkey", "signing-key")...)
		second := s.Send("createWebhook", quiet("b")...).ID
		s.Send("createWebhook", quiet("c", "sslverification", "true")...)
		s.Send("listWebhooks", "id", made.ID)
		s.Order([]string{made.ID, second}, "listWebhooks", "name", s.Name("hook"))
		s.Twice("updateWebhook", "id", made.ID, "description", "", "secretkey", "", "state", "Enabled")
		s.Send("updateWebhook", "id", made.ID, "payloadurl", receiver+s.Name("b"))
		s.Send("updateWebhook", "id", made.ID, "state", "disabled")
		for _, scope := range []string{"local", "Domain", "Global"} {
			s.Send("updateWebhook", "id", second, "scope", scope)
		}
		s.Send("deleteWebhook", "id", second)
		s.Twice("deleteWebhook", "id", made.ID)
		s.Send("listWebhooks", "id", made.ID)
		s.Send("updateWebhook", "id", made.ID, "name", "gone")
	}, withWebhooks)
}
