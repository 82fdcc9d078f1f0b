package core

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// maxNamed is how many objects a message names.
const maxNamed = 10

// Enumerate joins descriptions for a message, and counts those past the first few.
func Enumerate(items []string) string {
	if more := len(items) - maxNamed; more > 0 {
		items = append(slices.Clone(items[:maxNamed]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, ", ")
}

func DescribeAll[T any](ctx context.Context, c *Client, req api.Request, describe func(*T) string) (described []string) {
	found, _ := api.List[T](ctx, c.API, req)
	for _, object := range found {
		if text := describe(object); text != "" {
			described = append(described, text)
		}
	}
	return described
}

// InstancesWhere includes destroyed instances, which hold on to what they use until they are expunged.
// The server may ignore the filter, so uses decides.
func (c *Client) InstancesWhere(ctx context.Context, project, filter, value string, uses func(*cloudstack.VirtualMachine) bool) (vms []string) {
	projectID, _ := c.ProjectID(ctx, project)
	req := catalog.Instances.List.InProject(projectID).With("userdata", "false").WithOptional(filter, value)
	for _, each := range []api.Request{req, req.With("state", "Destroyed")} {
		vms = append(vms, DescribeAll(ctx, c, each, func(vm *cloudstack.VirtualMachine) string {
			if !uses(vm) {
				return ""
			}
			return fmt.Sprintf("instance %q (%s, %s)", vm.Name, vm.State, vm.Id)
		})...)
	}
	return slices.Compact(slices.Sorted(slices.Values(vms)))
}
