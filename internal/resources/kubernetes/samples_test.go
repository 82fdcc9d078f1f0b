package kubernetes_test

import (
	"encoding/base64"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func versionSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":             contract.Texts(s.Name("next"), s.Name("other")),
		"semantic_version": contract.Texts("1.32.1", "1.32.2"),
		"arch": contract.Lazy(func() contract.Sample {
			if !s.AtLeast("4.20") {
				return contract.Untried("it needs CloudStack 4.20")
			}
			return contract.Texts("aarch64", "x86_64")
		}),
		"direct_download": contract.Untried("it needs a KVM host"),
		"min_cpu":         contract.Values("2", "4"),
		"min_memory":      contract.Values("2048", "4096"),
		"checksum":        contract.Untried("only one value is the image's"),
		"state":           contract.Texts("Disabled", "Enabled"),
		"url":             contract.Texts(s.ISOURL, s.ISOURL+"?copy=.iso"),
	}
}

func cniSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":       contract.Texts(s.Name("cni"), s.Name("other")),
		"cni_config": contract.Texts("- calico\n", "- cilium\n"),
		"params":     contract.Lists("peer", "number"),
	}
}

func clusterSamples(s *contract.Site) contract.Samples {
	cni := func() string {
		name := s.ParentName()
		s.Do("registerCniConfiguration", s.Scoped("name", name, "cniconfig", base64.StdEncoding.EncodeToString([]byte(name)), "params", "peer")...)
		id := s.IDOf("listCniConfiguration", name, s.Scoped()...)
		s.Finally("deleteCniConfiguration", s.Scoped("id", id)...)
		return id
	}
	keyPair := func() string {
		name := s.ParentName()
		s.Do("createSSHKeyPair", s.Scoped("name", name)...)
		s.Finally("deleteSSHKeyPair", s.Scoped("name", name)...)
		return name
	}
	larger := func() string {
		name := s.ParentName()
		s.ParentByRoot("createServiceOffering", "deleteServiceOffering", "name", name, "displaytext", name, "cpunumber", "4", "cpuspeed", "500", "memory", "4096")
		return name
	}
	workers := func(name string) string { return fmt.Sprintf("{ worker = %q }", name) }
	registry := contract.Untried("a private registry needs the server's experimental features, which all of a cloud shares")
	const scaling = "autoscaling_enabled = true\nmin_size = 1\nmax_size = 3"
	return contract.Samples{
		"name":        contract.Texts(s.Name("apps"), s.Name("other")),
		"description": contract.Texts("first", "second"),
		"kubernetes_version": contract.Another(s.KubernetesVersion, func() string {
			name := s.ParentName()
			number := contract.One[cloudstack.KubernetesSupportedVersion](s, "listKubernetesSupportedVersions",
				"id", s.Offered("listKubernetesSupportedVersions", s.KubernetesVersion)).Semanticversion
			s.ParentByRoot("addKubernetesSupportedVersion", "deleteKubernetesSupportedVersion",
				"name", name, "semanticversion", number+"1", "url", s.ISOURL, "mincpunumber", "2", "minmemory", "2048")
			return name
		}),
		"service_offering":     contract.Another(s.KubernetesOffering, larger),
		"node_offerings":       contract.Lazy(func() contract.Sample { return contract.Values(workers(larger()), workers(larger())) }),
		"node_templates":       contract.Lazy(func() contract.Sample { return contract.Values(workers(s.OtherTemplate()), workers(s.OtherTemplate())) }),
		"keypair":              contract.Two(keyPair),
		"network_id":           contract.Lazy(func() contract.Sample { return contract.Texts(s.Network(1), s.Network(2)) }),
		"cni_configuration_id": contract.Two(cni),
		"cni_config_details": contract.Lazy(func() contract.Sample {
			return contract.Values(`{ peer = "a" }`, `{ peer = "b" }`).Beside(contract.Args("cni_configuration_id", cni()))
		}),
		"size":                contract.Values("2", "3"),
		"scale_down_node_ids": contract.Lists(unknownID, "00000000-0000-4000-8000-000000000001"),
		"control_nodes_size":  contract.Values("3", "1"),
		"etcd_nodes_size":     contract.Values("1", "3"),
		"noderootdisksize":    contract.Values("10", "20"),
		"autoscaling_enabled": contract.Flag().Beside(scaling),
		"min_size":            contract.Values("1", "2").Beside(scaling).Beside("size = 2"),
		"max_size":            contract.Values("3", "4").Beside(scaling),
		"state":               contract.Texts("Stopped", "Running"),
		"enable_csi":          contract.Flag(),
		"as_number":           contract.Untried("it needs a zone with routed networks and a range of AS numbers"),
		"hypervisor":          contract.Untried("the zone has hosts of one hypervisor"),

		"docker_registry_url": registry, "docker_registry_username": registry, "docker_registry_password": registry, "docker_registry_password_wo": registry,

		"external_load_balancer_ip_address": contract.Untried("it needs a shared network, which the inventory lacks"),
	}
}
