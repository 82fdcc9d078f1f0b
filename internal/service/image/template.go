package image

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// SystemTemplate is the type of the templates that the cloud's own instances run.
const SystemTemplate = "SYSTEM"

// A template has a row for each of its zones. With showunique it would have one, but only one tag too.
var templates = api.Finder[cloudstack.Template]{Kind: "template", List: catalog.ListTemplates("executable")}

// Template reads a template.
func (c *Client) Template(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	return templates.Find(ctx, c.API, project, id)
}

// TemplateID resolves the name or ID of a template that instances of the zone and owner can use.
func (c *Client) TemplateID(ctx context.Context, zoneID string, owner api.Owner, reference string) (string, error) {
	var lists []api.Request
	// "executable" leaves out the templates that others have granted, and "sharedexecutable" those of them that still download.
	for _, filter := range []string{"executable", "sharedexecutable", "shared"} {
		inZone := catalog.ListTemplates(filter).WithOptional("zoneid", zoneID)
		if owner != (api.Owner{}) {
			lists = append(lists, inZone.OwnedBy(owner))
		}
		lists = append(lists, inZone)
	}
	return c.API.Resolve(ctx, api.Catalog{Kind: "template", Lists: lists}, reference)
}

// RegisterTemplate starts a template's download.
func (c *Client) RegisterTemplate(ctx context.Context, p *cloudstack.RegisterTemplateParams) (*api.Creation[cloudstack.Template], error) {
	req := api.Write(api.SDK.Template.RegisterTemplate, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.Template]{
		Description: fmt.Sprintf("a template named %q", name),
		Candidates:  catalog.ListTemplates("self").InScopeOf(req).With("name", name).With("showunique", "true"),
		Matches:     func(t *cloudstack.Template) bool { return t.Url == "" || t.Url == req.Params.Get("url") },
	})
}

// CreateTemplate begins a template of a volume or a snapshot. It is ready when its job ends.
func (c *Client) CreateTemplate(
	ctx context.Context, p *cloudstack.CreateTemplateParams, details map[string]string,
) (*api.Creation[cloudstack.Template], error) {
	req := api.Write(api.SDK.Template.CreateTemplate, p).WithMap("details", details)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.Template]{
		Description: fmt.Sprintf("a template named %q", name),
		Candidates:  catalog.ListTemplates("self").InScopeOf(req).With("name", name).With("showunique", "true"),
	})
}

// UpdateTemplate changes a template's own settings.
func (c *Client) UpdateTemplate(ctx context.Context, p *cloudstack.UpdateTemplateParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Template.UpdateTemplate, p))
}

// UpdateTemplatePermissions changes who may see and extract a template.
func (c *Client) UpdateTemplatePermissions(ctx context.Context, p *cloudstack.UpdateTemplatePermissionsParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Template.UpdateTemplatePermissions, p))
}

// LinkUserData links user data to a template, or unlinks it if the ID is empty.
func (c *Client) LinkUserData(ctx context.Context, templateID, userDataID, policy string) error {
	p := &cloudstack.LinkUserDataToTemplateParams{}
	p.SetTemplateid(templateID)
	if userDataID != "" {
		p.SetUserdataid(userDataID)
		p.SetUserdatapolicy(policy)
	}
	return c.API.Do(ctx, api.Idempotent(api.SDK.Template.LinkUserDataToTemplate, p))
}

// DeleteTemplate deletes a template in all its zones, unless instances use it.
func (c *Client) DeleteTemplate(ctx context.Context, project, id string) error {
	t, err := c.Template(ctx, project, id)
	if err != nil {
		return err
	}
	server, err := c.Capabilities(ctx)
	if err != nil {
		return err
	}
	remove := Templates.remove.With("id", id)
	if t.Templatetype == SystemTemplate {
		if !server.AtLeast("4.20") {
			return errors.New("before CloudStack 4.20, the server deletes no system template; apply `template_type = \"USER\"` first")
		}
		remove = remove.With("issystem", "true")
	}
	// On 4.18, the link of a deleted template keeps its user data from ever being deleted. On 4.22 it does not.
	if t.Userdataid == "" || server.Known() && server.AtLeast("4.22") {
		return c.deleteImage(ctx, templates, project, id, remove)
	}
	if err = c.LinkUserData(ctx, id, "", ""); err == nil {
		err = c.deleteImage(ctx, templates, project, id, remove)
	}
	if err == nil {
		return nil
	}
	// The template stays, so its new instances must get the user data as before.
	lingering, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	if lost := c.LinkUserData(lingering, id, t.Userdataid, t.Userdatapolicy); lost != nil {
		return fmt.Errorf("%w\nIts user data was unlinked for this, and could not be linked again: %s", err, lost.Error())
	}
	return err
}

// deleteImage waits for a download that is under way, as after a create that timed out. The server does not delete such an image.
func (c *Client) deleteImage(ctx context.Context, kind api.Finder[cloudstack.Template], project, id string, req api.Request) error {
	var refusal error
	err := c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		if refusal != nil {
			// While it says so, asking again would only add another failed job.
			if t, err := kind.Find(ctx, c.API, project, id); err == nil && !t.Isready && downloading.MatchString(t.Status) {
				return false, nil
			}
		}
		refusal = kind.Remove(ctx, c.API, project, id, req)
		return !api.IsRefusal(refusal, "currently being downloaded"), nil
	})
	if err != nil {
		return fmt.Errorf("the %s is still being downloaded, and cannot be deleted meanwhile: %w", kind.Kind, err)
	}
	return adviseOnInstances(refusal)
}

func adviseOnInstances(err error) error {
	if api.IsRefusal(err, "using it") || api.IsRefusal(err, "used by other") {
		return fmt.Errorf("%w. With `create_before_destroy`, its instances move to its replacement first."+
			" Those of an autoscale group move only if the group's `refresh_trigger` is this template's ID."+
			" A destroyed instance counts until it is expunged: set `expunge = true` on it", err)
	}
	return err
}

// CachedTemplate reads the template or the ISO of an instance. It is nil if that is
// deleted or no longer shared with the caller, which instances outlive.
func (c *Client) CachedTemplate(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	template, err := templates.FindCached(ctx, c.API, project, id)
	if api.IsRefusal(err, "Incorrect format") {
		template, err = catalog.ISOs.FindCached(ctx, c.API, project, id)
	}
	if api.IsHidden(err) {
		return nil, nil
	}
	return template, err
}

// SearchTemplates lists the templates that one of the server's template filters admits, once for each of their zones.
func (c *Client) SearchTemplates(ctx context.Context, s api.Search, templateFilter string) ([]*cloudstack.Template, error) {
	return api.Searcher[cloudstack.Template]{List: catalog.ListTemplates(templateFilter)}.Search(ctx, c.API, s)
}
