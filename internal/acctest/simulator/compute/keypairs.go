package compute

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type KeyPair struct {
	cloud.Record
	PublicKey, fingerprint string
}

var KeyPairs = cloud.NewTable[*KeyPair](&cloud.Kind{Name: "keypair", Noun: "key pair"})

func keyPairPart() cloud.Part {
	const params = cloud.OwnerParams + "name! "
	return cloud.Part{
		Kinds: []*cloud.Kind{KeyPairs.Kind},
		Commands: []cloud.Command{
			{Name: "createSSHKeyPair", Params: params, Run: createKeyPair},
			{Name: "registerSSHKeyPair", Params: params + "publickey!#5120", Run: func(r *cloud.Request) (cloud.Body, error) {
				return addKeyPair(r, r.Text("publickey"), "")
			}},
			{Name: "deleteSSHKeyPair", Params: params, Run: deleteKeyPair},
			{Name: "listSSHKeyPairs", Params: cloud.ScopeParams + "id:keypair name fingerprint", Run: listKeyPairs},
		},
		Replies: cloud.Replies{"createSSHKeyPair": reflect.TypeFor[keyPairReply]()},
	}
}

type keyPairReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	Fingerprint string `json:"fingerprint"`
	PrivateKey  string `json:"privatekey,omitempty"`
}

func (k *KeyPair) reply() keyPairReply {
	return keyPairReply{IdentityReply: k.Identity(), OwnerFields: k.Owner.Fields(), Fingerprint: k.fingerprint}
}

func createKeyPair(r *cloud.Request) (cloud.Body, error) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	public, err := ssh.NewPublicKey(&private.PublicKey)
	if err != nil {
		return nil, err
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})
	return addKeyPair(r, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))), string(encoded))
}

func addKeyPair(r *cloud.Request, material, privateKey string) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	if KeyPairs.Named(r, owner, r.Text("name")) != nil {
		return nil, cloud.Invalid("A key pair with name '%s' already exists for this account.", r.Text("name"))
	}
	// Splitting on spaces cuts a comment, but keeps a newline after a key that has none.
	parts := strings.Split(material, " ")
	algorithms := []string{"ssh-rsa", "ssh-dss", "ssh-ed25519", "ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384", "ecdsa-sha2-nistp521"}
	if len(parts) < 2 || !slices.Contains(algorithms, parts[0]) {
		return nil, cloud.Invalid("Public key is invalid")
	}
	blob, _ := base64.StdEncoding.DecodeString(parts[1]) // The server hashes whatever decodes.
	k := &KeyPair{
		Record: cloud.Record{Name: r.Text("name"), Owner: owner}, PublicKey: parts[0] + " " + parts[1],
		fingerprint: strings.ReplaceAll(fmt.Sprintf("% x", md5.Sum(blob)), " ", ":"),
	}
	if KeyPairs.Any(r, func(other *KeyPair) bool { return other.Owner == owner && other.PublicKey == k.PublicKey }) {
		return nil, cloud.Invalid("A key pair with key '%s' already exists for this account.", k.PublicKey)
	}
	reply := KeyPairs.Insert(r, k).reply()
	reply.PrivateKey = privateKey
	return cloud.Wrap("keypair", reply)
}

func deleteKeyPair(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	k := KeyPairs.Named(r, owner, r.Text("name"))
	if k == nil {
		return nil, cloud.Invalid("A key pair with name '%s' does not exist for account %s in specified domain id", r.Text("name"), owner.Name)
	}
	KeyPairs.Remove(r, k)
	return cloud.Success()
}

func listKeyPairs(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*KeyPair, keyPairReply]{
		Key: "sshkeypair", Rows: cloud.NewestFirst(KeyPairs.All(r)), Reply: (*KeyPair).reply, Scope: cloud.ByOwnerAlone,
		Fields: cloud.Fields[*KeyPair]{"fingerprint": func(k *KeyPair) string { return k.fingerprint }},
	}.Answer(r)
}
