package offering

// Storage says which pools take a disk of this offering: a host's own, or shared ones with these tags.
func (disk *Disk) Storage() (local bool, tags string) { return disk.local, disk.tags }

// Storage is that of the root disk.
func (o *Service) Storage() (local bool, tags string) { return o.disk().Storage() }
