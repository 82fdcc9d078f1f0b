package core

import (
	"context"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// ProjectTagType is a project's Tagged.Type.
const ProjectTagType = "Project"

// Tagged identifies an object to the tag commands.
type Tagged struct {
	// Type is the server's name for the kind, such as UserVm or Volume.
	Type string
	ID   string
	// Project is a name, an ID or empty.
	Project string
	// Alike holds the IDs of more objects that have and want the same tags. The server changes all of them or none.
	Alike []string
	// Marks is set if only the provider's own tags change, which IgnoredTags does not cover.
	Marks bool
}

func (t Tagged) ids() []string { return append([]string{t.ID}, t.Alike...) }

// SetTags takes an object from the tags it has to those wanted. It returns the
// tags that the object has afterwards, also when it fails partway.
func (c *Client) SetTags(ctx context.Context, object Tagged, have, want map[string]string) (map[string]string, error) {
	stale, missing, now := map[string]string{}, map[string]string{}, map[string]string{}
	maps.Copy(now, have)
	for key, value := range have {
		if wanted, keep := want[key]; (!keep || wanted != value) && (object.Marks || !c.IgnoredTags.Has(key)) {
			// Without a value the key alone is matched.
			stale[key] = ""
		}
	}
	for key, value := range want {
		if had, has := have[key]; !has || had != value {
			missing[key] = value
		}
	}
	// The server cannot overwrite a tag, and takes an empty list to mean all.
	if len(stale) > 0 {
		p := api.SDK.Resourcetags.NewDeleteTagsParams(object.ids(), object.Type)
		p.SetTags(stale)
		_, err := c.API.Change(ctx, api.Write(api.SDK.Resourcetags.DeleteTags, p), c.tagged(object, stale))
		// The server says no more than that it failed, also if they are gone already.
		if api.IsRefusal(err, "Failed to delete tags") {
			if gone, unseen := c.tagged(object, stale)(ctx); gone && unseen == nil {
				err = nil
			}
		}
		if err != nil {
			return now, err
		}
		maps.DeleteFunc(now, func(key, _ string) bool { _, deleted := stale[key]; return deleted })
	}
	if len(missing) > 0 {
		p := api.SDK.Resourcetags.NewCreateTagsParams(object.ids(), object.Type, missing)
		if _, err := c.API.Change(ctx, api.Write(api.SDK.Resourcetags.CreateTags, p), c.tagged(object, missing)); err != nil {
			return now, err
		}
		maps.Copy(now, missing)
	}
	return now, nil
}

// tagged checks that an object has these values, where empty stands for absent.
func (c *Client) tagged(object Tagged, values map[string]string) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		have, err := c.ListTags(ctx, object)
		return api.Carries(have, values), err
	}
}

// ListTags reads the tags of an object, for a kind whose reply lacks them.
func (c *Client) ListTags(ctx context.Context, object Tagged) (have []cloudstack.Tags, _ error) {
	projectID, err := c.ProjectID(ctx, object.Project)
	if err != nil {
		return nil, err
	}
	// A project's tags belong to its own hidden account.
	if object.Type == ProjectTagType {
		projectID = object.ID
	}
	p := &cloudstack.ListTagsParams{}
	p.SetResourceid(object.ID)
	p.SetResourcetype(object.Type)
	tags, err := api.List[cloudstack.Tags](ctx, c.API, api.Read(api.SDK.Resourcetags.ListTags, p).InProject(projectID))
	for _, tag := range tags {
		have = append(have, *tag)
	}
	return have, err
}

// TaggedAddress identifies a public IP address to the tag commands.
func TaggedAddress(address *cloudstack.PublicIpAddress) Tagged {
	return Tagged{Type: "PublicIpAddress", ID: address.Id, Project: address.Projectid}
}

// ForeignTags returns the tags that an earlier holder has left on an address. They are still that
// account's, which the address's own reply does not show. For a role that may not list tags, there are none.
func (c *Client) ForeignTags(ctx context.Context, address *cloudstack.PublicIpAddress) (map[string]string, error) {
	if len(address.Tags) == 0 {
		return nil, nil
	}
	visible, err := c.ListTags(ctx, TaggedAddress(address))
	if api.IsUnavailable(err) {
		return nil, nil
	}
	foreign := api.TagMap(address.Tags)
	for _, tag := range visible {
		if tag.Projectid == address.Projectid && (tag.Projectid != "" || tag.Account == address.Account && tag.Domainid == address.Domainid) {
			delete(foreign, tag.Key)
		}
	}
	return foreign, err
}
