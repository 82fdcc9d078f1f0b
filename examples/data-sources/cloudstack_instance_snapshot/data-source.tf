data "cloudstack_instance_snapshot" "before_upgrade" {
  name = "before-upgrade"
}

output "created" {
  value = data.cloudstack_instance_snapshot.before_upgrade.created
}
