package image

// ForKubernetes reports a template whose instances may join a cluster.
func (t *Template) ForKubernetes() bool { return t.forKubernetes }
