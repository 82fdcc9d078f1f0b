// Package image reads and changes templates, ISOs, OS types and registered user data.
package image

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Identity *identity.Client

	projects         api.Cache[[]*cloudstack.Project]
	awaitedTemplates api.Cache[bool]
}
