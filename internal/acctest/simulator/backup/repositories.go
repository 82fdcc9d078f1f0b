package backup

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type repository struct {
	cloud.Record
	provider, kind, address, options string
	crossZone                        bool
}

var repositories = cloud.NewTable[*repository](&cloud.Kind{Name: "backuprepository", Noun: "backup repository", KeepsRow: true})

func repositoryPart() cloud.Part {
	const since = "4.20.0"
	return cloud.Part{
		Kinds: []*cloud.Kind{repositories.Kind},
		Commands: []cloud.Command{
			{
				Name: "addBackupRepository", Since: since, Admin: true, Run: addRepository,
				Params: "name! type! address! zoneid:zone! provider mountopts crosszoneinstancecreation:bool@4.22.0",
			},
			{
				Name: "updateBackupRepository", Since: "4.22.0", Admin: true, TakesRemoved: true, Run: updateRepository,
				Params: "id:backuprepository! name address mountopts crosszoneinstancecreation:bool",
			},
			{Name: "deleteBackupRepository", Since: since, Admin: true, TakesRemoved: true, Params: "id:backuprepository!", Run: deleteRepository},
			{
				Name: "listBackupRepositories", Since: since, Admin: true, Params: cloud.PageParams + "id:backuprepository name zoneid:zone",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return cloud.Listing[*repository, newerRepositoryReply]{
						Key: "backuprepository", Rows: repositories.All(r), Reply: cloud.With(r.Cloud, describeRepository),
					}.Answer(r)
				},
			},
		},
		Replies: cloud.Replies{"listBackupRepositories": reflect.TypeFor[repositoryReply]()},
	}
}

type repositoryReply struct {
	cloud.IdentityReply
	cloud.ZoneFields
	Provider string `json:"provider"`
	Type     string `json:"type"`
	Address  string `json:"address"`
}

// newerRepositoryReply has the fields that the description of 4.21 lacks.
type newerRepositoryReply struct {
	repositoryReply
	Options   string `json:"mountopts,omitempty"`
	CrossZone bool   `json:"crosszoneinstancecreation,omitempty"`
}

func describeRepository(c *cloud.Cloud, repo *repository) newerRepositoryReply {
	older := repositoryReply{repo.Identity(), repo.Zone.Fields(), repo.provider, repo.kind, repo.address}
	return newerRepositoryReply{older, cloud.Newer(c, "4.22", repo.options), repo.crossZone}
}

func (repo *repository) configure(r *cloud.Request) (cloud.Body, error) {
	r.SetText("name", &repo.Name)
	r.SetText("address", &repo.address)
	r.SetText("mountopts", &repo.options)
	r.SetFlag("crosszoneinstancecreation", &repo.crossZone)
	return cloud.Wrap("backuprepository", describeRepository(r.Cloud, repo))
}

// addRepository checks nothing but what the database does.
func addRepository(r *cloud.Request) (cloud.Body, error) {
	if !r.Has("provider") {
		return nil, cloud.APIError(cloud.CodeInternal, "Unable to persist on DB, due to: Column 'provider' cannot be null")
	}
	repo := &repository{Record: cloud.Record{Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}, provider: r.Text("provider"), kind: r.Text("type")}
	return repositories.Insert(r, repo).configure(r)
}

func updateRepository(r *cloud.Request) (cloud.Body, error) {
	repo := cloud.Arg[*repository](r, "id")
	if repo.Removed {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to update the backup repository")
	}
	return repo.configure(r)
}

// deleteRepository minds backups, but not an offering that has none.
func deleteRepository(r *cloud.Request) (cloud.Body, error) {
	repo := cloud.Arg[*repository](r, "id")
	if repo.Removed {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to delete backup repository")
	}
	if offerings.Any(r, func(o *backupOffering) bool { return o.externalID == repo.ID && o.hasBackups(r) }) {
		return nil, cloud.Uncaught("Failed to delete backup repository as there are backups present on it")
	}
	repositories.Remove(r, repo)
	return cloud.Success()
}
