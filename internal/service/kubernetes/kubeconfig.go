package kubernetes

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"go.yaml.in/yaml/v3"

	"terraform-provider-cloudstack/internal/service/api"
)

// Kubeconfig is the administrator's access to a cluster. The certificates and the key are in PEM form.
type Kubeconfig struct {
	Name, Data, Endpoint        string
	Authority, Certificate, Key string
}

// kubeconfigFile is the part of kubeadm's admin.conf that is read.
type kubeconfigFile struct {
	Clusters []struct {
		Cluster struct {
			Server    string
			Authority string `yaml:"certificate-authority-data"`
		}
	}
	Users []struct {
		User struct {
			Certificate string `yaml:"client-certificate-data"`
			Key         string `yaml:"client-key-data"`
		}
	}
}

// Kubeconfig reads a cluster's kubeconfig, once the cluster has one.
func (c *Client) Kubeconfig(ctx context.Context, clusterID string) (*Kubeconfig, error) {
	k, err := c.Cluster(ctx, "", clusterID)
	if err == nil && k.State == "Starting" {
		k, err = c.SettledCluster(ctx, k.Projectid, clusterID)
	}
	if err != nil {
		return nil, err
	}
	req := api.Read(api.SDK.Kubernetes.GetKubernetesClusterConfig, &cloudstack.GetKubernetesClusterConfigParams{})
	reply, err := api.Run[cloudstack.GetKubernetesClusterConfigResponse](ctx, c.API, req.With("id", clusterID))
	if err != nil {
		return nil, clusters.Explain(ctx, c.API, k.Projectid, clusterID, err)
	}
	var file kubeconfigFile
	// The parser's errors may quote the key.
	if yaml.Unmarshal([]byte(reply.Configdata), &file) != nil || len(file.Clusters) == 0 || len(file.Users) == 0 {
		return nil, fmt.Errorf("what the server holds for cluster %q is not a kubeconfig with a cluster and a user", k.Name)
	}
	decode := func(encoded string) string {
		decoded, failure := base64.StdEncoding.DecodeString(encoded)
		err = cmp.Or(err, failure)
		return string(decoded)
	}
	server, user := file.Clusters[0].Cluster, file.Users[0].User
	config := &Kubeconfig{k.Name, reply.Configdata, server.Server, decode(server.Authority), decode(user.Certificate), decode(user.Key)}
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig of cluster %q holds a certificate or key that cannot be read: %w", k.Name, err)
	}
	return config, nil
}
