package image

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Kind is templates or ISOs. The server keeps both alike, and has a set of commands for each.
type Kind struct {
	finder api.Finder[cloudstack.Template]
	own    api.Request
	// These lack the image's ID.
	copy, remove, extract, listGrants, updateGrants api.Request
}

// The kinds.
var (
	Templates = &Kind{
		finder: templates,
		own:    catalog.ListTemplates("self"),
		copy:   api.Idempotent(api.SDK.Template.CopyTemplate, &cloudstack.CopyTemplateParams{}),
		// The default differs between releases.
		remove:       api.Write(api.SDK.Template.DeleteTemplate, &cloudstack.DeleteTemplateParams{}).With("forced", "false"),
		extract:      api.Idempotent(api.SDK.Template.ExtractTemplate, &cloudstack.ExtractTemplateParams{}),
		listGrants:   api.Read(api.SDK.Template.ListTemplatePermissions, &cloudstack.ListTemplatePermissionsParams{}),
		updateGrants: api.Idempotent(api.SDK.Template.UpdateTemplatePermissions, &cloudstack.UpdateTemplatePermissionsParams{}),
	}
	ISOs = &Kind{
		finder:       catalog.ISOs,
		own:          catalog.ListISOs("self"),
		copy:         api.Idempotent(api.SDK.ISO.CopyIso, &cloudstack.CopyIsoParams{}),
		remove:       api.Write(api.SDK.ISO.DeleteIso, &cloudstack.DeleteIsoParams{}),
		extract:      api.Idempotent(api.SDK.ISO.ExtractIso, &cloudstack.ExtractIsoParams{}),
		listGrants:   api.Read(api.SDK.ISO.ListIsoPermissions, &cloudstack.ListIsoPermissionsParams{}),
		updateGrants: api.Idempotent(api.SDK.ISO.UpdateIsoPermissions, &cloudstack.UpdateIsoPermissionsParams{}),
	}
)

// String is what a message calls an image of the kind.
func (k *Kind) String() string { return k.finder.Kind }

// CopyCommand names the command that copies an image to another zone.
func (k *Kind) CopyCommand() string { return k.copy.Command }

// GrantCommands names the commands that read and change who may use an image.
func (k *Kind) GrantCommands() (list, update string) {
	return k.listGrants.Command, k.updateGrants.Command
}

// Image reads an image of either kind.
func (c *Client) Image(ctx context.Context, k *Kind, project, id string) (*cloudstack.Template, error) {
	return k.finder.Find(ctx, c.API, project, id)
}
