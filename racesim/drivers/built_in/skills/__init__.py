"""What drivers share: car control, lines and speeds, other cars, pit stops and recovery."""
