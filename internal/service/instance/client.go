// Package instance reads and changes instances.
package instance

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/image"
	"terraform-provider-cloudstack/internal/service/storage"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Images  *image.Client
	Storage *storage.Client
}
