package service

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var listOSTypes = api.Read(sdk.GuestOS.ListOsTypes, &cloudstack.ListOsTypesParams{})

func listTemplates(filter string) api.Request {
	return api.Read(sdk.Template.ListTemplates, sdk.Template.NewListTemplatesParams(filter))
}

var templates = api.Finder[cloudstack.Template]{Kind: "template", List: listTemplates("executable").With("showunique", "true")}

// Template reads a template.
func (c *Client) Template(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	return templates.Find(ctx, c.api, project, id)
}

// TemplateID resolves the name or ID of a template that instances of the zone and project can use.
func (c *Client) TemplateID(ctx context.Context, zoneID, projectID, reference string) (string, error) {
	var lists []api.Request
	// "executable" leaves out the templates that others have granted.
	for _, filter := range []string{"executable", "sharedexecutable"} {
		inZone := listTemplates(filter).WithOptional("zoneid", zoneID)
		if projectID != "" {
			lists = append(lists, inZone.With("projectid", projectID))
		}
		lists = append(lists, inZone)
	}
	return c.api.Resolve(ctx, api.Catalog{Kind: "template", Lists: lists}, reference)
}

// RegisterTemplate starts a template's download.
func (c *Client) RegisterTemplate(ctx context.Context, p *cloudstack.RegisterTemplateParams) (*api.Creation[cloudstack.Template], error) {
	req := api.Write(sdk.Template.RegisterTemplate, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.api, req, api.Recovery[cloudstack.Template]{
		Description: fmt.Sprintf("a template named %q", name),
		Candidates:  listTemplates("self").InScopeOf(req).With("name", name).With("showunique", "true"),
		Matches:     func(t *cloudstack.Template) bool { return t.Url == "" || t.Url == req.Params.Get("url") },
	})
}

// AwaitTemplate waits until a template is ready in every zone, and fails as soon as a download has.
func (c *Client) AwaitTemplate(ctx context.Context, projectID, id string) error {
	status := "not started"
	err := c.api.Poll(ctx, func(ctx context.Context) (bool, error) {
		copies, err := api.List[cloudstack.Template](ctx, c.api, listTemplates("self").InProject(projectID).With("id", id))
		ready := len(copies) > 0
		for _, inZone := range copies {
			if inZone.Isready {
				continue
			}
			if downloadFailed(inZone) {
				return false, fmt.Errorf("the download failed in zone %s: %s", inZone.Zonename, strings.TrimSpace(inZone.Status))
			}
			if ready = false; inZone.Status != "" {
				status = inZone.Status
			}
		}
		return ready, err
	})
	if err != nil && (ctx.Err() != nil || api.IsUndelivered(err)) {
		return fmt.Errorf("%w; the download's last status was %q", err, status)
	}
	return err
}

// A failure's status is free text, so progress is what can be recognised.
var downloadProgress = regexp.MustCompile(`(?i)^\s*(|active|processing|\d+% downloaded|installing.*|download complete|bypassed.*)\s*$`)

func downloadFailed(t *cloudstack.Template) bool {
	if len(t.Downloaddetails) == 0 {
		return !downloadProgress.MatchString(t.Status)
	}
	return !slices.ContainsFunc(t.Downloaddetails, func(store map[string]string) bool {
		return !strings.HasSuffix(store["downloadState"], "ERROR") && store["downloadState"] != "ABANDONED"
	})
}

// UpdateTemplate changes a template's own settings.
func (c *Client) UpdateTemplate(ctx context.Context, p *cloudstack.UpdateTemplateParams) error {
	return c.api.Do(ctx, api.Idempotent(sdk.Template.UpdateTemplate, p))
}

// UpdateTemplatePermissions changes who may see and extract a template.
func (c *Client) UpdateTemplatePermissions(ctx context.Context, p *cloudstack.UpdateTemplatePermissionsParams) error {
	return c.api.Do(ctx, api.Idempotent(sdk.Template.UpdateTemplatePermissions, p))
}

// LinkUserData links user data to a template, or unlinks it if the ID is empty.
func (c *Client) LinkUserData(ctx context.Context, templateID, userDataID, policy string) error {
	p := &cloudstack.LinkUserDataToTemplateParams{}
	p.SetTemplateid(templateID)
	if userDataID != "" {
		p.SetUserdataid(userDataID)
		p.SetUserdatapolicy(policy)
	}
	return c.api.Do(ctx, api.Idempotent(sdk.Template.LinkUserDataToTemplate, p))
}

// DeleteTemplate deletes a template in all its zones, unless instances use it.
func (c *Client) DeleteTemplate(ctx context.Context, project, id string) error {
	p := sdk.Template.NewDeleteTemplateParams(id)
	// The default differs between releases.
	p.SetForced(false)
	err := c.api.Remove(ctx, api.Write(sdk.Template.DeleteTemplate, p), templates.Exists(c.api, project, id))
	if api.IsRefusal(err, "are using it") {
		return fmt.Errorf("%w. A destroyed instance counts until it is expunged: set `expunge = true` on it", err)
	}
	return err
}

// OSTypeID resolves an OS type's description or ID.
func (c *Client) OSTypeID(ctx context.Context, reference string) (string, error) {
	return c.api.Resolve(ctx, api.Catalog{Kind: "OS type", Lists: []api.Request{listOSTypes}, NameField: "description"}, reference)
}

// CachedTemplate reads the template of an instance. It is nil if the template is
// deleted or no longer shared with the caller, which instances outlive.
func (c *Client) CachedTemplate(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	template, err := templates.FindCached(ctx, c.api, project, id)
	if api.IsHidden(err) {
		return nil, nil
	}
	return template, err
}

// SearchTemplates lists the templates that one of the server's template filters admits, once for each of their zones.
func (c *Client) SearchTemplates(ctx context.Context, s api.Search, templateFilter string) ([]*cloudstack.Template, error) {
	return api.Searcher[cloudstack.Template]{List: listTemplates(templateFilter)}.Search(ctx, c.api, s)
}
