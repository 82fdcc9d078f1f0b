package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// AwaitTemplate waits until a template is ready in every zone, and fails as soon as a download has.
func (c *Client) AwaitTemplate(ctx context.Context, projectID, id string) error {
	return c.awaitCopies(ctx, catalog.ListTemplates("self").InProject(projectID).With("id", id))
}

// AwaitTemplateIn waits for a template or an ISO that still downloads to a zone. Any other obstacle is left for the server to name.
func (c *Client) AwaitTemplateIn(ctx context.Context, projectID, zoneID, id string) error {
	_, err := c.awaitedTemplates.Get(ctx, id+" in "+zoneID, func() (bool, error) {
		inZone := templates.List.InProject(projectID).With("id", id).With("zoneid", zoneID)
		copies, err := api.List[cloudstack.Template](ctx, c.API, inZone)
		if api.IsRefusal(err, "Incorrect format") {
			inZone = catalog.ISOs.List.InProject(projectID).With("id", id).With("zoneid", zoneID)
			copies, err = api.List[cloudstack.Template](ctx, c.API, inZone)
		}
		if _, refused := errors.AsType[*api.Error](err); refused {
			return true, nil
		}
		if err != nil || len(copies) == 0 || copies[0].Isready {
			return true, err
		}
		if err := c.awaitCopies(ctx, inZone); err != nil {
			return false, fmt.Errorf("%q is not ready: %w", copies[0].Name, err)
		}
		return true, nil
	})
	return err
}

func (c *Client) awaitCopies(ctx context.Context, list api.Request) error {
	var status string
	err := c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		copies, err := api.List[cloudstack.Template](ctx, c.API, list)
		ready := len(copies) > 0
		for _, inZone := range copies {
			if inZone.Isready {
				continue
			}
			if ready = false; inZone.Status != "" {
				status = inZone.Status
			}
		}
		return ready, cmp.Or(err, CheckDownloads(copies))
	})
	switch {
	case !errors.Is(err, api.ErrTimeout) && !errors.Is(err, api.ErrInterrupted) && !api.IsUndelivered(err):
		return err
	case status == "":
		return fmt.Errorf("%w; the server shows no status, so the download has not started, or has failed unseen: check the URL."+
			" In a project, only administrators are shown an ISO's status", err)
	}
	return fmt.Errorf("%w; the download's last status was %q", err, status)
}

// CheckDownloads reports the first zone in which an image's download has failed.
func CheckDownloads(copies []*cloudstack.Template) error {
	for _, inZone := range copies {
		if !inZone.Isready && downloadFailed(inZone) {
			return fmt.Errorf("the download failed in zone %s: %s", inZone.Zonename, strings.TrimSpace(inZone.Status))
		}
	}
	return nil
}

var (
	downloading = regexp.MustCompile(`(?i)^\s*(\d+% downloaded|installing.*)\s*$`)
	// A failure's status is free text, so the others are what can be recognised.
	downloadWaitingOrDone = regexp.MustCompile(`(?i)^\s*(|active|processing|download complete|successfully installed|bypassed.*)\s*$`)
)

func downloadFailed(t *cloudstack.Template) bool {
	saysSo := !downloading.MatchString(t.Status) && !downloadWaitingOrDone.MatchString(t.Status)
	var failedStores int
	for _, store := range t.Downloaddetails {
		if strings.HasSuffix(store["downloadState"], "ERROR") || store["downloadState"] == "ABANDONED" {
			failedStores++
		}
	}
	if len(t.Downloaddetails) == 0 {
		return saysSo
	}
	// An ISO's details cover the stores of all its zones, so only the status tells of this one. Older releases give an ISO no format.
	isISO := t.Format == "ISO" || t.Format == ""
	return failedStores == len(t.Downloaddetails) || isISO && saysSo && failedStores > 0
}
