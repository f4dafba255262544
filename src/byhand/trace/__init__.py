"""What a topic is, and the record of its working on one problem."""
