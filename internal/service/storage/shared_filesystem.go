package storage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// The states of a shared file system that can be used or started.
const (
	FileSystemReady   = "Ready"
	FileSystemStopped = "Stopped"
)

// FileSystem is a shared file system.
type FileSystem = cloudstack.SharedFileSystem

func destroyed(fs *FileSystem) bool {
	return slices.Contains([]string{"Destroyed", "Expunging", "Expunged"}, fs.State)
}

var (
	// listedFileSystems also finds one that is destroyed, and not yet expunged.
	listedFileSystems = api.Finder[FileSystem]{
		Kind: "shared file system",
		List: api.Read(api.SDK.SharedFileSystem.ListSharedFileSystems, &cloudstack.ListSharedFileSystemsParams{}),
	}
	fileSystems = api.Finder[FileSystem]{Kind: listedFileSystems.Kind, List: listedFileSystems.List, Gone: destroyed}
)

// FileSystem reads a shared file system.
func (c *Client) FileSystem(ctx context.Context, project, id string) (*FileSystem, error) {
	return fileSystems.Find(ctx, c.API, project, id)
}

// SettledFileSystem reads one once what an earlier run began has ended.
func (c *Client) SettledFileSystem(ctx context.Context, project, id string) (*FileSystem, error) {
	return c.settledFileSystem(ctx, fileSystems, project, id)
}

// settledFileSystem goes by the state, since only the job of a create names its file system.
func (c *Client) settledFileSystem(ctx context.Context, finder api.Finder[FileSystem], project, id string) (fs *FileSystem, _ error) {
	err := c.API.Poll(ctx, func(ctx context.Context) (_ bool, err error) {
		fs, err = finder.Find(ctx, c.API, project, id)
		return err == nil && !slices.Contains([]string{"Allocated", "Starting", "Stopping"}, fs.State), err
	})
	return fs, err
}

// SearchFileSystems lists shared file systems.
func (c *Client) SearchFileSystems(ctx context.Context, s api.Search) ([]*FileSystem, error) {
	if err := c.Require(ctx, "4.20", "a search for shared file systems"); err != nil {
		return nil, err
	}
	return api.Searcher[FileSystem]{List: fileSystems.List, Gone: destroyed}.Search(ctx, c.API, s)
}

// CreateFileSystem makes a shared file system, and starts it.
func (c *Client) CreateFileSystem(ctx context.Context, p *cloudstack.CreateSharedFileSystemParams) (*api.Creation[FileSystem], error) {
	req := api.Write(api.SDK.SharedFileSystem.CreateSharedFileSystem, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[FileSystem]{
		Description: fmt.Sprintf("a shared file system named %q", name),
		Candidates:  fileSystems.List.InScopeOf(req).With("name", name),
		Matches:     func(fs *FileSystem) bool { return !destroyed(fs) },
	})
}

// UpdateFileSystem changes a name or a description.
func (c *Client) UpdateFileSystem(ctx context.Context, p *cloudstack.UpdateSharedFileSystemParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.SharedFileSystem.UpdateSharedFileSystem, p))
}

func (c *Client) changeFileSystem(ctx context.Context, fs *FileSystem, req api.Request, done func(*FileSystem) bool) (*FileSystem, error) {
	return fileSystems.Change(ctx, c.API, fs.Projectid, fs.Id, req, done)
}

// StartFileSystem starts one that is stopped.
func (c *Client) StartFileSystem(ctx context.Context, fs *FileSystem) (*FileSystem, error) {
	req := api.Write(api.SDK.SharedFileSystem.StartSharedFileSystem, api.SDK.SharedFileSystem.NewStartSharedFileSystemParams(fs.Id))
	return c.changeFileSystem(ctx, fs, req, func(now *FileSystem) bool { return now.State == FileSystemReady })
}

// StopFileSystem stops one that is ready.
func (c *Client) StopFileSystem(ctx context.Context, fs *FileSystem) (*FileSystem, error) {
	req := api.Write(api.SDK.SharedFileSystem.StopSharedFileSystem, api.SDK.SharedFileSystem.NewStopSharedFileSystemParams(fs.Id))
	return c.changeFileSystem(ctx, fs, req, func(now *FileSystem) bool { return now.State == FileSystemStopped })
}

