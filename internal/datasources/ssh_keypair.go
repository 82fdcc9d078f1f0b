package datasources

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type keyPair = cloudstack.SSHKeyPair

var keyPairs = &lookup.Kind[keyPair]{
	Name:      "ssh_keypair",
	Finds:     "Finds an SSH key pair. The server reveals neither of its keys.",
	Noun:      "key pair",
	Search:    searchKeyPairs,
	NamedByID: true,
	// A key pair has no date, and 0.6.0 took the last one listed.
	LastWins: true,
	Fields: []lookup.Field[keyPair]{
		lookup.String("id", "Name of the key pair, which serves as the ID.", func(k *keyPair) string { return k.Name }),
		lookup.String("name", "Name of the key pair.", func(k *keyPair) string { return k.Name }),
		lookup.String("fingerprint", "The public key's fingerprint.", func(k *keyPair) string { return k.Fingerprint }),
		lookup.String("project", "The name of the owning project.", func(k *keyPair) string { return k.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(k *keyPair) string { return k.Projectid }),
		lookup.String("account", "The owning account.", func(k *keyPair) string { return k.Account }),
	},
}

func searchKeyPairs(ctx context.Context, c *service.Client, q lookup.Query) ([]*keyPair, error) {
	if q.ID != "" && q.Name != "" && q.ID != q.Name {
		return nil, nil
	}
	q.ID, q.Name = "", cmp.Or(q.Name, q.ID)
	return c.Compute.SearchKeyPairs(ctx, q.Search)
}
