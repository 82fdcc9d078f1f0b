package offering

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// The server gives every card this profile.
const passthrough = "passthrough"

var (
	gpuCards     = api.Finder[cloudstack.GpuCard]{Kind: "GPU card", List: catalog.Lists()["GPU card"], Unowned: true}
	vgpuProfiles = api.Finder[cloudstack.VgpuProfile]{Kind: "vGPU profile", List: catalog.Lists()["vGPU profile"], Unowned: true}
)

// GPUCard reads a GPU card.
func (c *Client) GPUCard(ctx context.Context, id string) (*cloudstack.GpuCard, error) {
	return gpuCards.Find(ctx, c.API, "", id)
}

// SearchGPUCards lists GPU cards.
func (c *Client) SearchGPUCards(ctx context.Context, s api.Search) ([]*cloudstack.GpuCard, error) {
	return api.Searcher[cloudstack.GpuCard]{List: gpuCards.List, Lacks: []string{"name"}}.Search(ctx, c.API, s)
}

// CreateGPUCard adds a GPU card.
func (c *Client) CreateGPUCard(ctx context.Context, p *cloudstack.CreateGpuCardParams) (*api.Creation[cloudstack.GpuCard], error) {
	req := api.Write(api.SDK.GPU.CreateGpuCard, p)
	vendor, device := req.Params.Get("vendorid"), req.Params.Get("deviceid")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.GpuCard]{
		Description: fmt.Sprintf("a GPU card %s:%s", vendor, device),
		Candidates:  gpuCards.List.With("vendorid", vendor).With("deviceid", device),
		Unique:      true,
	})
}

// GPUCardWith returns the card that has these PCI IDs, if the server shows one.
func (c *Client) GPUCardWith(ctx context.Context, vendor, device string) *cloudstack.GpuCard {
	cards, _ := api.List[cloudstack.GpuCard](ctx, c.API, gpuCards.List.With("vendorid", vendor).With("deviceid", device))
	return append(cards, nil)[0]
}

// UpdateGPUCard changes a card's names.
func (c *Client) UpdateGPUCard(ctx context.Context, p *cloudstack.UpdateGpuCardParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.GPU.UpdateGpuCard, p))
}

// DeleteGPUCard deletes a card, with all that GPUCardContents names.
func (c *Client) DeleteGPUCard(ctx context.Context, id string) error {
	return gpuCards.Remove(ctx, c.API, "", id, api.Write(api.SDK.GPU.DeleteGpuCard, api.SDK.GPU.NewDeleteGpuCardParams(id)))
}

// GPUCardContents names the profiles and the offerings that the server deletes with a card.
func (c *Client) GPUCardContents(ctx context.Context, id string) (contents []string, _ error) {
	if _, err := c.GPUCard(ctx, id); err != nil {
		return nil, err
	}
	profiles, err := api.List[cloudstack.VgpuProfile](ctx, c.API, vgpuProfiles.List.With("gpucardid", id))
	for _, profile := range profiles {
		offerings, err := c.VGPUProfileOfferings(ctx, profile.Id)
		if err != nil {
			return nil, err
		}
		if contents = append(contents, offerings...); !IsBuiltIn(profile) {
			contents = append(contents, fmt.Sprintf("vGPU profile %q", profile.Name))
		}
	}
	return contents, err
}

// IsBuiltIn reports the profile that comes with a card.
func IsBuiltIn(profile *cloudstack.VgpuProfile) bool { return profile.Name == passthrough }

// VGPUProfile reads a vGPU profile.
func (c *Client) VGPUProfile(ctx context.Context, id string) (*cloudstack.VgpuProfile, error) {
	return vgpuProfiles.Find(ctx, c.API, "", id)
}

// SearchVGPUProfiles lists vGPU profiles.
func (c *Client) SearchVGPUProfiles(ctx context.Context, s api.Search) ([]*cloudstack.VgpuProfile, error) {
	return api.Searcher[cloudstack.VgpuProfile]{List: vgpuProfiles.List}.Search(ctx, c.API, s)
}

// CreateVGPUProfile adds a profile to a card.
func (c *Client) CreateVGPUProfile(ctx context.Context, p *cloudstack.CreateVgpuProfileParams) (*api.Creation[cloudstack.VgpuProfile], error) {
	req := api.Write(api.SDK.GPU.CreateVgpuProfile, p)
	name, cardID := req.Params.Get("name"), req.Params.Get("gpucardid")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.VgpuProfile]{
		Description: fmt.Sprintf("a vGPU profile named %q", name),
		Candidates:  vgpuProfiles.List.With("gpucardid", cardID).With("name", name),
		Parent:      cardID,
		Unique:      true,
	})
}

// UpdateVGPUProfile changes a profile.
func (c *Client) UpdateVGPUProfile(ctx context.Context, p *cloudstack.UpdateVgpuProfileParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.GPU.UpdateVgpuProfile, p))
}

// DeleteVGPUProfile deletes a profile, with all that VGPUProfileOfferings names.
func (c *Client) DeleteVGPUProfile(ctx context.Context, id string) error {
	return vgpuProfiles.Remove(ctx, c.API, "", id, api.Write(api.SDK.GPU.DeleteVgpuProfile, api.SDK.GPU.NewDeleteVgpuProfileParams(id)))
}

// VGPUProfileOfferings names the service offerings that the database deletes with a profile.
func (c *Client) VGPUProfileOfferings(ctx context.Context, id string) ([]string, error) {
	if _, err := c.VGPUProfile(ctx, id); err != nil {
		return nil, err
	}
	return c.Contents(ctx, nil, core.Content{Kind: "service offering", List: listServiceOfferings.With("vgpuprofileid", id)})
}
