package settings

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// clusterResource is the one kind of object that an extension can be registered with.
const clusterResource = "Cluster"

// Registration puts an extension in charge of a cluster. The server lists it within the extension.
type Registration struct {
	ClusterID   string            `json:"id"`
	Cluster     string            `json:"name"`
	Details     map[string]string `json:"details"`
	ExtensionID string            `json:"-"`
}

// RegistrationID stands for the ID that the server does not give a registration.
func RegistrationID(extensionID, clusterID string) string { return extensionID + ":" + clusterID }

// Registrations returns those of the extension.
func (e *Extension) Registrations() []*Registration {
	for _, held := range e.Clusters {
		held.ExtensionID = e.ID
	}
	return e.Clusters
}

// Registration reads the registration of an extension with a cluster.
func (c *Client) Registration(ctx context.Context, extensionID, clusterID string) (*Registration, error) {
	held, err := c.Extension(ctx, extensionID)
	if err != nil && !api.IsNotFound(err) {
		return nil, err
	}
	if err == nil {
		if at := slices.IndexFunc(held.Clusters, func(r *Registration) bool { return r.ClusterID == clusterID }); at >= 0 {
			return held.Registrations()[at], nil
		}
	}
	return nil, &api.NotFoundError{Kind: "extension registration", ID: RegistrationID(extensionID, clusterID)}
}

// Register registers an extension with a cluster that has none.
func (c *Client) Register(ctx context.Context, extensionID, clusterID string, details map[string]string) (*api.Creation[Registration], error) {
	id := RegistrationID(extensionID, clusterID)
	req := api.Write(api.SDK.Extension.RegisterExtension, api.SDK.Extension.NewRegisterExtensionParams(extensionID, clusterID, clusterResource))
	_, err := api.Create(ctx, c.API, req.WithMap("details", details), api.Recovery[Registration]{
		Description: fmt.Sprintf("a registration of extension %s with cluster %s", extensionID, clusterID),
		Nested: func(ctx context.Context) (map[string]*Registration, error) {
			held, err := c.Registration(ctx, extensionID, clusterID)
			if api.IsNotFound(err) {
				return nil, nil
			}
			return map[string]*Registration{id: held}, err
		},
		Parent: clusterID,
		Unique: true,
	})
	if err != nil {
		return nil, err
	}
	// The answer describes the extension, and nothing is left to wait for.
	return api.Made(id, &Registration{ClusterID: clusterID, Details: details, ExtensionID: extensionID}), nil
}

// SetRegistrationDetails replaces the details of a cluster's registration. The server ignores an empty map.
func (c *Client) SetRegistrationDetails(ctx context.Context, clusterID string, details map[string]string) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Cluster.UpdateCluster, api.SDK.Cluster.NewUpdateClusterParams(clusterID)).WithMap("externaldetails", details))
}

// Unregister ends a registration. It looks first, since the server would end that of any extension with the cluster.
func (c *Client) Unregister(ctx context.Context, extensionID, clusterID string) error {
	find := func(ctx context.Context) error {
		_, err := c.Registration(ctx, extensionID, clusterID)
		return err
	}
	if err := find(ctx); err != nil {
		return err
	}
	p := api.SDK.Extension.NewUnregisterExtensionParams(extensionID, clusterID, clusterResource)
	return c.API.Remove(ctx, api.Write(api.SDK.Extension.UnregisterExtension, p), find)
}
