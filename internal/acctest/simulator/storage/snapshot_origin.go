package storage

import "terraform-provider-cloudstack/internal/acctest/simulator/instance"

var _ instance.Copy = (*Snapshot)(nil)

// CopiedVolume returns the volume that the snapshot was taken of, and the size that it had then.
func (s *Snapshot) CopiedVolume() (v *instance.Volume, gib int) { return s.volume, s.gib }
