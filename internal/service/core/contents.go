package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// Content is a kind of object that the server deletes along with another.
type Content struct {
	Kind string
	List api.Request
	// Label, if set, names a row of a kind that has no name.
	Label func(*Held) string
}

// Held is what the rows of such lists have in common. A row has only some of the fields.
type Held struct {
	ID, Name, Account, DomainID, ProjectID, State, Type, VPCID                  string
	AccountID, Username, IPAddress, IP6Address, Subnet, StartIP, GuestVLANRange string
	ZoneName, PodName, ClusterName, HostName                                    string
	IsSourceNAT, ForVirtualNetwork                                              bool
}

// leaving holds the states of an object that somebody has deleted already.
var leaving = []string{"Destroy", "Destroyed", "Expunging", "Expunged", "Revoke", "Deleting", "Removed"}

// Contents names the objects that the lists hold, and that count. A list that the server or the caller's role lacks is passed over,
// since that would bar the deletion for good.
func (c *Client) Contents(ctx context.Context, counts func(kind string, row *Held) bool, contents ...Content) (described []string, _ error) {
	for _, content := range contents {
		rows, err := api.List[Held](ctx, c.API, content.List)
		if err != nil && !api.IsUnavailable(err) {
			return nil, fmt.Errorf("looking for what the deletion would take along: %w", err)
		}
		for _, row := range rows {
			if content.Label != nil {
				row.Name = content.Label(row)
			}
			text := fmt.Sprintf("%s %q", content.Kind, cmp.Or(row.Name, row.ID))
			if !slices.Contains(leaving, row.State) && (counts == nil || counts(content.Kind, row)) && !slices.Contains(described, text) {
				described = append(described, text)
			}
		}
	}
	return described, nil
}
