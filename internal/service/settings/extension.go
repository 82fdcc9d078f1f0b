package settings

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// Extension is a program on the management servers that drives an outside system. The SDK's struct lacks PreparesVM.
type Extension struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Type        string            `json:"type"`
	State       string            `json:"state"`
	FullPath    string            `json:"path"`
	PreparesVM  bool              `json:"orchestratorrequirespreparevm"`
	Details     map[string]string `json:"details"`
	Clusters    []*Registration   `json:"resources"`
}

var extensions = api.Finder[Extension]{
	Kind: "extension", Unowned: true, List: api.Read(api.SDK.Extension.ListExtensions, &cloudstack.ListExtensionsParams{}),
}

var unsafeInDirectory = regexp.MustCompile(`[^a-zA-Z0-9._-]`)

// directoryOf returns the name of the directory that the server gives an extension.
func directoryOf(name string) string {
	return strings.ToLower(unsafeInDirectory.ReplaceAllString(name, "_"))
}

// Path returns where the program is within the extension's own directory. That is at most one directory further down.
func (e *Extension) Path() string {
	steps := strings.Split(e.FullPath, "/")
	if last := len(steps) - 1; last >= 2 && strings.EqualFold(steps[last-2], directoryOf(e.Name)) {
		return steps[last-1] + "/" + steps[last]
	}
	return steps[len(steps)-1]
}

// Extension reads an extension.
func (c *Client) Extension(ctx context.Context, id string) (*Extension, error) {
	return extensions.Find(ctx, c.API, "", id)
}

// CreateExtension creates a disabled extension. If the server fails to enable a new one, it keeps it and answers only with an error.
// path may be empty.
func (c *Client) CreateExtension(ctx context.Context, p *cloudstack.CreateExtensionParams, path string) (*api.Creation[Extension], error) {
	p.SetState(StateOf(false))
	// The server adds the directory only to a path that does not seem to begin with it.
	if name, _ := p.GetName(); path != "" {
		p.SetPath(directoryOf(name) + "/" + path)
	}
	return core.CreateNamed(ctx, c.Client, extensions, api.Write(api.SDK.Extension.CreateExtension, p), true)
}

// UpdateExtension changes an extension. Details take the place of all that it has.
func (c *Client) UpdateExtension(ctx context.Context, p *cloudstack.UpdateExtensionParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Extension.UpdateExtension, p))
}

// DeleteExtension deletes an extension that nothing uses, and leaves its files on the management servers.
func (c *Client) DeleteExtension(ctx context.Context, id string) error {
	p := &cloudstack.DeleteExtensionParams{}
	p.SetId(id)
	p.SetCleanup(false)
	err := extensions.Remove(ctx, c.API, "", id, api.Write(api.SDK.Extension.DeleteExtension, p))
	if api.IsRefusal(err, "to delete the extension") {
		if users := c.ExtensionUsers(ctx, id); len(users) > 0 {
			return fmt.Errorf("%w\nIt is used by %s", err, core.Enumerate(users))
		}
	}
	return err
}

// ExtensionUsers describes an extension's custom actions, and the clusters that it is registered with.
func (c *Client) ExtensionUsers(ctx context.Context, id string) []string {
	users := core.DescribeAll(ctx, c.Client, customActions.List.With("extensionid", id), func(a *CustomAction) string {
		return fmt.Sprintf("custom action %q", a.Name)
	})
	if held, err := c.Extension(ctx, id); err == nil {
		for _, cluster := range held.Clusters {
			users = append(users, fmt.Sprintf("cluster %q", cluster.Cluster))
		}
	}
	return users
}

// SearchExtensions lists extensions, the server's own included.
func (c *Client) SearchExtensions(ctx context.Context, s api.Search) ([]*Extension, error) {
	return api.Searcher[Extension]{List: extensions.List}.Search(ctx, c.API, s)
}
