package network_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func https(certificate string) string {
	return acctest.Network("web", "10.1.1.0/24", "source_nat_ip = true") + `
resource "cloudstack_ssl_certificate" "www" {
name = "www"
` + certificate + `
}
resource "cloudstack_loadbalancer_rule" "https" {
ip_address_id  = cloudstack_network.web.source_nat_ip_id
certificate_id = cloudstack_ssl_certificate.www.id
member_ids     = []
` + contract.Args("name", "https", "algorithm", "roundrobin", "protocol", "ssl", "public_port", "443", "private_port", "80") + "\n}\n"
}

func TestACertificateRotatesUnderItsRule(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.22.0.0"}).As(simulator.User)
	old, oldKey := acctest.Certificate(t, "www.example.com", acctest.Year)
	next, nextKey := acctest.Certificate(t, "www.example.com", acctest.Year)
	expired, expiredKey := acctest.Certificate(t, "www.example.com", -time.Hour)
	pair := func(certificate, key string) string {
		return contract.Args("certificate", certificate, "private_key_wo", key, "private_key_wo_version", "1")
	}
	w := cloud.Workspace().Configure(https(pair(old, oldKey)))
	w.Apply()
	acctest.Equal(cloud, "key in state", strings.Contains(w.Read(acctest.StateFile), "PRIVATE KEY"), false)
	rule := w.Object("cloudstack_loadbalancer_rule.https").Text("id")
	served := func() string {
		return acctest.One[cloudstack.SslCert](cloud, "listSslCerts", "lbruleid", rule).Certificate
	}

	w.Configure(https(pair(next, oldKey))).Fails("plan", "the key is not that of the first certificate")
	w.Configure(https(pair(expired, expiredKey))).Fails("plan", "the certificate expired on")
	w.Configure(https(pair(next+nextKey, nextKey))).Fails("plan", "holds a RSA PRIVATE KEY")
	w.Configure(https(pair("www.pem", nextKey))).Fails("plan", "to read a file, use file()")
	w.Configure(https(pair(next, nextKey))).Fails("apply", "To rotate a certificate, give it `create_before_destroy`")
	acctest.Equal(cloud, "certificate", served(), old)

	cloud.Inject(simulator.Fault{Match: simulator.Command("assignCertToLoadBalancer"), Times: 1, Code: 431, Text: "unfit"})
	w.Configure(https(pair(next, nextKey)+"lifecycle { create_before_destroy = true }")).Fails("apply", "unfit")
	acctest.Equal(cloud, "the certificate after a refusal", served(), old)

	w.Configure(https(pair(next, nextKey) + "lifecycle { create_before_destroy = true }")).Applies("0 added, 1 changed, 1 destroyed")
	acctest.Equal(cloud, "certificate", served(), next)
	w.PlansEmpty()
}

func TestStickiness(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace()
	applies := func(block, want string) string {
		t.Helper()
		w.Configure(bareBalancer(`name = "http"`, block)).Apply()
		w.PlansEmpty()
		id, got := w.Object(rule).Text("id"), ""
		for _, policy := range acctest.One[cloudstack.LBStickinessPolicy](cloud, "listLBStickinessPolicies", "lbruleid", id).Stickinesspolicy {
			got += fmt.Sprint(policy.Name, " ", policy.Methodname, " ", policy.Params)
		}
		acctest.Equal(cloud, "policy", got, want)
		return id
	}
	const cookie = "stickiness {\nmethod = \"LbCookie\"\nparams = { cookie-name = \"srv\", nocache = true }\n}"
	id := applies(cookie, "LbCookie LbCookie map[cookie-name:srv nocache:true]")
	elsewhere := func() {
		cloud.Do("createLBStickinessPolicy", "lbruleid", id, "name", "theirs", "methodname", "AppCookie")
	}
	elsewhere()
	applies(cookie, "LbCookie LbCookie map[cookie-name:srv nocache:true]")
	applies("stickiness {\nmethod = \"SourceBased\"\nname = \"by-address\"\n}", "by-address SourceBased map[]")
	applies("", "")
	elsewhere()
	acctest.Equal(cloud, "rule", applies("description = \"edited\"", "theirs AppCookie map[]"), id)
}
