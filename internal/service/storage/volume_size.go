package storage

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// VolumeShape is a volume's offering and size. A zero field asks for no particular one.
type VolumeShape struct {
	OfferingID string
	GiB        int64
	// Migrate lets the server move the volume to another pool, if its own has no room.
	Migrate bool
}

// FixedDiskSize returns the size in GiB that a disk offering fixes, or 0 for a custom one.
// It refuses a wanted size that is smaller.
func (c *Client) FixedDiskSize(ctx context.Context, want VolumeShape) (int64, error) {
	offering, err := c.Offerings.CachedDiskOffering(ctx, want.OfferingID)
	if err != nil || offering.Iscustomized {
		return 0, err
	}
	if want.GiB != 0 && want.GiB < offering.Disksize {
		return 0, fmt.Errorf("disk offering %q gives %d GiB, more than the `size` of %d: omit `size`, or take a custom offering",
			offering.Name, offering.Disksize, want.GiB)
	}
	return offering.Disksize, nil
}

// ReshapeVolume changes a volume's offering and size. A fixed offering imposes
// its own size, so growing beyond that is a second step.
func (c *Client) ReshapeVolume(ctx context.Context, volume *cloudstack.Volume, want VolumeShape, shrinkOK bool) (*cloudstack.Volume, error) {
	p := &cloudstack.ResizeVolumeParams{}
	p.SetShrinkok(shrinkOK)
	if want.Migrate {
		p.SetAutomigrate(true)
	}
	if want.OfferingID == "" || want.OfferingID == volume.Diskofferingid {
		if want.GiB == 0 || want.GiB == GiB(volume) {
			return volume, nil
		}
		p.SetSize(want.GiB)
		return c.ResizeVolume(ctx, volume, p)
	}
	fixed, err := c.FixedDiskSize(ctx, want)
	switch {
	case err != nil:
		return nil, err
	case fixed == 0 && want.GiB == 0:
		p.SetSize(GiB(volume))
	case fixed == 0:
		p.SetSize(want.GiB)
	case fixed < GiB(volume) && want.GiB > fixed:
		return nil, fmt.Errorf("the new offering would first cut the volume from %d to %d GiB: take a larger or a custom offering", GiB(volume), fixed)
	case fixed < GiB(volume) && !shrinkOK:
		return nil, ShrinkError(GiB(volume), fixed)
	}
	p.SetDiskofferingid(want.OfferingID)
	if volume, err = c.ResizeVolume(ctx, volume, p); err != nil {
		return nil, err
	}
	return c.ReshapeVolume(ctx, volume, VolumeShape{GiB: want.GiB, Migrate: want.Migrate}, shrinkOK)
}

// ShrinkError refuses a shrink that nobody has allowed.
func ShrinkError(from, to int64) error {
	return fmt.Errorf("shrinking the volume from %d to %d GiB destroys the data beyond that size; set `shrink_ok = true` to allow it", from, to)
}

// SetVolumeIOPS changes the IOPS of a volume whose offering lets its users choose. Zeros lift the limit, and leave the IOPS of any other offering alone.
func (c *Client) SetVolumeIOPS(ctx context.Context, volume *cloudstack.Volume, least, most int64) (*cloudstack.Volume, error) {
	if volume.Miniops == least && volume.Maxiops == most {
		return volume, nil
	}
	if most == 0 {
		if offering, err := c.Offerings.CachedDiskOffering(ctx, volume.Diskofferingid); err != nil || !offering.Iscustomizediops {
			return volume, err
		}
	}
	p := &cloudstack.ResizeVolumeParams{}
	p.SetMiniops(least)
	p.SetMaxiops(most)
	return c.ResizeVolume(ctx, volume, p)
}
