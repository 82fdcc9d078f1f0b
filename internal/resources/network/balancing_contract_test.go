package network_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestInternalBalancerContract(t *testing.T) {
	type balancer = cloudstack.LoadBalancer
	contract.Run(t, "cloudstack_loadbalancer", func(s *contract.Site) contract.Spec[balancer] {
		offering := s.Offered("listNetworkOfferings", s.InternalBalancerOffering)
		vpcID := s.VPC()
		tier := s.Tier(vpcID, offering, 1)
		otherTier := sync.OnceValue(func() string { return s.Tier(vpcID, offering, 2) })
		first, second := s.Instance(tier), s.Instance(tier)
		members := func(id string) string { return fmt.Sprintf("virtualmachineids = [%q]\n", id) }
		return contract.Spec[balancer]{
			Find: contract.Children[balancer](s, "listLoadBalancers", s.Scoped("networkid", tier)...),
			Facts: func(b balancer) []string {
				facts := []string{b.Sourceipaddress, contract.Tags(b.Tags)}
				for _, member := range b.Loadbalancerinstance {
					facts = append(facts, member.Id)
				}
				return facts
			},
			Config: contract.Args("name", "db", "networkid", tier, "algorithm", "leastconn",
				"sourceipaddress", "10.0.1.200", "sourceport", "5432", "instanceport", "6432"),
			Create: contract.Stage{Config: members(first), Facts: []string{"10.0.1.200", "", first}},
			Edit:   contract.Stage{Config: members(second) + `tags = { a = "1" }`, Facts: []string{"10.0.1.200", "a=1", second}},
			Drift:  func(b balancer) { s.Do("assignToLoadBalancerRule", "id", b.Id, "virtualmachineids", first) },
			Delete: func(b balancer) { s.Do("deleteLoadBalancer", "id", b.Id) },
			Samples: contract.Samples{
				"name":              contract.Texts("db", "cache"),
				"description":       contract.Texts("Database", "Cache"),
				"algorithm":         contract.Texts("roundrobin", "source"),
				"scheme":            contract.Untried("the server has only one scheme"),
				"sourceipaddress":   contract.Texts("10.0.1.201", "10.0.1.202"),
				"sourceport":        contract.Texts("5433", "5434"),
				"instanceport":      contract.Texts("6433", "6434"),
				"virtualmachineids": contract.Lists(first, second),
				"networkid": contract.Lazy(func() contract.Sample {
					return contract.Texts(tier, otherTier()).Beside("sourceipaddress = null\nvirtualmachineids = null")
				}),
				"sourceipaddressnetworkid": contract.Lazy(func() contract.Sample { return contract.Texts(tier, otherTier()).Beside("sourceipaddress = null") }),
			},
		}
	})
}

func TestCertificateContract(t *testing.T) {
	type certificate = cloudstack.SslCert
	old, oldKey := acctest.Certificate(t, "old.example.com", acctest.Year)
	next, nextKey := acctest.Certificate(t, "next.example.com", acctest.Year)
	onWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", " \r\n") + "\r\n" }
	contract.Run(t, "cloudstack_ssl_certificate", func(s *contract.Site) contract.Spec[certificate] {
		return contract.Spec[certificate]{
			Find:  contract.Named[certificate](s, "listSslCerts"),
			Facts: func(c certificate) []string { return []string{c.Certificate} },
			Check: func(c certificate, state acctest.Object) {
				contract.Equal(s, "fingerprint", state.Text("fingerprint"), c.Fingerprint)
			},
			Config: s.InProject() + contract.Args("name", s.Name("www")),
			Create: contract.Stage{
				Config: contract.Args("certificate", onWindows(old), "private_key", onWindows(oldKey)), Facts: []string{old},
				Alike: contract.Args("certificate", old, "private_key", oldKey),
			},
			Edit:       contract.Stage{Config: contract.Args("certificate", next, "private_key", nextKey), Plans: contract.Replace, Facts: []string{next}},
			Delete:     func(c certificate) { s.Do("deleteSslCert", "id", c.Id) },
			Unreported: []string{"private_key"},
			Samples: contract.Samples{
				"name":              contract.Texts(s.Name("www"), s.Name("shop")),
				"certificate":       contract.Lazy(func() contract.Sample { return contract.Texts(old, reissued(t, oldKey)) }),
				"certificate_chain": contract.Lazy(func() contract.Sample { return contract.Texts(old, old+next) }),
				"private_key":       contract.Lazy(func() contract.Sample { return contract.Texts(oldKey, asPKCS8(t, oldKey)) }),
				"private_key_wo":    contract.Lazy(func() contract.Sample { return contract.Texts(oldKey, asPKCS8(t, oldKey)) }),
			},
		}
	}, contract.Without(contract.Drift, "no command edits a certificate"))
}

func rsaKey(t *testing.T, key string) *rsa.PrivateKey {
	block, _ := pem.Decode([]byte(key))
	parsed, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// reissued returns another certificate for the same key.
func reissued(t *testing.T, key string) string {
	private := rsaKey(t, key)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "reissued.example.com"}, NotBefore: time.Now().AddDate(0, -1, 0), NotAfter: time.Now().Add(acctest.Year),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
}

// asPKCS8 is the only other value that a certificate's key can have.
func asPKCS8(t *testing.T, key string) string {
	encoded, err := x509.MarshalPKCS8PrivateKey(rsaKey(t, key))
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}