// ScaleFileSystem gives a stopped one another service offering.
func (c *Client) ScaleFileSystem(ctx context.Context, fs *FileSystem, offeringID string) (*FileSystem, error) {
	p := api.SDK.SharedFileSystem.NewChangeSharedFileSystemServiceOfferingParams(fs.Id, offeringID)
	return c.changeFileSystem(ctx, fs, api.Write(api.SDK.SharedFileSystem.ChangeSharedFileSystemServiceOffering, p),
		func(now *FileSystem) bool { return now.Serviceofferingid == offeringID })
}

// FileSystemGiB is the size of a file system's disk in the unit that requests use.
func FileSystemGiB(fs *FileSystem) int64 { return fs.Size >> 30 }

// FileSystemDisk returns the size that a disk offering gives a file system, and whether that is a custom one, which must be sent.
// heldGiB is the present size, or 0 for a new file system.
func (c *Client) FileSystemDisk(ctx context.Context, want VolumeShape, heldGiB int64) (gib int64, custom bool, _ error) {
	offering, err := c.Offerings.CachedDiskOffering(ctx, want.OfferingID)
	if err != nil {
		return 0, false, err
	}
	if gib = offering.Disksize; offering.Iscustomized {
		gib = cmp.Or(want.GiB, heldGiB)
	}
	switch {
	case gib == 0:
		err = fmt.Errorf("the disk offering %q is a custom one, so it needs `size`", offering.Name)
	case want.GiB != 0 && want.GiB != gib:
		err = fmt.Errorf("the disk offering %q gives %d GiB, and not the `size` of %d: omit `size`, or take a custom offering", offering.Name, gib, want.GiB)
	case gib < heldGiB:
		err = fmt.Errorf("a shared file system cannot shrink from %d to %d GiB. Make a smaller one, and copy the files to it", heldGiB, gib)
	}
	return gib, offering.Iscustomized, err
}

// ReshapeFileSystem changes the offering and the size of a file system's disk. The server needs the offering even for a change of size alone.
func (c *Client) ReshapeFileSystem(ctx context.Context, fs *FileSystem, want VolumeShape) (*FileSystem, error) {
	gib, custom, err := c.FileSystemDisk(ctx, want, FileSystemGiB(fs))
	done := func(now *FileSystem) bool { return now.Diskofferingid == want.OfferingID && FileSystemGiB(now) == gib }
	if err != nil || done(fs) {
		return fs, err
	}
	p := api.SDK.SharedFileSystem.NewChangeSharedFileSystemDiskOfferingParams(fs.Id)
	if p.SetDiskofferingid(want.OfferingID); custom {
		p.SetSize(gib)
	}
	return c.changeFileSystem(ctx, fs, api.Write(api.SDK.SharedFileSystem.ChangeSharedFileSystemDiskOffering, p), done)
}

// FindsNoPoolWhileRunning reports how a change of disk fails on a hypervisor that cannot move the storage of a running instance.
// The server then rules out even the pool that the disk is on.
func FindsNoPoolWhileRunning(err error) bool { return api.IsRefusal(err, "no suitable pool(s) found") }

// DestroyFileSystem stops and destroys a file system. Without expunge it can be recovered, and keeps its network in use, for a day by default.
func (c *Client) DestroyFileSystem(ctx context.Context, project, id string, expunge bool) error {
	finder := fileSystems
	if expunge {
		finder = listedFileSystems
	}
	fs, err := c.settledFileSystem(ctx, finder, project, id)
	if err != nil {
		return err
	}
	req := api.Write(api.SDK.SharedFileSystem.DestroySharedFileSystem, &cloudstack.DestroySharedFileSystemParams{}).
		With("forced", "true").With("expunge", strconv.FormatBool(expunge))
	// The server refuses to destroy it twice.
	if destroyed(fs) {
		req = api.Write(api.SDK.SharedFileSystem.ExpungeSharedFileSystem, &cloudstack.ExpungeSharedFileSystemParams{})
	}
	return finder.Remove(ctx, c.API, project, id, req.With("id", id))
}
