package service

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

func listTemplates(filter string) request {
	return encode(sdk.Template.ListTemplates, sdk.Template.NewListTemplatesParams(filter))
}

var templates = finder[cloudstack.Template]{kind: "template", list: listTemplates("executable").with("showunique", "true")}

// Template reads a template.
func (c *Client) Template(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	return templates.find(ctx, c, project, id)
}

// TemplateID resolves the name or ID of a template that machines of the zone and project can use.
func (c *Client) TemplateID(ctx context.Context, zoneID, projectID, reference string) (string, error) {
	var lists []request
	// "executable" leaves out the templates that others have granted.
	for _, filter := range []string{"executable", "sharedexecutable"} {
		inZone := listTemplates(filter).withOptional("zoneid", zoneID)
		if projectID != "" {
			lists = append(lists, inZone.with("projectid", projectID))
		}
		lists = append(lists, inZone)
	}
	return c.resolve(ctx, catalog{kind: "template", lists: lists}, reference)
}

// RegisterTemplate starts a template's download.
func (c *Client) RegisterTemplate(ctx context.Context, p *cloudstack.RegisterTemplateParams) (*Creation[cloudstack.Template], error) {
	req := encode(sdk.Template.RegisterTemplate, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.Template]{
		describe:   fmt.Sprintf("a template named %q", name),
		candidates: listTemplates("self").inScopeOf(req).with("name", name).with("showunique", "true"),
		matches:    func(t *cloudstack.Template) bool { return t.Url == "" || t.Url == req.params.Get("url") },
	})
}

// AwaitTemplate waits until a template is ready in every zone, and fails as soon as a download has.
func (c *Client) AwaitTemplate(ctx context.Context, projectID, id string) error {
	status := "not started"
	err := c.poll(ctx, func(ctx context.Context) (bool, error) {
		copies, err := list[cloudstack.Template](ctx, c, listTemplates("self").inProject(projectID).with("id", id))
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
	if err != nil && (ctx.Err() != nil || passing(err)) {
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
	return c.do(ctx, encode(sdk.Template.UpdateTemplate, p))
}

// UpdateTemplatePermissions changes who may see and extract a template.
func (c *Client) UpdateTemplatePermissions(ctx context.Context, p *cloudstack.UpdateTemplatePermissionsParams) error {
	return c.do(ctx, encode(sdk.Template.UpdateTemplatePermissions, p))
}

// LinkUserData links user data to a template, or unlinks it if the ID is empty.
func (c *Client) LinkUserData(ctx context.Context, templateID, userDataID, policy string) error {
	p := &cloudstack.LinkUserDataToTemplateParams{}
	p.SetTemplateid(templateID)
	if userDataID != "" {
		p.SetUserdataid(userDataID)
		p.SetUserdatapolicy(policy)
	}
	return c.do(ctx, encode(sdk.Template.LinkUserDataToTemplate, p))
}

// DeleteTemplate deletes a template in all its zones, unless machines use it.
func (c *Client) DeleteTemplate(ctx context.Context, project, id string) error {
	p := sdk.Template.NewDeleteTemplateParams(id)
	// The default differs between releases.
	p.SetForced(false)
	err := c.remove(ctx, encode(sdk.Template.DeleteTemplate, p), templates.exists(c, project, id))
	if Refused(err, "are using it") {
		return fmt.Errorf("%w. A destroyed machine counts until it is expunged: set `expunge = true` on it", err)
	}
	return err
}
