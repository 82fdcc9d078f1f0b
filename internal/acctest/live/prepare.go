package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// settings are those of a stock server, which the tests are written for. Apache's image differs.
var settings = map[string]string{simulator.UsersMayExpunge: "false", simulator.DynamicScaling: "false"}

// AwaitAPI waits until CloudStack itself answers. It does not log in, since failed logins lock a user out.
func AwaitAPI(ctx context.Context, url string) error {
	s, err := newSession(url)
	if err != nil {
		return err
	}
	return await(ctx, "the API", func() error {
		_, err := call[struct{}](ctx, s, "listCapabilities")
		if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == http.StatusUnauthorized {
			return nil
		}
		return err
	})
}

// Prepare readies a server whose data centre has been deployed. It needs a root administrator, and may be repeated.
func (c *Client) Prepare(ctx context.Context, inventory Inventory) error {
	for name, value := range settings {
		if _, err := c.Do(ctx, "updateConfiguration", "name", name, "value", value); err != nil {
			return fmt.Errorf("setting %s: %w", name, err)
		}
	}
	if err := c.letProjectsExpunge(ctx); err != nil {
		return err
	}
	projectID, err := c.projectID(ctx, inventory.Project)
	if err == nil && projectID == "" {
		_, err = c.Do(ctx, "createProject", "name", inventory.Project, "displaytext", inventory.Project)
	}
	if err != nil {
		return fmt.Errorf("making the project %s: %w", inventory.Project, err)
	}
	// A new zone gets its templates only after its system instances have started.
	if err := c.awaitTemplate(ctx, inventory.Template, inventory.Zone); err != nil {
		return err
	}
	return c.stock(ctx, inventory)
}

// letProjectsExpunge is for 4.18, which asks the instance's owner for that setting and not the caller. No command
// names a project's account, so there it is on for the cloud, and each test's own accounts have their own value.
func (c *Client) letProjectsExpunge(ctx context.Context) error {
	server, err := Make[struct{ CloudStackVersion string }](ctx, c, "listCapabilities")
	if err == nil && strings.HasPrefix(server.CloudStackVersion, "4.18.") {
		_, err = c.Do(ctx, "updateConfiguration", "name", simulator.UsersMayExpunge, "value", "true")
	}
	return err
}

func (c *Client) awaitTemplate(ctx context.Context, name, zone string) error {
	return await(ctx, "the template "+name, func() error {
		type template struct {
			ZoneName string
			IsReady  bool
		}
		copies, err := List[template](ctx, c, "listTemplates", "templatefilter", "executable", "name", name)
		if err == nil && !slices.ContainsFunc(copies, func(t *template) bool { return t.IsReady && t.ZoneName == zone }) {
			return fmt.Errorf("it is not ready in %s", zone)
		}
		return err
	})
}

// await repeats a check until it passes, and reports its last failure if the context ends first.
func await(ctx context.Context, what string, check func() error) error {
	var last error
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		err := check()
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting for %s: %w", what, last)
		}
	}
}
