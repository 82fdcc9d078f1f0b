package provider

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/mitchellh/go-homedir"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type credentials struct {
	url, apiKey, secretKey string
}

func (p *cloudStack) connect(m model) (*api.Client, error) {
	// Falling back on the environment here could aim a plan at another cloud.
	if slices.ContainsFunc([]attr.Value{m.APIURL, m.APIKey, m.SecretKey, m.Config, m.Profile, m.Insecure, m.CAFile}, attr.Value.IsUnknown) {
		return api.Unconfigured(), nil
	}
	keys, err := p.credentials(m)
	if err != nil {
		return nil, err
	}
	config := api.Config{
		URL: keys.url, APIKey: keys.apiKey, SecretKey: keys.secretKey,
		MaxRetries:        api.DefaultMaxRetries,
		RequestsPerSecond: m.RequestsPerSecond.ValueFloat64(),
		UserAgent:         "terraform-provider-cloudstack/" + p.version,
	}
	values.SetInt(m.MaxRetries, func(n int) { config.MaxRetries = n })
	if config.GETOnly, err = p.flag(m.HTTPGetOnly, "CLOUDSTACK_HTTP_GET_ONLY"); err != nil {
		return nil, errs.OnAttribute("http_get_only", err)
	}
	if config.Insecure, err = p.flag(m.Insecure, "CLOUDSTACK_INSECURE"); err != nil {
		return nil, errs.OnAttribute("insecure", err)
	}
	if config.JobTimeout, err = p.timeout(m.Timeout); err != nil {
		return nil, errs.OnAttribute("timeout", err)
	}
	caFile := p.text(m.CAFile, "CLOUDSTACK_CA_FILE")
	if caFile != "" {
		if config.ExtraRoots, err = readFile(caFile); err != nil {
			return nil, errs.OnAttribute("ca_file", fmt.Errorf("cannot read `ca_file`: %w", err))
		}
	}
	client, err := api.New(config)
	if errors.Is(err, api.ErrNoCertificates) {
		return nil, errs.OnAttribute("ca_file", fmt.Errorf("cannot use %s as `ca_file`: %w", caFile, err))
	}
	if err != nil {
		return nil, errs.OnAttribute("api_url", fmt.Errorf("cannot use `api_url`: %w", err))
	}
	return client, nil
}

func (p *cloudStack) credentials(m model) (credentials, error) {
	if values.IsSet(m.Config) {
		return readCloudMonkey(m.Config.ValueString(), m.Profile.ValueString())
	}
	if values.IsSet(m.Profile) {
		return credentials{}, errs.OnAttribute("profile", errors.New("`profile` needs `config`, the CloudMonkey file that holds it"))
	}
	keys := credentials{
		url:       p.text(m.APIURL, "CLOUDSTACK_API_URL"),
		apiKey:    p.text(m.APIKey, "CLOUDSTACK_API_KEY"),
		secretKey: p.text(m.SecretKey, "CLOUDSTACK_SECRET_KEY"),
	}
	if missing := keys.missing("`api_url` (CLOUDSTACK_API_URL)", "`api_key` (CLOUDSTACK_API_KEY)", "`secret_key` (CLOUDSTACK_SECRET_KEY)"); missing != "" {
		return keys, fmt.Errorf("set %s, or name a CloudMonkey file in `config`", missing)
	}
	return keys, nil
}

// missing lists the names of the empty fields.
func (c credentials) missing(url, apiKey, secretKey string) string {
	var names []string
	for _, field := range [][2]string{{url, c.url}, {apiKey, c.apiKey}, {secretKey, c.secretKey}} {
		if field[1] == "" {
			names = append(names, field[0])
		}
	}
	return strings.Join(names, " and ")
}

// text trims, since a key read with file() brings its newline along.
func (p *cloudStack) text(argument types.String, variable string) string {
	return strings.TrimSpace(cmp.Or(argument.ValueString(), p.getenv(variable)))
}

func (p *cloudStack) flag(argument types.Bool, variable string) (bool, error) {
	text := strings.TrimSpace(p.getenv(variable))
	if values.IsKnown(argument) || text == "" {
		return argument.ValueBool(), nil
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%s must be true or false, not %q", variable, text)
	}
	return value, nil
}

func (p *cloudStack) timeout(argument types.Int64) (time.Duration, error) {
	seconds := argument.ValueInt64()
	if text := strings.TrimSpace(p.getenv("CLOUDSTACK_TIMEOUT")); !values.IsKnown(argument) && text != "" {
		var err error
		if seconds, err = strconv.ParseInt(text, 10, 32); err != nil || seconds < 0 {
			return 0, fmt.Errorf("CLOUDSTACK_TIMEOUT must be a number of seconds, not %q", text)
		}
	}
	return time.Duration(seconds) * time.Second, nil
}

func readFile(name string) ([]byte, error) {
	name, err := homedir.Expand(name)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(name) //nolint:gosec // The user names the file.
}
