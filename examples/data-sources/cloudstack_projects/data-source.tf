data "cloudstack_projects" "all" {}

output "names" {
  value = data.cloudstack_projects.all.projects[*].name
}
