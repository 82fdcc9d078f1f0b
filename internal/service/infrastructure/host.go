package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var hosts = api.Finder[cloudstack.Host]{
	Kind: "host", Unowned: true, List: api.Read(api.SDK.Host.ListHosts, &cloudstack.ListHostsParams{}).With("type", "Routing"),
}

// Maintenance is a state of hosts and pools.
const Maintenance = "Maintenance"

// Host reads a hypervisor host.
func (c *Client) Host(ctx context.Context, id string) (*cloudstack.Host, error) {
	return hosts.Find(ctx, c.API, "", id)
}

// SearchHosts lists hypervisor hosts.
func (c *Client) SearchHosts(ctx context.Context, s api.Search) ([]*cloudstack.Host, error) {
	return api.Searcher[cloudstack.Host]{List: hosts.List}.Search(ctx, c.API, s)
}

// hostRetryPause is as long as a failed discovery is worth waiting after.
const hostRetryPause = 5 * time.Second

// hostNotAdded holds the words for a failed discovery: the general ones, KVM's and XenServer's.
var hostNotAdded = []string{"add the host", "Could not add host at", "Failed to add host"}

// HostsOfCluster lists a cluster's hosts.
func (c *Client) HostsOfCluster(ctx context.Context, clusterID string) ([]*cloudstack.Host, error) {
	return api.List[cloudstack.Host](ctx, c.API, hosts.List.With("clusterid", clusterID))
}

// DescribeHosts names a cluster's hosts but one, as far as it can see them.
func (c *Client) DescribeHosts(ctx context.Context, clusterID, exceptID string) []string {
	return core.DescribeAll(ctx, c.Client, hosts.List.With("clusterid", clusterID), func(h *cloudstack.Host) string {
		if h.Id == exceptID {
			return ""
		}
		return fmt.Sprintf("host %q (%s)", h.Name, h.Id)
	})
}

// AddHost adds a host. One that the server fails to reach may still be booting, so it is tried again within patience.
func (c *Client) AddHost(ctx context.Context, p *cloudstack.AddHostParams, patience time.Duration) (*api.Creation[cloudstack.Host], error) {
	req := api.Write(api.SDK.Host.AddHost, p)
	at, err := url.Parse(req.Params.Get("url"))
	if err != nil {
		return nil, err
	}
	recovery := api.Recovery[cloudstack.Host]{
		Description: "a host at " + at.Hostname(),
		Candidates:  hosts.List.With("podid", req.Params.Get("podid")),
		Matches: func(h *cloudstack.Host) bool {
			short, _, _ := strings.Cut(at.Hostname(), ".")
			return h.Ipaddress == at.Hostname() || strings.EqualFold(h.Name, at.Hostname()) || strings.EqualFold(h.Name, short)
		},
		Unique: true,
	}
	for last := time.Now().Add(patience - hostRetryPause); ; {
		creation, err := api.Create(ctx, c.API, req, recovery)
		if !slices.ContainsFunc(hostNotAdded, func(text string) bool { return api.IsRefusal(err, text) }) {
			return creation, err
		}
		// The server has the same words for a host that it has already.
		known, _ := api.List[cloudstack.Host](ctx, c.API, hosts.List)
		if i := slices.IndexFunc(known, recovery.Matches); i >= 0 {
			return nil, fmt.Errorf("%w\n\nThe cloud has %s already. To manage it, import %s", err, recovery.Description, known[i].Id)
		}
		if api.IsRefusal(err, "Authentication error") || time.Now().After(last) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, errors.Join(api.ContextError(ctx), err)
		case <-time.After(hostRetryPause):
		}
	}
}

// SetHostTags replaces a host's tags. If they are a rule, there must be just one.
func (c *Client) SetHostTags(ctx context.Context, id string, tags []string, isRule bool) error {
	p := api.SDK.Host.NewUpdateHostParams(id)
	if p.SetHosttags(tags); isRule {
		p.SetIstagarule(true)
	}
	return c.API.Do(ctx, api.Idempotent(api.SDK.Host.UpdateHost, p))
}

// TakesNewPassword reports whether the server can change its record of the password for a hypervisor's hosts.
func TakesNewPassword(hypervisor string) bool {
	return strings.EqualFold(hypervisor, "KVM") || strings.EqualFold(hypervisor, xenServer)
}

const xenServer = "XenServer"

// SetHostPassword changes the password that the server logs in with, and not that on the host. The hosts of a XenServer pool share one.
func (c *Client) SetHostPassword(ctx context.Context, id, username, password string) error {
	host, err := c.Host(ctx, id)
	if err != nil {
		return err
	}
	p := api.SDK.Host.NewUpdateHostPasswordParams(password, username)
	if host.Hypervisor == xenServer {
		p.SetClusterid(host.Clusterid)
	} else {
		p.SetHostid(id)
	}
	return c.API.Do(ctx, api.Idempotent(api.SDK.Host.UpdateHostPassword, p))
}

// SetHostEnabled opens or closes a host to new instances. The server takes the event for this, and not the state.
func (c *Client) SetHostEnabled(ctx context.Context, id string, enabled bool) error {
	p := api.SDK.Host.NewUpdateHostParams(id)
	p.SetAllocationstate(strings.TrimSuffix(StateOf(enabled), "d"))
	return c.API.Do(ctx, api.Idempotent(api.SDK.Host.UpdateHost, p))
}
