package compute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Without listall, an administrator does not see other accounts' pairs of the same name.
var listOwnKeyPairs = api.Read(api.SDK.SSH.ListSSHKeyPairs, &cloudstack.ListSSHKeyPairsParams{})

// NewKeyPair is a pair just made. Only then does the server tell its private key.
type NewKeyPair struct {
	cloudstack.SSHKeyPair
	PrivateKey string `json:"privatekey"`
}

// KeyPairsNamed lists the pairs of a name in a project, in AnyProject, or in the caller's account.
func (c *Client) KeyPairsNamed(ctx context.Context, projectID, name string) ([]*cloudstack.SSHKeyPair, error) {
	pairs, err := api.Children(ctx, c.API, listOwnKeyPairs.WithOptional("projectid", projectID), "name", name,
		func([]*cloudstack.SSHKeyPair) bool { return true })
	return slices.DeleteFunc(pairs, func(pair *cloudstack.SSHKeyPair) bool { return !strings.EqualFold(pair.Name, name) }), err
}

// KeyPair reads a pair. A name means another pair in every project, so no other
// is searched, unless the project was renamed: then the fingerprint finds it.
func (c *Client) KeyPair(ctx context.Context, project, name, fingerprint string) (*cloudstack.SSHKeyPair, error) {
	projectID, err := c.ProjectID(ctx, project)
	if _, renamed := errors.AsType[*api.UnknownNameError](err); renamed {
		pairs, _ := c.KeyPairsNamed(ctx, api.AnyProject, name)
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
		return nil, &api.NotFoundError{Kind: "key pair", ID: name}
	}
	return pairs[0], nil
}

// A name means another pair in every account, and an account can be renamed, so another's pair goes by its ID.
var keyPairs = api.Finder[cloudstack.SSHKeyPair]{Kind: "key pair", Unowned: true, List: listOwnKeyPairs.With("listall", "true")}

// KeyPairByID reads a pair of any account that the caller administers.
func (c *Client) KeyPairByID(ctx context.Context, id string) (*cloudstack.SSHKeyPair, error) {
	return keyPairs.Find(ctx, c.API, "", id)
}

// KeyPairOf reads an account's pair by its name.
func (c *Client) KeyPairOf(ctx context.Context, owner api.Owner, name string) (*cloudstack.SSHKeyPair, error) {
	pairs, err := c.SearchKeyPairs(ctx, api.Search{Name: name, Account: owner.Account, DomainID: owner.DomainID})
	if len(pairs) == 0 {
		return nil, cmp.Or(err, error(&api.NotFoundError{Kind: "key pair", ID: name}))
	}
	return pairs[0], nil
}

// CreateKeyPair registers a public key or, without one, has the server generate a pair. Its ID is its name.
func (c *Client) CreateKeyPair(ctx context.Context, owner api.Owner, name, publicKey string) (*api.Creation[NewKeyPair], error) {
	req := api.Write(api.SDK.SSH.CreateSSHKeyPair, api.SDK.SSH.NewCreateSSHKeyPairParams(name))
	if publicKey != "" {
		// The server would keep a newline after a key that has no comment.
		req = api.Write(api.SDK.SSH.RegisterSSHKeyPair, api.SDK.SSH.NewRegisterSSHKeyPairParams(name, strings.TrimSpace(publicKey)))
	}
	req = req.OwnedBy(owner)
	creation, err := api.Create(ctx, c.API, req, api.Recovery[NewKeyPair]{
		Description: fmt.Sprintf("a key pair named %q", name),
		Candidates:  listOwnKeyPairs.InScopeOf(req).With("name", name),
		Matches:     func(pair *NewKeyPair) bool { return pair.Name == name },
		Unique:      true,
		IDField:     "name",
		ImportID:    path.Join(owner.ProjectID, owner.DomainID, owner.Account, name),
	})
	if api.IsRefusal(err, "already exists") {
		err = fmt.Errorf("%w. An account or project holds each name and each key once: import the existing pair, or refer to it by name", err)
	}
	if _, unproven := errors.AsType[*api.UnprovenError](err); unproven && publicKey == "" {
		err = fmt.Errorf("%w. If this request generated it, its private key was lost with the answer", err)
	}
	return creation, err
}

// DeleteKeyPair deletes a pair. Instances keep the key.
func (c *Client) DeleteKeyPair(ctx context.Context, pair *cloudstack.SSHKeyPair) error {
	req := api.Write(api.SDK.SSH.DeleteSSHKeyPair, api.SDK.SSH.NewDeleteSSHKeyPairParams(pair.Name))
	owner := api.Owner{ProjectID: pair.Projectid, Account: pair.Account, DomainID: pair.Domainid}
	return c.API.Remove(ctx, req.OwnedBy(owner), func(ctx context.Context) (err error) {
		if pair.Projectid == "" {
			_, err = c.KeyPairByID(ctx, pair.Id)
		} else {
			_, err = c.KeyPair(ctx, pair.Projectid, pair.Name, pair.Fingerprint)
		}
		return err
	})
}

// SearchKeyPairs lists SSH key pairs.
func (c *Client) SearchKeyPairs(ctx context.Context, s api.Search) ([]*cloudstack.SSHKeyPair, error) {
	return api.Searcher[cloudstack.SSHKeyPair]{List: listOwnKeyPairs}.Search(ctx, c.API, s)
}

// KeyPairKind is what a look-up by name calls a key pair.
const KeyPairKind = "key pair"

// KeyPairsOf returns a function that resolves the name of one of an owner's pairs.
func (c *Client) KeyPairsOf(owner api.Owner) func(context.Context, string) (string, error) {
	return func(ctx context.Context, name string) (string, error) {
		return c.API.Resolve(ctx, api.Catalog{Kind: KeyPairKind, Lists: []api.Request{listOwnKeyPairs.OwnedBy(owner)}}, name)
	}
}
