package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/go-version"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/image"
)

var kubernetesVersions = api.Finder[cloudstack.KubernetesSupportedVersion]{
	Kind: "Kubernetes version", List: api.Read(api.SDK.Kubernetes.ListKubernetesSupportedVersions, &cloudstack.ListKubernetesSupportedVersionsParams{}),
	Unowned: true,
}

// KubernetesVersion reads a version that clusters can run.
func (c *Client) KubernetesVersion(ctx context.Context, id string) (*cloudstack.KubernetesSupportedVersion, error) {
	return kubernetesVersions.Find(ctx, c.API, "", id)
}

// CachedKubernetesVersion is KubernetesVersion for what never changes.
func (c *Client) CachedKubernetesVersion(ctx context.Context, id string) (*cloudstack.KubernetesSupportedVersion, error) {
	return kubernetesVersions.FindCached(ctx, c.API, "", id)
}

// KubernetesVersionID resolves a version's name, number or ID among those of a zone.
func (c *Client) KubernetesVersionID(ctx context.Context, zoneID, reference string) (string, error) {
	in := api.Catalog{Kind: kubernetesVersions.Kind, Lists: []api.Request{kubernetesVersions.List.WithOptional("zoneid", zoneID)}, Unfiltered: true}
	id, err := c.API.Resolve(ctx, in, reference)
	if _, unknown := errors.AsType[*api.UnknownNameError](err); unknown {
		in.NameField = "semanticversion"
		if id, other := c.API.Resolve(ctx, in, reference); other == nil {
			return id, nil
		}
	}
	return id, err
}

// CheckUpgrade refuses what the server would: all but the same number, a later patch, or the next minor release.
func CheckUpgrade(from, to *cloudstack.KubernetesSupportedVersion) error {
	old, oldErr := version.NewVersion(from.Semanticversion)
	next, nextErr := version.NewVersion(to.Semanticversion)
	switch {
	case oldErr != nil || nextErr != nil:
		return cmp.Or(oldErr, nextErr)
	case next.LessThan(old):
		return fmt.Errorf("the cluster runs %s, and cannot be downgraded to %s", old, next)
	case next.Segments()[0] != old.Segments()[0] || next.Segments()[1] > old.Segments()[1]+1:
		return fmt.Errorf("the cluster runs %s, and cannot skip a minor release to reach %s: upgrade it to %d.%d first",
			old, next, old.Segments()[0], old.Segments()[1]+1)
	}
	return nil
}

// AddKubernetesVersion registers a version, and starts the download of its ISO.
func (c *Client) AddKubernetesVersion(
	ctx context.Context, p *cloudstack.AddKubernetesSupportedVersionParams,
) (*api.Creation[cloudstack.KubernetesSupportedVersion], error) {
	number, _ := p.GetSemanticversion()
	name, _ := p.GetName()
	return api.Create(ctx, c.API, api.Write(api.SDK.Kubernetes.AddKubernetesSupportedVersion, p), api.Recovery[cloudstack.KubernetesSupportedVersion]{
		Description: "Kubernetes version " + number,
		Candidates:  kubernetesVersions.List,
		Matches: func(v *cloudstack.KubernetesSupportedVersion) bool {
			return v.Semanticversion == number && (name == "" || v.Name == name)
		},
	})
}

// AwaitKubernetesVersion waits until a version's ISO is ready in all its zones, and fails as soon as a download has.
func (c *Client) AwaitKubernetesVersion(ctx context.Context, id string) error {
	return c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		v, err := c.KubernetesVersion(ctx, id)
		if err != nil {
			return false, err
		}
		// The version tells of one zone only, and never of a failure. The ISO may be hidden.
		copies, err := api.List[cloudstack.Template](ctx, c.API, catalog.ListISOs("all").With("id", v.Isoid))
		if api.IsUndelivered(err) {
			return false, err
		}
		// A disabled zone takes no cluster, and may have no system VM to download with.
		pending := slices.DeleteFunc(slices.Clone(copies), func(iso *cloudstack.Template) bool { return iso.Isready || c.zoneIsDisabled(ctx, iso.Zoneid) })
		ready := v.Isostate == "Ready" || slices.ContainsFunc(copies, func(iso *cloudstack.Template) bool { return iso.Isready })
		return ready && len(pending) == 0, image.CheckDownloads(pending)
	})
}

func (c *Client) zoneIsDisabled(ctx context.Context, id string) bool {
	if id == "" {
		return false
	}
	zone, err := c.Infrastructure.CachedZone(ctx, id)
	return err == nil && zone.Allocationstate == "Disabled"
}

// SetKubernetesVersionState enables or disables a version for new clusters and upgrades.
func (c *Client) SetKubernetesVersionState(ctx context.Context, id, state string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Kubernetes.UpdateKubernetesSupportedVersion,
		api.SDK.Kubernetes.NewUpdateKubernetesSupportedVersionParams(id, state)))
}

// DeleteKubernetesVersion deletes a version that no cluster runs, and its ISO.
func (c *Client) DeleteKubernetesVersion(ctx context.Context, id string) error {
	req := api.Write(api.SDK.Kubernetes.DeleteKubernetesSupportedVersion, api.SDK.Kubernetes.NewDeleteKubernetesSupportedVersionParams(id))
	return kubernetesVersions.Remove(ctx, c.API, "", id, req)
}

// KubernetesVersionUsers describes the clusters that run a version.
func (c *Client) KubernetesVersionUsers(ctx context.Context, id string) []string {
	return c.clustersWhere(ctx, func(k *Cluster) bool { return k.Kubernetesversionid == id })
}

// SearchKubernetesVersions lists versions. Those of a zone include the ones for all zones.
func (c *Client) SearchKubernetesVersions(ctx context.Context, s api.Search) ([]*cloudstack.KubernetesSupportedVersion, error) {
	return api.Searcher[cloudstack.KubernetesSupportedVersion]{List: kubernetesVersions.List, Lacks: []string{"name"}}.Search(ctx, c.API, s)
}
