# The ISO's ID, a colon, and the account's name or the project's ID.
terraform import cloudstack_iso_permission.support 6f1c2b7e-3d4a-4c58-9e0b-8a7d5c3f2e19:support
