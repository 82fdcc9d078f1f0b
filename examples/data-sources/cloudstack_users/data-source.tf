data "cloudstack_users" "all" {}

output "usernames" {
  value = data.cloudstack_users.all.users[*].username
}
