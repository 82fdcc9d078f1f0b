# Equals the user_data_hash of an instance with this user_data.
output "hash" {
  value = provider::cloudstack::user_data_hash("#cloud-config\npackages: [nginx]\n")
}
