"""The guided tour: a lesson in the two papers, a step at a time."""
