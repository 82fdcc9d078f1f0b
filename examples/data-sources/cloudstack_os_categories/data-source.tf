data "cloudstack_os_categories" "all" {}

output "names" {
  value = data.cloudstack_os_categories.all.os_categories[*].name
}
