package compute_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

type keyPair = cloudstack.SSHKeyPair

func keyPairsByName(s *contract.Site) func() map[string]keyPair {
	return contract.Keyed(contract.Named[keyPair](s, "listSSHKeyPairs"), func(p keyPair) string { return p.Name })
}

func TestSSHKeyPairContract(t *testing.T) {
	first, second := newKey(t), newKey(t)
	contract.Run(t, "cloudstack_ssh_keypair", func(s *contract.Site) contract.Spec[keyPair] {
		remove := func(p keyPair) { s.Do("deleteSSHKeyPair", s.Scoped("name", p.Name)...) }
		return contract.Spec[keyPair]{
			Find:   keyPairsByName(s),
			Facts:  func(p keyPair) []string { return []string{p.Fingerprint} },
			Config: s.InProject() + contract.Args("name", s.Name("own")),
			Create: contract.Stage{Config: first.argument("\n"), Facts: []string{first.fingerprint}},
			Edit:   contract.Stage{Config: second.argument(""), Alike: second.argument(" a comment\n"), Plans: contract.Replace, Facts: []string{second.fingerprint}},
			Drift: func(p keyPair) {
				remove(p)
				s.Do("registerSSHKeyPair", s.Scoped("name", p.Name, "publickey", first.text)...)
			},
			Mend:       contract.Replace,
			Delete:     remove,
			Unreported: []string{"public_key"},
			Samples: contract.Samples{
				"name":       contract.Texts(s.Name("own"), s.Name("other")),
				"public_key": contract.Texts(first.text, second.text),
			},
		}
	})
}

func TestGeneratedSSHKeyPairContract(t *testing.T) {
	contract.Run(t, "cloudstack_ssh_keypair", func(s *contract.Site) contract.Spec[keyPair] {
		remove := func(p keyPair) { s.Do("deleteSSHKeyPair", "name", p.Name) }
		return contract.Spec[keyPair]{
			Find:  keyPairsByName(s),
			Facts: func(p keyPair) []string { return []string{p.Name} },
			Check: func(p keyPair, state acctest.Object) {
				signer, err := ssh.ParsePrivateKey([]byte(state.Text("private_key")))
				if contract.Equal(s, "parsing the private key", err, nil); err == nil {
					contract.Equal(s, "the generated key", ssh.FingerprintLegacyMD5(signer.PublicKey()), p.Fingerprint)
				}
			},
			Create: contract.Stage{Config: contract.Args("name", s.Name("generated")), Facts: []string{s.Name("generated")}},
			Drift: func(p keyPair) {
				remove(p)
				s.Do("createSSHKeyPair", "name", p.Name)
			},
			Mend:    contract.Replace,
			Delete:  remove,
			Respelt: []string{"private_key"},
		}
	}, contract.Without(contract.Edit, "a generated pair has only its name"),
		contract.Without(contract.Project, "the registered pair is in one, and a name is looked up differently outside"),
		contract.Without(contract.Exploration, "the registered pair's contract has the samples"),
		contract.Without(contract.TakeOver, "TestAccessTakeOverFromRelease has a generated pair"))
}
