package traits

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// InheritProject fills in the project of a parent of the given kind, and refuses any other.
func InheritProject(project *types.String, parent api.Named, kind string) error {
	switch {
	case !values.IsSet(*project) || parent.Is(project.ValueString()):
		*project = values.StableNameOrID(*project, parent)
		return nil
	case parent.ID == "":
		return errs.OnAttribute("project", fmt.Errorf("the %s is in no project, so this cannot be in %s; omit `project`", kind, project))
	}
	return errs.OnAttribute("project", fmt.Errorf("the %s is in project %q, so this cannot be in %s; omit `project`", kind, parent.Name, project))
}

// InheritFromVPC is InheritProject for the argument vpc_id, and returns the VPC.
func InheritFromVPC(ctx context.Context, client *service.Client, project *types.String, vpcID types.String) (*cloudstack.VPC, error) {
	vpc, err := client.Networks.VPC(ctx, project.ValueString(), vpcID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("vpc_id", err)
	}
	return vpc, InheritProject(project, api.Named{ID: vpc.Projectid, Name: vpc.Project}, "VPC")
}
