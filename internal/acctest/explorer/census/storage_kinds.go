package census

// No other kind is listed by these, so they can come last.
func init() {
	kinds = append(kinds,
		owned("shared file system", "listSharedFileSystems").withData().purgedBy("expungeSharedFileSystem"),
		global("backup repository", "listBackupRepositories"),
		global("backup offering", "listBackupOfferings"),
		global("object store", "listObjectStoragePools"),
	)
}
