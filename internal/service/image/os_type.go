package image

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// OSTypeKind is the kind of the catalog that resolves an OS type's description.
const OSTypeKind = "OS type"

var osTypes = api.Finder[cloudstack.OsType]{Kind: OSTypeKind, List: api.Read(api.SDK.GuestOS.ListOsTypes, &cloudstack.ListOsTypesParams{}), Unowned: true}

// OSType reads a guest OS type, even one that the server hides.
func (c *Client) OSType(ctx context.Context, id string) (*cloudstack.OsType, error) {
	found, err := osTypes.Find(ctx, c.API, "", id)
	if !api.IsNotFound(err) {
		return found, err
	}
	if hidden, unseen := c.hiddenOSType(ctx, id); hidden != nil || unseen != nil {
		return hidden, unseen
	}
	return nil, err
}

// hiddenOSType is nil for a type that is shown, or gone.
func (c *Client) hiddenOSType(ctx context.Context, id string) (*cloudstack.OsType, error) {
	if server, err := c.Capabilities(ctx); err != nil || !server.AtLeast("4.18.1") {
		return nil, err
	}
	return api.ByID[cloudstack.OsType](ctx, c.API, osTypes.List.With("fordisplay", "false"), id)
}

// OSTypeID resolves an OS type's description or ID.
func (c *Client) OSTypeID(ctx context.Context, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: OSTypeKind, Lists: []api.Request{osTypes.List}, NameField: "description"}, reference)
}

// SearchOSTypes lists guest OS types, which go by their description.
func (c *Client) SearchOSTypes(ctx context.Context, s api.Search) ([]*cloudstack.OsType, error) {
	return api.Searcher[cloudstack.OsType]{List: osTypes.List, NameParam: "description", NameField: "description"}.Search(ctx, c.API, s)
}

// AddOSType adds a guest OS type.
func (c *Client) AddOSType(ctx context.Context, categoryID, description string) (*api.Creation[cloudstack.OsType], error) {
	req := api.Write(api.SDK.GuestOS.AddGuestOs, api.SDK.GuestOS.NewAddGuestOsParams(categoryID, description))
	return api.Create(ctx, c.API, c.withAnyDetail(ctx, req), api.Recovery[cloudstack.OsType]{
		Description: fmt.Sprintf("an OS type named %q", description),
		Candidates:  osTypes.List.With("description", description),
		Matches:     func(found *cloudstack.OsType) bool { return found.Description == description },
		Unique:      true,
	})
}

// UpdateOSType renames a guest OS type, or moves it to another category.
func (c *Client) UpdateOSType(ctx context.Context, p *cloudstack.UpdateGuestOsParams) error {
	return c.API.Do(ctx, c.withAnyDetail(ctx, api.Idempotent(api.SDK.GuestOS.UpdateGuestOs, p)))
}

// withAnyDetail serves the releases that add and edit no OS type without a detail. Nothing reads this one, and no reply shows it.
func (c *Client) withAnyDetail(ctx context.Context, req api.Request) api.Request {
	if c.Require(ctx, "4.21", "an OS type without details") == nil {
		return req
	}
	return req.WithEntries("details", "key", "value", map[string]string{"managed.by": "terraform"})
}

// RemoveOSType removes a guest OS type. The server does not check whether it is in use.
func (c *Client) RemoveOSType(ctx context.Context, id string) error {
	return c.API.Remove(ctx, api.Write(api.SDK.GuestOS.RemoveGuestOs, api.SDK.GuestOS.NewRemoveGuestOsParams(id)), func(ctx context.Context) error {
		_, err := c.OSType(ctx, id)
		return err
	})
}

// OSTypeDependants describes what would be lost with an OS type: that of each image and instance which has it, and its mappings.
func (c *Client) OSTypeDependants(ctx context.Context, id string) (lost []string, _ error) {
	for _, filter := range []struct {
		kind *Kind
		list api.Request
	}{{Templates, catalog.ListTemplates("all")}, {ISOs, catalog.ListISOs("all")}} {
		images, err := core.Everywhere[cloudstack.Template]{List: filter.list, Describe: func(t *cloudstack.Template) string {
			if t.Ostypeid != id {
				return ""
			}
			return fmt.Sprintf("the OS type of %s %q", filter.kind, t.Name)
		}}.DescribeAll(ctx, c.Client)
		if err != nil {
			return nil, err
		}
		lost = append(lost, images...)
	}
	instances, err := core.Everywhere[cloudstack.VirtualMachine]{
		List: catalog.Instances.List.With("details", "min").With("userdata", "false"), Display: "displayvm",
		Describe: func(vm *cloudstack.VirtualMachine) string {
			if vm.Ostypeid != id || catalog.Destroyed(vm) {
				return ""
			}
			return fmt.Sprintf("the OS type of instance %q", vm.Name)
		},
	}.DescribeAll(ctx, c.Client)
	if err != nil {
		return nil, err
	}
	mappings, err := c.OSMappingsOf(ctx, id)
	for _, mapping := range mappings {
		lost = append(lost, fmt.Sprintf("its mapping for %s %s", mapping.Hypervisor, mapping.Hypervisorversion))
	}
	return slices.DeleteFunc(append(lost, instances...), func(text string) bool { return text == "" }), err
}
