# By ID, in any project. PROJECT/ID works too.
terraform import cloudstack_instance.app 5cf69677-7e4b-4bf4-b868-f0b02bb72ee0
