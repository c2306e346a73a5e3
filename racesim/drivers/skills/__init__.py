"""What drivers share: car control, lines and speeds, traffic, pit stops and recovery."""
