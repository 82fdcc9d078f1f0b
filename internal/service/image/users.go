package image

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// TemplateUsers describes the instances made from a template.
func (c *Client) TemplateUsers(ctx context.Context, project, id string) []string {
	return c.InstancesWhere(ctx, project, "templateid", id, func(vm *cloudstack.VirtualMachine) bool { return vm.Templateid == id })
}

// UserDataUsers describes the instances and templates that refer to registered user data.
func (c *Client) UserDataUsers(ctx context.Context, projectID, id string) []string {
	return append(c.InstancesWhere(ctx, projectID, "", "", func(vm *cloudstack.VirtualMachine) bool { return vm.Userdataid == id }),
		core.DescribeAll(ctx, c.Client, catalog.ListTemplates("self").InProject(projectID).With("showunique", "true"), func(t *cloudstack.Template) string {
			if t.Userdataid != id {
				return ""
			}
			return fmt.Sprintf("template %q", t.Name)
		})...)
}
