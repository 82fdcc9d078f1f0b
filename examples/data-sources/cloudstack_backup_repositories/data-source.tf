data "cloudstack_backup_repositories" "all" {}

output "names" {
  value = data.cloudstack_backup_repositories.all.backup_repositories[*].name
}
