// Package live reaches a CloudStack that the tests did not start: it names what they make there,
// removes what they left, and prepares a new server for them.
package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// A real hypervisor can take this long to copy a template or back a snapshot up.
const jobTimeout = time.Hour

// Variables are those that say where a cloud is, and who calls it.
var Variables = []string{"CLOUDSTACK_API_URL", "CLOUDSTACK_API_KEY", "CLOUDSTACK_SECRET_KEY", "CLOUDSTACK_INSECURE", "CLOUDSTACK_CA_FILE"}

// Client runs any command. Its parameters are name, value pairs.
type Client struct {
	api    *api.Client
	config api.Config
}

// Connect returns a client for the cloud that Variables name.
func Connect(getenv func(string) string) (*Client, error) {
	config := api.Config{
		URL: getenv("CLOUDSTACK_API_URL"), APIKey: getenv("CLOUDSTACK_API_KEY"), SecretKey: getenv("CLOUDSTACK_SECRET_KEY"),
		JobTimeout: jobTimeout, Insecure: slices.Contains([]string{"1", "true"}, getenv("CLOUDSTACK_INSECURE")),
	}
	if config.URL == "" || config.APIKey == "" || config.SecretKey == "" {
		return nil, errors.New("CLOUDSTACK_API_URL, CLOUDSTACK_API_KEY and CLOUDSTACK_SECRET_KEY must be set")
	}
	if name := getenv("CLOUDSTACK_CA_FILE"); name != "" {
		var err error
		if config.ExtraRoots, err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	return connect(config)
}

func connect(config api.Config) (*Client, error) {
	client, err := api.New(config)
	return &Client{client, config}, err
}

// Do returns a command's reply, or waits for its job and returns that one's result.
func (c *Client) Do(ctx context.Context, command string, params ...string) (json.RawMessage, error) {
	sdk, p := c.api.WaitingClient(ctx, nil), &cloudstack.CustomServiceParams{}
	for pair := range slices.Chunk(params, 2) {
		p.SetParam(pair[0], pair[1])
	}
	var reply json.RawMessage
	var job struct{ JobID string }
	custom, _ := sdk.Custom.(*cloudstack.CustomService)
	if err := custom.CustomRequest(command, p, &reply); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(reply, &job); err != nil || job.JobID == "" {
		return reply, err
	}
	return sdk.GetAsyncJobResult(job.JobID, int64(jobTimeout.Seconds()))
}

// List returns the rows of every page.
func List[T any](ctx context.Context, c *Client, command string, params ...string) ([]*T, error) {
	return api.List[T](ctx, c.api, api.Request{Command: command, Params: values(params)})
}

func values(params []string) url.Values {
	all := url.Values{}
	for pair := range slices.Chunk(params, 2) {
		all.Set(pair[0], pair[1])
	}
	return all
}

// projectID returns the ID of the project of that name, or nothing if there is none.
func (c *Client) projectID(ctx context.Context, name string) (string, error) {
	projects, err := List[api.Named](ctx, c, "listProjects", "name", name, "listall", "true")
	if err != nil || len(projects) == 0 {
		return "", err
	}
	if len(projects) > 1 {
		return "", fmt.Errorf("%d projects are called %q", len(projects), name)
	}
	return projects[0].ID, nil
}
