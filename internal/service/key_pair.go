package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// Without listall, an administrator does not see other accounts' pairs of the same name.
var listOwnKeyPairs = encode(sdk.SSH.ListSSHKeyPairs, &cloudstack.ListSSHKeyPairsParams{})

// NewKeyPair is a pair just made. Only then does the server tell its private key.
type NewKeyPair struct {
	cloudstack.SSHKeyPair
	PrivateKey string `json:"privatekey"`
}

// KeyPairsNamed lists the pairs of a name in a project, in AnyProject, or in the caller's account.
func (c *Client) KeyPairsNamed(ctx context.Context, projectID, name string) ([]*cloudstack.SSHKeyPair, error) {
	pairs, err := children(ctx, c, listOwnKeyPairs.withOptional("projectid", projectID), "name", name,
		func([]*cloudstack.SSHKeyPair) bool { return true })
	return slices.DeleteFunc(pairs, func(pair *cloudstack.SSHKeyPair) bool { return !strings.EqualFold(pair.Name, name) }), err
}

// KeyPair reads a pair. A name means another pair in every project, so no other
// is searched, unless the project was renamed: then the fingerprint finds it.
func (c *Client) KeyPair(ctx context.Context, project, name, fingerprint string) (*cloudstack.SSHKeyPair, error) {
	projectID, err := c.ProjectID(ctx, project)
	if _, renamed := errors.AsType[*UnknownNameError](err); renamed {
		pairs, _ := c.KeyPairsNamed(ctx, AnyProject, name)
		pairs = slices.DeleteFunc(pairs, func(pair *cloudstack.SSHKeyPair) bool { return pair.Fingerprint != fingerprint })
		if len(pairs) == 1 {
			return pairs[0], nil
		}
	}
	if err != nil {
		return nil, err
	}
	pairs, err := c.KeyPairsNamed(ctx, projectID, name)
	if err != nil {
		return nil, err
	}
	if len(pairs) == 0 {
		return nil, &NotFoundError{Kind: "key pair", ID: name}
	}
	return pairs[0], nil
}

// CreateKeyPair registers a public key or, without one, has the server generate a pair. Its ID is its name.
func (c *Client) CreateKeyPair(ctx context.Context, projectID, name, publicKey string) (*Creation[NewKeyPair], error) {
	req := encode(sdk.SSH.CreateSSHKeyPair, sdk.SSH.NewCreateSSHKeyPairParams(name))
	if publicKey != "" {
		// The server would keep a newline after a key that has no comment.
		req = encode(sdk.SSH.RegisterSSHKeyPair, sdk.SSH.NewRegisterSSHKeyPairParams(name, strings.TrimSpace(publicKey)))
	}
	req = req.withOptional("projectid", projectID)
	creation, err := create(ctx, c, req, trace[NewKeyPair]{
		describe:   fmt.Sprintf("a key pair named %q", name),
		candidates: listOwnKeyPairs.inScopeOf(req).with("name", name),
		matches:    func(pair *NewKeyPair) bool { return pair.Name == name },
		unique:     true,
		idField:    "name",
	})
	if Refused(err, "already exists") {
		err = fmt.Errorf("%w. An account or project holds each name and each key once: import the existing pair, or refer to it by name", err)
	}
	return creation, err
}

// DeleteKeyPair deletes a pair. Machines keep the key.
func (c *Client) DeleteKeyPair(ctx context.Context, pair *cloudstack.SSHKeyPair) error {
	req := encode(sdk.SSH.DeleteSSHKeyPair, sdk.SSH.NewDeleteSSHKeyPairParams(pair.Name)).withOptional("projectid", pair.Projectid)
	return c.remove(ctx, req, func(ctx context.Context) error {
		_, err := c.KeyPair(ctx, pair.Projectid, pair.Name, pair.Fingerprint)
		return err
	})
}
