package image

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// OSMapping is what a version of a hypervisor calls an OS type.
type OSMapping = cloudstack.GuestOsMapping

var osMappings = api.Finder[OSMapping]{
	Kind: "OS mapping", List: api.Read(api.SDK.GuestOS.ListGuestOsMapping, &cloudstack.ListGuestOsMappingParams{}), Unowned: true,
}

func builtIn(m *OSMapping) bool { return m.Isuserdefined != "true" }

// OSMapping reads a mapping. osTypeID may be empty.
func (c *Client) OSMapping(ctx context.Context, osTypeID, id string) (*OSMapping, error) {
	found, err := osMappings.Find(ctx, c.API, "", id)
	if !api.IsNotFound(err) || osTypeID == "" {
		return found, err
	}
	return nil, cmp.Or(c.CheckMappingsListed(ctx, osTypeID), err)
}

// CheckMappingsListed refuses a hidden OS type, whose mappings the server leaves out of its list.
func (c *Client) CheckMappingsListed(ctx context.Context, osTypeID string) error {
	if server, err := c.Capabilities(ctx); err != nil || !server.AtLeast("4.19") {
		return err
	}
	hidden, err := c.hiddenOSType(ctx, osTypeID)
	if hidden != nil {
		return fmt.Errorf("OS type %q is hidden, and the server lists no mappings of such a type; use a type that it shows", hidden.Description)
	}
	return err
}

// OSMappingsOf lists the mappings that administrators have added to an OS type.
func (c *Client) OSMappingsOf(ctx context.Context, osTypeID string) ([]*OSMapping, error) {
	found, err := api.List[OSMapping](ctx, c.API, osMappings.List.With("ostypeid", osTypeID))
	return slices.DeleteFunc(found, builtIn), err
}

// SearchOSMappings lists the mappings that administrators have added. The thousands that are built in can be neither edited nor removed.
func (c *Client) SearchOSMappings(ctx context.Context, s api.Search) ([]*OSMapping, error) {
	found, err := api.Searcher[OSMapping]{List: osMappings.List}.Search(ctx, c.API, s)
	return slices.DeleteFunc(found, builtIn), err
}

// CheckHypervisorVersion refuses a version for which the server takes no mapping.
func (c *Client) CheckHypervisorVersion(ctx context.Context, hypervisor, version string) error {
	list := api.Read(api.SDK.Hypervisor.ListHypervisorCapabilities, &cloudstack.ListHypervisorCapabilitiesParams{}).With("hypervisor", hypervisor)
	known, err := api.List[struct{ HypervisorVersion string }](ctx, c.API, list)
	if err != nil {
		return nil //nolint:nilerr // The create will tell.
	}
	var versions []string
	for _, each := range known {
		// A patch of a VMware release counts as that release.
		patch := strings.EqualFold(hypervisor, "VMware") && strings.HasPrefix(version, each.HypervisorVersion+".")
		if patch || strings.EqualFold(version, each.HypervisorVersion) {
			return nil
		}
		versions = append(versions, each.HypervisorVersion)
	}
	return fmt.Errorf("the server knows no version %q of %s, only these: %s", version, hypervisor, strings.Join(versions, ", "))
}

// AddOSMapping adds a mapping, which goes before a built-in one.
func (c *Client) AddOSMapping(ctx context.Context, osTypeID, hypervisor, version, name string) (*api.Creation[OSMapping], error) {
	req := api.Write(api.SDK.GuestOS.AddGuestOsMapping, api.SDK.GuestOS.NewAddGuestOsMappingParams(hypervisor, version, name)).With("ostypeid", osTypeID)
	return api.Create(ctx, c.API, req, api.Recovery[OSMapping]{
		Description: fmt.Sprintf("a mapping of OS type %s for %s %s", osTypeID, hypervisor, version),
		Candidates:  osMappings.List.With("ostypeid", osTypeID),
		Matches: func(m *OSMapping) bool {
			return !builtIn(m) && IsMappingFor(m, hypervisor, version) && m.Osnameforhypervisor == name
		},
		Parent: osTypeID,
		Unique: true,
	})
}

// IsMappingFor compares as the server does.
func IsMappingFor(m *OSMapping, hypervisor, version string) bool {
	return strings.EqualFold(m.Hypervisor, hypervisor) && strings.EqualFold(m.Hypervisorversion, version)
}

// UpdateOSMapping changes the name that the hypervisor is given.
func (c *Client) UpdateOSMapping(ctx context.Context, id, name string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.GuestOS.UpdateGuestOsMapping, api.SDK.GuestOS.NewUpdateGuestOsMappingParams(id, name)))
}

// RemoveOSMapping removes a mapping.
func (c *Client) RemoveOSMapping(ctx context.Context, osTypeID, id string) error {
	req := api.Write(api.SDK.GuestOS.RemoveGuestOsMapping, api.SDK.GuestOS.NewRemoveGuestOsMappingParams(id))
	return c.API.Remove(ctx, req, func(ctx context.Context) error {
		_, err := c.OSMapping(ctx, osTypeID, id)
		return err
	})
}
