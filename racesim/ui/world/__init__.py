"""What is on the ground: the road, scenery, cars and their marks."""
