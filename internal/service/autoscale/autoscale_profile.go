package autoscale

import (
	"context"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// AutoscaleProfile is what a group's instances are made from.
type AutoscaleProfile struct {
	cloudstack.AutoScaleVmProfile
	CounterParams map[string]string `json:"counterparam"`
	// Hidden stands for fordisplay, which the reply never has.
	Hidden bool `json:"-"`
}

// ProfileMaps are the parameters of a profile that the SDK misencodes.
type ProfileMaps struct{ Deploy, Counter, Variables map[string]string }

func (m ProfileMaps) addTo(req api.Request) api.Request {
	return req.WithEntries("otherdeployparams", "name", "value", m.Deploy).WithEntries("counterparam",
		"name", "value", m.Counter).WithMap("userdatadetails", m.Variables)
}

var scaleProfiles = api.Finder[AutoscaleProfile]{
	Kind: "autoscale profile", List: api.Read(api.SDK.AutoScale.ListAutoScaleVmProfiles, &cloudstack.ListAutoScaleVmProfilesParams{}),
}

// AutoscaleProfile reads a profile.
func (c *Client) AutoscaleProfile(ctx context.Context, project, id string) (*AutoscaleProfile, error) {
	profile, hidden, err := findShownOrHidden(ctx, c, scaleProfiles, project, id)
	if err == nil {
		profile.Hidden = hidden
	}
	return profile, err
}

// CreateAutoscaleProfile makes a profile.
func (c *Client) CreateAutoscaleProfile(
	ctx context.Context, owner api.Owner, p *cloudstack.CreateAutoScaleVmProfileParams, more ProfileMaps,
) (*api.Creation[AutoscaleProfile], error) {
	req := more.addTo(api.Write(api.SDK.AutoScale.CreateAutoScaleVmProfile, p)).OwnedBy(owner)
	templateID := req.Params.Get("templateid")
	return api.Create(ctx, c.API, req, api.Recovery[AutoscaleProfile]{
		Description: "an autoscale profile with template " + templateID,
		Candidates:  scaleProfiles.List.InScopeOf(req).With("templateid", templateID).WithOptional("fordisplay", req.Params.Get("fordisplay")),
		Matches: func(found *AutoscaleProfile) bool {
			return found.Serviceofferingid == req.Params.Get("serviceofferingid")
		},
	})
}

// UpdateAutoscaleProfile changes a profile, with its groups disabled meanwhile where the server demands that.
func (c *Client) UpdateAutoscaleProfile(ctx context.Context, project, id string, p *cloudstack.UpdateAutoScaleVmProfileParams, more ProfileMaps) error {
	req := more.addTo(api.Idempotent(api.SDK.AutoScale.UpdateAutoScaleVmProfile, p))
	edit := func(ctx context.Context) error { return c.API.Do(ctx, req.With("id", id)) }
	for name := range req.Params {
		if name != "serviceofferingid" && name != "fordisplay" {
			return c.whileDisabled(ctx, project, id, edit)
		}
	}
	if len(req.Params) == 0 {
		return nil
	}
	return edit(ctx)
}

// DeleteAutoscaleProfile deletes a profile that no group has.
func (c *Client) DeleteAutoscaleProfile(ctx context.Context, project, id string) error {
	return c.API.Remove(ctx, api.Write(api.SDK.AutoScale.DeleteAutoScaleVmProfile, api.SDK.AutoScale.NewDeleteAutoScaleVmProfileParams(id)),
		func(ctx context.Context) error {
			_, err := c.AutoscaleProfile(ctx, project, id)
			return err
		})
}

// SearchAutoscaleProfiles lists the profiles that are not hidden.
func (c *Client) SearchAutoscaleProfiles(ctx context.Context, s api.Search) ([]*AutoscaleProfile, error) {
	return api.Searcher[AutoscaleProfile]{List: scaleProfiles.List, Lacks: []string{"name", "zoneid"}}.Search(ctx, c.API, s)
}

const profileType = "AutoScaleVmProfile"

// ProfileDetails reads a profile's resource details.
func (c *Client) ProfileDetails(ctx context.Context, id string) (map[string]string, error) {
	req := api.Read(api.SDK.Resourcemetadata.ListResourceDetails, api.SDK.Resourcemetadata.NewListResourceDetailsParams(profileType))
	rows, err := api.List[cloudstack.ResourceDetail](ctx, c.API, req.With("resourceid", id))
	details := map[string]string{}
	for _, row := range rows {
		details[row.Key] = row.Value
	}
	return details, err
}

// SetProfileDetails takes a profile from the resource details that it has to those wanted.
func (c *Client) SetProfileDetails(ctx context.Context, id string, have, want map[string]string) error {
	remove := api.Idempotent(api.SDK.Resourcemetadata.RemoveResourceDetail, api.SDK.Resourcemetadata.NewRemoveResourceDetailParams(id, profileType))
	for _, key := range slices.Sorted(maps.Keys(have)) {
		if _, kept := want[key]; !kept {
			if err := c.API.Do(ctx, remove.With("key", key)); err != nil {
				return err
			}
		}
	}
	if len(want) == 0 || maps.Equal(have, want) {
		return nil
	}
	add := api.Idempotent(api.SDK.Resourcemetadata.AddResourceDetail, api.SDK.Resourcemetadata.NewAddResourceDetailParams(nil, id, profileType))
	return c.API.Do(ctx, add.WithEntries("details", "key", "value", want))
}
