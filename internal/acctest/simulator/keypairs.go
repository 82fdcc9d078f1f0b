package simulator

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

type keyPair struct {
	record
	publicKey, fingerprint string
}

func keyPairCommands() []command {
	const params = ownerParams + "name! "
	return []command{
		{name: "createSSHKeyPair", params: params, run: createKeyPair},
		{name: "registerSSHKeyPair", params: params + "publickey!#5120", run: func(r *request) (body, error) {
			return r.addKeyPair(r.text("publickey"), "")
		}},
		{name: "deleteSSHKeyPair", params: params, run: deleteKeyPair},
		{name: "listSSHKeyPairs", params: scopeParams + "id:keypair name fingerprint", run: listKeyPairs},
	}
}

type keyPairReply struct {
	identityReply
	ownerFields
	Fingerprint string `json:"fingerprint"`
	PrivateKey  string `json:"privatekey,omitempty"`
}

func (k *keyPair) reply() keyPairReply {
	return keyPairReply{identityReply: k.identity(), ownerFields: k.owner.fields(), Fingerprint: k.fingerprint}
}

func createKeyPair(r *request) (body, error) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	public, err := ssh.NewPublicKey(&private.PublicKey)
	if err != nil {
		return nil, err
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})
	return r.addKeyPair(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))), string(encoded))
}

func (r *request) addKeyPair(material, privateKey string) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	if ownedBy(r.keyPairs, owner, r.text("name")) != nil {
		return nil, invalid("A key pair with name '%s' already exists for this account.", r.text("name"))
	}
	// Splitting on spaces cuts a comment, but keeps a newline after a key that has none.
	parts := strings.Split(material, " ")
	algorithms := []string{"ssh-rsa", "ssh-dss", "ssh-ed25519", "ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384", "ecdsa-sha2-nistp521"}
	if len(parts) < 2 || !slices.Contains(algorithms, parts[0]) {
		return nil, invalid("Public key is invalid")
	}
	blob, _ := base64.StdEncoding.DecodeString(parts[1]) // The server hashes whatever decodes.
	k := &keyPair{
		record: record{name: r.text("name"), owner: owner}, publicKey: parts[0] + " " + parts[1],
		fingerprint: strings.ReplaceAll(fmt.Sprintf("% x", md5.Sum(blob)), " ", ":"),
	}
	if slices.ContainsFunc(r.keyPairs, func(other *keyPair) bool { return other.owner == owner && other.publicKey == k.publicKey }) {
		return nil, invalid("A key pair with key '%s' already exists for this account.", k.publicKey)
	}
	reply := insert(r.cloud, &r.keyPairs, "keypair", k).reply()
	reply.PrivateKey = privateKey
	return wrap("keypair", reply)
}

func deleteKeyPair(r *request) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	k := ownedBy(r.keyPairs, owner, r.text("name"))
	if k == nil {
		return nil, invalid("A key pair with name '%s' does not exist for account %s in specified domain id", r.text("name"), owner.name)
	}
	remove(r.cloud, &r.keyPairs, k)
	return success()
}

func listKeyPairs(r *request) (body, error) {
	return listing[*keyPair, keyPairReply]{
		key: "sshkeypair", rows: newestFirst(r.keyPairs), reply: (*keyPair).reply, scope: byOwnerAlone,
		fields: fields[*keyPair]{"fingerprint": func(k *keyPair) string { return k.fingerprint }},
	}.answer(r)
}
